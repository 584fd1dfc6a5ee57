package environmentd

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"github.com/Masterminds/semver/v3"
)

type listener struct {
	port          int
	http          bool
	tls           bool
	authenticator string
	// routes has the roles allowed on each enabled route group.
	routes map[string]string
}

type listenerJSON struct {
	Addr          string                     `json:"addr"`
	Authenticator string                     `json:"authenticator_kind"`
	Roles         string                     `json:"allowed_roles"`
	TLS           *bool                      `json:"enable_tls"`
	Routes        map[string]json.RawMessage `json:"routes"`
}

var (
	allowedRoles = []string{"Normal", "Internal", "NormalAndInternal"}
	firstRoutes  = []string{"base", "webhook", "internal", "metrics", "profiling"}
	allRoutes    = slices.Concat(firstRoutes, []string{"mcp_agent", "mcp_developer", "console_config"})
)

func readListeners(c *Container, cfg *config) ([]listener, error) {
	if !listenersFile.has(cfg.version) {
		return listenersFromFlags(cfg.flags)
	}
	data, err := c.ReadFile(cfg.flags.last("listeners-config-path"))
	if err != nil {
		return nil, err
	}
	var file struct {
		Version string                  `json:"version"`
		SQL     map[string]listenerJSON `json:"sql"`
		HTTP    map[string]listenerJSON `json:"http"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	if rolesPerRoute.has(cfg.version) && file.Version != "26.32.0" {
		return nil, fmt.Errorf("unknown schema %q", file.Version)
	}
	var listeners []listener
	for isHTTP, group := range map[bool]map[string]listenerJSON{false: file.SQL, true: file.HTTP} {
		for name, in := range group {
			l, err := in.parse(isHTTP, cfg.version)
			if err != nil {
				return nil, fmt.Errorf("listener %q: %w", name, err)
			}
			listeners = append(listeners, l)
		}
	}
	return listeners, nil
}

func (in listenerJSON) parse(isHTTP bool, version *semver.Version) (listener, error) {
	addr, err := netip.ParseAddrPort(in.Addr)
	if err != nil {
		return listener{}, err
	}
	known, ok := authenticators[in.Authenticator]
	switch {
	case !ok || !known.has(version), isHTTP && in.Authenticator == "Sasl":
		return listener{}, fmt.Errorf("unsupported authenticator %q", in.Authenticator)
	case in.TLS == nil:
		return listener{}, errors.New("missing enable_tls")
	case (!isHTTP || !rolesPerRoute.has(version)) && !slices.Contains(allowedRoles, in.Roles):
		return listener{}, fmt.Errorf("invalid allowed_roles %q", in.Roles)
	}
	l := listener{port: int(addr.Port()), http: isHTTP, tls: *in.TLS, authenticator: in.Authenticator}
	if isHTTP {
		l.routes, err = in.parseRoutes(version)
	}
	return l, err
}

func (in listenerJSON) parseRoutes(version *semver.Version) (map[string]string, error) {
	routes, names := map[string]string{}, firstRoutes
	if rolesPerRoute.has(version) {
		names = allRoutes
	}
	for _, name := range names {
		route := struct {
			Enabled bool   `json:"enabled"`
			Roles   string `json:"allowed_roles"`
		}{Roles: in.Roles}
		var into any = &route.Enabled
		if rolesPerRoute.has(version) {
			route.Roles, into = "", &route
		}
		if err := json.Unmarshal(in.Routes[name], into); err != nil {
			return nil, fmt.Errorf("route %q: %w", name, err)
		}
		if !route.Enabled {
			continue
		}
		if !slices.Contains(allowedRoles, route.Roles) {
			return nil, fmt.Errorf("route %q: invalid allowed_roles %q", name, route.Roles)
		}
		routes[name] = route.Roles
	}
	return routes, nil
}

func listenersFromFlags(f flags) ([]listener, error) {
	secure := f.last("tls-mode") == "require"
	var listeners []listener
	for flag, l := range map[string]listener{
		"sql-listen-addr":           {tls: secure},
		"http-listen-addr":          {tls: secure, http: true},
		"internal-sql-listen-addr":  {},
		"internal-http-listen-addr": {http: true, routes: map[string]string{"internal": "NormalAndInternal", "metrics": "NormalAndInternal"}},
	} {
		addr, err := netip.ParseAddrPort(f.last(flag))
		if err != nil {
			return nil, fmt.Errorf("--%s: %w", flag, err)
		}
		l.port, l.authenticator = int(addr.Port()), "None"
		listeners = append(listeners, l)
	}
	return listeners, nil
}
