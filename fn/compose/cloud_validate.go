package compose

import (
	"maps"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/function-materialize/function-materialize/internal/valid"
)

const annotationGoogleAccount = "iam.gke.io/gcp-service-account"

// These repeat the XRD, for input that no API server has seen. Long counts
// are left to it, since they are slow to compile and every Job would pay.
var (
	eksCluster    = regexp.MustCompile(`^[0-9A-Za-z][-\w]*$`)
	iamRole       = regexp.MustCompile(`^arn:aws[-a-z]*:iam::[0-9]{12}:role/[!-~]+$`)
	securityGroup = regexp.MustCompile(`^sg-[0-9a-f]{8,17}$`)
	googleAccount = regexp.MustCompile(`^[a-z][-a-z0-9]*@[a-z][-a-z0-9]*\.iam\.gserviceaccount\.com$`)
	googleProject = regexp.MustCompile(`^([a-z][-a-z0-9]*)?$`)
	providerName  = regexp.MustCompile(`^[-\w]{1,30}$`)
)

func (in *Instance) validateCloudIdentity() field.ErrorList {
	var errs field.ErrorList
	path, id := specPath.Child("cloudIdentity"), orZero(in.Spec.CloudIdentity)
	for i, group := range id.SecurityGroupIDs {
		errs = append(errs, valid.Matches(path.Child("securityGroupIds").Index(i), group, securityGroup, "must be like sg-0123456789abcdef0")...)
	}
	if eks := id.EKS; eks != nil {
		errs = slices.Concat(errs,
			valid.Matches(path.Child("eks", "clusterName"), eks.ClusterName, eksCluster, "must be like my-cluster"),
			valid.Matches(path.Child("eks", "roleArn"), eks.RoleArn, iamRole, "must be like arn:aws:iam::ACCOUNT:role/NAME"))
		if in.Spec.EnvironmentdIamRoleArn != "" || in.Spec.ServiceAccountAnnotations[AnnotationIAMRole] != "" {
			errs = append(errs, field.Forbidden(path.Child("eks"), "cannot be combined with environmentdIamRoleArn or the annotation "+AnnotationIAMRole))
		}
	}
	if gke := id.GKE; gke != nil {
		errs = slices.Concat(errs,
			valid.Matches(path.Child("gke", "serviceAccount"), gke.ServiceAccount, googleAccount, "must be like NAME@PROJECT.iam.gserviceaccount.com"),
			valid.Matches(path.Child("gke", "clusterProject"), gke.ClusterProject, googleProject, "must be like my-project"))
		if id.EKS != nil || len(id.SecurityGroupIDs) > 0 {
			errs = append(errs, field.Forbidden(path.Child("gke"), "cannot be combined with eks or securityGroupIds"))
		}
		if other, set := in.Spec.ServiceAccountAnnotations[annotationGoogleAccount]; set && other != gke.ServiceAccount {
			errs = append(errs, field.Invalid(specPath.Child("serviceAccountAnnotations").Key(annotationGoogleAccount), other, "differs from spec.cloudIdentity.gke.serviceAccount"))
		}
	}
	return errs
}

func (in *Instance) validateSecretProvider() field.ErrorList {
	path, provider := specPath.Child("backendSecretProvider"), in.Spec.BackendSecretProvider
	if provider == nil {
		return nil
	}
	errs := valid.Matches(path.Child("provider"), provider.Provider, providerName, "must be like aws, azure, gcp or vault")
	for _, key := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(in.RequiredSecretKeys(), maps.Keys(provider.Keys))))) {
		errs = append(errs, valid.Problems(path.Child("keys"), key, validation.IsConfigMapKey(key))...)
		if provider.Keys[key] == "" {
			errs = append(errs, field.Required(path.Child("keys").Key(key), "name the provider's object that holds it"))
		}
	}
	return errs
}
