package fn

import (
	"fmt"
	"math"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/compose"
	"github.com/function-materialize/function-materialize/fn/release"
	"github.com/function-materialize/function-materialize/fn/rollout"
	"github.com/function-materialize/function-materialize/fn/snapshot"
	"github.com/function-materialize/function-materialize/fn/window"
)

const (
	defaultTimeout = 24 * time.Hour
	// maxErrors keeps a condition readable.
	maxErrors = 5
)

// readInput turns the spec, the settings and the Secret into a request and
// facts. Whatever is wrong with them becomes a refusal, and the pass goes on.
func (p *pass) readInput() {
	p.in = &compose.Instance{
		Name: p.xr.Name, Namespace: p.xr.Namespace, Spec: &p.xr.Spec,
		ForceAnnotation: p.xr.Annotations[api.AnnotationForceRollout], Settings: p.readSettings(),
	}
	p.facts.Now = p.now
	p.facts.Digest = func(n int64) string { return p.render(n).Digest() }
	p.facts.Checks = p.checksHold

	errs := p.readControls()
	if p.xr.specErr != nil {
		p.ask.Unreadable = true
		p.freeze(api.ReasonInvalidSpec, "%v", p.xr.specErr)
	} else if !p.frozen {
		specErrs, warnings := p.in.Validate()
		p.advice = append(p.advice, warnings...)
		p.refuseFields(append(errs, specErrs...))
	}

	p.readBackend()
	origins := p.findOrigins()
	p.resolveIdentity(origins)
	p.observeGenerations(origins)
	if !p.frozen {
		p.describeWanted()
		p.checkAssociation()
	}
	p.readPassword()
	p.readSetup()
	if p.frozen {
		p.ask.Want = api.Generation{}
		p.in.Spec = p.in.JobsSpec()
		return
	}
	p.checkBackendPin()
	p.claimEnvironmentID()
	p.awaitCloudIdentity()
	p.awaitSecretSync()
}

func (p *pass) refuseFields(errs field.ErrorList) {
	if len(errs) == 0 {
		return
	}
	lines := make([]string, 0, maxErrors+1)
	for _, err := range errs[:min(len(errs), maxErrors)] {
		lines = append(lines, err.Error())
	}
	if len(errs) > maxErrors {
		lines = append(lines, fmt.Sprintf("and %d more", len(errs)-maxErrors))
	}
	p.freeze(api.ReasonInvalidSpec, "%s", strings.Join(lines, "; "))
}

// readControls reads what steers a rollout and shapes no object.
func (p *pass) readControls() field.ErrorList {
	var errs field.ErrorList
	spec, annotations := &p.xr.Spec, p.xr.Annotations
	duration := func(name string, text api.Duration, unset time.Duration) time.Duration {
		d, err := text.Parse(unset)
		if err != nil {
			errs = append(errs, field.Invalid(field.NewPath("spec", name), field.OmitValueType{}, err.Error()))
			return math.MaxInt64 // A wait that cannot be read does not end.
		}
		return d
	}
	number := func(key string) int64 {
		n, err := api.GenerationIn(annotations, key)
		if err != nil {
			errs = append(errs, field.Invalid(field.NewPath("metadata", "annotations").Key(key), annotations[key], err.Error()))
		}
		return n
	}
	p.ask = rollout.Request{
		Gated:          spec.RequestRollout != "",
		Strategy:       spec.RolloutStrategy,
		Timeout:        duration("rolloutRequestTimeout", spec.RolloutRequestTimeout, defaultTimeout),
		Soak:           duration("rolloutSoak", spec.RolloutSoak, 0),
		Suspend:        spec.Suspend,
		Hibernate:      spec.Hibernate,
		Force:          spec.ForcePromote,
		ApproveID:      annotations[api.AnnotationApprove],
		ForceID:        annotations[api.AnnotationForcePromote],
		CancelID:       annotations[api.AnnotationCancel],
		LastKnown:      number(api.AnnotationLastKnownGeneration),
		Restart:        number(api.AnnotationRestart),
		ConfirmBackend: number(api.AnnotationConfirmBackend),
	}
	switch spec.RolloutStrategy {
	case "", api.WaitUntilReady, api.ManuallyPromote, api.ImmediatelyPromoteCausingDowntime:
	default:
		errs = append(errs, field.NotSupported(field.NewPath("spec", "rolloutStrategy"), spec.RolloutStrategy,
			[]api.Strategy{api.WaitUntilReady, api.ManuallyPromote, api.ImmediatelyPromoteCausingDowntime}))
	}
	if len(errs) == 0 && p.ask.Soak > 0 && p.ask.Soak >= p.ask.Timeout {
		errs = append(errs, field.Invalid(field.NewPath("spec", "rolloutSoak"), spec.RolloutSoak, "must be shorter than spec.rolloutRequestTimeout"))
	}
	if spec.RolloutWindow != nil {
		w, err := window.Parse(spec.RolloutWindow, field.NewPath("spec", "rolloutWindow"))
		if err != nil {
			return append(errs, err)
		}
		open, next := w.At(p.now)
		p.facts.WindowClosed, p.facts.NextWindow = !open, next
	}
	return errs
}

// describeWanted works out the generation that the spec asks for, and whether it may follow those that exist.
func (p *pass) describeWanted() {
	p.ask.Want = p.in.Describe()
	p.ask.Want.Request = p.xr.Spec.RequestRollout.Canonical()
	p.status.RequestedVersion, p.status.RequestedRolloutHash = p.ask.Want.Release(), p.ask.Want.Hash

	record := p.xr.record()
	measured := record.Highest + 1
	if record.Serving != nil {
		measured = record.Serving.Number // This one is rendered on every pass anyway.
	}
	if size := len(p.render(measured)); size > snapshot.MaxBytes {
		p.freeze(api.ReasonInvalidSpec, "A generation's objects would take %d KiB, and the limit is %d KiB. Shorten the arguments, variables, annotations, files or sizes.", size>>10, snapshot.MaxBytes>>10)
	}
	for _, g := range record.Generations() {
		if !g.Committed() && (record.Serving == nil || g.Number != record.Serving.Number) {
			continue // It is not known to have written to the catalog. If it has, an older environmentd will not boot.
		}
		if err := release.CheckUpgrade(g.Version, p.ask.Want.Version); err != nil {
			p.refuse(api.ReasonUpgradeRefused, "spec.environmentdImageRef: %v", err)
		}
	}
	p.checkOptionalAPIs()
}
