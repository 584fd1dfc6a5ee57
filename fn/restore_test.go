package fn_test

import (
	"maps"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn"
	"github.com/function-materialize/function-materialize/fn/wire"
)

func (c *cluster) loseRefs() {
	c.refs = nil
	c.xr.At("spec").Delete("crossplane")
}

func TestRecoveryChangesNothing(t *testing.T) {
	losses := map[string]func(*cluster){
		"Status":   func(c *cluster) { c.xr.Delete("status") },
		"Refs":     (*cluster).loseRefs,
		"Both":     func(c *cluster) { c.xr.Delete("status"); c.loseRefs() },
		"Snapshot": func(c *cluster) { delete(c.objects, c.object("ConfigMap", "snapshot-1").Key()) },
	}
	phases := map[string]func(*cluster){
		"Applied":  func(*cluster) {},
		"Applying": func(c *cluster) { c.edit(upgrade); c.settle() },
	}
	for loss, lose := range losses {
		for phase, reach := range phases {
			t.Run(loss+"While"+phase, func(t *testing.T) {
				c := serving(t, `resourceId: givenbyhan`)
				c.xr.At("spec").Delete("resourceId")
				reach(c)
				before, status := c.contents(), c.status()
				lose(c)
				if loss == "Snapshot" && phase == "Applying" {
					delete(before, "configmap-mzgivenbyhan-snapshot-1") // The spec has moved on.
				}
				c.settle()
				if diff := cmp.Diff(before, c.contents()); diff != "" {
					t.Errorf("-before +after:\n%s", diff)
				}
				if got := c.status(); got.Record.Identity != status.Record.Identity || got.Phase != status.Phase || got.ActiveGeneration != 1 || got.CandidateID != status.CandidateID {
					t.Errorf("got %+v\nwant %+v", got, status)
				}
			})
		}
	}
}

func TestServicesComeBackWithoutASnapshot(t *testing.T) {
	c := serving(t)
	c.edit(upgrade)
	c.settle()
	c.report(2, api.ReadyToPromote)
	c.edit(`podLabels: {moved: "on"}`)
	want := c.contents()
	for _, o := range []wire.Object{c.object("ConfigMap", "snapshot-2"), c.object("Service", "environmentd-2"), c.object("Service", "persist-pubsub-2")} {
		delete(c.objects, o.Key())
		if o.Kind() == "ConfigMap" {
			delete(want, o.Key())
		}
	}
	c.settle()
	if diff := cmp.Diff(want, c.contents()); diff != "" {
		t.Errorf("-before +after:\n%s", diff)
	}
}

func TestRestoreDoesNotWaitForAFencedGeneration(t *testing.T) {
	c := serving(t)
	c.edit(upgrade)
	c.settle()
	c.report(2, api.ReadyToPromote)
	refs := c.xr.Get("spec", "crossplane", "resourceRefs")
	c.report(2, api.IsLeader)

	c.xr.Set(refs, "spec", "crossplane", "resourceRefs")
	c.xr.Delete("status")
	if c.settle(); c.status().Phase != api.PhaseApplied || c.status().ActiveGeneration != 2 {
		t.Errorf("got %+v: %s", c.status(), c.fatal())
	}
}

func TestRestoreWaitsForTheObjects(t *testing.T) {
	c := serving(t)
	backup := c.objects
	c.objects = map[string]wire.Object{"secret-backend": backup["secret-backend"]}
	c.xr.Delete("status")
	if c.pass(); c.fatal() == "" {
		t.Fatal("the pass went on, and replaced the refs")
	}

	t.Run("TheyArrive", func(t *testing.T) {
		restored := *c
		restored.t, restored.xr, restored.objects = t, c.xr.Without("status"), maps.Clone(backup)
		if restored.settle(); restored.status().Phase != api.PhaseApplied || restored.status().Record.Highest != 1 {
			t.Errorf("got %+v", restored.status())
		}
	})
	t.Run("TheOwnerGivesUp", func(t *testing.T) {
		c.t = t
		c.xr.SetText("1", "metadata", "annotations", api.AnnotationLastKnownGeneration)
		if c.settle(); c.status().Record.Highest != 2 {
			t.Errorf("got %+v", c.status())
		}
	})
}

func TestOperatorsObjectsAreNotTakenForANewInstance(t *testing.T) {
	c := newCluster(t)
	c.objects["theirs"] = c.parse(`{kind: StatefulSet, metadata: {name: mzabcdefghij-environmentd-4, namespace: prod, labels: {materialize.cloud/organization-name: main}}}`)
	c.xr.SetText("9", "metadata", "annotations", api.AnnotationLastKnownGeneration)
	if c.pass(); c.fatal() == "" {
		t.Errorf("it composed %v", c.refs)
	}
}

func TestLeakedGenerationIsDeleted(t *testing.T) {
	c := serving(t)
	c.edit(upgrade)
	c.settle()
	leak := c.object("StatefulSet", "environmentd-2")
	c.edit(`environmentdImageRef: materialize/environmentd:v26.30.0`)
	c.settle()
	c.objects[leak.Key()] = leak
	c.objects["clusterd"] = c.parse(`{kind: Service, metadata: {name: clusterd, namespace: prod, labels: {materialize.cloud/organization-name: main}}}`)
	c.settle()
	if c.objects[leak.Key()].Exists() || c.objects["service-clusterd"].Exists() {
		t.Errorf("the leak must go, and what we never composed must be left alone: %v", c.refs)
	}
}

func TestWrongSnapshotIsReplaced(t *testing.T) {
	c := serving(t)
	before := c.contents()
	c.object("ConfigMap", "snapshot-1").SetText("[]", "data", "objects.json")
	c.settle()
	if diff := cmp.Diff(before, c.contents()); diff != "" {
		t.Errorf("-before +after:\n%s", diff)
	}
}

func TestPinOutlivesARecordFromBeforeTheFirstLeader(t *testing.T) {
	c := newCluster(t)
	c.settle()
	backup := c.xr.Get("status")
	c.report(1, api.IsLeader)
	c.xr.Set(backup, "status")
	if c.pass(); !c.object("Secret", "backend-pin").Exists() {
		t.Error("the pin is deleted")
	}
}

func TestJobOfAForgottenGenerationIsDeleted(t *testing.T) {
	c := serving(t)
	backup, refs := c.xr.Get("status"), c.refs
	c.edit(upgrade)
	c.settle()
	c.report(2, api.ReadyToPromote)
	maps.DeleteFunc(c.objects, func(_ string, o wire.Object) bool {
		_, n := api.ParseGenerationName(o.Name())
		return n == 2 && o.Kind() != "Job"
	})
	c.edit(`environmentdImageRef: materialize/environmentd:v26.30.0`)
	c.xr.Set(backup, "status")
	c.refs = refs
	if c.settle(); c.object("Job", "handoff-2").Exists() {
		t.Error("a Job with go waits for the next generation 2")
	}
}

func TestAnOldRecordDoesNotEraseTheSignOfACommit(t *testing.T) {
	c := serving(t)
	c.edit(upgrade)
	c.settle()
	backup := c.xr.Get("status")
	c.report(2, api.ReadyToPromote)
	c.xr.Set(backup, "status")
	c.pass()
	if got := c.object("Job", "handoff-2").Annotation(api.AnnotationGo); got == "true" {
		t.Error("the Job has go, and the record no commit")
	}

	c.xr.Set(backup, "status") // That pass died before it wrote status.
	c.edit(`environmentdImageRef: materialize/environmentd:v26.30.0`)
	if c.settle(); !c.object("StatefulSet", "environmentd-2").Exists() {
		t.Error("a revert deleted a generation that may have fenced the serving one")
	}
}

func TestAnInstanceThatIsLeftAloneIsObservedAsBlocked(t *testing.T) {
	cases := map[api.Reason]func(*cluster){
		api.ReasonNotMigrated: func(c *cluster) {
			c.xr.Set(c.parse(`list: [`+api.OperatorFinalizer+`]`).Get("list"), "metadata", "finalizers")
		},
		api.ReasonRestoring: func(c *cluster) {
			c.xr.Set(c.parse(`list: [{kind: StatefulSet, name: mzaaaaaaaaaa-environmentd-3}]`).Get("list"), "spec", "crossplane", "resourceRefs")
		},
	}
	for reason, prepare := range cases {
		t.Run(string(reason), func(t *testing.T) {
			c := newCluster(t)
			var seen api.Status
			c.fn = fn.New(fn.Options{Observe: func(_ *api.Materialize, status *api.Status) { seen = *status }})
			prepare(c)
			if c.pass(); seen.Reason != reason || !meta.IsStatusConditionTrue(seen.Conditions, api.ConditionBlocked) {
				t.Errorf("got %+v", seen)
			}
		})
	}
}
