package simulation

import (
	"time"

	"github.com/function-materialize/function-materialize/api"
)

// starts are the worlds that histories begin in, so that each phase gets its share of faults.
var starts = []action{
	{name: "New", do: func(*world) {}},
	{name: "Installing", do: func(w *world) { w.runUntil(func() bool { return len(w.pods) > 0 }) }},
	{name: "InstallingWithGates", do: func(w *world) {
		w.edit(withGates)
		w.runUntil(func() bool { return len(w.passwords()) > 0 })
	}},
	{name: "SettledWithGates", do: func(w *world) { w.edit(withGates); w.settle() }},
	{name: "Settled", do: (*world).settle},
	{name: "SettledWithRequests", do: func(w *world) { w.edit(w.newRequest); w.settle() }},
	{name: "AwaitingCanary", do: upgradeUntil(
		func(_ *world, m *manifest) { m.spec.CloudIdentity = cloudIdentities[1] },
		func(w *world) bool { return len(w.all("Job")) > 0 },
	)},
	{name: "AwaitingRequest", do: func(w *world) {
		w.edit(w.newRequest)
		upgradeUntil(nil, showing(api.ReasonWaitingForApproval))(w)
	}},
	{name: "AwaitingWindow", do: upgradeUntil(func(_ *world, m *manifest) { m.spec.RolloutWindow = laterWindow }, showing(api.ReasonWaitingForWindow))},
	{name: "Suspended", do: upgradeUntil(func(_ *world, m *manifest) { m.spec.Suspend = true }, showing(api.ReasonSuspended))},
	{name: "Hibernated", do: upgradeUntil(func(_ *world, m *manifest) { m.spec.Hibernate = true }, func(w *world) bool { return len(w.pods) == 0 })},
	{name: "Starting", do: upgradeUntil(nil, func(w *world) bool { return w.xr.record().candidate == 2 })},
	{name: "CatchingUp", do: upgradeUntil(nil, func(w *world) bool { return len(w.pods) == 2 })},
	{name: "CaughtUp", do: upgradeUntil(nil, reported(api.ReadyToPromote))},
	{name: "CaughtUpOnRequest", do: upgradeUntil((*world).newRequest, reported(api.ReadyToPromote))},
	{name: "AwaitingApproval", do: upgradeUntil(strategy(api.ManuallyPromote), func(w *world) bool { return w.xr.phase() == api.PhaseReadyToPromote })},
	{name: "Soaking", do: upgradeUntil(func(_ *world, m *manifest) {
		m.spec.RolloutSoak, m.spec.RolloutChecks = "2m", []api.Check{{Name: "smoke", Image: passingCheck}}
	}, showing(api.ReasonSoaking))},
	{name: "Stopped", do: upgradeUntil(strategy(api.ImmediatelyPromoteCausingDowntime), func(w *world) bool { return w.pod(1) == nil })},
	{name: "Committed", do: upgradeUntil(nil, func(w *world) bool { return w.xr.phase() == api.PhasePromoting })},
	{name: "Fencing", do: upgradeUntil((*world).newRequest, func(w *world) bool { return w.catalogs[home].Token().Generation == 2 })},
	{name: "Leading", do: upgradeUntil(nil, reported(api.IsLeader))},
	{name: "Upgraded", do: upgradeUntil(nil, func(w *world) bool { return w.xr.record().serving == 2 })},
}

func upgradeUntil(with func(*world, *manifest), reached func(*world) bool) func(*world) {
	return func(w *world) {
		w.settle()
		w.edit(func(m *manifest) {
			m.spec.EnvironmentdImageRef = images[2]
			if with != nil {
				with(w, m)
			}
		})
		w.runUntil(func() bool { return reached(w) })
	}
}

// withGates asks for everything that a generation must wait for or keep.
func withGates(m *manifest) {
	m.spec.CloudIdentity, m.spec.Setup = cloudIdentities[1], setups[1]
	m.spec.AuthenticatorKind, m.spec.GenerateSystemPassword = api.AuthenticatorPassword, true
	m.useProvider()
	m.mount("/etc/a")
}

func strategy(s api.Strategy) func(*world, *manifest) {
	return func(_ *world, m *manifest) { m.spec.RolloutStrategy = s }
}

func showing(reason api.Reason) func(*world) bool {
	return func(w *world) bool { return w.xr.reason() == reason }
}

func reported(state api.LeaderState) func(*world) bool {
	return func(w *world) bool {
		for _, job := range w.jobs {
			if job.loop.Target.Generation == 2 && job.reported == state {
				return true
			}
		}
		return false
	}
}

func (w *world) runUntil(reached func() bool) {
	for range 100 {
		if w.tick(time.Second); reached() {
			return
		}
		if w.crossplane.woken {
			w.pass()
		}
		if reached() {
			return
		}
	}
	w.violate(Settles, "a faultless rollout stopped at %s", w.xr)
}
