package simulation

import (
	"slices"
	"time"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/environmentd"
)

const (
	// maxPasses is room for several whole rollouts.
	maxPasses = 80
	// lull outlasts a soak, a back-off and a Job's patience.
	lull = 3 * time.Minute
)

// settle runs a faultless world until a lull and a pass change nothing, and judges where it stands.
func (w *world) settle() {
	c := &w.crossplane
	for range maxPasses {
		w.runPods()
		upToDate := w.xr.phase() == api.PhaseApplied && w.xr.is(api.ConditionServing)
		if changed := w.store.revision != c.cached[compositeKind]; changed && !upToDate {
			if !c.woken {
				w.now = later(w.now, c.due)
			}
			w.pass()
			continue
		}
		before := w.store.revision
		wakeAt := later(w.now.Add(lull), c.due)
		if w.xr.reason() == api.ReasonWaitingForWindow {
			opens, _ := time.Parse(time.RFC3339, w.xr.status.Text("nextWindow"))
			wakeAt = later(c.due, opens)
		}
		w.tick(wakeAt.Sub(w.now))
		w.runPods()
		if w.pass(); w.store.revision == before || w.violation != nil {
			w.checkSettled()
			return
		}
	}
	w.violate(Settles, "it is still writing after %d passes, at %s", maxPasses, w.xr)
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func (w *world) checkSettled() {
	record, reason := w.xr.record(), w.xr.reason()
	if w.readOnlyUnseen() {
		w.count(KnownLimits, "the serving generation restarted read-only between two passes")
		return
	}
	if serving := w.xr.is(api.ConditionServing); serving != w.served() && reason != api.ReasonRestoring {
		w.violate(StatusIsTrue, "Serving is %t, and clients find otherwise, at %s", serving, w.xr)
	}
	if !w.explains(reason) {
		broken := Settles
		if w.xr.phase() == api.PhasePromoting && (w.manifest.invalid() || w.settings == invalidSettings) {
			broken = BadInputIsHarmless
		}
		w.violate(broken, "it rests at %s, which is not what blocks it: %s", w.xr, w.xr.condition(api.ConditionUptodate).GetMessage())
	}
	if p := w.pod(record.candidate); slices.Contains(record.committed, record.candidate) && p != nil && p.ready && !record.hibernated {
		w.violate(BadInputIsHarmless, "a committed promotion with a healthy pod does not finish, at %s", w.xr)
	}
	if w.xr.is(api.ConditionUptodate) && w.xr.status.Int("observedGeneration") != w.xr.generation {
		w.violate(StatusIsTrue, "observedGeneration stays behind")
	}
	if reason == api.ReasonApplied {
		w.checkSetupDone()
	}
	for _, o := range w.all("") {
		idleJob := o.kind == "Job" && (o.generation > 0 || isSetup(o)) && reason == api.ReasonApplied
		// The function cannot know that a restore will not bring the rest of a higher generation.
		awaited := w.past.rewound && o.generation > record.highest && o.kind != "Job" && w.isGone(o.generation)
		if reason != api.ReasonRestoring && !awaited && (o.generation > 0 && !record.has(o.generation) || idleJob) {
			w.violate(Settles, "%s is left behind at %s", o.key, w.xr)
		}
	}
}

// readOnlyUnseen reports a limit that docs/rollouts.md lists. After the Secret has been pointed elsewhere,
// the serving generation can restart on a catalog that is behind it. Its pod is then ready, and has no Job to say more.
func (w *world) readOnlyUnseen() bool {
	n := w.xr.record().serving
	p := w.pod(n)
	return w.past.backendMoved && p != nil && p.ready && p.process != nil && p.process.Status() == environmentd.ReadyToPromote &&
		!slices.ContainsFunc(w.all("Job"), func(job *object) bool { return job.generation == n })
}

// explains reports whether a reason is a true cause for the instance to rest.
func (w *world) explains(reason api.Reason) bool {
	m, record := w.manifest, w.xr.record()
	serving := w.pod(record.serving)
	anyPod := func(f func(*pod) bool) bool { return slices.ContainsFunc(w.pods, f) }
	switch reason { //nolint:exhaustive // No other reason can last.
	case api.ReasonApplied:
		return w.served() && serving != nil && m.runsIn(serving.owner)
	case api.ReasonWaitingForApproval:
		lostEdit := w.past.owed && !w.past.excused && serving != nil && !m.runsIn(serving.owner)
		return w.served() && !lostEdit && (m.spec.RequestRollout != "" || w.past.settingsChanged)
	case api.ReasonReadyToPromote:
		return m.spec.RolloutStrategy == api.ManuallyPromote && m.annotations[api.AnnotationApprove] != w.xr.status.Text("candidateId")
	case api.ReasonCancelled:
		return m.annotations[api.AnnotationCancel] != ""
	case api.ReasonRolloutTimeout:
		return m.spec.RolloutRequestTimeout != "24h" || w.past.shortTimeout || w.now.Sub(beginning) > 24*time.Hour
	case api.ReasonSuspended:
		return m.spec.Suspend
	case api.ReasonHibernated:
		return m.spec.Hibernate && len(w.pods) == 0
	case api.ReasonCheckFailed:
		return len(m.spec.RolloutChecks) > 0 && m.spec.RolloutChecks[0].Image == failingCheck
	case api.ReasonCanaryFailed:
		return m.hasDeniedRole()
	case api.ReasonInvalidSpec, api.ReasonIdentityChanged:
		return m.invalid()
	case api.ReasonInvalidSettings:
		return w.settings == invalidSettings
	case api.ReasonSecretMissing, api.ReasonSecretKeyMissing, api.ReasonLicenseUnreadable:
		return w.backendSecret(m.spec.BackendSecretName).flaw == reason || reason == api.ReasonSecretMissing && w.passwordLost()
	case api.ReasonSetupFailed:
		return slices.ContainsFunc(m.spec.Setup, func(s api.Script) bool { return s.Name == failingScript })
	case api.ReasonUpgradeRefused:
		return w.past.ranNewerThan(m.spec.EnvironmentdImageRef)
	case api.ReasonBackendChanged:
		return w.past.backendMoved
	case api.ReasonOtherCatalog:
		return w.past.backendMoved || w.past.rewound
	case api.ReasonRestoring:
		return w.past.restored
	case api.ReasonSnapshotLost:
		return len(w.past.deleted) > 0 || w.past.restored
	case api.ReasonFenced:
		return w.selected() > record.highest || anyPod(func(p *pod) bool { return p.process != nil && p.process.Asleep() })
	case api.ReasonCrashLoop:
		return anyPod(func(p *pod) bool { return p.waiting == "CrashLoopBackOff" })
	case api.ReasonPodNotStarting:
		return anyPod(func(p *pod) bool { return p.process == nil }) || serving == nil
	default:
		return false
	}
}
