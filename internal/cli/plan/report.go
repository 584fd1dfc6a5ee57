package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/function-materialize/function-materialize/api"
)

// A Verdict is what a change does to an instance.
type Verdict string

// The verdicts.
const (
	NoChange         Verdict = "no change"
	InPlace          Verdict = "in place"
	NewGeneration    Verdict = "new generation"
	WaitsForApproval Verdict = "waits for approval"
	Downtime         Verdict = "downtime"
	Refused          Verdict = "refused"
)

// verdicts rise in gravity.
var verdicts = []Verdict{NoChange, InPlace, NewGeneration, WaitsForApproval, Downtime, Refused}

func verdictNames(space string) []string {
	names := make([]string, len(verdicts))
	for i, v := range verdicts {
		names[i] = strings.ReplaceAll(string(v), " ", space)
	}
	return names
}

// A Report is a plan, as -o json prints it.
type Report struct {
	// Verdict is the gravest of the instances'.
	Verdict   Verdict    `json:"verdict"`
	Instances []Instance `json:"instances"`
}

// Instance is the plan for one instance.
type Instance struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Action is set for an instance that is created or deleted.
	Action  Action  `json:"action,omitempty"`
	Verdict Verdict `json:"verdict"`
	// Reason says why, in sentences.
	Reason string `json:"reason"`
	// StatusReason is what status.reason would be, for an instance that is refused or waits.
	StatusReason api.Reason `json:"statusReason,omitempty"`
	// Changes happen by themselves, and Pending ones once they are approved.
	Changes  []Change `json:"changes,omitempty"`
	Pending  []Change `json:"pending,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// An Action is what happens to an object.
type Action string

// The actions.
const (
	Create Action = "create"
	Update Action = "update"
	// Replace is an object of the old generation giving way to its like in the new one.
	Replace Action = "replace"
	Delete  Action = "delete"
	// Run is a Job that comes and goes.
	Run Action = "run"
)

// A Change is what happens to one object.
type Change struct {
	Action Action `json:"action"`
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	// Diff has a line for each value that goes (-) or comes (+). A Secret has none.
	Diff string `json:"diff,omitempty"`
}

func newReport(instances []Instance) Report {
	report := Report{Verdict: NoChange, Instances: append([]Instance{}, instances...)}
	slices.SortFunc(report.Instances, func(a, b Instance) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	for _, in := range instances {
		if slices.Index(verdicts, in.Verdict) > slices.Index(verdicts, report.Verdict) {
			report.Verdict = in.Verdict
		}
	}
	return report
}
