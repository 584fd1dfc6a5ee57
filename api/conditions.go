package api

// The function's condition types. Crossplane adds Ready, which follows Serving, and Synced.
const (
	// ConditionUptodate has the operator's reasons. Crossplane reserves the
	// spelling UpToDate, and kubectl wait ignores case.
	ConditionUptodate = "Uptodate"
	// ConditionServing is True while the public Service selects a ready leader.
	ConditionServing = "Serving"
	// ConditionBlocked is True while something needs the owner, and names it.
	ConditionBlocked = "Blocked"
)

// Reason is a cause in status.reason and in conditions.
type Reason string

// The operator's reasons, and the only ones of Uptodate.
const (
	ReasonApplied            Reason = "Applied"
	ReasonApplying           Reason = "Applying"
	ReasonReadyToPromote     Reason = "ReadyToPromote"
	ReasonPromoting          Reason = "Promoting"
	ReasonWaitingForApproval Reason = "WaitingForApproval"
	ReasonFailedDeploy       Reason = "FailedDeploy"
	ReasonRolloutTimeout     Reason = "RolloutTimeout"
)

// Reasons for which nothing is wrong.
const (
	ReasonServing          Reason = "Serving"
	ReasonUnblocked        Reason = "Unblocked"
	ReasonPreparing        Reason = "Preparing"
	ReasonStarting         Reason = "Starting"
	ReasonWaitingForWindow Reason = "WaitingForWindow"
	ReasonSoaking          Reason = "Soaking"
	ReasonChecking         Reason = "Checking"
	ReasonSuspended        Reason = "Suspended"
	ReasonHibernated       Reason = "Hibernated"
	ReasonStopped          Reason = "Stopped"
	ReasonCancelled        Reason = "Cancelled"
)

// Reasons for which input is refused.
const (
	ReasonInvalidSpec            Reason = "InvalidSpec"
	ReasonInvalidSettings        Reason = "InvalidSettings"
	ReasonSecretMissing          Reason = "SecretMissing"
	ReasonSecretKeyMissing       Reason = "SecretKeyMissing"
	ReasonSecretTaken            Reason = "SecretTaken"
	ReasonLicenseUnreadable      Reason = "LicenseUnreadable"
	ReasonLicenseMismatch        Reason = "LicenseMismatch"
	ReasonIdentityChanged        Reason = "IdentityChanged"
	ReasonDuplicateEnvironmentID Reason = "DuplicateEnvironmentID"
	ReasonBackendChanged         Reason = "BackendChanged"
	ReasonUpgradeRefused         Reason = "UpgradeRefused"
	ReasonAPIMissing             Reason = "APIMissing"
	ReasonNotMigrated            Reason = "NotMigrated"
	ReasonRestoring              Reason = "Restoring"
	ReasonSnapshotLost           Reason = "SnapshotLost"
)

// Reasons for which a generation or a Job is in trouble.
const (
	ReasonUnschedulable        Reason = "Unschedulable"
	ReasonImagePullFailed      Reason = "ImagePullFailed"
	ReasonPodNotStarting       Reason = "PodNotStarting"
	ReasonCrashLoop            Reason = "CrashLoop"
	ReasonFenced               Reason = "Fenced"
	ReasonUnreachable          Reason = "Unreachable"
	ReasonLoginRefused         Reason = "LoginRefused"
	ReasonCertificateUntrusted Reason = "CertificateUntrusted"
	ReasonJobNotStarted        Reason = "JobNotStarted"
	ReasonOtherCatalog         Reason = "OtherCatalog"
	ReasonCheckFailed          Reason = "CheckFailed"
	ReasonBindingNotSynced     Reason = "BindingNotSynced"
	ReasonCanaryFailed         Reason = "CanaryFailed"
	ReasonSetupFailed          Reason = "SetupFailed"
)
