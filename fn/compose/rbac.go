package compose

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/input"
)

// AnnotationIAMRole gives a ServiceAccount a role in AWS.
const AnnotationIAMRole = "eks.amazonaws.com/role-arn"

func (in *Instance) serviceAccountName() string {
	return cmp.Or(in.Spec.ServiceAccountName, in.createdAccount())
}

// serviceAccount carries the pull secrets, since that is their only way to clusterd.
func (in *Instance) serviceAccount() *corev1.ServiceAccount {
	annotations := merged(in.Spec.ServiceAccountAnnotations, in.cloudAccountAnnotations())
	role := cmp.Or(in.Spec.EnvironmentdIamRoleArn, in.Settings.Operator.CloudProvider.Providers.AWS.IAM.Roles.Environment)
	// AWS's SDKs would prefer this role to Pod Identity.
	if in.Identity.Cloud == input.CloudAWS && role != "" && in.cloudIdentity().EKS == nil {
		annotations = merged(annotations, map[string]string{AnnotationIAMRole: role})
	}
	return &corev1.ServiceAccount{
		TypeMeta: typeMeta("v1", "ServiceAccount"),
		ObjectMeta: metav1.ObjectMeta{
			Name:        in.createdAccount(),
			Namespace:   in.Namespace,
			Labels:      merged(in.Spec.ServiceAccountLabels, in.baseLabels()),
			Annotations: annotations,
		},
		ImagePullSecrets: pullSecrets(in.Spec.ImagePullSecrets),
	}
}

// role lets environmentd run clusterd and keep SQL secrets.
func (in *Instance) role() *rbacv1.Role {
	manage := []string{"get", "list", "watch", "create", "update", "patch", "delete"}
	return in.roleOf(in.Name, []rbacv1.PolicyRule{
		rule("apps", manage, "statefulsets"),
		rule("", manage, "persistentvolumeclaims", "pods", "secrets", "services"),
		rule("", []string{"get"}, "configmaps"),
		rule(api.Group, manage, "vpcendpoints"),
		rule("metrics.k8s.io", []string{"get", "list"}, "pods"),
		rule("custom.metrics.k8s.io", []string{"get"},
			"persistentvolumeclaims/kubelet_volume_stats_used_bytes",
			"persistentvolumeclaims/kubelet_volume_stats_capacity_bytes"),
	})
}

// roleBinding keeps an account that the spec has left for as long as a generation runs under it.
func (in *Instance) roleBinding(live []api.Generation) *rbacv1.RoleBinding {
	accounts := []string{in.serviceAccountName()}
	for _, g := range live {
		if g.ServiceAccount != "" {
			accounts = append(accounts, g.ServiceAccount)
		}
	}
	slices.Sort(accounts)
	return in.bindingOf(in.Name, slices.Compact(accounts)...)
}

func (in *Instance) jobsServiceAccount() *corev1.ServiceAccount {
	return &corev1.ServiceAccount{TypeMeta: typeMeta("v1", "ServiceAccount"), ObjectMeta: in.meta(in.Identity.Handoff())}
}

func (in *Instance) jobsRoleBinding() *rbacv1.RoleBinding {
	return in.bindingOf(in.Identity.Handoff(), in.Identity.Handoff())
}

// JobsRole lets the Jobs report on these Jobs, watch these pods and move the public Service.
func (in *Instance) JobsRole(jobs, pods []string) *rbacv1.Role {
	var rules []rbacv1.PolicyRule
	allow := func(r rbacv1.PolicyRule, names ...string) {
		// A rule with no names would cover every object.
		if len(names) > 0 {
			r.ResourceNames = slices.Compact(slices.Sorted(slices.Values(names)))
			rules = append(rules, r)
		}
	}
	allow(rule("batch", []string{"get", "list", "watch", "patch"}, "jobs"), jobs...)
	allow(rule("", []string{"get", "list", "watch"}, "pods"), pods...)
	allow(rule("", []string{"get", "patch"}, "services"), in.Identity.PublicService())
	return in.roleOf(in.Identity.Handoff(), rules)
}

func rule(group string, verbs []string, resources ...string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{group}, Resources: resources, Verbs: verbs}
}

func (in *Instance) roleOf(name string, rules []rbacv1.PolicyRule) *rbacv1.Role {
	return &rbacv1.Role{TypeMeta: typeMeta(rbacv1.GroupName+"/v1", "Role"), ObjectMeta: in.meta(name), Rules: rules}
}

func (in *Instance) bindingOf(role string, accounts ...string) *rbacv1.RoleBinding {
	binding := &rbacv1.RoleBinding{
		TypeMeta:   typeMeta(rbacv1.GroupName+"/v1", "RoleBinding"),
		ObjectMeta: in.meta(role),
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: role},
	}
	for _, account := range accounts {
		binding.Subjects = append(binding.Subjects, rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Name: account, Namespace: in.Namespace})
	}
	return binding
}
