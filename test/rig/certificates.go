package rig

import (
	"os"
	"path/filepath"
)

const caKey = "ca.crt"

// issueLoopback writes a certificate for 127.0.0.1 into dir.
func (r *Rig) issueLoopback(dir string) error {
	files, err := r.CA.Issue(loopback, "localhost")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			return err
		}
	}
	return nil
}
