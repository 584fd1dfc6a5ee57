package doctor

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kubefake "k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"
	"sigs.k8s.io/yaml"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/cli/cluster"
	"github.com/function-materialize/function-materialize/internal/cli/exit"
	"github.com/function-materialize/function-materialize/internal/cli/manifest"
	fake "github.com/function-materialize/function-materialize/test/fakecluster"
)

const (
	secretText  = "hunter2"
	environment = "11111111-1111-1111-1111-111111111111"
)

// A world is a sound cluster until a test changes it.
type world struct {
	crossplane appsv1.Deployment
	node       corev1.Node
	secret     corev1.Secret
	// These are YAML. An object whose text is empty does not exist.
	xrd, function, settings, spec string
	certManager, noInstance       bool
	// edits are made to the instance.
	edits []fake.Edit
	// denied is what Crossplane may not do, and forbidden a resource that the user may not use.
	denied    authorizationv1.ResourceAttributes
	forbidden string
}

func newWorld() *world {
	w := &world{
		xrd:      `status: {conditions: [{type: Established, status: "True"}]}`,
		function: `status: {conditions: [{type: Installed, status: "True"}, {type: Healthy, status: "True"}]}`,
		settings: "{}",
	}
	key, value, _ := strings.Cut(crossplaneLabel, "=")
	w.crossplane.ObjectMeta = metav1.ObjectMeta{Namespace: "xp", Name: "crossplane", Labels: map[string]string{key: value}}
	w.crossplane.Spec.Template.Spec = corev1.PodSpec{ServiceAccountName: "core", Containers: []corev1.Container{{Image: "crossplane:v2.4.2", Args: []string{"core", "start"}}}}
	w.crossplane.Status.AvailableReplicas = 1
	w.node.ObjectMeta = metav1.ObjectMeta{Name: "a", Labels: map[string]string{"materialize.cloud/swap": "true"}}
	w.secret.ObjectMeta = metav1.ObjectMeta{Namespace: fake.Namespace, Name: "backend"}
	w.secret.Data = map[string][]byte{api.SecretKeyMetadataURL: []byte(secretText), api.SecretKeyPersistURL: []byte(secretText)}
	licensed(api.NilUUID, 365)(w)
	return w
}

func licensed(audience string, days int) func(*world) {
	claims := jwt.RegisteredClaims{Audience: []string{audience}, ExpiresAt: jwt.NewNumericDate(time.Now().AddDate(0, 0, days))}
	key, _ := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte("test"))
	return func(w *world) { w.secret.Data[api.SecretKeyLicense] = []byte(key) }
}

func (w *world) cluster(t *testing.T) *cluster.Cluster {
	t.Helper()
	mz := fake.Instance(w.edits...)
	mz.Status.EnvironmentID = environment
	errs := []error{yaml.UnmarshalStrict([]byte(w.spec), &mz.Spec)}
	instances := []*api.Materialize{mz}
	if w.noInstance {
		instances = nil
	}
	c, dynamic := fake.New(t, instances...)
	add := func(resource schema.GroupVersionResource, name, text string) {
		if text != "" {
			o := &unstructured.Unstructured{}
			errs = append(errs, yaml.Unmarshal([]byte(text), &o.Object))
			o.SetName(name)
			errs = append(errs, dynamic.Tracker().Create(resource, o, ""))
		}
	}
	add(definitions, definitionName, w.xrd)
	add(functions, manifest.DefaultFunction, w.function)
	if from := manifest.Composition(manifest.DefaultComposition); w.settings != "" {
		add(from.Resource(), from.Name, fmt.Sprintf("spec: {pipeline: [{functionRef: {name: other}}, {functionRef: {name: %s}, input: %s}]}", manifest.DefaultFunction, w.settings))
	}
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}

	kube := kubefake.NewClientset(&w.crossplane, &w.node, &w.secret)
	if w.certManager {
		kube.Resources = []*metav1.APIResourceList{{GroupVersion: "cert-manager.io/v1", APIResources: []metav1.APIResource{{Name: "certificates", Kind: "Certificate"}}}}
	}
	kube.PrependReactor("create", "subjectaccessreviews", func(a clienttesting.Action) (bool, runtime.Object, error) {
		review := a.(clienttesting.CreateAction).GetObject().(*authorizationv1.SubjectAccessReview)
		review.Status.Allowed = review.Spec.User == "system:serviceaccount:xp:core" && *review.Spec.ResourceAttributes != w.denied
		return true, review, nil
	})
	for _, f := range []*clienttesting.Fake{&kube.Fake, &dynamic.Fake} {
		f.PrependReactor("*", w.forbidden, func(a clienttesting.Action) (bool, runtime.Object, error) {
			return true, nil, apierrors.NewForbidden(a.GetResource().GroupResource(), "", errors.New("no"))
		})
	}
	c.Kube = kube
	return c
}

func TestExamine(t *testing.T) {
	const tls = "internalCertificateSpec: {issuerRef: {name: ca, kind: Issuer}}"
	image := func(image string) func(*world) {
		return func(w *world) { w.crossplane.Spec.Template.Spec.Containers[0].Image = image }
	}
	forbid := func(resource string) func(*world) { return func(w *world) { w.forbidden = resource } }
	edited := func(edits ...fake.Edit) func(*world) { return func(w *world) { w.edits = edits } }
	taint := func(w *world) {
		w.node.Spec.Taints = []corev1.Taint{{Key: "db", Effect: corev1.TaintEffectNoSchedule}}
	}
	cases := map[string]struct {
		change func(*world)
		// want holds the findings that are no pass.
		want, wantText string
		wantErr        error
	}{
		"Sound":           {change: func(*world) {}, wantText: "Version 2.4.2"},
		"OldCrossplane":   {image("crossplane:v2.3.9"), "failed Crossplane", "2.3.9 is too old", exit.Refused},
		"Distribution":    {change: image("registry.example.com:5000/crossplane:v2.4.0-up.1")},
		"PinnedByDigest":  {image("crossplane@sha256:00"), "unknown Crossplane", "gives a version", exit.Trouble},
		"CrossplaneDown":  {func(w *world) { w.crossplane.Status.AvailableReplicas = 0 }, "warning Crossplane", "no available pod", nil},
		"NoCrossplane":    {func(w *world) { w.crossplane.Labels = nil }, "failed Crossplane, unknown Rights", "Install Crossplane", exit.Refused},
		"NoXRD":           {func(w *world) { w.xrd = "" }, "failed XRD", "Install the chart", exit.Refused},
		"NotEstablished":  {func(w *world) { w.xrd = "status: {}" }, "failed XRD", `"Remove the operator" in docs/migrating.md`, exit.Refused},
		"NoComposition":   {func(w *world) { w.settings = "" }, "failed Composition, unknown Instance", "does not exist", exit.Refused},
		"RefusedSettings": {func(w *world) { w.settings = "{operator: {image: {pullPolicy: Often}}}" }, "failed Composition, unknown Instance", "pullPolicy", exit.Refused},
		"UnhealthyFunction": {
			func(w *world) {
				w.function = `status: {conditions: [{type: Installed, status: "False", message: cannot pull}]}`
			},
			"failed Function", "cannot pull", exit.Refused,
		},
		"OneVerbDenied": {
			func(w *world) {
				w.denied = authorizationv1.ResourceAttributes{Verb: "patch", Group: "apps", Resource: "statefulsets"}
			},
			"failed Rights", "may not patch statefulsets.apps.", exit.Refused,
		},
		"SubresourceDenied": {
			func(w *world) {
				w.denied = authorizationv1.ResourceAttributes{Verb: "get", Group: "custom.metrics.k8s.io", Resource: "persistentvolumeclaims", Subresource: "kubelet_volume_stats_used_bytes"}
			},
			"failed Rights", "may not get persistentvolumeclaims/kubelet_volume_stats_used_bytes", exit.Refused,
		},

		"Unsynced":        {edited(fake.Condition("Synced", false, "ReconcileError")), "warning Instance", "ReconcileError", nil},
		"ValidSpec":       {change: edited(), wantText: "ok       Instance db/main"},
		"TimedOut":        {edited(fake.Abandoned(2, api.OutcomeTimedOut)), "warning Instance", "RolloutTimeout", nil},
		"RefusedInStatus": {edited(fake.At(api.PhaseFailed, api.ReasonInvalidSpec)), "failed Instance", "InvalidSpec", exit.Refused},
		"RefusedUpgrade":  {edited(fake.At(api.PhaseFailed, api.ReasonUpgradeRefused)), "failed Instance", "UpgradeRefused", exit.Refused},
		"Corrected":       {change: edited(fake.At(api.PhaseFailed, api.ReasonInvalidSpec), fake.Edited)},
		"RefusedSpec":     {func(w *world) { w.spec = "environmentdImageRef: ''" }, "failed Instance", "environmentdImageRef", exit.Refused},
		"NoCertManager":   {func(w *world) { w.spec = tls }, "failed API", "Install cert-manager", exit.Refused},
		"CertManager":     {change: func(w *world) { w.spec, w.certManager = tls, true }, wantText: "has the kind Certificate"},
		"NoSecret":        {func(w *world) { w.secret.Name = "other" }, "failed Secret", api.SecretKeyPersistURL, exit.Refused},
		"NoPassword":      {func(w *world) { w.spec = "authenticatorKind: Password" }, "failed Secret", "no value for " + api.SecretKeyPassword, exit.Refused},
		"NoLicence":       {func(w *world) { w.secret.Data[api.SecretKeyLicense] = []byte(secretText) }, "failed Licence", "not a JSON Web Token", exit.Refused},
		"OwnLicence":      {change: licensed(environment, 365)},
		"OtherLicence":    {licensed("22222222-2222-2222-2222-222222222222", 365), "failed Licence", environment, exit.Refused},
		"Expiring":        {licensed(environment, 5), "warning Licence", "expires on", nil},
		"Expired":         {licensed(environment, -5), "failed Licence", "expired on", exit.Refused},

		"NoSwapNode":      {func(w *world) { w.node.Labels = nil }, "failed Nodes", "materialize.cloud/swap=true", exit.Refused},
		"NoSwapWanted":    {change: func(w *world) { w.node.Labels, w.settings = nil, "{operator: {clusters: {swap_enabled: false}}}" }},
		"BeforeInstances": {func(w *world) { w.node.Labels, w.noInstance = nil, true }, "warning Instances, failed Nodes", "a new instance", exit.Refused},
		"SelectorsAdd": {
			func(w *world) {
				w.settings, w.spec = "{clusterd: {nodeSelector: {a: b}}}", "clusterd: {nodeSelector: {c: d}}"
			},
			"failed Nodes", "a=b,c=d,materialize.cloud/swap=true", exit.Refused,
		},
		"OneSizeHasNoNode": {
			func(w *world) { w.settings = "{operator: {clusters: {sizes: {6400cc: {selectors: {pool: huge}}}}}}" },
			"warning Nodes", "of size 6400cc:", nil,
		},
		"Affinity": {
			func(w *world) {
				w.spec = "clusterd: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: Exists}]}]}}}}"
			},
			"failed Nodes", "affinity", exit.Refused,
		},
		"Tainted":   {taint, "failed Nodes", "db:NoSchedule", exit.Refused},
		"Tolerated": {change: func(w *world) { taint(w); w.spec = "clusterd: {tolerations: [{key: db, operator: Exists}]}" }},

		"MayNotListDeployments": {forbid("deployments"), "unknown Crossplane, unknown Rights", "forbidden", exit.Trouble},
		"MayNotReview":          {forbid("subjectaccessreviews"), "unknown Rights", "forbidden", exit.Trouble},
		"MayNotListInstances":   {forbid(api.Plural), "unknown Instances", "forbidden", exit.Trouble},
		"MayNotReadFunctions":   {forbid("functions"), "unknown Function", "forbidden", exit.Trouble},
		"MayNotReadSecrets":     {forbid("secrets"), "unknown Secret", "forbidden", exit.Trouble},
		"MayNotListNodes":       {forbid("nodes"), "unknown Nodes", "forbidden", exit.Trouble},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			w := newWorld()
			tc.change(w)
			found, err := examine(t.Context(), w.cluster(t), cluster.Selection{})
			if err != nil {
				t.Fatal(err)
			}
			var faults []string
			for _, f := range found.Findings {
				if f.Result == passed {
					continue
				}
				faults = append(faults, string(f.Result)+" "+f.Check)
				if f.Fix == "" {
					t.Errorf("%+v names no fix", f)
				}
			}
			var text strings.Builder
			if err := found.print(&text); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(tc.want, strings.Join(faults, ", ")); diff != "" {
				t.Errorf("-want +got:\n%s\n%s", diff, &text)
			}
			if !strings.Contains(text.String(), tc.wantText) {
				t.Errorf("Want %q in:\n%s", tc.wantText, &text)
			}
			for key, value := range w.secret.Data {
				if strings.Contains(text.String(), string(value)) {
					t.Errorf("The value of %s is printed", key)
				}
			}
			if err := found.outcome(); !errors.Is(err, tc.wantErr) {
				t.Errorf("Want %v, got %v", tc.wantErr, err)
			}
		})
	}
}

func TestOldestCrossplaneIsThePackages(t *testing.T) {
	metadata, err := os.ReadFile("../../../crossplane.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if want := `version: ">=` + oldestCrossplane.Original() + `"`; !strings.Contains(string(metadata), want) {
		t.Errorf("crossplane.yaml lacks %s", want)
	}
}
