package api

// Annotations that the owner, or the plugin, puts on a Materialize.
const (
	// AnnotationForceRollout starts a new generation whenever its value changes.
	AnnotationForceRollout = Group + "/force-rollout"
	// AnnotationLastKnownGeneration is the generation that the catalog holds.
	// The instance moves on to a higher number.
	AnnotationLastKnownGeneration = Group + "/last-known-active-generation"
	// AnnotationRestart asks for a generation with at least this number, even
	// without a new requestRollout. Removing it later starts nothing.
	AnnotationRestart = Group + "/restart"
	// AnnotationApprove holds the ID of a candidate that may be promoted once it has caught up.
	AnnotationApprove = Group + "/approve"
	// AnnotationForcePromote holds the ID of a candidate to promote without waiting.
	AnnotationForcePromote = Group + "/force-promote"
	// AnnotationCancel holds the ID of a candidate to drop, unless it is committed.
	AnnotationCancel = Group + "/cancel"
	// AnnotationConfirmBackend, set to status.record.highest, vouches until the
	// next promotion that the backend Secret points at this instance's data.
	AnnotationConfirmBackend = Group + "/confirm-backend"
)

// Annotations on composed objects.
const (
	// AnnotationGeneration is the number of the generation that an object belongs to.
	AnnotationGeneration = Group + "/generation"
	// AnnotationOrigin, on a generation's snapshot and StatefulSet, holds its
	// Origin as JSON. A lost record is rebuilt from it.
	AnnotationOrigin = Group + "/origin"
	// AnnotationAdoptedTemplate, on a migrated front end, keeps its pod template
	// until ours would change. Migration sets it to AdoptedTemplateNew.
	AnnotationAdoptedTemplate = Group + "/adopted-template"
	// AdoptedTemplateNew marks a front end that the function has not seen yet.
	AdoptedTemplateNew = "new"
)

// Labels.
const (
	LabelOrganizationName      = Group + "/organization-name"
	LabelOrganizationNamespace = Group + "/organization-namespace"
	LabelResourceID            = Group + "/mz-resource-id"
	// LabelSynced is on every Secret that the Secrets Store CSI driver has written.
	LabelSynced = "secrets-store.csi.k8s.io/managed"
	// LabelName is what the Services select on.
	LabelName = Group + "/name"
	// LabelApp is the component.
	LabelApp = Group + "/app"
	// LabelCloudIdentity, on environmentd and clusterd, is a digest of their spec.cloudIdentity.
	LabelCloudIdentity = Group + "/cloud-identity"
	// LabelEnvironmentID, on the public Service, claims that id across the cluster.
	LabelEnvironmentID = Group + "/environment-id"
)

// OperatorFinalizer marks a resource that Materialize's operator still manages.
const OperatorFinalizer = "orchestratord.materialize.cloud/materialize"

// Origin is what a generation's objects say about themselves.
type Origin struct {
	Format     int        `json:"format"`
	Identity   Identity   `json:"identity"`
	Generation Generation `json:"generation"`
}
