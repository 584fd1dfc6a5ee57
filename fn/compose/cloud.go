package compose

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
)

// The kinds that tie pods to a cloud.
const (
	KindPodIdentityAssociation = "PodIdentityAssociation"
	kindIAMPolicyMember        = "IAMPolicyMember"
	kindSecurityGroupPolicy    = "SecurityGroupPolicy"
)

// A Binding is an object that must be in effect before a generation's pods are
// created. It is named after its content, so an edit never changes one in use.
type Binding struct {
	Kind, Name string
	// Synced is the condition by which its controller says so, if it has one.
	Synced string

	object Object
}

// Use returns the binding as api.Generation.Uses lists it.
func (b Binding) Use() string { return b.Kind + "/" + b.Name }

// foreign is an object of a kind whose Go types would bring a large module with them.
type foreign[Spec any] struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec Spec `json:"spec"`
}

type podIdentityAssociation struct {
	ClusterName    string `json:"clusterName"`
	Namespace      string `json:"namespace"`
	ServiceAccount string `json:"serviceAccount"`
	RoleARN        string `json:"roleARN"`
}

type iamPolicyMember struct {
	Member      string `json:"member"`
	Role        string `json:"role"`
	ResourceRef struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
		External   string `json:"external"`
	} `json:"resourceRef"`
}

type securityGroupPolicy struct {
	PodSelector    metav1.LabelSelector `json:"podSelector"`
	SecurityGroups struct {
		GroupIDs []string `json:"groupIds"`
	} `json:"securityGroups"`
}

func bind[Spec any](in *Instance, kind metav1.TypeMeta, name, synced string, spec Spec) Binding {
	o := &foreign[Spec]{TypeMeta: kind, ObjectMeta: in.meta(in.Identity.Name(name) + "-" + shortDigest(spec)), Spec: spec}
	return Binding{Kind: kind.Kind, Name: o.Name, Synced: synced, object: o}
}

var (
	podIdentityAssociationType = typeMeta("eks.services.k8s.aws/v1alpha1", KindPodIdentityAssociation)
	iamPolicyMemberType        = typeMeta("iam.cnrm.cloud.google.com/v1beta1", kindIAMPolicyMember)
	securityGroupPolicyType    = typeMeta("vpcresources.k8s.aws/v1beta1", kindSecurityGroupPolicy)
)

func (in *Instance) cloudAPIs() []OptionalAPI {
	var apis []OptionalAPI
	need := func(wanted bool, kind metav1.TypeMeta, path, provider string) {
		if wanted {
			apis = append(apis, OptionalAPI{APIVersion: kind.APIVersion, Kind: kind.Kind, For: path, Provider: provider})
		}
	}
	id := orZero(in.Spec.CloudIdentity)
	need(id.EKS != nil, podIdentityAssociationType, "spec.cloudIdentity.eks", "the ACK EKS controller")
	need(id.GKE != nil, iamPolicyMemberType, "spec.cloudIdentity.gke", "Config Connector")
	need(len(id.SecurityGroupIDs) > 0, securityGroupPolicyType, "spec.cloudIdentity.securityGroupIds", "the Amazon VPC resource controller")
	need(in.Spec.BackendSecretProvider != nil, secretProviderClassType, "spec.backendSecretProvider", "the Secrets Store CSI driver")
	return apis
}

// CloudBindings returns every binding that the spec asks for.
func (in *Instance) CloudBindings() []Binding {
	var bindings []Binding
	if b, ok := in.CredentialBinding(); ok {
		bindings = append(bindings, b)
	}
	if groups := in.cloudIdentity().SecurityGroupIDs; len(groups) > 0 {
		var policy securityGroupPolicy
		policy.PodSelector.MatchLabels = merged(in.cloudLabels(), map[string]string{api.LabelResourceID: in.Identity.ResourceID})
		policy.SecurityGroups.GroupIDs = groups
		bindings = append(bindings, bind(in, securityGroupPolicyType, "security-groups", "", policy))
	}
	return bindings
}

// CredentialBinding returns the binding that gives the ServiceAccount cloud credentials.
func (in *Instance) CredentialBinding() (Binding, bool) {
	switch id := in.cloudIdentity(); {
	case id.EKS != nil:
		return bind(in, podIdentityAssociationType, "identity", "ACK.ResourceSynced", podIdentityAssociation{
			ClusterName: id.EKS.ClusterName, Namespace: in.Namespace, ServiceAccount: in.serviceAccountName(), RoleARN: id.EKS.RoleArn,
		}), true
	case id.GKE != nil:
		member := iamPolicyMember{
			Member: "serviceAccount:" + id.GKE.ClusterProject + ".svc.id.goog[" + in.Namespace + "/" + in.serviceAccountName() + "]",
			Role:   "roles/iam.workloadIdentityUser",
		}
		project, ref := projectOf(id.GKE.ServiceAccount), &member.ResourceRef
		ref.APIVersion, ref.Kind = iamPolicyMemberType.APIVersion, "IAMServiceAccount"
		ref.External = "projects/" + project + "/serviceAccounts/" + id.GKE.ServiceAccount
		b := bind(in, iamPolicyMemberType, "identity", "Ready", member)
		b.object.SetAnnotations(map[string]string{"cnrm.cloud.google.com/project-id": project})
		return b, true
	}
	return Binding{}, false
}

func projectOf(googleAccount string) string {
	_, domain, _ := strings.Cut(googleAccount, "@")
	return strings.TrimSuffix(domain, ".iam.gserviceaccount.com")
}

// cloudIdentity spells each identity in one way, so that rewording one starts no rollout.
func (in *Instance) cloudIdentity() api.CloudIdentity {
	id := orZero(in.Spec.CloudIdentity)
	id.SecurityGroupIDs = slices.Compact(slices.Sorted(slices.Values(id.SecurityGroupIDs)))
	if gke := id.GKE; gke != nil {
		id.GKE = &api.GKEWorkloadIdentity{ServiceAccount: gke.ServiceAccount, ClusterProject: cmp.Or(gke.ClusterProject, projectOf(gke.ServiceAccount))}
	}
	return id
}

// cloudDigest is empty for an instance with no cloud identity.
func (in *Instance) cloudDigest() string {
	id := in.cloudIdentity()
	if id.EKS == nil && id.GKE == nil && len(id.SecurityGroupIDs) == 0 {
		return ""
	}
	return shortDigest(id)
}

// cloudLabels tell the pods of one identity from those of the next.
func (in *Instance) cloudLabels() map[string]string {
	if digest := in.cloudDigest(); digest != "" {
		return map[string]string{api.LabelCloudIdentity: digest}
	}
	return nil
}

// createdAccount names the ServiceAccount that we create. Each cloud role has its
// own, since binding an account to another role would reach the pods that run.
func (in *Instance) createdAccount() string {
	id := in.cloudIdentity()
	if id.EKS == nil && id.GKE == nil {
		return in.Name
	}
	id.SecurityGroupIDs = nil
	return in.Name + "-" + shortDigest(id)
}

func (in *Instance) cloudAccountAnnotations() map[string]string {
	if gke := in.cloudIdentity().GKE; gke != nil {
		return map[string]string{annotationGoogleAccount: gke.ServiceAccount}
	}
	return nil
}

// credentialEgress leads to the servers that hand out credentials, for the spec's identity and the live generations'.
func (in *Instance) credentialEgress(live []api.Generation) []egressRule {
	wanted, _ := in.CredentialBinding()
	needs := func(kind string) bool {
		return wanted.Kind == kind || slices.ContainsFunc(live, func(g api.Generation) bool {
			return slices.ContainsFunc(g.Uses, func(use string) bool { return strings.HasPrefix(use, kind+"/") })
		})
	}
	var rules []egressRule
	if needs(KindPodIdentityAssociation) {
		rules = append(rules, egressRule{To: blocks("169.254.170.23/32", "fd00:ec2::23/128"), Ports: tcp(80)})
	}
	if needs(kindIAMPolicyMember) {
		// A policy sees the first address with Dataplane V2, and the second without.
		rules = append(rules, egressRule{To: blocks("169.254.169.254/32"), Ports: tcp(80)}, egressRule{To: blocks("169.254.169.252/32"), Ports: tcp(988)})
	}
	return rules
}
