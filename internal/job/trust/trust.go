// Package trust is whom a Job trusts with a password: which certificates, and which proxy.
package trust

import (
	"crypto/x509"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Read returns the instance's own certificate, which is all there is
// to trust with some issuers, and its authority's.
func Read(dir string) (string, error) {
	own, err := os.ReadFile(filepath.Join(dir, "tls.crt"))
	if err != nil {
		return "", err
	}
	authority, err := os.ReadFile(filepath.Join(dir, "ca.crt"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	return string(own) + "\n" + string(authority), nil
}

// Pool is never nil, which would mean the system's authorities.
func Pool(certificates ...string) *x509.CertPool {
	pool := x509.NewCertPool()
	for _, pem := range certificates {
		pool.AppendCertsFromPEM([]byte(pem))
	}
	return pool
}
