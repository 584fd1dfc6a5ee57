package simulation

import (
	"cmp"
	"slices"
)

// A Tally counts what histories really met, so that a run shows what it covered.
type Tally map[Topic]map[string]int

// A Topic is a kind of thing that is counted.
type Topic string

// The topics.
const (
	StepsTaken    Topic = "steps"
	EditsByPhase  Topic = "edits, by phase"
	FaultsByPhase Topic = "faults and restores, by phase"
	Effects       Topic = "faults that took effect"
	Gates         Topic = "gates"
	ReasonsShown  Topic = "reasons written to status"
	SettledAt     Topic = "settled at"
	KnownLimits   Topic = "known limits met, where status was wrong"
)

// Topics are in the order of a report.
var Topics = []Topic{StepsTaken, EditsByPhase, FaultsByPhase, Effects, Gates, ReasonsShown, SettledAt, KnownLimits}

// What is counted under Effects.
const (
	staleRead       = "a pass read a stale cache"
	passDied        = "Crossplane died between two writes"
	passStalled     = "a pass stalled between two writes"
	statusConflict  = "a status write lost its compare-and-swap"
	objectConflict  = "a write to an object conflicted"
	objectRefused   = "an object was refused"
	abortSeen       = "a pass followed an aborted one"
	eventDropped    = "an event was dropped"
	jobKilled       = "a Job was killed"
	jobDoubled      = "a Job ran twice at once"
	promotionLost   = "a promotion was lost"
	crashAfterFence = "a candidate crashed after its fence"
	ddlRestart      = "DDL restarted a candidate"
	recordRebuilt   = "a record was rebuilt"
)

// What is counted under Gates.
const (
	bindingStalled = "a cloud binding was slow to sync"
	canaryPassed   = "a canary passed"
	canaryFailed   = "a canary failed"
	secretSynced   = "a provider wrote the Secret"
	passwordMade   = "a password was generated"
	passwordMended = "a password's Secret was repaired"
	scriptRan      = "a setup script ran"
	filesMounted   = "a pod started with inline files"
)

// Add counts something n more times. A nil Tally counts nothing.
func (t Tally) Add(topic Topic, name string, n int) {
	if t == nil {
		return
	}
	if t[topic] == nil {
		t[topic] = map[string]int{}
	}
	t[topic][name] += n
}

func (w *world) count(topic Topic, name string) { w.tally.Add(topic, name, 1) }

func (w *world) countStep(action string) {
	w.count(StepsTaken, action)
	switch phase := cmp.Or(w.status().Text("phase"), "no status"); {
	case slices.ContainsFunc(edits, named(action)):
		w.count(EditsByPhase, phase)
	case action != round:
		w.count(FaultsByPhase, phase)
	}
}
