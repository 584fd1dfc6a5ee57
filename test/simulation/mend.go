package simulation

import (
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/function-materialize/function-materialize/api"
)

var advisedAnnotation = regexp.MustCompile(`(materialize\.cloud/[a-z-]+)=([0-9a-f-]+)`)

// mend has the owner undo what is wrong and do what status says. There must always be a way forward.
func (w *world) mend() {
	w.logf("== the owner mends")
	w.fixInput()
	for _, p := range slices.Clone(w.pods) {
		if p.process != nil && p.process.Catalog != w.catalogs[home] {
			w.deletePod(p)
			w.tick(time.Second)
			w.pass()
		}
	}
	if spec := &w.manifest.spec; spec.Suspend || spec.Hibernate || spec.RolloutChecks != nil || spec.RolloutRequestTimeout != "24h" {
		w.edit(func(m *manifest) {
			m.spec.Suspend, m.spec.Hibernate, m.spec.RolloutChecks, m.spec.RolloutRequestTimeout = false, false, nil, "24h"
		})
	}
	for range 6 {
		if w.settle(); w.violation != nil || w.xr.reason() == api.ReasonApplied {
			return
		}
		w.edit(w.followAdvice)
	}
	w.violate(Settles, "doing what status says leads nowhere from %s: %s", w.xr, w.xr.status.Text("message"))
}

func (w *world) followAdvice(m *manifest) {
	message := w.xr.condition(api.ConditionBlocked).GetMessage() + w.xr.status.Text("message")
	for _, advice := range advisedAnnotation.FindAllStringSubmatch(message, -1) {
		if advice[1] != api.AnnotationLastKnownGeneration || w.past.restored {
			m.annotations[advice[1]] = advice[2]
		}
	}
	switch w.xr.reason() { //nolint:exhaustive // The rest advise an annotation.
	case api.ReasonCanaryFailed:
		m.spec.CloudIdentity = cloudIdentities[1]
	case api.ReasonSetupFailed:
		m.spec.Setup = setups[2]
	case api.ReasonSecretMissing:
		m.spec.GenerateSystemPassword = false
	case api.ReasonUpgradeRefused:
		m.spec.EnvironmentdImageRef = images[len(images)-1]
	case api.ReasonCrashLoop, api.ReasonFenced:
		// The pod's log gives the catalog's version and generation.
		m.spec.EnvironmentdImageRef = images[len(images)-1]
		m.annotations[api.AnnotationLastKnownGeneration] = strconv.FormatInt(max(w.catalogs[home].Token().Generation, w.selected(), w.xr.record().highest), 10)
	case api.ReasonWaitingForApproval, api.ReasonCancelled, api.ReasonRolloutTimeout, api.ReasonOtherCatalog, api.ReasonPodNotStarting:
		w.restart(m)
	}
}
