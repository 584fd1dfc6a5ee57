package fn_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

const someEnvironment = "12345678-1234-1234-1234-123456789012"

type badInput struct {
	breakIt func(*cluster)
	want    api.Reason
	// names is what the message must name.
	names string
}

func badInputs() map[string]badInput {
	edit := func(text string) func(*cluster) { return func(c *cluster) { c.edit(text) } }
	settings := func(text string) func(*cluster) { return func(c *cluster) { c.input = c.parse(text) } }
	secret := func(key, value string) func(*cluster) { return func(c *cluster) { c.setSecret(key, value) } }
	return map[string]badInput{
		"NoSecret":      {func(c *cluster) { delete(c.objects, "secret-backend") }, api.ReasonSecretMissing, `"backend"`},
		"NoKey":         {func(c *cluster) { c.objects["secret-backend"].At("data").Delete(api.SecretKeyPersistURL) }, api.ReasonSecretKeyMissing, api.SecretKeyPersistURL},
		"NoPassword":    {edit(`authenticatorKind: Password`), api.ReasonSecretKeyMissing, api.SecretKeyPassword},
		"EmptyLicense":  {secret(api.SecretKeyLicense, ""), api.ReasonLicenseUnreadable, "empty"},
		"OtherLicense":  {func(c *cluster) { c.setSecret(api.SecretKeyLicense, licenseKey(someEnvironment, c.now)) }, api.ReasonLicenseMismatch, someEnvironment},
		"OtherDatabase": {secret(api.SecretKeyMetadataURL, "postgres://mz:"+password+"@db.internal:5432/copy"), api.ReasonBackendChanged, api.AnnotationConfirmBackend},
		"OtherBucket":   {secret(api.SecretKeyPersistURL, "s3://bucket/copy"), api.ReasonBackendChanged, api.AnnotationConfirmBackend},
		"WrongType":     {edit(`environmentdExtraArgs: 7`), api.ReasonInvalidSpec, "environmentdExtraArgs"},
		"BadQuantity":   {edit(`consoleResourceRequirements: {limits: {memory: lots}}`), api.ReasonInvalidSpec, "consoleResourceRequirements"},
		"BadTimeout":    {edit(`rolloutRequestTimeout: soon`), api.ReasonInvalidSpec, "spec.rolloutRequestTimeout"},
		"BadStrategy":   {edit(`rolloutStrategy: Yolo`), api.ReasonInvalidSpec, "spec.rolloutStrategy"},
		"EndlessSoak":   {edit(`rolloutSoak: 2days`), api.ReasonInvalidSpec, "spec.rolloutSoak"},
		"BadWindow":     {edit(`rolloutWindow: {schedule: "0 2 * * *", duration: 1h, timeZone: Berlin}`), api.ReasonInvalidSpec, "spec.rolloutWindow.timeZone"},
		"BadAnnotation": {func(c *cluster) { c.xr.SetText("seven", "metadata", "annotations", api.AnnotationLastKnownGeneration) }, api.ReasonInvalidSpec, api.AnnotationLastKnownGeneration},
		"BadSettings":   {settings(`balancerd: {enabled: [1]}`), api.ReasonInvalidSettings, "balancerd.enabled"},
		"OtherRegion":   {settings(`operator: {cloudProvider: {region: moon}}`), api.ReasonIdentityChanged, "region"},
		"OtherID":       {edit(`environmentId: ` + someEnvironment), api.ReasonIdentityChanged, "spec.environmentId"},
		"Downgrade":     {edit(`environmentdImageRef: materialize/environmentd:v26.1.0`), api.ReasonUpgradeRefused, "v26.1.0"},
		"NoCertManager": {func(c *cluster) {
			c.absent = []string{"Certificate"}
			c.edit(`balancerdExternalCertificateSpec: {dnsNames: [mz], issuerRef: {name: ca}}`)
		}, api.ReasonAPIMissing, "cert-manager"},
	}
}

func TestBadInputRemovesNothingAndClears(t *testing.T) {
	for name, tc := range badInputs() {
		t.Run(name, func(t *testing.T) {
			c := serving(t, `commonMetadata: {labels: {team: data}}`)
			before := c.contents()
			spec, secret := proto.CloneOf(c.xr.Get("spec")), proto.CloneOf(c.objects["secret-backend"].Struct)

			tc.breakIt(c)
			c.settle()
			status := c.status()
			if status.Reason != tc.want || !strings.Contains(status.Message, tc.names) || c.xr.Condition(api.ConditionBlocked).Text("reason") != string(tc.want) {
				t.Errorf("got %s: %s\nwant %s, naming %s", status.Reason, status.Message, tc.want, tc.names)
			}
			if diff := cmp.Diff(before, c.contents()); diff != "" {
				t.Errorf("the objects changed: -before +after:\n%s", diff)
			}
			if c.xr.Condition(api.ConditionServing).Text("status") != "True" {
				t.Error("it no longer counts as serving")
			}

			c.xr.Set(spec, "spec")
			c.xr.At("metadata").Delete("annotations")
			c.input, c.objects["secret-backend"] = wire.Object{}, wire.Object{Struct: secret}
			if c.settle(); c.status().Reason != api.ReasonApplied || c.status().ActiveGeneration != 1 {
				t.Errorf("once fixed: %s at generation %d", c.status().Reason, c.status().ActiveGeneration)
			}
		})
	}
}

func TestBadInputHoldsUpNoPromotion(t *testing.T) {
	for name, tc := range badInputs() {
		t.Run(name, func(t *testing.T) {
			c := serving(t)
			c.edit(upgrade)
			c.settle()
			c.report(2, api.ReadyToPromote)
			tc.breakIt(c)
			delete(c.objects, c.object("Job", "handoff-2").Key())
			if c.settle(); c.object("Job", "handoff-2").Annotation(api.AnnotationGo) != "true" {
				t.Fatal("the Job did not come back with go")
			}
			if c.report(2, api.IsLeader); c.status().ActiveGeneration != 2 || c.status().Reason != tc.want {
				t.Errorf("generation %d, reason %s", c.status().ActiveGeneration, c.status().Reason)
			}
		})
	}
}

func TestRotatedCredentialsChangeNothing(t *testing.T) {
	c := serving(t)
	before, status := c.contents(), c.status()
	c.setSecret(api.SecretKeyMetadataURL, "postgresql://other:new@DB.internal/mz?sslmode=require\n")
	c.setSecret(api.SecretKeyPersistURL, "s3://KEY:SECRET@bucket/mz/?region=x")
	c.settle()
	if diff := cmp.Diff(before, c.contents()) + cmp.Diff(status, c.status()); diff != "" {
		t.Errorf("-before +after:\n%s", diff)
	}
	if text, err := json.Marshal([]any{before, status}); err != nil || strings.Contains(string(text), password) || strings.Contains(string(text), "db.internal") {
		t.Errorf("the Secret shows, or: %v", err)
	}
}

func TestSettingsChangeIsPendingAndRestartsNothing(t *testing.T) {
	c := serving(t)
	key := c.object("StatefulSet", "environmentd-1").Key()
	before := c.contents()[key]
	c.input = c.parse(`{environmentd: {nodeSelector: {pool: big}}, nonsense: 1}`)
	delete(c.objects, key)
	c.settle()
	status := c.status()
	if diff := cmp.Diff(before, c.contents()[key]); diff != "" {
		t.Errorf("the StatefulSet came back changed:\n%s", diff)
	}
	want := []string{"StatefulSet " + c.objects[key].Name() + ": nodeSelector is added"}
	if diff := cmp.Diff(want, status.PendingChanges); diff != "" || status.Phase != api.PhaseWaitingForApproval {
		t.Errorf("phase %s; -want +got:\n%s", status.Phase, diff)
	}
	if !strings.Contains(strings.Join(status.Warnings, "\n"), "nonsense") {
		t.Errorf("the unknown key is not among %q", status.Warnings)
	}
}

func TestEnvironmentID(t *testing.T) {
	const given = "abcdefab-1234-1234-1234-123456789012"
	cases := map[string]struct{ spec, audience, want string }{
		"FromSpec":    {spec: strings.ToUpper(given), audience: anyEnvironment, want: given},
		"FromLicense": {spec: api.NilUUID, audience: someEnvironment, want: someEnvironment},
		"Both":        {spec: given, audience: given, want: given},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t)
			secret := c.objects["secret-backend"]
			c.edit(`environmentId: ` + tc.spec)
			c.setSecret(api.SecretKeyLicense, licenseKey(tc.audience, c.now.AddDate(0, 0, 3)))
			delete(c.objects, "secret-backend")
			if c.settle(); c.status().EnvironmentID != "" {
				t.Error("an id was recorded before the Secret was read")
			}
			c.objects["secret-backend"] = secret
			if c.settle(); c.status().EnvironmentID != tc.want || c.status().Record.Highest != 1 {
				t.Errorf("got %+v", c.status().Record)
			}
			if !strings.Contains(strings.Join(c.status().Warnings, "\n"), "expires on 2027-01-07") {
				t.Errorf("no warning of the expiry among %q", c.status().Warnings)
			}
		})
	}
}

func TestDuplicateEnvironmentID(t *testing.T) {
	original := serving(t, `environmentId: `+someEnvironment)
	claim := original.objects[wire.Key("Service", original.status().Record.Identity.PublicService())]
	c := newCluster(t)
	c.xr.SetText("copy", "metadata", "name")
	c.edit(`environmentId: ` + someEnvironment)
	c.objects["claim"] = claim
	if c.settle(); c.status().Reason != api.ReasonDuplicateEnvironmentID || c.object("Service", "environmentd").Exists() {
		t.Errorf("reason %s, objects %v", c.status().Reason, slices.Sorted(maps.Keys(c.objects)))
	}
	c.edit(`environmentId: ` + api.NilUUID)
	if c.settle(); c.status().Record.Highest != 1 {
		t.Errorf("with an id of its own: %s", c.status().Message)
	}
}

func TestBadSecretKeepsANewInstancesService(t *testing.T) {
	c := newCluster(t)
	c.edit(`suspend: true`)
	c.settle()
	before := c.contents()
	delete(c.objects, "secret-backend")
	c.settle()
	key := wire.Key("Service", c.status().Record.Identity.PublicService())
	if after := c.contents(); before[key] == "" || after[key] != before[key] {
		t.Errorf("before: %s\nafter: %s", before[key], after[key])
	}
}

func TestBadInputLeavesAJobItsWayToRun(t *testing.T) {
	const jobs = `{jobs: {image: registry.example.com/mirror:v1, podTemplate: {spec: {nodeSelector: {pool: big}}}}, imagePullSecrets: [{name: pull}]}`
	cases := map[string]struct {
		edit string
		same bool
	}{
		"Elsewhere":     {`rolloutStrategy: Yolo`, true},
		"InItsTemplate": {`jobs: {image: registry.example.com/mirror:v1, podTemplate: {spec: {containers: 7}}}`, false},
		"InItsImage":    {`jobs: {image: "two words"}`, false},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			c := serving(t, jobs)
			c.edit(upgrade)
			c.settle()
			c.report(2, api.ReadyToPromote)
			before := c.object("Job", "handoff-2")
			c.edit(tc.edit)
			delete(c.objects, before.Key())
			c.settle()
			after := c.object("Job", "handoff-2")
			image := after.Item("name", "job", "spec", "template", "spec", "containers").Text("image")
			if tc.same && after.Name() != before.Name() || !tc.same && image != "function-materialize" {
				t.Errorf("Job %s came back as %s, with the image %q", before.Name(), after.Name(), image)
			}
		})
	}
}

func TestAdviceOnInputCrowdsOutNoOtherWarning(t *testing.T) {
	c := serving(t)
	var unknown []string
	for i := range 30 {
		unknown = append(unknown, fmt.Sprint("nonsense", i, ": 1"))
	}
	c.input = c.parse(strings.Join(unknown, "\n"))
	c.setSecret(api.SecretKeyLicense, licenseKey(anyEnvironment, c.now.AddDate(0, 0, 3)))
	c.settle()
	if warnings := c.status().Warnings; len(warnings) != 20 || !strings.Contains(warnings[0], "expires on") {
		t.Errorf("got %q", warnings)
	}
}
