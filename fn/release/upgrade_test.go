package release_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/function-materialize/function-materialize/fn/release"
)

var version = rapid.StringMatching(`v(0\.1[3-6][0-9]|2[6-8]\.[0-3])\.(0|1|20)(-rc\.[12])?`)

func TestCheckUpgrade(t *testing.T) {
	for _, tc := range []struct {
		from, to string
		allowed  bool
	}{
		{"v0.83.0", "v0.83.0", true},
		{"v0.83.2", "v0.83.10", true},
		{"v0.99.0", "v0.100.0", true},
		{"v0.83.0", "v0.85.0", false},
		{"v0.83.3", "v0.83.2", false},
		{"v0.83.3", "v1.83.3", false},
		{"v0.130.0", "v0.147.0", true},
		{"v0.130.0", "v26.1.0", false},
		{"v0.147.1", "v26.0.0", false},
		{"v0.147.19", "v26.0.0", false},
		{"v0.147.20", "v26.0.0", true},
		{"v0.147.20", "v26.1.0", true},
		{"v0.147.20", "v27.0.0", false},
		{"v0.148.0", "v26.0.0", false},
		{"v0.163.20", "v26.0.0", false},
		{"v0.164.0", "v26.0.0", true},
		{"v1.0.0", "v28.0.0", true},
		{"v26.0.0-rc.1", "v26.0.0", true},
		{"v26.0.0", "v26.0.0-rc.2", false},
		{"v26.5.3", "v26.10.0", true},
		{"v26.10.0", "v26.9.0", false},
		{"v26.0.0", "v27.7.8-dev.0", true},
		{"v26.0.0", "v28.0.1", false},
		{"v26.11.0-dev.0+b", "v26.11.0-dev.0+a", true},
		{"v26.0.0", "", true},
		{"", "v0.83.0", true},
	} {
		if err := release.CheckUpgrade(tc.from, tc.to); (err == nil) != tc.allowed {
			t.Errorf("%q to %q: want allowed %t, got %v", tc.from, tc.to, tc.allowed, err)
		}
	}
}

func TestUpgradesGoOneWay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := version.Draw(t, "a"), version.Draw(t, "b")
		if both := release.CheckUpgrade(a, b) == nil && release.CheckUpgrade(b, a) == nil; both != (a == b) {
			t.Fatalf("Each of %s and %s may follow the other: %t", a, b, both)
		}
	})
}
