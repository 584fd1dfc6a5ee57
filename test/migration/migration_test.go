package migration_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/rig"
)

const firstVersion, secondVersion = "v26.30.0", "v26.31.0"

var (
	gated = &instance{
		Namespace: "gated", APIVersion: "v1alpha1", ID: "a1gated000", EnvironmentID: "11111111-1111-4111-8111-111111111111",
		Generation: 7, Secure: true, SampleRate: "0.99",
	}
	modern = &instance{
		Namespace: "modern", APIVersion: "v1", ID: "b2modern00", EnvironmentID: "22222222-2222-4222-8222-222222222222",
		Generation: 1, Autoscaled: true, SampleRate: "0.99",
	}
	// An upgrade of the operator was never rolled out to this one.
	behind = &instance{
		Namespace: "behind", APIVersion: "v1alpha1", ID: "c3behind00", EnvironmentID: "33333333-3333-4333-8333-333333333333",
		Generation: 12, SampleRate: "0",
	}
	neighbour = &instance{
		Namespace: "neighbour", APIVersion: "v1alpha1", ID: "d4neighbor", EnvironmentID: "44444444-4444-4444-8444-444444444444",
		Generation: 2, SampleRate: "0.99",
	}
	fleet = []*instance{gated, modern, behind, neighbour}
)

// TestMigration follows docs/migrating.md from top to bottom.
func TestMigration(t *testing.T) {
	s := newSite(t)
	webhook := s.startUnderOperator()
	before := s.running(fleet...)

	s.follow("Before you start")
	s.refuses(gated, "operator is running, as Deployment operator/mz-materialize-operator")
	s.follow("Remove the operator")
	webhook.Close()
	s.refuses(modern, "Install the chart")
	untouched := s.objects(neighbour, "{.metadata.resourceVersion}")
	s.install()
	s.equal("After the change of charts", before, s.running(fleet...))
	s.keepsClaim(neighbour)
	s.refusesEachFault(gated)

	writer, err := s.Instance(modern.Namespace, "main").StartWriter(t.Context())
	s.check(err)
	s.migrateByManual(modern)
	s.migrateThroughCuts(gated)
	s.migrateWithPendingChange(behind)
	s.equal("After migrating", before, s.running(fleet...))

	t.Log("Applying the old manifests")
	for in, phase := range map[*instance]api.Phase{gated: api.PhaseApplied, modern: api.PhaseApplied, behind: api.PhaseWaitingForApproval} {
		s.apply(in)
		s.isTakenOver(in, phase)
	}
	s.equal("After applying the old manifests", before, s.running(fleet...))

	s.restoreFromSnapshot(gated)
	s.upgrade(modern, writer)
	s.equal("The neighbour's objects", untouched, s.objects(neighbour, "{.metadata.resourceVersion}"))

	s.settle(gated)
	before = s.running(fleet...)
	s.follow("The way back")
	s.resumeOperator()
	s.equal("After the way back", before, s.running(fleet...))
}

func (s *site) startUnderOperator() (webhook *httptest.Server) {
	ctx := s.t.Context()
	webhook = httptest.NewTLSServer(http.HandlerFunc(convert))
	s.t.Cleanup(webhook.Close)
	s.helm("install", "mz", "testdata/operator", "--namespace", operatorNamespace, "--create-namespace", "--values", "testdata/values.yaml")
	s.registerKinds(webhook)
	for _, in := range fleet {
		s.check(s.CreateNamespace(ctx, in.Namespace))
		s.check(s.SetSecret(ctx, in.Namespace, rig.BackendSecret, rig.Backend(in.Namespace)))
		s.apply(in)
		s.rollOut(in)
		if in.Autoscaled {
			s.kubectl("autoscale", "deployment", "mz"+in.ID+"-balancerd", "--max=5", "--namespace", in.Namespace)
		}
	}
	for _, in := range fleet {
		s.settle(in)
	}
	return webhook
}

// install puts the chart over the rig's own installation, which stands in for the package manager. test/install has the real one.
func (s *site) install() {
	s.t.Log("Installing the chart")
	s.check(s.Install(s.t.Context()))
	s.helm("install", "materialize", "../../package/chart", "--namespace", rig.CrossplaneNamespace, "--values", s.values(),
		"--set", "function.package="+rig.FunctionImage, "--take-ownership", "--force-conflicts")
	s.kubectl("get", "storageclass", "scratch")
	for _, in := range fleet {
		s.await(func(context.Context) error {
			if o, _ := s.migrate(in, false, "--dry-run"); o.status != 0 {
				return fmt.Errorf("%s: %s", in.Namespace, o.stderr)
			}
			return nil
		})
		mz := s.get(in)
		s.equal("The request, once Crossplane has written", field(mz, "status", "lastCompletedRolloutRequest"), field(mz, "spec", "requestRollout"))
	}
}

// keepsClaim shows that a newcomer does not start on the data of an instance that has not moved.
func (s *site) keepsClaim(in *instance) {
	newcomer, err := s.CreateInstance(s.t.Context(), "newcomer", firstVersion, "environmentId: "+in.EnvironmentID)
	s.check(err)
	_, err = newcomer.Await(s.t.Context(), func(mz *api.Materialize) bool { return mz.Status.Reason == api.ReasonDuplicateEnvironmentID })
	s.check(err)
	s.kubectl("delete", "mzs", "main", "--namespace", "newcomer")
}

func (s *site) refuses(in *instance, words string) {
	s.t.Helper()
	o, writes := s.migrate(in, false)
	s.expect(o, 1, words)
	s.equal("Writes before a refusal", int32(0), writes)
}

func (s *site) refusesEachFault(in *instance) {
	s.t.Log("Refusals")
	s.setCondition(in, metav1.ConditionUnknown, "Promoting")
	s.refuses(in, "A rollout is under way (Promoting)")
	s.setCondition(in, metav1.ConditionTrue, "Applied")

	s.check(s.SetSettings(s.t.Context(), "other", `
operator: {cloudProvider: {type: gcp, region: us-east1}, args: {environmentdSqlPort: 5432}}
console: {enabled: false}`))
	spec := s.get(in)
	for _, tc := range []struct{ fault, words string }{
		{`"requestRollout": "99999999-9999-4999-8999-999999999999"`, "A rollout is requested"},
		{`"environmentdImageRef": "materialize/environmentd:v26.31.0"`, `has the image "materialize/environmentd:v26.30.0"`},
		{`"authenticatorKind": "Sasl"`, `has the authenticator "Password"`},
	} {
		name, _, _ := strings.Cut(tc.fault[1:], `"`)
		s.patch(in, `{"spec": {`+tc.fault+`}}`)
		s.refuses(in, tc.words)
		s.patch(in, fmt.Sprintf(`{"spec": {%q: %q}}`, name, field(spec, "spec", name)))
	}

	s.useComposition(in, "other")
	for _, words := range []string{`has the environment "gcp-europe-west1-`, `has the ports "6875 `, "would not compose Deployment mz" + in.ID + "-console"} {
		s.refuses(in, words)
	}
	s.useComposition(in, "materialize")
}

func (s *site) useComposition(in *instance, name string) {
	s.patch(in, fmt.Sprintf(`{"spec": {"crossplane": {"compositionRef": {"name": %q}}}}`, name))
	s.await(func(context.Context) error {
		if revision := field(s.get(in), "spec", "crossplane", "compositionRevisionRef", "name"); !strings.HasPrefix(revision, name+"-") {
			return fmt.Errorf("the revision is %s", revision)
		}
		return nil
	})
}

func (s *site) migrateByManual(in *instance) {
	dry, writes := s.migrate(in, false, "--dry-run")
	s.expect(dry, 0, "Balancer main: deleted, and its objects stay (dry run)", "GKE node upgrade trigger", "Telemetry", "rolls out at once")
	s.equal("Writes of a dry run", int32(0), writes)
	s.equal("The fields to commit", fmt.Sprintf(`---
spec:
  balancerd:
    autoscaled: true
  environmentId: %s
  network:
    policy: Open
  resourceId: %s
`, in.EnvironmentID, in.ID), dry.stdout)

	s.expect(s.follow("Migrate an instance", "NAME=main", "NAMESPACE="+in.Namespace), 0, "is migrated. Applied")
	s.isTakenOver(in, api.PhaseApplied)

	again, writes := s.migrate(in, false)
	s.expect(again, 0, "nothing to write")
	s.equal("Writes of a second run", int32(0), writes)
	s.equal("The fields of a second run", dry.stdout, again.stdout)
}

// migrateThroughCuts interrupts the migration at every write.
func (s *site) migrateThroughCuts(in *instance) {
	s.t.Log("Interrupting each write")
	before := s.running(in)
	dry, _ := s.migrate(in, false, "--dry-run")
	planned := strings.Count(dry.stderr, "(dry run)")
	for cuts := 0; ; cuts++ {
		o, writes := s.migrate(in, true)
		s.equal(fmt.Sprint("After interruption ", cuts), before, s.running(in))
		if writes > 0 && cuts < 2*planned {
			s.expect(o, 2, "run it again")
			continue
		}
		s.expect(o, 0, "is migrated. Applied")
		if cuts < planned || !strings.Contains(o.stdout, "enableRbac: false") {
			s.t.Fatalf("Want at least %d interruptions, and enableRbac kept; got %d and:\n%s", planned, cuts, o.stdout)
		}
		s.t.Logf("%d writes were interrupted", cuts)
		break
	}
	s.isTakenOver(in, api.PhaseApplied)
}

func (s *site) migrateWithPendingChange(in *instance) {
	o, _ := s.migrate(in, false)
	s.expect(o, 0, "statement_logging_max_sample_rate] changes", "is migrated. WaitingForApproval")
	s.isTakenOver(in, api.PhaseWaitingForApproval)
}

// isTakenOver waits until Crossplane has applied every object, and holds the instance to its old generation.
func (s *site) isTakenOver(in *instance, phase api.Phase) {
	s.t.Helper()
	s.await(func(context.Context) error {
		for line := range strings.Lines(s.objects(in, "{.metadata.ownerReferences[*].kind} {.metadata.managedFields[*].manager}")) {
			if strings.Contains(line, "-cluster-") {
				continue
			}
			if strings.Fields(line)[2] != api.Kind || strings.Contains(line, operatorManager) || !strings.Contains(line, "crossplane.io/composed") {
				return fmt.Errorf("not taken over: %s", line)
			}
		}
		return nil
	})
	mz, err := s.Instance(in.Namespace, "main").Await(s.t.Context(), func(mz *api.Materialize) bool {
		return meta.IsStatusConditionTrue(mz.Status.Conditions, "Ready") && meta.IsStatusConditionTrue(mz.Status.Conditions, "Synced")
	})
	s.check(err)
	s.equal("Phase, ids, generation, gate and the operator's marks",
		[]any{phase, in.ID, in.EnvironmentID, in.Generation, in.APIVersion == "v1alpha1", false, false},
		[]any{
			mz.Status.Phase, mz.Status.ResourceID, mz.Status.EnvironmentID, mz.Status.Record.Highest, mz.Spec.RequestRollout != "",
			slices.Contains(mz.Finalizers, api.OperatorFinalizer), meta.FindStatusCondition(mz.Status.Conditions, "UpToDate") != nil,
		})
}

// restoreFromSnapshot deletes the migrated generation, which must come back as the operator made it.
func (s *site) restoreFromSnapshot(in *instance) {
	s.t.Log("Deleting a migrated generation")
	id := api.Identity{ResourceID: in.ID}
	objects := []string{
		"--namespace=" + in.Namespace, "statefulset/" + id.Environmentd(in.Generation), "service/" + id.Environmentd(in.Generation),
		"service/" + id.GenerationName("persist-pubsub", in.Generation), "configmap/" + id.GenerationName("listeners", in.Generation),
	}
	get := append([]string{"get", "--ignore-not-found", "-o", "jsonpath={range .items[*]}{.spec.template}{.spec.ports}{.spec.selector}{.data}{end}"}, objects...)
	before := s.kubectl(get...)
	if !strings.Contains(before, "--helm-chart-version") {
		s.t.Fatalf("These are not the operator's objects: %s", before)
	}
	s.kubectl(append([]string{"delete", "--cascade=foreground"}, objects...)...)
	s.await(func(context.Context) error {
		if diff := cmp.Diff(before, s.kubectl(get...)); diff != "" {
			return fmt.Errorf("-before +after:\n%s", diff)
		}
		return nil
	})
	s.settle(in)
	s.isTakenOver(in, api.PhaseApplied)
}

func (s *site) upgrade(in *instance, writer *rig.Writer) {
	s.t.Log("Upgrading")
	ctx, handle := s.t.Context(), s.Instance(in.Namespace, "main")
	s.check(handle.SetVersion(ctx, secondVersion))
	mz, err := handle.AwaitApplied(ctx, secondVersion)
	s.check(err)
	writes, err := writer.Finish(ctx)
	s.check(err)
	s.equal("Lost writes, and the generations that took any", []any{0, []int64{in.Generation, in.Generation + 1}}, []any{writes.Lost, writes.Generations})
	s.equal("What is left of the migrated generation's record", "", mz.Status.Record.Serving.Matches)

	s.await(func(context.Context) error {
		left := s.objects(in, "{..containers[0].image}")
		if strings.Contains(left, fmt.Sprintf("-%d ", in.Generation)) || strings.Contains(left, firstVersion) {
			return fmt.Errorf("the old generation or its front ends are left:\n%s", left)
		}
		return nil
	})
	for _, app := range []string{"balancerd", "console"} {
		s.kubectl("rollout", "status", "deployment", "mz"+in.ID+"-"+app, "--namespace", in.Namespace, "--timeout=3m")
	}
	s.settle(in)
}

// resumeOperator starts the operator without v1, which leaves the least room, and makes its first pass.
func (s *site) resumeOperator() {
	s.registerKinds(nil)
	for _, in := range fleet {
		s.patch(in, `{"status": {"resourcesHash": "its schema accepts the status"}}`, "status")
		mz := s.get(in)
		request := field(mz, "spec", "requestRollout")
		if request == api.NilUUID || request != field(mz, "status", "lastCompletedRolloutRequest") {
			s.t.Errorf("The operator would roll out %s: %v", in.Namespace, mz.Object)
		}
		s.equal("Ids and finalizers", []any{in.ID, in.EnvironmentID, []string{api.OperatorFinalizer}},
			[]any{field(mz, "status", "resourceId"), field(mz, "spec", "environmentId"), mz.GetFinalizers()})
		s.operate("shared.yaml", in, mz)
		if in != modern { // Its front ends are the function's by now, and the manual says that they are replaced.
			s.operate("balancer.yaml", in, mz)
			s.operate("console.yaml", in, mz)
		}
		if owners := s.objects(in, "{.metadata.ownerReferences[*].apiVersion};"); strings.Contains(owners, api.APIVersion+";") || strings.Contains(owners, api.APIVersion+" ") {
			s.t.Errorf("Owners have a version that is not served:\n%s", owners)
		}
	}
	// A Crossplane that is back at work must leave the kind alone.
	s.check(s.SetSettings(s.t.Context(), "proof", ""))
	s.await(func(context.Context) error {
		if s.kubectl("get", "compositionrevisions", "--selector", "crossplane.io/composition-name=proof", "-o", "name") == "" {
			return errors.New("no revision is made")
		}
		return nil
	})
	s.equal("The CRD's owners", "", s.kubectl("get", "crd", "materializes.materialize.cloud", "-o", "jsonpath={.metadata.ownerReferences}{.metadata.deletionTimestamp}"))
}
