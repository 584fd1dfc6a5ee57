package api

import (
	corev1 "k8s.io/api/core/v1"
)

// Strategy is how a new generation takes over.
//
// +kubebuilder:validation:Enum=WaitUntilReady;ManuallyPromote;ImmediatelyPromoteCausingDowntime
type Strategy string

// The strategies.
const (
	WaitUntilReady                    Strategy = "WaitUntilReady"
	ManuallyPromote                   Strategy = "ManuallyPromote"
	ImmediatelyPromoteCausingDowntime Strategy = "ImmediatelyPromoteCausingDowntime"
)

// RolloutSpec says when and how one generation replaces another.
type RolloutSpec struct {
	// With this field, an edit waits until it is given a new value. Without it,
	// an edit rolls out at once. v1alpha1 defaults it to the nil UUID.
	RequestRollout UUID `json:"requestRollout,omitempty"`

	// Change it to get a new generation when nothing else differs.
	ForceRollout UUID `json:"forceRollout,omitempty"`

	// Promotes without waiting for catch-up, approval, window, soak or checks,
	// when it equals requestRollout or status.requestedRolloutHash.
	// +kubebuilder:validation:MaxLength=128
	ForcePromote string `json:"forcePromote,omitempty"`

	// How a new generation takes over.
	// +kubebuilder:default=WaitUntilReady
	RolloutStrategy Strategy `json:"rolloutStrategy,omitempty"`

	// A candidate that is not promoted within this time is dropped.
	// +kubebuilder:default="24h"
	RolloutRequestTimeout Duration `json:"rolloutRequestTimeout,omitempty"`

	// Deprecated: accepted and ignored, as by the operator.
	InPlaceRollout bool `json:"inPlaceRollout,omitempty"`

	// A rollout starts and cuts over only inside this window, unless forced.
	RolloutWindow *Window `json:"rolloutWindow,omitempty"`

	// How long a candidate must stay caught up, without a restart, before it is promoted.
	RolloutSoak Duration `json:"rolloutSoak,omitempty"`

	// Jobs that must succeed against a caught-up candidate before it is promoted.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=16
	RolloutChecks []Check `json:"rolloutChecks,omitempty"`

	// Starts and commits nothing new. A committed promotion finishes, and repairs go on.
	Suspend bool `json:"suspend,omitempty"`

	// Removes the pods of environmentd, clusterd, balancerd and the console.
	// Unsetting it wakes the same generation.
	Hibernate bool `json:"hibernate,omitempty"`
}

// Window is a recurring span of time.
type Window struct {
	// When the window opens, as five cron fields, such as "0 2 * * SAT".
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Schedule string `json:"schedule"`
	// How long it stays open.
	Duration Duration `json:"duration"`
	// The schedule's IANA time zone. Defaults to UTC.
	// +kubebuilder:validation:MaxLength=64
	TimeZone string `json:"timeZone,omitempty"`
}

// Check is a container that tests a candidate, and passes by exiting with 0. It
// finds the candidate in MZ_HOST, MZ_SQL_PORT, MZ_HTTP_PORT and MZ_GENERATION.
type Check struct {
	// The check's name in status.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	// +kubebuilder:validation:MaxLength=20
	Name string `json:"name"`
	// The container's image.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:Pattern=`^\S*$`
	// +kubebuilder:validation:MaxLength=1024
	Image string `json:"image"`
	// Replaces the image's entrypoint.
	// +kubebuilder:validation:MaxItems=256
	Command []string `json:"command,omitempty"`
	// The container's arguments.
	// +kubebuilder:validation:MaxItems=256
	Args []string `json:"args,omitempty"`
	// The container's environment.
	// +kubebuilder:validation:MaxItems=256
	Env []corev1.EnvVar `json:"env,omitempty"`
	// A strategic merge patch for the pod. The container is named "check".
	PodTemplate *PodTemplate `json:"podTemplate,omitempty"`
}
