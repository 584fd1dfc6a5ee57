package api

import (
	"cmp"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Format is the version of everything that the function stores: the record,
// snapshots and Job reports. A release reads every format up to its own.
const Format = 1

// Record is the function's memory of an instance. Only the function writes it.
type Record struct {
	// The record's format.
	Format int `json:"format,omitempty"`
	// What names the instance and its data.
	Identity Identity `json:"identity,omitzero"`
	// The highest generation number ever used. Numbers are never reused.
	Highest int64 `json:"highest,omitempty"`
	// The highest generation known to have led.
	Serving *Generation `json:"serving,omitempty"`
	// The generation being rolled out.
	Candidate *Candidate `json:"candidate,omitempty"`
	// Other generations that may have fenced the serving one, in rising order.
	Kept []Generation `json:"kept,omitempty"`
	// The serving generation is stopped by ImmediatelyPromoteCausingDowntime.
	Stopped bool `json:"stopped,omitempty"`
	// Every generation is stopped by spec.hibernate.
	Hibernated bool `json:"hibernated,omitempty"`
	// The last spec.requestRollout that was dealt with.
	CompletedRequest string `json:"completedRequest,omitempty"`
	// The last value of the restart annotation that was given up.
	CompletedRestart int64 `json:"completedRestart,omitempty"`
	// A value of spec.forcePromote that can no longer force anything.
	SpentForce string `json:"spentForce,omitempty"`
	// The rollout that timed out or was cancelled, and so does not start again by itself.
	Abandoned *Abandoned `json:"abandoned,omitempty"`
	// The last generation that led unasked, and so has a catalog elsewhere.
	LedUnasked int64 `json:"ledUnasked,omitempty"`
	// The latest rollouts, oldest first.
	History []Rollout `json:"history,omitempty"`
}

// Identity names an instance's objects and its stored data. It never changes.
type Identity struct {
	// The ten characters after "mz" in every object's name.
	ResourceID string `json:"resourceId,omitempty"`
	// The UUID under which the catalog is stored.
	EnvironmentID string `json:"environmentId,omitempty"`
	// The cloud type in environmentd's --environment-id.
	Cloud string `json:"cloud,omitempty"`
	// The region in environmentd's --environment-id.
	Region string `json:"region,omitempty"`
	// environmentd's ports, unless they are the standard ones. Every generation
	// has the same, since the public Service and the Jobs span generations.
	Ports Ports `json:"ports,omitzero"`
}

// Generation is one environmentd and what it was made from.
type Generation struct {
	// Its --deploy-generation.
	Number int64 `json:"number,omitempty"`
	// The SHA-256 of its snapshot.
	Digest string `json:"digest,omitempty"`
	// For a migrated generation, the digest of the rendering that migration found it to match.
	Matches string `json:"matches,omitempty"`
	// The rollout hash of the spec that it runs.
	Hash string `json:"hash,omitempty"`
	// The spec.requestRollout that asked for it.
	Request string `json:"request,omitempty"`
	// Its image.
	Image string `json:"image,omitempty"`
	// Its version, when the image or the spec gives one.
	Version string `json:"version,omitempty"`
	// How its clients authenticate.
	Authenticator Authenticator `json:"authenticator,omitempty"`
	// Whether it serves TLS.
	TLS bool `json:"tls,omitempty"`
	// Its backend Secret.
	BackendSecret string `json:"backendSecret,omitempty"`
	// The Secret with mz_system's password, when it has one.
	PasswordSecret string `json:"passwordSecret,omitempty"`
	// Its pods' ServiceAccount.
	ServiceAccount string `json:"serviceAccount,omitempty"`
	// Instance-wide objects that it needs, as "Kind/name". They stay while it does.
	Uses []string `json:"uses,omitempty"`
	// When its promotion was decided. From then on it may fence its predecessor.
	CommittedAt *metav1.Time `json:"committedAt,omitempty"`
	// Whether it was told to skip catch-up.
	SkipsCatchUp bool `json:"skipsCatchUp,omitempty"`
}

// ID names this generation, and no other, in the approve, force-promote and cancel annotations.
func (g *Generation) ID() string {
	return fmt.Sprintf("%d-%.8s", g.Number, g.Digest)
}

// Committed reports whether its promotion was decided.
func (g *Generation) Committed() bool { return g.CommittedAt != nil }

// Release returns its version, or its image when that has none.
func (g *Generation) Release() string { return cmp.Or(g.Version, g.Image) }

// Generations returns every generation of the record, in rising order.
func (r *Record) Generations() []Generation {
	var all []Generation
	if r.Serving != nil {
		all = append(all, *r.Serving)
	}
	all = append(all, r.Kept...)
	if r.Candidate != nil {
		all = append(all, r.Candidate.Generation)
	}
	return all
}

// NextRestart returns the lowest value of the restart annotation that starts a new generation.
func (r *Record) NextRestart() int64 { return max(r.Highest, r.CompletedRestart) + 1 }

// Candidate is a generation on its way to serving.
type Candidate struct {
	Generation `json:",inline"`

	// Applying, ReadyToPromote or Promoting.
	Phase Phase `json:"phase,omitempty"`
	// When its rollout began.
	StartedAt metav1.Time `json:"startedAt,omitzero"`
	// Since when it has been caught up without a restart.
	ReadySince *metav1.Time `json:"readySince,omitempty"`
	// The run of its container that is caught up.
	Boot string `json:"boot,omitempty"`
	// It may have been promoted without this record's commit, as before a restore.
	Found bool `json:"found,omitempty"`
	// The backend Secret has pointed elsewhere since it began, so it may have caught up with other data.
	BackendInDoubt bool `json:"backendInDoubt,omitempty"`
}

// Abandoned is a rollout that was given up.
type Abandoned struct {
	// Identifies what was asked for. Asking for anything else starts afresh.
	Request string `json:"request,omitempty"`
	// TimedOut or Cancelled.
	Outcome Outcome `json:"outcome,omitempty"`
	// The dropped candidate.
	Generation int64 `json:"generation,omitempty"`
}

// Outcome is how a rollout ended.
type Outcome string

// The outcomes.
const (
	OutcomePromoted   Outcome = "Promoted"
	OutcomeCancelled  Outcome = "Cancelled"
	OutcomeSuperseded Outcome = "Superseded"
	OutcomeTimedOut   Outcome = "TimedOut"
)

// Rollout is a finished rollout.
type Rollout struct {
	// The candidate's number.
	Generation int64 `json:"generation,omitempty"`
	// The version that served when it ended; empty for a first install.
	From string `json:"from,omitempty"`
	// The candidate's version, or its image when it has none.
	To string `json:"to,omitempty"`
	// When it began.
	StartedAt metav1.Time `json:"startedAt,omitzero"`
	// When it ended.
	FinishedAt metav1.Time `json:"finishedAt,omitzero"`
	// Promoted, Cancelled, Superseded or TimedOut.
	Outcome Outcome `json:"outcome,omitempty"`
	// From the promote call until the public Service moved, as its Job measured it.
	CutOver *metav1.Duration `json:"cutOver,omitempty"`
}
