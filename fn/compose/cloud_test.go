package compose_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/function-materialize/function-materialize/api"
)

const (
	eksRoleA     = "cloudIdentity: {eks: {clusterName: c, roleArn: 'arn:aws:iam::111122223333:role/a'}}\n"
	eksRoleB     = "cloudIdentity: {eks: {clusterName: c, roleArn: 'arn:aws:iam::111122223333:role/b'}}\n"
	gkeAccount   = "cloudIdentity: {gke: {serviceAccount: mz@p.iam.gserviceaccount.com}}\n"
	vaultSecrets = "backendSecretProvider: {provider: vault, keys: {metadata_backend_url: m, persist_backend_url: p, license_key: l}}\n"
)

func TestWhatCloudAndSetupEditsRollOut(t *testing.T) {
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
			from, to := instance(t, tc.from, ""), instance(t, tc.to, "")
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
			errs, _ := instance(t, tc.spec, "").Validate()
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
			data := instance(t, tc.spec, tc.values).ConnectionSecret(api.Generation{TLS: true}, tc.authority).Data
			if diff := cmp.Diff(tc.want, []string{string(data["host"]), string(data["sslmode"])}); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
		})
	}
}

func TestOurPodsHaveNoneOfEnvironmentdsRights(t *testing.T) {
	in := instance(t, gkeAccount+vaultSecrets, "")
	for _, pod := range []corev1.PodTemplateSpec{in.CanaryJob().Spec.Template, in.SecretSync()[1].(*appsv1.Deployment).Spec.Template} {
		if *pod.Spec.AutomountServiceAccountToken {
			t.Errorf("%s has environmentd's token", pod.Spec.Containers[0].Args[0])
		}
	}
}
