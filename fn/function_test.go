package fn_test

import (
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn"
	"github.com/function-materialize/function-materialize/fn/wire"
)

const upgrade = `environmentdImageRef: materialize/environmentd:v26.31.0`

func TestFirstPassOnlyWritesTheRecord(t *testing.T) {
	c := newCluster(t)
	c.pass()
	if len(c.refs) > 0 {
		t.Errorf("composed %v before the record was stored", c.refs)
	}
	// A rebuild from Git finds its data by these, so they are the same in every release.
	want := api.Identity{ResourceID: "8cwb3mh8c1", EnvironmentID: "c7541d30-6467-57a4-99bf-c5a5782c33c7", Cloud: "local", Region: "kind"}
	if diff := cmp.Diff(want, c.status().Record.Identity); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	if got := (wire.Object{Struct: c.rsp.GetDesired().GetComposite().GetResource()}).Text("metadata", "resourceVersion"); got != "7" {
		t.Errorf("the status write has resourceVersion %q, and so is no compare-and-swap", got)
	}
}

func TestUnstoredResourceIsComposedInOnePass(t *testing.T) {
	c := newCluster(t)
	c.xr.At("metadata").Delete("creationTimestamp")
	c.pass()
	if !c.object("StatefulSet", "environmentd-1").Exists() {
		t.Errorf("no StatefulSet among %v", c.refs)
	}
}

func TestUpgrade(t *testing.T) {
	c := serving(t)
	c.events = nil
	c.edit(upgrade)
	c.pass()
	if got := c.status().ObservedGeneration; got == c.xr.Int("metadata", "generation") {
		t.Error("observedGeneration moved while Uptodate was still True")
	}
	c.settle()
	if got := c.object("Job", "handoff-2").Annotation(api.AnnotationGo); got != "false" {
		t.Errorf("go is %q before the commit", got)
	}
	if got := c.status().PendingChanges; !strings.Contains(strings.Join(got, "\n"), "image changes from materialize/environmentd:v26.30.0 to materialize/environmentd:v26.31.0") {
		t.Errorf("pendingChanges lacks the image: %q", got)
	}
	c.report(2, api.ReadyToPromote)
	if got := c.object("Job", "handoff-2").Annotation(api.AnnotationGo); got != "true" {
		t.Errorf("go is %q after the commit", got)
	}
	c.report(2, api.IsLeader)

	if diff := cmp.Diff([]string{"Applying", "Promoting", "Applied"}, c.events); diff != "" {
		t.Errorf("one event for each transition: -want +got:\n%s", diff)
	}
	for _, key := range c.refs {
		if _, n := api.ParseGenerationName(c.objects[key].Name()); n == 1 || strings.HasPrefix(key, "job-") {
			t.Errorf("%s is left", key)
		}
	}
	if c.pass(); c.calls != 1 || c.rsp.GetMeta().GetTtl().AsDuration() != 10*time.Minute || c.rsp.GetDesired().GetComposite().GetReady() != fnv1.Ready_READY_TRUE {
		t.Errorf("settled: %d calls, TTL %v, %v", c.calls, c.rsp.GetMeta().GetTtl().AsDuration(), c.rsp.GetDesired().GetComposite().GetReady())
	}
}

func TestTTLEndsBeforeTheTimeout(t *testing.T) {
	c := serving(t, `rolloutRequestTimeout: 10s`)
	c.edit(upgrade)
	c.settle()
	if ttl := c.rsp.GetMeta().GetTtl().AsDuration(); ttl+ttl/10 > 10*time.Second {
		t.Errorf("TTL %v, with Crossplane's jitter, passes the deadline", ttl)
	}
}

func TestTimeoutIsRecordedAlthoughAnObjectIsRefused(t *testing.T) {
	c := serving(t)
	c.edit(upgrade)
	c.settle()
	refused := c.object("StatefulSet", "environmentd-2").Key()
	delete(c.objects, refused)
	c.now = c.now.Add(25 * time.Hour)
	if c.pass(); c.objects[refused].Exists() || c.status().Reason != api.ReasonRolloutTimeout {
		t.Errorf("reason %s; the pass that records it must not ask for %s", c.status().Reason, refused)
	}
}

func TestReportOfAnotherJobIsIgnored(t *testing.T) {
	c := serving(t)
	c.edit(upgrade)
	c.settle()
	c.object("Job", "handoff-2").SetText(`{"format":1,"jobUID":"from-a-backup","state":"ReadyToPromote"}`, "metadata", "annotations", api.AnnotationReport)
	c.now = c.now.Add(time.Minute)
	if c.settle(); c.status().Phase != api.PhaseApplying || c.status().Reason != api.ReasonJobNotStarted {
		t.Errorf("got %s, %s", c.status().Phase, c.status().Reason)
	}
}

func TestJobsRunTheFunctionsOwnImage(t *testing.T) {
	c := newCluster(t)
	c.fn = fn.New(fn.Options{Revision: "rev"})
	c.objects["revision"] = c.parse(`{kind: FunctionRevision, metadata: {name: rev}, status: {resolvedImage: "mirror.example/fn:v1"}}`)
	c.settle()
	if got := c.object("Job", "handoff-1").Item("name", "job", "spec", "template", "spec", "containers").Text("image"); got != "mirror.example/fn:v1" {
		t.Errorf("image %q", got)
	}
}

func TestEarlierStepsPassThrough(t *testing.T) {
	c := newCluster(t)
	earlier := &fnv1.Resource{Resource: c.parse(`{kind: Bucket}`).Struct}
	rsp, err := c.fn.RunFunction(t.Context(), &fnv1.RunFunctionRequest{
		Meta:     &fnv1.RequestMeta{Tag: "tag"},
		Observed: &fnv1.State{Composite: &fnv1.Resource{Resource: c.xr.Struct}},
		Desired: &fnv1.State{
			Composite: &fnv1.Resource{Resource: c.parse(`status: {bucket: b}`).Struct},
			Resources: map[string]*fnv1.Resource{"bucket": earlier},
		},
	})
	c.must(err)
	if diff := cmp.Diff(earlier, rsp.GetDesired().GetResources()["bucket"], protocmp.Transform()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	if got := (wire.Object{Struct: rsp.GetDesired().GetComposite().GetResource()}).Text("status", "bucket"); got != "b" || rsp.GetMeta().GetTag() != "tag" {
		t.Errorf("status.bucket %q, tag %q", got, rsp.GetMeta().GetTag())
	}
}

func TestFatal(t *testing.T) {
	cases := map[string]func(*cluster){
		"Panic":       func(c *cluster) { c.fn = fn.New(fn.Options{Now: func() time.Time { panic("boom") }}) },
		"OtherKind":   func(c *cluster) { c.xr.SetText("Bucket", "kind") },
		"LaterFormat": func(c *cluster) { c.xr.Set(structpb.NewNumberValue(api.Format+1), "status", "record", "format") },
	}
	for name, breakIt := range cases {
		t.Run(name, func(t *testing.T) {
			c := serving(t)
			breakIt(c)
			if c.call(); c.fatal() == "" {
				t.Error("no Fatal result, so Crossplane would act on the response")
			}
		})
	}
}

func TestOperatorsResourceIsLeftAlone(t *testing.T) {
	c := newCluster(t)
	c.xr.Set(c.parse(`list: [`+api.OperatorFinalizer+`]`).Get("list"), "metadata", "finalizers")
	c.settle()
	if got := c.xr.Condition(api.ConditionBlocked).Text("reason"); len(c.refs) > 0 || c.status().Record != nil || got != string(api.ReasonNotMigrated) {
		t.Errorf("reason %q, record %v, objects %v", got, c.status().Record, c.refs)
	}
}
