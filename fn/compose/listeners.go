package compose

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/release"
)

// Who may log in: ordinary users, built-in ones such as mz_system, or both.
const (
	rolesNormal   = "Normal"
	rolesInternal = "Internal"
	rolesAll      = "NormalAndInternal"
)

type listenersFile[Route any] struct {
	Version string                     `json:"version"`
	SQL     map[string]listener[Route] `json:"sql"`
	HTTP    map[string]listener[Route] `json:"http"`
}

type listener[Route any] struct {
	Addr          string            `json:"addr"`
	Authenticator api.Authenticator `json:"authenticator_kind"`
	Roles         string            `json:"allowed_roles,omitempty"`
	TLS           bool              `json:"enable_tls"`
	Routes        *routes[Route]    `json:"routes,omitempty"`
}

type routes[Route any] struct {
	Base          Route `json:"base"`
	Webhook       Route `json:"webhook"`
	Internal      Route `json:"internal"`
	Metrics       Route `json:"metrics"`
	Profiling     Route `json:"profiling"`
	MCPAgent      Route `json:"mcp_agent"`
	MCPDeveloper  Route `json:"mcp_developer"`
	ConsoleConfig Route `json:"console_config"`
}

// route is a route since v26.32. Before that it is a boolean, and roles belong to the listener.
type route struct {
	Enabled bool   `json:"enabled"`
	Roles   string `json:"allowed_roles,omitempty"`
}

func (in *Instance) listenersConfigMap(n int64) *corev1.ConfigMap {
	var file []byte
	if in.release().Has(release.RolesPerRoute) {
		current := listeners(in, "26.32.0", func(roles string) route { return route{Enabled: roles != "", Roles: roles} })
		for name, l := range current.HTTP {
			l.Roles = ""
			current.HTTP[name] = l
		}
		file = toJSON(current)
	} else {
		file = toJSON(listeners(in, "0.147.0", func(roles string) bool { return roles != "" }))
	}
	return configMap(in.generationMeta(in.Identity.Listeners(n), n), map[string]string{api.ListenersKey: string(file)})
}

// listeners lays out either schema. open encodes a route for some roles, or a closed one for none.
func listeners[Route any](in *Instance, version string, open func(roles string) Route) listenersFile[Route] {
	kind, tls, ports := in.authenticator(), in.servesTLS(), in.ports()
	closed, normal, internal, all := open(""), open(rolesNormal), open(rolesInternal), open(rolesAll)
	on := func(port int32, kind api.Authenticator, roles string, tls bool, r *routes[Route]) listener[Route] {
		return listener[Route]{Addr: listenAddress(port), Authenticator: kind, Roles: roles, TLS: tls, Routes: r}
	}

	if !kind.UsesPassword() {
		return listenersFile[Route]{
			Version: version,
			SQL: map[string]listener[Route]{
				"external": on(ports.SQL, kind, rolesNormal, tls, nil),
				"internal": on(ports.InternalSQL, api.AuthenticatorNone, rolesAll, false, nil),
			},
			HTTP: map[string]listener[Route]{
				"external": on(ports.HTTP, kind, rolesNormal, tls, &routes[Route]{
					Base: normal, Webhook: normal, Internal: closed, Metrics: closed,
					Profiling: closed, MCPAgent: normal, MCPDeveloper: normal, ConsoleConfig: normal,
				}),
				"internal": on(ports.InternalHTTP, api.AuthenticatorNone, rolesAll, false, &routes[Route]{
					Base: all, Webhook: all, Internal: all, Metrics: all,
					Profiling: all, MCPAgent: all, MCPDeveloper: all, ConsoleConfig: closed,
				}),
			},
		}
	}

	httpKind := kind
	if kind == api.AuthenticatorSasl {
		httpKind = api.AuthenticatorPassword // environmentd does not start with SASL on HTTP.
	}
	return listenersFile[Route]{
		Version: version,
		SQL:     map[string]listener[Route]{"external": on(ports.SQL, kind, rolesAll, tls, nil)},
		HTTP: map[string]listener[Route]{
			"external": on(ports.HTTP, httpKind, rolesAll, tls, &routes[Route]{
				Base: all, Webhook: all, Internal: internal, Metrics: closed,
				Profiling: internal, MCPAgent: all, MCPDeveloper: all, ConsoleConfig: all,
			}),
			"metrics": on(ports.InternalHTTP, api.AuthenticatorNone, rolesAll, false, &routes[Route]{
				Base: closed, Webhook: closed, Internal: closed, Metrics: all,
				Profiling: closed, MCPAgent: closed, MCPDeveloper: closed, ConsoleConfig: closed,
			}),
		},
	}
}
