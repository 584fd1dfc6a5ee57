package server

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
)

// ErrNoCertificate means that the server was told neither to use TLS nor to go without.
var ErrNoCertificate = errors.New("give --tls-certs-dir, or --insecure to serve without mTLS")

// credentials reads the certificates at each handshake, so a renewal needs no
// restart. Crossplane keeps its connection, which makes handshakes rare.
func (c Config) credentials() (credentials.TransportCredentials, error) {
	if c.Insecure {
		return insecure.NewCredentials(), nil
	}
	if c.TLSCertsDir == "" {
		return nil, ErrNoCertificate
	}
	if _, err := loadTLS(c.TLSCertsDir); err != nil {
		return nil, err
	}
	return credentials.NewTLS(&tls.Config{
		MinVersion:         tls.VersionTLS12,
		GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) { return loadTLS(c.TLSCertsDir) },
	}), nil
}

func loadTLS(dir string) (*tls.Config, error) {
	certificate, err := tls.LoadX509KeyPair(filepath.Join(dir, "tls.crt"), filepath.Join(dir, "tls.key"))
	if err != nil {
		return nil, fmt.Errorf("cannot load the server's certificate from %q: %w", dir, err)
	}
	path := filepath.Join(dir, "ca.crt")
	authority, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot load the clients' CA: %w", err)
	}
	clients := x509.NewCertPool()
	if !clients.AppendCertsFromPEM(authority) {
		return nil, fmt.Errorf("%q holds no PEM certificate", path)
	}
	return &tls.Config{
		MinVersion:   tls.VersionTLS12,
		Certificates: []tls.Certificate{certificate},
		ClientCAs:    clients,
		ClientAuth:   tls.RequireAndVerifyClientCert,
	}, nil
}
