package compose_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	psaapi "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"
	"sigs.k8s.io/yaml"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/compose"
	"github.com/function-materialize/function-materialize/input"
)

const (
	eksRoleA     = "cloudIdentity: {eks: {clusterName: c, roleArn: 'arn:aws:iam::111122223333:role/a'}}\n"
	eksRoleB     = "cloudIdentity: {eks: {clusterName: c, roleArn: 'arn:aws:iam::111122223333:role/b'}}\n"
	gkeAccount   = "cloudIdentity: {gke: {serviceAccount: mz@p.iam.gserviceaccount.com}}\n"
	vaultSecrets = "backendSecretProvider: {provider: vault, keys: {metadata_backend_url: m, persist_backend_url: p, license_key: l}}\n"
)

func cloudInstance(t *testing.T, spec, values string) *compose.Instance {
	t.Helper()
	valuesJSON, err := yaml.YAMLToJSON([]byte("apiVersion: materialize.fn.crossplane.io/v1beta1\nkind: Settings\n" + values))
	if err != nil {
		t.Fatal(err)
	}
	in := &compose.Instance{Name: "main", Namespace: "ns", Identity: api.Identity{ResourceID: "0123456789"}, JobImage: "job"}
	if in.Settings, _, err = input.Parse(valuesJSON); err != nil {
		t.Fatal(err)
	}
	if err := yaml.UnmarshalStrict([]byte("environmentdImageRef: materialize/environmentd:v26.30.0\nbackendSecretName: backend\n"+spec), &in.Spec); err != nil {
		t.Fatal(err)
	}
	return in
}

func TestWhatCloudAndSetupEditsRollOut(t *testing.T) {
	const passwords = "authenticatorKind: Password\n"
	type effect struct{ NewGeneration, NewAccount bool }
	cases := map[string]struct {
		reason   string
		from, to string
		want     effect
	}{
		"EmptyIdentity": {reason: "An instance that uses none of this keeps its generation.", to: "cloudIdentity: {securityGroupIds: []}"},
		"InPlace":       {reason: "These never touch environmentd's pod.", to: vaultSecrets + "connectionSecretName: c\nsetup: [{name: a, sql: b}]"},
		"Role":          {reason: "Running pods keep their role.", from: eksRoleA, to: eksRoleB, want: effect{true, true}},
		"OwnAccount": {
			reason: "Pods get credentials only as they are created, even under the same account.",
			from:   "serviceAccountName: own", to: eksRoleA + "serviceAccountName: own", want: effect{NewGeneration: true},
		},
		"Groups": {reason: "Groups follow the pods' label.", to: "cloudIdentity: {securityGroupIds: [sg-00000001]}", want: effect{NewGeneration: true}},
		"GroupOrder": {
			reason: "The groups are a set.",
			from:   "cloudIdentity: {securityGroupIds: [sg-00000001, sg-00000002]}", to: "cloudIdentity: {securityGroupIds: [sg-00000002, sg-00000001]}",
		},
		"StatedDefault":  {reason: "Spelling out a default changes nothing.", from: gkeAccount, to: "cloudIdentity: {gke: {serviceAccount: mz@p.iam.gserviceaccount.com, clusterProject: p}}"},
		"Password":       {reason: "environmentd reads another Secret.", from: passwords, to: passwords + "generateSystemPassword: true", want: effect{NewGeneration: true}},
		"UnusedPassword": {reason: "Without passwords nothing reads it.", to: "generateSystemPassword: true"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			from, to := cloudInstance(t, tc.from, ""), cloudInstance(t, tc.to, "")
			got := effect{from.Describe().Hash != to.Describe().Hash, from.Describe().ServiceAccount != to.Describe().ServiceAccount}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
			if differs := !cmp.Equal(from.Generation(1), to.Generation(1)); differs != got.NewGeneration {
				t.Errorf("The objects differ: %t; the hashes differ: %t", differs, got.NewGeneration)
			}
		})
	}
}

func TestCloudAndSetupRefusals(t *testing.T) {
	cases := map[string]struct {
		reason string
		spec   string
		want   []string
	}{
		"Valid":         {reason: "Everything goes together.", spec: eksRoleA + vaultSecrets + "connectionSecretName: c\nsetup: [{name: a, sql: b}]"},
		"RoleName":      {reason: "A name is not an ARN.", spec: "cloudIdentity: {eks: {clusterName: c, roleArn: r}}", want: []string{"spec.cloudIdentity.eks.roleArn"}},
		"TwoRoles":      {reason: "The SDK would take the other.", spec: eksRoleA + "environmentdIamRoleArn: r", want: []string{"spec.cloudIdentity.eks"}},
		"GoogleAddress": {reason: "The project is read from it.", spec: "cloudIdentity: {gke: {serviceAccount: me@example.com}}", want: []string{"spec.cloudIdentity.gke.serviceAccount"}},
		"TwoClouds": {
			reason: "A cluster is in one.", want: []string{"spec.cloudIdentity.gke"},
			spec: "cloudIdentity: {gke: {serviceAccount: mz@p.iam.gserviceaccount.com}, securityGroupIds: [sg-00000001]}",
		},
		"ProviderKey": {
			reason: "The Secret would never be complete.", spec: vaultSecrets + "authenticatorKind: Password",
			want: []string{"spec.backendSecretProvider.keys[external_login_password_mz_system]"},
		},
		"Sources":     {reason: "A script has one source.", spec: "setup: [{name: a}, {name: b, sql: x, secretKeyRef: {name: s, key: k}}]", want: []string{"spec.setup[0]", "spec.setup[1]"}},
		"ScriptNames": {reason: "A name is a file's and a record's.", spec: "setup: [{name: ../a, sql: x}, {name: b, sql: x}, {name: b, sql: x}]", want: []string{"spec.setup[0].name", "spec.setup[2].name"}},
		"OverBackend": {reason: "It would overwrite the backend's URLs.", spec: "connectionSecretName: backend", want: []string{"spec.connectionSecretName"}},
		"OverPassword": {
			reason: "It would replace the password.", spec: "connectionSecretName: mz0123456789-system-password-copy", want: []string{"spec.connectionSecretName"},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			errs, _ := cloudInstance(t, tc.spec, "").Validate()
			var got []string
			for _, err := range errs {
				got = append(got, err.Field)
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
		})
	}
}

func TestConnectionSecretTLSMode(t *testing.T) {
	const balancerd = "mz0123456789-balancerd.ns.svc.cluster.local"
	certificate := func(name string) string {
		return "balancerdExternalCertificateSpec: {issuerRef: {name: i}, dnsNames: ['" + name + "']}"
	}
	cases := map[string]struct {
		reason                  string
		spec, values, authority string
		want                    []string
	}{
		"Plain":       {reason: "environmentd's TLS is behind balancerd.", want: []string{balancerd, "disable"}},
		"Named":       {reason: "The host can be verified.", spec: certificate(balancerd), want: []string{balancerd, "verify-full"}},
		"Wildcard":    {reason: "So it can here.", spec: certificate("*.ns.svc.cluster.local"), want: []string{balancerd, "verify-full"}},
		"OtherName":   {reason: "Only the authority can.", spec: certificate("sql.example.com"), authority: "ca", want: []string{balancerd, "verify-ca"}},
		"Public":      {reason: "Nothing can.", spec: certificate("sql.example.com"), want: []string{balancerd, "require"}},
		"NoBalancerd": {reason: "Clients see environmentd's certificate.", values: "balancerd: {enabled: false}", want: []string{"mz0123456789-environmentd.ns.svc.cluster.local", "verify-full"}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			data := cloudInstance(t, tc.spec, tc.values).ConnectionSecret(api.Generation{TLS: true}, tc.authority).Data
			if diff := cmp.Diff(tc.want, []string{string(data["host"]), string(data["sslmode"])}); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
		})
	}
}

func TestCloudAndSetupPodsAreConfined(t *testing.T) {
	in := cloudInstance(t, gkeAccount+vaultSecrets+"setup: [{name: a, sql: b}]", "")
	setup, _ := in.SetupJob(api.Generation{Authenticator: api.AuthenticatorPassword, TLS: true})
	evaluator, err := policy.NewEvaluator(policy.DefaultChecks(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, pod := range []corev1.PodTemplateSpec{setup.Spec.Template, in.CanaryJob().Spec.Template, in.SecretSync()[1].(*appsv1.Deployment).Spec.Template} {
		what := pod.Spec.Containers[0].Args[0]
		results := evaluator.EvaluatePod(psaapi.LevelVersion{Level: psaapi.LevelRestricted, Version: psaapi.LatestVersion()}, &pod.ObjectMeta, &pod.Spec)
		if slices.ContainsFunc(results, func(r policy.CheckResult) bool { return !r.Allowed }) {
			t.Errorf("%s is not restricted: %s", what, new(policy.AggregateCheckResults(results)).ForbiddenDetail())
		}
		if pod.Spec.ServiceAccountName == in.Describe().ServiceAccount && *pod.Spec.AutomountServiceAccountToken {
			t.Errorf("%s has environmentd's rights in Kubernetes", what)
		}
	}
}
