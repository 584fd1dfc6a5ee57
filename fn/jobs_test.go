package fn_test

import (
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

func (c *cluster) setRunningPods(job wire.Object, n float64) {
	job.Set(structpb.NewNumberValue(n), "status", "ready")
	c.settle()
}

func TestCommitWaitsForALiveJob(t *testing.T) {
	c := serving(t, `rolloutSoak: 30m`)
	c.edit(upgrade)
	c.settle()
	c.report(2, api.ReadyToPromote)
	c.setRunningPods(c.object("Job", "handoff-2-"), 0)
	c.now = c.now.Add(time.Hour)
	c.settle()
	if s := c.status(); s.Phase != api.PhaseReadyToPromote || s.Reason != api.ReasonJobNotStarted {
		t.Errorf("After a soak that nobody watched: %s, %s", s.Phase, s.Reason)
	}
	c.setRunningPods(c.object("Job", "handoff-2-"), 1)
	if s := c.status(); s.Phase != api.PhasePromoting {
		t.Errorf("With the Job back: %s, %s", s.Phase, s.Reason)
	}
}

func TestJobWithGoIsReplacedOnlyInTrouble(t *testing.T) {
	c := serving(t)
	c.edit(upgrade)
	c.settle()
	c.report(2, api.ReadyToPromote)
	first := c.object("Job", "handoff-2-").Name()

	c.edit(`jobs: {image: "example.com/other:v2"}`)
	c.settle()
	if job := c.object("Job", "handoff-2-"); job.Name() != first || job.Annotation(api.AnnotationGo) != "true" {
		t.Fatalf("An edit replaced %s by %s in the middle of the cut-over", first, job.Name())
	}

	c.now = c.now.Add(time.Hour)
	c.setRunningPods(c.object("Job", "handoff-2-"), 0)
	if job := c.object("Job", "handoff-2-"); job.Name() == first || job.Annotation(api.AnnotationGo) != "true" {
		t.Errorf("A Job that does not run was not replaced by one with go: %s", job.Name())
	}
}

func TestGoReachesAJobThatAWebhookChanged(t *testing.T) {
	c := serving(t)
	c.edit(upgrade)
	c.settle()
	template := c.object("Job", "handoff-2-").At("spec", "template")
	container := wire.Object{Struct: template.Get("spec", "containers").GetListValue().GetValues()[0].GetStructValue()}
	container.SetText("mirror.example.com/function", "image")
	want := proto.CloneOf(template.Struct)
	c.report(2, api.ReadyToPromote)
	if job := c.object("Job", "handoff-2-"); !proto.Equal(want, job.At("spec", "template").Struct) || job.Annotation(api.AnnotationGo) != "true" {
		t.Errorf("The apply that carries go would change an immutable template:\n%v", job.Struct)
	}
}

func TestRefusedEditDoesNotHoldUpTheRecord(t *testing.T) {
	c := serving(t, `rolloutRequestTimeout: 1h`)
	c.edit(upgrade)
	c.settle()
	before := c.object("Deployment", "balancerd").Int("spec", "replicas")

	// A policy denies this edit, so Crossplane aborts every pass that holds it.
	c.edit(`balancerdReplicas: 7`)
	c.xr.Set(c.parse(`conditions: [{type: Uptodate, status: Unknown, reason: FatalError}]`).Get("conditions"), "status", "conditions")
	c.now = c.now.Add(2 * time.Hour)
	c.pass()
	if after := c.object("Deployment", "balancerd").Int("spec", "replicas"); after != before || c.status().Reason != api.ReasonRolloutTimeout {
		t.Errorf("The pass that records %s asks for %d replicas, want the timeout and %d", c.status().Reason, after, before)
	}
}
