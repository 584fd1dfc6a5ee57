package plan

import (
	"slices"

	"github.com/function-materialize/function-materialize/api"
)

// faults are the blockers that refuse no input, so the function goes on applying edits beside them.
var faults = []api.Reason{
	api.ReasonRolloutTimeout, api.ReasonUnschedulable, api.ReasonImagePullFailed, api.ReasonPodNotStarting, api.ReasonCrashLoop,
	api.ReasonFenced, api.ReasonUnreachable, api.ReasonLoginRefused, api.ReasonCertificateUntrusted, api.ReasonJobNotStarted,
	api.ReasonOtherCatalog, api.ReasonCheckFailed, api.ReasonBindingNotSynced, api.ReasonCanaryFailed, api.ReasonSetupFailed,
}

// inheritsBlocker reports whether the instance has the same fault without the change, and that fault holds back nothing of it.
func (c comparison) inheritsBlocker() bool {
	without, with := &c.without.Status, &c.with.Status
	holdsRollout := with.RequestedRolloutHash != without.RequestedRolloutHash && serving(c.with.Outcome).Hash != with.RequestedRolloutHash
	return with.Reason == without.Reason && slices.Contains(faults, with.Reason) && !holdsRollout
}
