package rollout

import (
	"github.com/function-materialize/function-materialize/api"
)

// refusal returns what is wrong with the input. Not even a force gets past it.
func (m *machine) refusal() *Hold {
	switch {
	case m.facts.Refusal != nil:
		return m.facts.Refusal
	case m.backendChanged():
		return Blocked(api.ReasonBackendChanged,
			"Secret %q points at another database or bucket than generation %d was started on. Restore it. If the data itself has moved there, annotate this resource with %s=%d.",
			m.ask.Want.BackendSecret, m.Serving.Number, api.AnnotationConfirmBackend, m.Highest)
	case m.LedUnasked > m.ask.LastKnown && !m.vouchedSince(m.LedUnasked) && m.pending():
		// That generation has left a catalog behind. A later one would boot
		// read-only on it and look like any healthy candidate.
		return m.otherCatalogHold(m.LedUnasked)
	}
	return nil
}

func (m *machine) backendChanged() bool {
	return m.facts.BackendMoved && m.Serving != nil && !m.vouchedSince(m.Serving.Number)
}

// vouchedSince reports whether the owner has confirmed the backend since
// generation n began. A number from the future is a blank cheque, and void.
func (m *machine) vouchedSince(n int64) bool {
	return n <= m.ask.ConfirmBackend && m.ask.ConfirmBackend <= m.Highest
}

func (m *machine) otherCatalogHold(n int64) *Hold {
	return Blocked(api.ReasonOtherCatalog,
		"Generation %d led without being promoted, so its backend is empty or not the serving generation's, and it will never be promoted. "+
			"Revert the edit, or correct Secret %q and annotate this resource with %s=%d; if no new generation then starts, run kubectl materialize restart. "+
			"If this resource was restored from an old backup, annotate it with %s=%d instead.",
		n, m.ask.Want.BackendSecret, api.AnnotationConfirmBackend, m.Highest, api.AnnotationLastKnownGeneration, n)
}
