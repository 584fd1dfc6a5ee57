package api

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Phase is where an instance stands, in one word.
type Phase string

// The phases.
const (
	// PhaseApplied means that what is asked for is what leads.
	PhaseApplied Phase = "Applied"
	// PhaseApplying means that a candidate is being prepared, booting or catching up.
	PhaseApplying Phase = "Applying"
	// PhaseReadyToPromote means that a caught-up candidate waits for approval, window, soak or checks.
	PhaseReadyToPromote Phase = "ReadyToPromote"
	// PhasePromoting means that the promotion is committed.
	PhasePromoting Phase = "Promoting"
	// PhaseWaitingForApproval means that a change is pending and nobody has asked to roll it out.
	PhaseWaitingForApproval Phase = "WaitingForApproval"
	// PhaseWaitingForWindow means that a rollout starts when the window opens.
	PhaseWaitingForWindow Phase = "WaitingForWindow"
	// PhaseSuspended means that spec.suspend holds a rollout back.
	PhaseSuspended Phase = "Suspended"
	// PhaseHibernated means that spec.hibernate has stopped the instance.
	PhaseHibernated Phase = "Hibernated"
	// PhaseFailed means that nothing rolls out until the owner acts: the input is refused or the rollout timed out.
	PhaseFailed Phase = "Failed"
)

// Status is what is true of the instance.
type Status struct {
	// The metadata.generation that this status and the conditions describe.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Where the instance stands.
	Phase Phase `json:"phase,omitempty"`
	// The most specific cause of that phase.
	Reason Reason `json:"reason,omitempty"`
	// What is happening and, when something blocks it, the next step.
	Message string `json:"message,omitempty"`
	// The serving version, or its image when it has none.
	Version string `json:"version,omitempty"`
	// The version that the spec asks for, or its image when it has none.
	RequestedVersion string `json:"requestedVersion,omitempty"`
	// Names the present candidate in the approve, force-promote and cancel annotations.
	CandidateID string `json:"candidateId,omitempty"`
	// How a new generation would differ from the serving one.
	PendingChanges []string `json:"pendingChanges,omitempty"`
	// When the rollout window next opens, while it is closed.
	NextWindow *metav1.Time `json:"nextWindow,omitempty"`
	// Where clients connect.
	Endpoints *Endpoints `json:"endpoints,omitempty"`
	// What deserves attention and blocks nothing.
	Warnings []string `json:"warnings,omitempty"`
	// When the licence key expires.
	LicenseExpiresAt *metav1.Time `json:"licenseExpiresAt,omitempty"`
	// The Secret with the generated password of mz_system.
	SystemPasswordSecretName string `json:"systemPasswordSecretName,omitempty"`
	// The setup scripts that the database has recorded as finished.
	CompletedSetup []string `json:"completedSetup,omitempty"`

	// The ten characters after "mz" in every object's name.
	ResourceID string `json:"resourceId,omitempty"`
	// The UUID under which the catalog is stored.
	EnvironmentID string `json:"environmentId,omitempty"`
	// The serving generation; 0 before the first.
	// +optional
	ActiveGeneration int64 `json:"activeGeneration"`
	// The serving image.
	LastCompletedRolloutEnvironmentdImageRef string `json:"lastCompletedRolloutEnvironmentdImageRef,omitempty"`
	// The last spec.requestRollout that was dealt with.
	LastCompletedRolloutRequest string `json:"lastCompletedRolloutRequest,omitempty"`
	// The rollout hash of the serving generation.
	LastCompletedRolloutHash string `json:"lastCompletedRolloutHash,omitempty"`
	// The rollout hash of the spec, for spec.forcePromote.
	RequestedRolloutHash string `json:"requestedRolloutHash,omitempty"`
	// The digest of the serving generation's objects.
	ResourcesHash string `json:"resourcesHash,omitempty"`

	// The function's memory of the instance, with its rollout history.
	Record *Record `json:"record,omitempty"`

	// Written by Crossplane, which also supplies their schema.
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// Endpoints are addresses inside the cluster.
type Endpoints struct {
	// Host and port for SQL.
	SQL string `json:"sql,omitempty"`
	// The URL of the HTTP API.
	HTTP string `json:"http,omitempty"`
	// The URL of the console.
	Console string `json:"console,omitempty"`
}
