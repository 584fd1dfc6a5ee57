package migrate

import (
	"slices"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/google/go-cmp/cmp"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/compose"
	"github.com/function-materialize/function-materialize/input"
	"github.com/function-materialize/function-materialize/internal/cli/cluster"
)

// These tests start from our own objects, and spoil one thing each. test/migration has the operator's.

const (
	environmentID = "11111111-1111-4111-8111-111111111111"
	statefulSet   = "statefulset-mzabcdefghij-environmentd-3"
	balancerd     = "deployment-mzabcdefghij-balancerd"
	ingress       = `networkPolicies: {enabled: true, ingress: {enabled: true, cidrs: [10.0.0.0/8]}}`
	// derived is a version 5 UUID, as the operator's webhook makes them.
	derived = "da9fa20e-1b55-53cc-a622-06d0f582089d"
)

type fixture struct {
	*survey

	t *testing.T
}

// newFixture returns generation 3 of an instance that ran with these values.
func newFixture(t *testing.T, values string) fixture {
	t.Helper()
	f := fixture{t: t, survey: &survey{instance: &unstructured.Unstructured{Object: map[string]any{}}}}
	f.patch(f.instance, `
apiVersion: materialize.cloud/v1
kind: Materialize
metadata: {name: main, namespace: prod, uid: main-uid, finalizers: [`+api.OperatorFinalizer+`]}
spec: {environmentdImageRef: "materialize/environmentd:v26.30.0", backendSecretName: backend, environmentId: `+environmentID+`, authenticatorKind: Password}
status:
  resourceId: abcdefghij
  activeGeneration: 3
  conditions: [{type: UpToDate, status: "True"}, {type: Blocked, status: "True"}]`)
	f.settings = f.json(values)
	mz, err := cluster.Typed(f.instance)
	f.must(err)
	settings, _, err := input.Parse(f.settings)
	f.must(err)
	mz.Spec.EnableRbac, mz.Spec.Network = new(false), &api.Network{Policy: api.NetworkOpen}
	in := &compose.Instance{Name: mz.Name, Namespace: mz.Namespace, Spec: &mz.Spec, Settings: settings, Identity: api.Identity{
		ResourceID: mz.Status.ResourceID, EnvironmentID: environmentID, Cloud: settings.Operator.CloudProvider.Type, Region: settings.Operator.CloudProvider.Region,
	}}
	for _, o := range slices.Concat(in.Generation(3), in.Shared(nil), in.FrontEnds(in.Describe()), []compose.Object{in.PublicService(3, true)}) {
		o.SetOwnerReferences([]metav1.OwnerReference{{APIVersion: api.Group + "/v1alpha1", Kind: api.Kind, Name: mz.Name, UID: mz.UID}})
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(o)
		f.must(err)
		f.objects = append(f.objects, &unstructured.Unstructured{Object: content})
	}
	return f
}

func (f fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) json(text string) []byte {
	converted, err := yaml.YAMLToJSON([]byte(text))
	f.must(err)
	return converted
}

func (f fixture) patch(o *unstructured.Unstructured, patch string) {
	f.t.Helper()
	old, err := o.MarshalJSON()
	f.must(err)
	merged, err := jsonpatch.MergePatch(old, f.json(patch))
	f.must(err)
	f.must(o.UnmarshalJSON(merged))
}

func (f fixture) object(key string) *unstructured.Unstructured {
	return f.objects[slices.IndexFunc(f.objects, func(o *unstructured.Unstructured) bool { return keyOf(o) == key })]
}

func (f fixture) plan() *plan {
	f.t.Helper()
	p, err := newPlan(f.survey)
	f.must(err)
	return p
}

func TestRefusals(t *testing.T) {
	const aws = `operator: {cloudProvider: {type: aws, region: us-east-1, providers: {aws: {accountID: "123456789012"`
	for name, tc := range map[string]struct {
		// ran and values are the operator's values and ours.
		ran, values, instance string
		object, patch         string
		want                  string
	}{
		"Deleted":          {instance: `metadata: {deletionTimestamp: "2027-01-01T00:00:00Z"}`, want: "being deleted"},
		"NeverRolledOut":   {instance: `status: {activeGeneration: 0}`, want: "no generation above 0"},
		"NoFunction":       {instance: `status: {conditions: []}`, want: "function has not run"},
		"StatefulSetGone":  {instance: `status: {activeGeneration: 4}`, want: "environmentd-4 is missing"},
		"NoGeneration":     {instance: `metadata: {annotations: {` + api.AnnotationLastKnownGeneration + `: "-1"}}`, want: "Remove it"},
		"CatalogAhead":     {instance: `metadata: {annotations: {` + api.AnnotationLastKnownGeneration + `: "4"}}`, want: "Remove it"},
		"OtherResourceID":  {instance: `spec: {resourceId: zzzzzzzzzz}`, want: "spec.resourceId"},
		"OtherEnvironment": {instance: `spec: {environmentId: 22222222-2222-4222-8222-222222222222}`, want: "has the environment"},
		"OtherSecret":      {instance: `spec: {backendSecretName: other}`, want: "has the backend Secret"},
		"OtherAccount":     {instance: `spec: {serviceAccountName: other}`, want: "has the account"},
		"TLSAsked":         {instance: `spec: {internalCertificateSpec: {issuerRef: {name: ca}}}`, want: "would add Certificate"},
		"BadTimeout":       {instance: `spec: {rolloutRequestTimeout: soon}`, want: "spec.rolloutRequestTimeout"},
		"BadSpec":          {instance: `spec: {podLabels: {"not a key": x}}`, want: "spec.podLabels"},
		"ScaledDown":       {object: statefulSet, patch: `spec: {replicas: 0}`, want: "not at one replica"},
		"LeakedCandidate":  {object: balancerd, patch: `{kind: StatefulSet, metadata: {name: mzabcdefghij-environmentd-4}}`, want: "beside generation 3. No rollout is under way"},
		"ServiceMoved": {
			object: "service-mzabcdefghij-environmentd", patch: `spec: {selector: {` + api.LabelName + `: mzabcdefghij-environmentd-4}}`,
			want: "promotion is unfinished",
		},
		"BadSettings":     {values: `balancerd: {enabled: maybe}`, want: "settings are refused"},
		"OtherStore":      {values: `operator: {secretsController: local-file}`, want: "has the secrets store"},
		"BalancerdPort":   {values: `operator: {args: {balancerdSqlPort: 5432}}`, want: "balancerd has the ports"},
		"PoliciesDropped": {ran: ingress, want: "would not compose NetworkPolicy"},
		"PoliciesAdded":   {values: ingress, want: "would add NetworkPolicy"},
		"PoliciesWidened": {ran: ingress, values: strings.Replace(ingress, "10.0.0.0/8", "0.0.0.0/0", 1), want: "has the CIDRs"},
		"RoleDropped":     {ran: aws + `, iam: {roles: {environment: "arn:aws:iam::123456789012:role/mz"}}}}}}`, values: aws + `}}}}`, want: "has the IAM role"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, tc.ran)
			if p := f.plan(); len(p.refusals) > 0 {
				t.Fatalf("Refused before anything is spoilt: %q", p.refusals)
			}
			f.settings = f.json(tc.values)
			if tc.instance != "" {
				f.patch(f.instance, tc.instance)
			}
			if tc.object != "" {
				f.patch(f.object(tc.object), tc.patch)
			}
			if p := f.plan(); !strings.Contains(strings.Join(p.refusals, "\n"), tc.want) || len(p.writes) > 0 {
				t.Errorf("Want a refusal with %q and no write; got %q and %v", tc.want, p.refusals, p.writes)
			}
		})
	}
}

func TestPolicyMustKeepItsPods(t *testing.T) {
	f := newFixture(t, ingress)
	unlabelled := `{` + api.LabelOrganizationName + `: null}`
	f.patch(f.object(balancerd), `spec: {template: {metadata: {labels: `+unlabelled+`}}}`)
	f.patch(f.object("networkpolicy-mzabcdefghij-sql-and-http-ingress"), `spec: {podSelector: {matchLabels: `+unlabelled+`}}`)
	if got := f.plan().refusals; len(got) != 1 || !strings.Contains(got[0], "would change its hold") {
		t.Errorf("Got the refusals %q", got)
	}
}

func TestPolicyMustNotGainPods(t *testing.T) {
	f := newFixture(t, `networkPolicies: {enabled: true, internal: {enabled: true}}`)
	f.patch(f.object("networkpolicy-mzabcdefghij-allow-all-within-environment"), `spec: {podSelector: {matchLabels: {`+api.LabelApp+`: environmentd}}}`)
	if got := f.plan().refusals; len(got) == 0 || !strings.Contains(got[0], "would change its hold") {
		t.Errorf("Got the refusals %q", got)
	}
}

func TestKeptFields(t *testing.T) {
	for name, tc := range map[string]struct {
		arrange func(fixture)
		differs func(*keptSpec)
	}{
		"Defaults":   {func(fixture) {}, func(*keptSpec) {}},
		"IDOnlyRuns": {func(f fixture) { f.patch(f.instance, `spec: {environmentId: `+api.NilUUID+`}`) }, func(*keptSpec) {}},
		"NullFields": {func(f fixture) { f.must(unstructured.SetNestedField(f.instance.Object, nil, "spec", "network")) }, func(*keptSpec) {}},
		"OwnChoices": {
			func(f fixture) { f.patch(f.instance, `spec: {enableRbac: true, network: {policy: Restricted}}`) },
			func(k *keptSpec) { k.EnableRbac, k.Network = nil, nil },
		},
		"ScaledByHand": {
			func(f fixture) { f.patch(f.object(balancerd), `spec: {replicas: 5}`) },
			func(k *keptSpec) { k.BalancerdReplicas = new(int32(5)) },
		},
		"Autoscaled": {
			func(f fixture) {
				target := autoscalingv1.CrossVersionObjectReference{Kind: "Deployment", Name: "mzabcdefghij-console"}
				f.autoscalers = []autoscalingv1.HorizontalPodAutoscaler{{Spec: autoscalingv1.HorizontalPodAutoscalerSpec{ScaleTargetRef: target}}}
			},
			func(k *keptSpec) { k.Console = &api.FrontEnd{Autoscaled: true} },
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "")
			want := keptSpec{ResourceID: "abcdefghij", EnvironmentID: environmentID, EnableRbac: new(false), Network: &api.Network{Policy: api.NetworkOpen}}
			tc.arrange(f)
			tc.differs(&want)
			p := f.plan()
			if diff := cmp.Diff(want, keptOf(&p.mz.Spec)); diff != "" || len(p.refusals) > 0 {
				t.Errorf("Refusals %q; -want +got:\n%s", p.refusals, diff)
			}
		})
	}
}

func TestRequestRollout(t *testing.T) {
	for name, tc := range map[string]struct {
		request, version, field string
		stays                   bool
	}{
		"V1":               {derived, "v1", "environmentdImageRef", false},
		"V1alpha1":         {environmentID, "v1alpha1", "environmentdImageRef", true},
		"OwnVersion5":      {derived, "v1alpha1", "environmentdImageRef", true},
		"PatchedThroughV1": {derived, "v1", "balancerdReplicas", true},
		"OwnRequestAfter":  {environmentID, "v1", "environmentdImageRef", true},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "")
			f.patch(f.instance, `
metadata: {managedFields: [{manager: owner, apiVersion: materialize.cloud/`+tc.version+`, fieldsV1: {"f:spec": {"f:`+tc.field+`": {}}}}]}
spec: {requestRollout: `+tc.request+`}
status: {lastCompletedRolloutRequest: `+tc.request+`}`)
			for _, when := range []string{"At first", "Once a write has dropped it"} {
				if got := f.plan().mz.Spec.RequestRollout == api.UUID(tc.request); got != tc.stays {
					t.Errorf("%s, it stays: %t, want %t", when, got, tc.stays)
				}
				f.patch(f.instance, `spec: {requestRollout: null}`)
			}
		})
	}
}

// A kubectl replace drops the finalizer, and the function would then start on half a migration.
func TestFinalizerHoldsTheFunctionOff(t *testing.T) {
	f := newFixture(t, "")
	f.instance.SetFinalizers(nil)
	p := f.plan()
	if first, last := p.writes[0], p.writes[len(p.writes)-1]; first.object != f.instance || last.effect != "handed to the function" {
		t.Errorf("Got the writes %v", p.writes)
	}
	if during, after := p.mz.Finalizers, p.edited[f.instance].GetFinalizers(); len(during) != 1 || len(after) != 0 {
		t.Errorf("The finalizers are %q meanwhile and %q afterwards", during, after)
	}
}

func TestOthersObjectsAreLeft(t *testing.T) {
	f := newFixture(t, "")
	own := f.object("service-mzabcdefghij-balancerd").DeepCopy()
	f.patch(own, `metadata: {name: mzabcdefghij-balancerd-lb, ownerReferences: null}`)
	f.objects = append(f.objects, own)
	if p := f.plan(); len(p.refusals) > 0 || p.edited[own] != nil {
		t.Errorf("Got the refusals %q and the writes %v", p.refusals, p.writes)
	}
}

func TestStaleSnapshotIsReplaced(t *testing.T) {
	effects := func(p *plan) (on []string) {
		for _, w := range p.writes {
			if strings.Contains(w.target(), "snapshot") {
				on = append(on, strings.Fields(w.effect)[0])
			}
		}
		return on
	}
	f := newFixture(t, "")
	f.objects = append(f.objects, f.plan().writes[1].object)
	if got := effects(f.plan()); got != nil {
		t.Errorf("A current snapshot is %q", got)
	}
	f.patch(f.object(statefulSet), `spec: {template: {spec: {priorityClassName: high}}}`)
	p := f.plan()
	if diff := cmp.Diff([]string{"deleted,", "created"}, effects(p)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	if diff := cmp.Diff([]string{"StatefulSet mzabcdefghij-environmentd-3: priorityClassName is removed"}, p.pending); diff != "" {
		t.Errorf("Pending changes: -want +got:\n%s", diff)
	}
}

func TestRunsOperator(t *testing.T) {
	for name, tc := range map[string]struct {
		container corev1.Container
		want      bool
	}{
		"Stock":        {corev1.Container{Image: "materialize/orchestratord:v26.43.0"}, true},
		"Renamed":      {corev1.Container{Image: "mirror/mz", Args: []string{"--orchestratord-pod-selector-labels=a=b"}}, true},
		"SameRegistry": {corev1.Container{Image: "registry.example.com/orchestratord/environmentd:v26.30.0"}, false},
	} {
		if got := runsOperator(&corev1.PodSpec{Containers: []corev1.Container{tc.container}}); got != tc.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

// Two neighbours may be swapped unnoticed, unless they give one flag different values: then the later one wins.
func TestArgumentOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		args := rapid.SliceOfN(rapid.StringMatching(`--[abc]=[12]`), 2, 8).Draw(t, "args")
		i := rapid.IntRange(1, len(args)-1).Draw(t, "i")
		swapped := slices.Clone(args)
		swapped[i-1], swapped[i] = args[i], args[i-1]
		matters := args[i][:3] == args[i-1][:3] && args[i] != args[i-1]
		if noticed := !slices.Equal(substantialArgs(args), substantialArgs(swapped)); noticed != matters {
			t.Errorf("The swap is noticed: %t, want %t", noticed, matters)
		}
	})
}
