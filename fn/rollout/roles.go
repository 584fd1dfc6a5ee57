package rollout

import (
	"github.com/function-materialize/function-materialize/api"
)

// A Role is what must exist of one generation. Its snapshot always must.
type Role struct {
	api.Generation

	// Runs means that its objects exist.
	Runs bool
	// PodWaits means that its StatefulSet is not made yet, although the rest is.
	PodWaits bool
	// Watched means that it has a handoff Job, with these orders.
	Watched, Go, SkipCatchUp bool
	// Withdrawn means that its Job is the only sign of an earlier go, and must go on showing it.
	Withdrawn bool
}

// Roles returns what must exist according to a stored record.
func Roles(stored *api.Record, generations map[int64]Seen) []Role {
	all := stored.Generations()
	roles := make([]Role, len(all))
	for i, g := range all {
		role := Role{Generation: g, Runs: !stored.Hibernated}
		if stored.Serving != nil && g.Number == stored.Serving.Number {
			role.Runs = role.Runs && !stored.Stopped
			role.Watched = role.Runs && !promotionUnderWay(stored) && inDoubt(generations[g.Number])
		} else {
			c, seen := stored.Candidate, generations[g.Number]
			unpromoted := c != nil && c.Number == g.Number && !c.Committed() && !c.Found
			role.PodWaits = unpromoted && !seen.StatefulSet && backendUnsure(stored, seen)
			role.Watched, role.Go, role.SkipCatchUp = role.Runs, g.Committed(), g.SkipsCatchUp
			role.Withdrawn = unpromoted && seen.Go
		}
		roles[i] = role
	}
	return roles
}

// backendUnsure reports whether the candidate's pod must not be made yet. On an empty
// backend it would lead, and delete the serving generation's clusterd. The first
// has no predecessor's pin to be held to, so it waits for its own.
func backendUnsure(stored *api.Record, candidate Seen) bool {
	return stored.Candidate.BackendInDoubt || stored.Serving == nil && candidate.Unpinned
}

// inDoubt reports whether a serving generation needs a Job to say what is wrong
// with it. A fenced or crashing pod can be ready for moments, so the Job stays
// until it has seen a leader, or a server that will not tell it.
func inDoubt(s Seen) bool {
	shutOut := s.Report.Reason == api.ReasonLoginRefused || s.Report.Reason == api.ReasonCertificateUntrusted
	return !s.Ready || s.Job && s.Report.State != api.IsLeader && !shutOut
}

func promotionUnderWay(r *api.Record) bool {
	return r.Candidate != nil && r.Candidate.Committed()
}

// Selects returns the generation that the public Service must select. The Job
// moves the Service before the record knows, so it never moves back.
func Selects(stored *api.Record, selected int64) int64 {
	if stored.Serving == nil {
		return selected
	}
	return max(selected, stored.Serving.Number)
}
