package api

// Annotations on a handoff Job. The function writes the first two, always, and
// only "true" is an order. The Job writes the third.
const (
	// AnnotationGo tells the Job that its generation's commit is stored.
	AnnotationGo = Group + "/go"
	// AnnotationSkipCatchUp tells the Job to end its generation's catch-up.
	AnnotationSkipCatchUp = Group + "/skip-catchup"
	// AnnotationReport holds a Job's report as JSON.
	AnnotationReport = Group + "/report"
)

// GoWithdrawn replaces a go that the record has no commit for, as after an old
// backup, until the record has taken note that its generation may have been promoted.
const GoWithdrawn = "withdrawn"

// LeaderState is what environmentd's leader API answers.
type LeaderState string

// The leader API's states.
const (
	Initializing   LeaderState = "Initializing"
	ReadyToPromote LeaderState = "ReadyToPromote"
	Promoting      LeaderState = "Promoting"
	IsLeader       LeaderState = "IsLeader"
)

// HandoffReport is what a handoff Job sees of its generation.
type HandoffReport struct {
	Format int `json:"format"`
	// JobUID is the Job that wrote it, so that a copy restored from a backup is not believed.
	JobUID string `json:"jobUID"`
	// State is empty while environmentd does not answer.
	State LeaderState `json:"state,omitempty"`
	// Boot comes with ReadyToPromote, and changes whenever environmentd's container starts again.
	Boot string `json:"boot,omitempty"`
	// Reason and Message say what blocks the generation, and the next step.
	Reason  Reason `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
	// CutOverMillis runs from the accepted promote call until the public Service
	// moved. Only a process that saw both knows it.
	CutOverMillis int64 `json:"cutOverMillis,omitempty"`
}
