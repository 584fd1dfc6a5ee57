package api

// Ports are environmentd's ports.
type Ports struct {
	// The port for SQL clients.
	SQL int32 `json:"sql,omitempty"`
	// The port for HTTP clients.
	HTTP int32 `json:"http,omitempty"`
	// The admin port for SQL.
	InternalSQL int32 `json:"internalSql,omitempty"`
	// The admin port for HTTP and metrics.
	InternalHTTP int32 `json:"internalHttp,omitempty"`
	// The port on which clusterd hears of writes.
	PersistPubsub int32 `json:"persistPubsub,omitempty"`
}

// OrStandard returns the ports, or Materialize's standard ones when none are set.
func (p Ports) OrStandard() Ports {
	if p == (Ports{}) {
		return Ports{SQL: 6875, HTTP: 6876, InternalSQL: 6877, InternalHTTP: 6878, PersistPubsub: 6879}
	}
	return p
}
