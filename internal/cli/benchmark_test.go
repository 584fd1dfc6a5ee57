package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func fleet(b *testing.B, size int, version string) string {
	b.Helper()
	var text strings.Builder
	for i := range size {
		fmt.Fprintf(&text, `---
apiVersion: materialize.cloud/v1
kind: Materialize
metadata: {name: main, namespace: team-%d}
spec:
  environmentdImageRef: materialize/environmentd:%s
  backendSecretName: backend
  authenticatorKind: Password
  internalCertificateSpec: {issuerRef: {name: ca}}
`, i, version)
	}
	path := filepath.Join(b.TempDir(), "fleet.yaml")
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}

// These leave out what a process does once: starting, and loading the XRD.
func benchmarkVerb(b *testing.B, arguments func(size int) []string) {
	b.Helper()
	for _, size := range []int{1, 10, 100} {
		args := arguments(size)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				root := newRoot()
				root.SetArgs(args)
				root.SetOut(io.Discard)
				root.SetErr(io.Discard)
				if err := root.ExecuteContext(b.Context()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkRender(b *testing.B) {
	benchmarkVerb(b, func(size int) []string { return []string{"render", "-f", fleet(b, size, "v26.43.0")} })
}

func BenchmarkPlan(b *testing.B) {
	benchmarkVerb(b, func(size int) []string {
		return []string{"plan", "--from", fleet(b, size, "v26.42.0"), "-f", fleet(b, size, "v26.43.0")}
	})
}
