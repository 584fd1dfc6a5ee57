package trust

import (
	"net/netip"
	"net/url"
	"os"
)

// Proxy returns the proxy that a variable names, if it is within the pod. One that a
// cluster injects for the internet cannot reach a Service, and must not see a password.
func Proxy(variable string) *url.URL {
	proxy, err := url.Parse(os.Getenv(variable))
	if err != nil {
		return nil
	}
	if address, err := netip.ParseAddr(proxy.Hostname()); err != nil || !address.IsLoopback() {
		return nil
	}
	return proxy
}
