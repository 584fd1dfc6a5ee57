package migrate

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/compose"
	"github.com/function-materialize/function-materialize/fn/wire"
	"github.com/function-materialize/function-materialize/input"
	"github.com/function-materialize/function-materialize/internal/cli/cluster"
)

// A plan is what is left to do for one instance. With a refusal, it has no writes.
type plan struct {
	*survey

	// mz is the instance as it will be.
	mz *api.Materialize
	in *compose.Instance
	// running is what the cluster has, and wanted what the function would compose, by key.
	running, wanted map[string]wire.Object

	refusals, notes []string
	// pending is how a new generation would differ from the running one.
	pending []string
	writes  []write
	// edited is each object as the writes will leave it.
	edited map[*unstructured.Unstructured]*unstructured.Unstructured
	errs   []error
}

func newPlan(s *survey) (*plan, error) {
	p := &plan{
		survey: s, running: map[string]wire.Object{}, wanted: map[string]wire.Object{},
		edited: map[*unstructured.Unstructured]*unstructured.Unstructured{},
	}
	if len(s.operator) > 0 {
		p.refuse("Materialize's operator is running, as %s. Uninstall it, and wait until its pods are gone.", strings.Join(s.operator, " and "))
	}
	if s.instance == nil {
		p.refuse("Crossplane has not given the instance a Composition. Install the chart, and wait until the XRD is established.")
		return p, nil
	}
	var err error
	if p.mz, err = cluster.Typed(s.instance); err != nil {
		return nil, err
	}
	p.in = &compose.Instance{Name: p.mz.Name, Namespace: p.mz.Namespace, ForceAnnotation: p.mz.Annotations[api.AnnotationForceRollout]}
	p.in.Identity.ResourceID = p.mz.Status.ResourceID
	for _, o := range s.objects {
		running := p.wire(o)
		p.running[running.Key()] = running
	}
	if p.handedOver() {
		p.note("The function already has this instance, so there is nothing to write.")
		return p, errors.Join(p.errs...)
	}

	// Each stage relies on those before it.
	for _, stage := range []func(){p.checkStanding, p.readSettings, p.keepBehaviour, p.compose, p.checkObjects, p.planWrites} {
		if stage(); len(p.refusals)+len(p.errs) > 0 {
			p.writes = nil
			break
		}
	}
	return p, errors.Join(p.errs...)
}

// handedOver allows for a kubectl replace having dropped the finalizer before the migration.
func (p *plan) handedOver() bool {
	return !slices.Contains(p.mz.Finalizers, api.OperatorFinalizer) &&
		(p.mz.Status.Record != nil || p.statefulSet().Annotation(api.AnnotationOrigin) != "")
}

func (p *plan) number() int64 { return p.mz.Status.ActiveGeneration }

func (p *plan) statefulSet() wire.Object {
	return p.running[wire.Key("StatefulSet", p.in.Identity.Environmentd(p.number()))]
}

var environmentName = regexp.MustCompile(`-([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})-\d+$`)

// readSettings completes the identity. checkObjects holds it against what runs.
func (p *plan) readSettings() {
	settings, _, err := input.Parse(p.settings)
	if err != nil {
		p.refuse("The Composition's settings are refused: %v", err)
		return
	}
	id, operator := &p.in.Identity, &settings.Operator
	p.in.Settings = settings
	id.Cloud, id.Region, id.Ports = operator.CloudProvider.Type, operator.CloudProvider.Region, operator.Args.EnvironmentdPorts()
	if id.EnvironmentID = p.mz.Spec.EnvironmentID.Canonical(); id.EnvironmentID == "" {
		if match := environmentName.FindStringSubmatch(flag(p.statefulSet(), "--environment-id")); match != nil {
			id.EnvironmentID = match[1]
		}
	}
	if operator.CloudProvider.Providers.GCP.NodeUpgradeRolloutTrigger.Enabled {
		p.note("The GKE node upgrade trigger is lost. Before a node pool is upgraded, move the instance with kubectl materialize restart.")
	}
	if !meta.IsStatusConditionTrue(p.mz.Status.Conditions, api.ConditionBlocked) {
		p.refuse("The function has not run on the instance, so it could not take over. See its Synced condition, or kubectl materialize doctor.")
	}
}

func (p *plan) compose() {
	p.in.Spec = &p.mz.Spec
	errs, _ := p.in.Validate()
	for _, err := range errs {
		p.refuse("The function would refuse the spec: %v", err)
	}
	if _, err := p.mz.Spec.RolloutRequestTimeout.Parse(0); err != nil {
		p.refuse("The function would refuse the spec: spec.rolloutRequestTimeout: %v", err)
	}
	if len(p.refusals) > 0 {
		return
	}
	g := p.in.Describe()
	g.Number = p.number()
	public := []compose.Object{p.in.PublicService(g.Number, true)}
	for _, o := range slices.Concat(p.in.Generation(g.Number), p.in.Shared([]api.Generation{g}), p.in.FrontEnds(g), public) {
		wanted := p.wire(o)
		p.wanted[wanted.Key()] = wanted
	}
}

func (p *plan) wire(typed any) wire.Object {
	o, err := wire.From(typed)
	p.check(err)
	return o
}

// check notes a failure that no input should cause.
func (p *plan) check(err error) {
	if err != nil {
		p.errs = append(p.errs, err)
	}
}
