// Package rollout is the state machine that replaces one generation with the
// next. A record, a request and facts go in; the next record comes out. It does
// no I/O and knows no Kubernetes object.
//
// Next only decides. Which objects exist follows from Roles, which callers ask
// of the record as it was stored, so nothing is acted on before it is durable.
package rollout

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
)

// Decision is the next record and what it means.
type Decision struct {
	Record api.Record
	// Standing says where the rollout stands.
	Standing Standing
	// Service says whether clients are served.
	Service Service
	// Recovered means that the stored record lagged behind the cluster, so
	// nothing may be removed on its word.
	Recovered bool
	// Due is when the passing of time alone changes the decision; zero for never.
	Due time.Time
}

// Next returns what follows from the stored record. It changes none of its arguments.
func Next(stored *api.Record, ask Request, facts Facts) Decision {
	m := machine{Record: *stored.DeepCopy(), ask: ask, facts: facts}
	m.Format = api.Format

	recovered := m.recover()
	if !recovered {
		m.acknowledgeLeader()
		m.followReport()
		if !ask.Unreadable {
			m.forgetAbandoned()
			m.reviewCandidate()
			m.hibernate()
			m.completeNoOp()
			m.start()
			m.stopForDowntime()
			m.skipCatchUp()
			m.commit()
			m.spendForce()
		}
	}
	return Decision{Record: m.Record, Standing: m.standing(), Service: m.service(), Recovered: recovered, Due: m.due()}
}

// A machine is a record on its way to becoming the next one.
type machine struct {
	api.Record

	ask   Request
	facts Facts
}

// now has the precision of a stored time, so a record equals its stored form.
func (m *machine) now() *metav1.Time {
	return &metav1.Time{Time: m.facts.Now.UTC().Truncate(time.Second)}
}

func (m *machine) seen(g *api.Generation) Seen { return m.facts.Generations[g.Number] }

// lost reports whether g neither runs nor can be made again.
func (m *machine) lost(g *api.Generation) bool {
	return !m.seen(g).StatefulSet && !m.reproducible(g)
}

func (m *machine) reproducible(g *api.Generation) bool {
	return m.seen(g).Snapshot || m.rendersAs(g)
}

// rendersAs reports whether today's spec and settings give exactly g.
func (m *machine) rendersAs(g *api.Generation) bool {
	return m.ask.valid() && m.facts.Digest(g.Number) == g.Digest
}

// due returns the earliest moment at which a wait ends by itself.
func (m *machine) due() time.Time {
	var first time.Time
	for _, t := range []time.Time{m.deadline(), m.soakEnd(), m.facts.NextWindow} {
		if t.After(m.facts.Now) && (first.IsZero() || t.Before(first)) {
			first = t
		}
	}
	return first
}
