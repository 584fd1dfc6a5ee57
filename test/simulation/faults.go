package simulation

import (
	"slices"
	"strings"
	"time"

	"github.com/function-materialize/function-materialize/test/environmentd"
)

// mishaps are faults that last.
type mishaps struct {
	// stuckCache is a kind whose cache does not move.
	stuckCache string
	// refusedKind cannot be created. Invalid skips the object; any other refusal ends the pass.
	refusedKind      string
	refusedAsInvalid bool
	// eventsDropped lasts even while the instance settles, as an open circuit breaker does.
	eventsDropped bool
	registryDown  bool
	cloudStalled  bool
	// slowDeletion is for how many more ticks nothing finishes being deleted.
	slowDeletion int
	nextBoot     environmentd.Faults
}

func (m *mishaps) fade() { m.slowDeletion = max(0, m.slowDeletion-1) }

// faults are those beyond the stale, stalled and killed passes of every round.
var faults = []action{
	{"StuckCache", 5, func(w *world) { w.mishaps.stuckCache = pick(w, cachedKinds...) }},
	{"RefuseObjects", 3, func(w *world) {
		w.mishaps.refusedKind, w.mishaps.refusedAsInvalid = pick(w, "ConfigMap", "Service", "StatefulSet", "Job"), w.chance(50)
	}},
	{"DropEvents", 2, func(w *world) { w.mishaps.eventsDropped = true }},
	{"SlowDeletion", 3, func(w *world) { w.mishaps.slowDeletion = 20 }},
	{"RegistryDown", 1, func(w *world) { w.mishaps.registryDown = true }},
	{"Wait", 4, func(w *world) { w.tick(pick(w, 20*time.Second, 3*time.Minute, 31*time.Minute, 25*time.Hour)) }},
	{"KillJob", 3, onJob(func(w *world, j *jobProcess) { j.lives = 1 + w.rand.IntN(6) })},
	{"DoubleJob", 3, onJob(func(w *world, j *jobProcess) {
		w.count(Effects, jobDoubled)
		w.startJob(j.job)
	})},
	{"PartitionJob", 3, onJob(func(w *world, j *jobProcess) { j.partitioned = 2 + w.rand.IntN(20) })},
	{"FailJob", 1, onJob(func(w *world, j *jobProcess) {
		if job := w.store.get(j.job.key); job != nil {
			w.update(job, func(o *object) { o.status = trueCondition("Failed") })
		}
	})},
	{"KillContainer", 4, func(w *world) {
		if p := pick(w, w.pods...); p != nil && p.process != nil {
			p.process.Exit(environmentd.ExitKilled, w.now)
		}
	}},
	{"DeletePod", 2, func(w *world) { w.deletePod(pick(w, w.pods...)) }},
	{"LosePromotion", 5, onNewestBoot(environmentd.Faults{CrashBeforeFence: true})},
	{"CrashAfterFence", 3, onNewestBoot(environmentd.Faults{CrashAfterFence: true})},
	{"DDLRestart", 4, onNewestBoot(environmentd.Faults{DDLRestart: true})},
	{"NeverCatchUp", 2, onNewestBoot(environmentd.Faults{NeverCatchUp: true})},
	{"RefuseLogin", 1, onNewestBoot(environmentd.Faults{WrongPassword: true})},
	{"DeleteObject", 8, func(w *world) { w.deleteOneOf(w.all(pick(w, "", "StatefulSet", "Service", "Job"))) }},
	{"DeletePassword", 2, func(w *world) { w.deleteOneOf(w.passwords()) }},
	{"DeleteSnapshot", 4, func(w *world) {
		w.deleteOneOf(slices.DeleteFunc(w.all("ConfigMap"), func(o *object) bool { return !isSnapshot(o) }))
	}},
}

func onJob(do func(*world, *jobProcess)) func(*world) {
	return func(w *world) {
		if j := pick(w, w.jobs...); j != nil {
			do(w, j)
		}
	}
}

// onNewestBoot afflicts the candidate's present run, or else the next run of any container.
func onNewestBoot(f environmentd.Faults) func(*world) {
	return func(w *world) {
		if p := w.pod(w.xr.record().candidate); p != nil && p.process != nil && !p.process.Faults.NeverCatchUp {
			p.process.Faults = f
		} else {
			w.mishaps.nextBoot = f
		}
	}
}

func (w *world) deletePod(p *pod) {
	w.pods = slices.DeleteFunc(w.pods, func(other *pod) bool { return other == p })
}

func (w *world) deleteOneOf(objects []*object) {
	if o := pick(w, objects...); o != nil {
		w.logf("somebody deletes %s", o.key)
		w.past.deleted[o.key] = true
		w.remove(o)
	}
}

func isSnapshot(o *object) bool {
	return o.kind == "ConfigMap" && strings.Contains(o.name, "-snapshot-")
}

// heal ends every fault. What the owner got wrong stays wrong.
func (w *world) heal() {
	w.logf("== faults stop")
	w.write(len(w.crossplane.writes))
	for len(w.restoring) > 0 {
		w.restoreSome()
	}
	w.mishaps = mishaps{eventsDropped: w.mishaps.eventsDropped}
	for _, j := range w.jobs {
		j.partitioned = 0
	}
	for _, p := range w.pods {
		if p.process != nil && (p.process.Faults.NeverCatchUp || p.process.Faults.WrongPassword) {
			p.process.Exit(environmentd.ExitKilled, w.now)
		}
	}
}
