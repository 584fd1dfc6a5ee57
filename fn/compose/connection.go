package compose

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/function-materialize/function-materialize/api"
)

// An entrance is where clients inside the cluster connect.
type entrance struct {
	host      string
	sql, http int32
	// tlsSecret holds the certificate shown there, and is empty without TLS.
	tlsSecret string
	// named is whether that certificate is valid for host.
	named bool
}

func (in *Instance) entrance(serving api.Generation) entrance {
	if !in.Settings.Balancerd.Enabled {
		e := entrance{host: in.host(in.Identity.PublicService()), sql: in.ports().SQL, http: in.ports().HTTP, named: true}
		if serving.TLS {
			e.tlsSecret = in.Identity.Name(environmentdTLSSecret)
		}
		return e
	}
	f, args := in.balancerd(), &in.Settings.Operator.Args
	e := entrance{host: in.host(f.name), sql: args.BalancerdSQLPort, http: args.BalancerdHTTPPort}
	if f.servesTLS() {
		_, domain, _ := strings.Cut(e.host, ".")
		e.tlsSecret = f.tlsSecret()
		e.named = slices.Contains(f.certificate.DNSNames, e.host) || slices.Contains(f.certificate.DNSNames, "*."+domain)
	}
	return e
}

// EntranceCertificate names the Secret of the certificate that clients are shown, or nothing without TLS.
func (in *Instance) EntranceCertificate(serving api.Generation) string {
	return in.entrance(serving).tlsSecret
}

// ConnectionSecret tells applications how to connect. authority is the EntranceCertificate's ca.crt.
func (in *Instance) ConnectionSecret(serving api.Generation, authority string) *corev1.Secret {
	e := in.entrance(serving)
	mode := "verify-ca"
	switch {
	case e.tlsSecret == "":
		mode = "disable"
	case e.named:
		mode = "verify-full"
	case authority == "":
		// A public authority vouches for anyone, so verify-ca would prove nothing.
		mode = "require"
	}
	data := map[string][]byte{
		"host":     []byte(e.host),
		"port":     []byte(decimal(e.sql)),
		"httpPort": []byte(decimal(e.http)),
		"database": []byte("materialize"),
		"sslmode":  []byte(mode),
	}
	if authority != "" {
		data[corev1.ServiceAccountRootCAKey] = []byte(authority)
	}
	return &corev1.Secret{TypeMeta: typeMeta("v1", "Secret"), ObjectMeta: in.meta(in.Spec.ConnectionSecretName), Data: data}
}
