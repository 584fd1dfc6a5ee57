package fn_test

import (
	"testing"
)

// BenchmarkRunFunction times the function without gRPC. make bench times it with.
func BenchmarkRunFunction(b *testing.B) {
	for name, edits := range map[string][]string{"Settled": nil, "MidRollout": {upgrade}} {
		b.Run(name, func(b *testing.B) {
			c := serving(b)
			c.edit(edits...)
			c.settle()
			b.ReportAllocs()
			for b.Loop() {
				if _, err := c.fn.RunFunction(b.Context(), c.req); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
