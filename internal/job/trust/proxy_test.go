package trust_test

import (
	"testing"

	"github.com/function-materialize/function-materialize/internal/job/trust"
)

func TestOnlyAProxyInThePodIsUsed(t *testing.T) {
	for address, want := range map[string]bool{
		"":                                   false,
		"http://proxy.example.com:3128":      false,
		"http://192.0.2.1:3128":              false,
		"http://127.0.0.1.example.com:3128":  false,
		"http://127.0.0.1:1@example.com:312": false,
		"http://127.0.0.1:3128":              true,
		"socks5://[::1]:1080":                true,
	} {
		t.Setenv("SOME_PROXY", address)
		if got := trust.Proxy("SOME_PROXY") != nil; got != want {
			t.Errorf("%q is used: %t, want %t", address, got, want)
		}
	}
}
