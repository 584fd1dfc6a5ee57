package fn_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/yaml"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// A cluster is one instance under a Crossplane that is never stale and never
// fails. test/simulation has the one that is.
type cluster struct {
	t   testing.TB
	fn  *fn.Function
	now time.Time

	xr, input wire.Object
	// objects holds everything in the cluster, and refs the keys of what is composed.
	objects map[string]wire.Object
	refs    []string
	// absent are the optional kinds that the cluster lacks.
	absent []string

	// Of the last pass.
	req   *fnv1.RunFunctionRequest
	rsp   *fnv1.RunFunctionResponse
	calls int
	// Of all passes.
	events []string
}

const (
	anyEnvironment = api.NilUUID
	password       = "hunter2-database-password"
)

func licenseKey(audience string, expiry time.Time) string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"PS256","typ":"JWT"}`)) + "." + encode(fmt.Appendf(nil, `{"aud":%q,"exp":%d}`, audience, expiry.Unix())) + ".c2ln"
}

func newCluster(t testing.TB) *cluster {
	t.Helper()
	c := &cluster{t: t, now: time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC), objects: map[string]wire.Object{}}
	c.fn = fn.New(fn.Options{Now: func() time.Time { return c.now }})
	c.xr = c.parse(`
apiVersion: materialize.cloud/v1
kind: Materialize
metadata: {name: main, namespace: prod, uid: xr-uid, resourceVersion: "7", generation: 1, creationTimestamp: "2027-01-01T00:00:00Z"}
spec: {environmentdImageRef: "materialize/environmentd:v26.30.0", backendSecretName: backend}`)
	c.objects["secret-backend"] = c.parse(`{apiVersion: v1, kind: Secret, metadata: {name: backend, namespace: prod}}`)
	c.setSecret(api.SecretKeyMetadataURL, "postgres://mz:"+password+"@db.internal:5432/mz")
	c.setSecret(api.SecretKeyPersistURL, "s3://bucket/mz")
	c.setSecret(api.SecretKeyLicense, licenseKey(anyEnvironment, c.now.AddDate(1, 0, 0)))
	return c
}

// serving returns a cluster whose instance, with these edits, has settled.
func serving(t testing.TB, edits ...string) *cluster {
	t.Helper()
	c := newCluster(t)
	c.edit(edits...)
	c.settle()
	c.report(1, api.IsLeader)
	if status := c.status(); status.Phase != api.PhaseApplied {
		t.Fatalf("the instance did not install: %s: %s", status.Reason, status.Message)
	}
	return c
}

func (c *cluster) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *cluster) parse(text string) wire.Object {
	c.t.Helper()
	asJSON, err := yaml.YAMLToJSON([]byte(text))
	c.must(err)
	v, err := wire.Parse(asJSON)
	c.must(err)
	return wire.Object{Struct: v.GetStructValue()}
}

// edit sets the spec's fields, given as YAML.
func (c *cluster) edit(edits ...string) {
	for _, edit := range edits {
		maps.Copy(c.xr.At("spec").Struct.GetFields(), c.parse(edit).Struct.GetFields())
	}
	c.xr.Set(structpb.NewNumberValue(float64(c.xr.Int("metadata", "generation")+1)), "metadata", "generation")
}

func (c *cluster) setSecret(key, value string) {
	c.objects["secret-backend"].SetText(base64.StdEncoding.EncodeToString([]byte(value)), "data", key)
}

func (c *cluster) status() api.Status {
	var status api.Status
	c.must(c.xr.At("status").Into(&status))
	return status
}

// object returns the instance's first object of a kind whose name begins with part.
func (c *cluster) object(kind, part string) wire.Object {
	prefix := wire.Key(kind, c.status().Record.Identity.Name(part))
	for _, key := range slices.Sorted(maps.Keys(c.objects)) {
		if strings.HasPrefix(key, prefix) {
			return c.objects[key]
		}
	}
	return wire.Object{}
}

// report has generation n's Job report a state, and settles.
func (c *cluster) report(n int64, state api.LeaderState) {
	c.t.Helper()
	if !c.note(n, state) {
		c.t.Fatalf("generation %d has no Job: %s", n, c.status().Message)
	}
	c.settle()
}

// note writes the report of generation n's Job, and returns whether there is such a Job.
func (c *cluster) note(n int64, state api.LeaderState) bool {
	c.t.Helper()
	job := c.object("Job", fmt.Sprintf("handoff-%d-", n))
	if !job.Exists() {
		return false
	}
	text, err := json.Marshal(api.HandoffReport{Format: api.Format, JobUID: job.Text("metadata", "uid"), State: state, Boot: "boot"})
	c.must(err)
	job.SetText(string(text), "metadata", "annotations", api.AnnotationReport)
	return true
}

func (c *cluster) settle() {
	c.t.Helper()
	for range 20 {
		before, refs := proto.CloneOf(c.xr.Struct), c.refs
		c.pass()
		if proto.Equal(before, c.xr.Struct) && slices.Equal(refs, c.refs) {
			return
		}
	}
	c.t.Fatalf("the instance does not settle: %s", c.status().Message)
}

// call runs the function until its requirements are met, starting from the last pass's.
func (c *cluster) call() {
	c.t.Helper()
	req := &fnv1.RunFunctionRequest{
		Input:    c.input.Struct,
		Observed: &fnv1.State{Composite: &fnv1.Resource{Resource: c.xr.Struct}, Resources: map[string]*fnv1.Resource{}},
	}
	for _, key := range c.refs {
		if o, ok := c.objects[key]; ok {
			req.Observed.Resources[key] = &fnv1.Resource{Resource: o.Struct}
		}
	}
	c.answer(req, &fnv1.Requirements{Resources: c.rsp.GetRequirements().GetResources()})
	for c.calls = 1; c.calls <= 5; c.calls++ {
		sent := proto.CloneOf(req)
		rsp, err := c.fn.RunFunction(c.t.Context(), req)
		c.must(err)
		if !proto.Equal(sent, req) {
			c.t.Fatal("the function changed its request")
		}
		if c.req, c.rsp = req, rsp; !c.answer(req, rsp.GetRequirements()) {
			return
		}
	}
	c.t.Fatal("the requirements do not settle")
}

// answer fetches requirements, and reports whether any was new.
func (c *cluster) answer(req *fnv1.RunFunctionRequest, asked *fnv1.Requirements) (more bool) {
	resources, schemas := map[string]*fnv1.Resources{}, map[string]*fnv1.Schema{}
	for name, selector := range asked.GetResources() {
		more = more || req.GetRequiredResources()[name] == nil
		resources[name] = &fnv1.Resources{}
		for _, key := range slices.Sorted(maps.Keys(c.objects)) {
			if o := c.objects[key]; selects(selector, o) {
				resources[name].Items = append(resources[name].Items, &fnv1.Resource{Resource: o.Struct})
			}
		}
	}
	for name, selector := range asked.GetSchemas() {
		more = more || req.GetRequiredSchemas()[name] == nil
		schemas[name] = &fnv1.Schema{}
		if !slices.Contains(c.absent, selector.GetKind()) {
			schemas[name].OpenapiV3 = c.parse("type: object").Struct
		}
	}
	req.RequiredResources, req.RequiredSchemas = resources, schemas
	return more
}

func selects(s *fnv1.ResourceSelector, o wire.Object) bool {
	for label, value := range s.GetMatchLabels().GetLabels() {
		if o.Label(label) != value {
			return false
		}
	}
	return o.Kind() == s.GetKind() && (s.GetMatchName() == "" || s.GetMatchName() == o.Name()) &&
		(s.GetNamespace() == "" || s.GetNamespace() == o.Text("metadata", "namespace"))
}

// fatal returns the last pass's Fatal result, if any.
func (c *cluster) fatal() string {
	for _, result := range c.rsp.GetResults() {
		if result.GetSeverity() == fnv1.Severity_SEVERITY_FATAL {
			return result.GetMessage()
		}
	}
	return ""
}

func (c *cluster) pass() {
	c.t.Helper()
	if c.call(); c.fatal() != "" {
		return
	}
	desired := c.rsp.GetDesired().GetResources()
	for _, key := range c.refs {
		if desired[key] == nil {
			delete(c.objects, key)
		}
	}
	c.refs = slices.Sorted(maps.Keys(desired))
	refs := &structpb.ListValue{}
	for _, key := range c.refs {
		o := c.apply(key, wire.Object{Struct: proto.CloneOf(desired[key].GetResource())})
		refs.Values = append(refs.Values, structpb.NewStructValue(c.parse(fmt.Sprintf("{kind: %s, name: %s}", o.Kind(), o.Name())).Struct))
	}
	c.xr.Set(structpb.NewListValue(refs), "spec", "crossplane", "resourceRefs")
	if status := c.rsp.GetDesired().GetComposite().GetResource().GetFields()["status"]; status != nil {
		c.xr.Set(proto.CloneOf(status), "status")
	}
	conditions := &structpb.ListValue{}
	for _, condition := range c.rsp.GetConditions() {
		status := map[fnv1.Status]string{fnv1.Status_STATUS_CONDITION_TRUE: "True", fnv1.Status_STATUS_CONDITION_FALSE: "False"}[condition.GetStatus()]
		text := fmt.Sprintf("{type: %s, status: %q, reason: %s}", condition.GetType(), status, condition.GetReason())
		conditions.Values = append(conditions.Values, structpb.NewStructValue(c.parse(text).Struct))
	}
	c.xr.Set(structpb.NewListValue(conditions), "status", "conditions")
	for _, result := range c.rsp.GetResults() {
		c.events = append(c.events, result.GetReason())
	}
}

func (c *cluster) apply(key string, o wire.Object) wire.Object {
	o.SetText(key, "metadata", "annotations", wire.AnnotationKey)
	o.SetText("2", "metadata", "resourceVersion")
	old := c.objects[key]
	o.Underlay(old.Texts("metadata", "annotations"), "metadata", "annotations")
	if old.Exists() {
		o.Set(old.Get("metadata", "uid"), "metadata", "uid")
		o.Set(old.Get("metadata", "creationTimestamp"), "metadata", "creationTimestamp")
	} else {
		o.SetText(fmt.Sprint("uid-", key, c.xr.Int("metadata", "generation")), "metadata", "uid")
		o.SetText(c.now.Format(time.RFC3339), "metadata", "creationTimestamp")
	}
	if status := old.Get("status"); status != nil {
		o.Set(status, "status")
	} else if o.Kind() == "StatefulSet" {
		o.Set(structpb.NewNumberValue(1), "status", "readyReplicas")
	}
	c.objects[key] = o
	return o
}

// contents returns every composed object as JSON, without what the cluster adds.
func (c *cluster) contents() map[string]string {
	contents := map[string]string{}
	for _, key := range c.refs {
		text, err := c.objects[key].Echo().JSON()
		c.must(err)
		contents[key] = string(text)
	}
	return contents
}
