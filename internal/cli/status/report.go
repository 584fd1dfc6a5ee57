package status

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/cli/cluster"
	"github.com/function-materialize/function-materialize/internal/cli/standing"
)

type fleet struct {
	Items []report `json:"items"`
}

// A report is what the verb says of one instance.
type report struct {
	standing.Standing

	Namespace        string         `json:"namespace"`
	Name             string         `json:"name"`
	Phase            api.Phase      `json:"phase,omitempty"`
	Serving          bool           `json:"serving"`
	Generation       int64          `json:"generation,omitempty"`
	Version          string         `json:"version,omitempty"`
	RequestedVersion string         `json:"requestedVersion,omitempty"`
	Candidate        *candidate     `json:"candidate,omitempty"`
	PendingChanges   []string       `json:"pendingChanges,omitempty"`
	Warnings         []string       `json:"warnings,omitempty"`
	Endpoints        *api.Endpoints `json:"endpoints,omitempty"`
	LicenseExpiresAt *metav1.Time   `json:"licenseExpiresAt,omitempty"`
	History          []api.Rollout  `json:"history,omitempty"`
}

type candidate struct {
	ID         string      `json:"id"`
	Generation int64       `json:"generation"`
	Version    string      `json:"version"`
	StartedAt  metav1.Time `json:"startedAt"`
	Committed  bool        `json:"committed"`
}

func reportOf(o *unstructured.Unstructured) report {
	r := report{Namespace: o.GetNamespace(), Name: o.GetName()}
	mz, err := cluster.Typed(o)
	if err != nil {
		// One such instance must not hide the fleet.
		r.Standing = standing.Standing{State: standing.Failed, Reason: api.ReasonInvalidSpec, Message: err.Error(), Blocked: true}
		return r
	}
	s := &mz.Status
	r.Standing, r.Phase, r.Serving = standing.Of(mz), s.Phase, meta.IsStatusConditionTrue(s.Conditions, api.ConditionServing)
	r.Generation, r.Version, r.RequestedVersion = s.ActiveGeneration, s.Version, s.RequestedVersion
	r.PendingChanges, r.Warnings, r.Endpoints, r.LicenseExpiresAt = s.PendingChanges, s.Warnings, s.Endpoints, s.LicenseExpiresAt
	if s.Record == nil {
		return r
	}
	r.History = s.Record.History
	if c := s.Record.Candidate; c != nil {
		r.Candidate = &candidate{ID: c.ID(), Generation: c.Number, Version: c.Release(), StartedAt: c.StartedAt, Committed: c.Committed()}
	}
	return r
}

func (r *report) key() string { return r.Namespace + "/" + r.Name }

// lastRollout is zero when none has ended.
func (r *report) lastRollout() api.Rollout {
	if len(r.History) == 0 {
		return api.Rollout{}
	}
	return r.History[len(r.History)-1]
}
