package compose

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/release"
)

const (
	consoleConfigDir = "/usr/share/nginx/html/app-config"
	consoleConfigKey = "app-config.json"
	consoleTLSDir    = "/nginx/tls"
	nginxGroup       = 101
)

type consoleConfig struct {
	Version string `json:"version"`
	Auth    struct {
		Mode api.Authenticator `json:"mode"`
	} `json:"auth"`
	BalancerdDNSNames []string `json:"balancerd_dns_names,omitempty"`
}

func (in *Instance) console() *frontEnd {
	return &frontEnd{
		FrontEnd:    orZero(in.Spec.Console),
		app:         console,
		name:        in.Identity.Name(console),
		defaults:    &in.Settings.Console.FrontEnd,
		replicas:    in.Spec.ConsoleReplicas,
		resources:   in.Spec.ConsoleResourceRequirements,
		certificate: in.consoleCertificate(),
		ports:       []corev1.ServicePort{servicePort("http", in.Settings.Operator.Args.ConsoleHTTPPort)},
		maxSurge:    quarterOfPods,
		pod:         in.consolePod,
	}
}

func (in *Instance) consoleImage(f *frontEnd, serving api.Generation) string {
	r := releaseOf(serving.Image, serving.Version)
	tag := cmp.Or(in.Settings.Console.ImageTagMapOverride[r.Tag()], in.Settings.Operator.Image.Tag)
	return cmp.Or(f.Image, r.SiblingAt(console, tag))
}

func (in *Instance) consoleConfigMap(f *frontEnd, serving api.Generation) *corev1.ConfigMap {
	config := consoleConfig{
		Version:           release.Of(in.consoleImage(f, serving)).Tag(),
		BalancerdDNSNames: in.balancerdCertificate().DNSNames,
	}
	config.Auth.Mode = cmp.Or(serving.Authenticator, api.AuthenticatorNone)
	return configMap(in.componentMeta(console, f.name), map[string]string{consoleConfigKey: string(toJSON(config))})
}

// consolePod gives nginx nothing that a user wrote: only ports, and names that Kubernetes has checked.
func (in *Instance) consolePod(f *frontEnd, serving api.Generation) corev1.PodTemplateSpec {
	args := &in.Settings.Operator.Args
	port := args.ConsoleHTTPPort
	listen, scheme := "listen "+decimal(port)+";", corev1.URISchemeHTTP
	if f.servesTLS() {
		scheme = corev1.URISchemeHTTPS
		listen = "listen " + decimal(port) + " ssl;\n" +
			"ssl_certificate " + consoleTLSDir + "/tls.crt;\n" +
			"ssl_certificate_key " + consoleTLSDir + "/tls.key;"
	}

	c := container(console, in.consoleImage(f, serving))
	c.Ports = []corev1.ContainerPort{containerPort("http", port)}
	backend := in.balancerd()
	c.Env = []corev1.EnvVar{
		{Name: "MZ_ENDPOINT", Value: httpURL(backend.servesTLS(), in.host(backend.name), args.BalancerdHTTPPort)},
		{Name: "MZ_NGINX_LISTENER_CONFIG", Value: listen},
	}
	c.StartupProbe = &corev1.Probe{ProbeHandler: httpGet("/", port, scheme), PeriodSeconds: 1, FailureThreshold: 10}
	c.ReadinessProbe = &corev1.Probe{ProbeHandler: httpGet("/", port, scheme), PeriodSeconds: 30, FailureThreshold: 1}
	c.LivenessProbe = &corev1.Probe{ProbeHandler: httpGet("/", port, scheme), PeriodSeconds: 30}

	pod := in.frontEndPod(f, c)
	pod.Spec.SecurityContext = &corev1.PodSecurityContext{FSGroup: new(int64(nginxGroup))}
	mount(&pod.Spec, "app-config", consoleConfigDir, configMapVolume(f.name, consoleConfigKey))
	if f.servesTLS() {
		mount(&pod.Spec, "external-certificate", consoleTLSDir, secretVolume(f.tlsSecret()))
	}
	return pod
}
