package api

// SetupReport is what a setup Job found in the database, and what stops it.
type SetupReport struct {
	Format int `json:"format"`
	// JobUID is the Job that wrote it, so that a copy restored from a backup is not believed.
	JobUID string `json:"jobUID"`
	// Completed are the scripts that the database records as finished.
	Completed []string `json:"completed,omitempty"`
	// Reason and Message say what stops the next script, and the next step.
	Reason  Reason `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
}
