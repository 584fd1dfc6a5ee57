package fn_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

func (c *cluster) balancerd() wire.Object { return c.object("Deployment", "balancerd") }

// wantedBalancerd runs the function once, and applies nothing.
func (c *cluster) wantedBalancerd() wire.Object {
	c.call()
	return wire.Object{Struct: c.rsp.GetDesired().GetResources()[c.balancerd().Key()].GetResource()}
}

// adoptBalancerd gives balancerd a template that is not ours, and returns a test for it.
func (c *cluster) adoptBalancerd() (kept func(wire.Object) bool) {
	c.balancerd().SetText("the-operator's", "spec", "template", "spec", "hostname")
	c.balancerd().SetText(api.AdoptedTemplateNew, "metadata", "annotations", api.AnnotationAdoptedTemplate)
	return func(o wire.Object) bool { return o.Text("spec", "template", "spec", "hostname") != "" }
}

func TestAdoptedTemplate(t *testing.T) {
	const resources = "balancerdResourceRequirements: {limits: {memory: 1Gi}}"
	for name, tc := range map[string]struct {
		then func(*cluster)
		kept bool
	}{
		"NothingChanges":  {func(*cluster) {}, true},
		"Scaled":          {func(c *cluster) { c.edit("balancerdReplicas: 5") }, true},
		"ConsoleEdited":   {func(c *cluster) { c.edit("consoleResourceRequirements: {limits: {memory: 1Gi}}") }, true},
		"SpecRefused":     {func(c *cluster) { c.edit(resources, "rolloutSoak: soon") }, true},
		"RolloutUnderWay": {func(c *cluster) { c.edit("podLabels: {team: data}") }, true},
		"Edited":          {func(c *cluster) { c.edit(resources) }, false},
		"EditedAndReverted": {func(c *cluster) {
			c.edit(resources)
			c.settle()
			c.edit("balancerdResourceRequirements: null")
		}, false},
		"Promoted": {func(c *cluster) {
			c.edit("podLabels: {team: data}")
			c.settle()
			c.report(2, api.ReadyToPromote)
			c.report(2, api.IsLeader)
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			c := serving(t)
			kept := c.adoptBalancerd()
			c.settle()
			tc.then(c)
			c.settle()
			if got := kept(c.balancerd()); got != tc.kept {
				t.Errorf("The adopted template is kept: %t, want %t", got, tc.kept)
			}
		})
	}
}

func TestAdoptedTemplateInStaleCache(t *testing.T) {
	c := serving(t)
	kept := c.adoptBalancerd()
	c.balancerd().At("metadata").Delete("annotations")
	if wanted := c.wantedBalancerd(); !kept(wanted) || wanted.Text("metadata", "resourceVersion") == "" {
		t.Errorf("Want the observed template, over the observed version; got %v", wanted.Struct)
	}
}

func TestAutoscaledCount(t *testing.T) {
	type apply struct {
		Replicas    int64
		Conditional bool
	}
	for name, tc := range map[string]struct {
		spec string
		want apply
	}{
		"Fixed":      {"balancerdReplicas: 3", apply{Replicas: 3}},
		"Autoscaled": {"balancerd: {autoscaled: true}", apply{Replicas: 7, Conditional: true}},
	} {
		t.Run(name, func(t *testing.T) {
			c := serving(t, tc.spec)
			c.balancerd().Set(structpb.NewNumberValue(7), "spec", "replicas")
			wanted := c.wantedBalancerd()
			if diff := cmp.Diff(tc.want, apply{wanted.Int("spec", "replicas"), wanted.Text("metadata", "resourceVersion") != ""}); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestChangedSelector(t *testing.T) {
	for name, tc := range map[string]struct {
		selector string
		stays    bool
	}{
		"FewerLabels":  {"matchLabels: {app: balancerd}", true},
		"ForeignLabel": {"matchLabels: {app: balancerd, tier: edge}", false},
		"Expression":   {"matchExpressions: [{key: app, operator: Exists}]", false},
	} {
		t.Run(name, func(t *testing.T) {
			c := serving(t)
			want, old := c.balancerd().Texts("spec", "selector", "matchLabels"), c.parse(tc.selector)
			c.balancerd().Set(structpb.NewStructValue(old.Struct), "spec", "selector")
			if c.pass(); c.balancerd().Exists() != tc.stays {
				t.Fatalf("The Deployment stays: %t, want %t", !tc.stays, tc.stays)
			}
			if tc.stays {
				want = old.Texts("matchLabels")
			}
			c.settle()
			if diff := cmp.Diff(want, c.balancerd().Texts("spec", "selector", "matchLabels")); diff != "" {
				t.Errorf("The selector: -want +got:\n%s", diff)
			}
		})
	}
}
