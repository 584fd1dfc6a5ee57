// Package compose builds the Kubernetes objects of one Materialize instance.
// Its builders are pure: they decide nothing about rollouts, and change neither
// the spec nor the settings. What they return may share memory with both, so
// replace a map or slice of it and do not write into one.
package compose

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/release"
	"github.com/function-materialize/function-materialize/input"
)

// Object is a typed Kubernetes object with its TypeMeta set.
type Object interface {
	metav1.Object
	GetObjectKind() schema.ObjectKind
}

// Instance is everything that objects are built from.
type Instance struct {
	Name, Namespace string
	Identity        api.Identity
	Spec            *api.Spec
	// ForceAnnotation is the value of api.AnnotationForceRollout.
	ForceAnnotation string
	Settings        *input.Settings
	// JobImage is the Jobs' image when neither spec nor settings name one.
	JobImage string
}

// The components, as they appear in names and labels.
const (
	environmentd = "environmentd"
	clusterd     = "clusterd"
	balancerd    = "balancerd"
	console      = "console"
)

// Generation returns the objects that belong to generation n alone.
func (in *Instance) Generation(n int64) []Object {
	objects := []Object{in.statefulSet(n), in.generationService(n), in.pubsubService(n), in.listenersConfigMap(n)}
	if files := in.environmentdFiles(n); files != nil {
		objects = append(objects, files)
	}
	return objects
}

// Shared returns the objects that serve every generation. They follow the spec,
// and keep what the live generations need of them.
func (in *Instance) Shared(live []api.Generation) []Object {
	objects := []Object{in.role(), in.roleBinding(live), in.jobsServiceAccount(), in.jobsRoleBinding()}
	if in.Spec.ServiceAccountName == "" {
		objects = append(objects, in.serviceAccount())
	}
	if in.hasInlineParameters() {
		objects = append(objects, in.parametersConfigMap())
	}
	for _, binding := range in.CloudBindings() {
		objects = append(objects, binding.object)
	}
	objects = append(objects, in.certificates()...)
	return append(objects, in.networkPolicies(live)...)
}

func (in *Instance) release() release.Release {
	return releaseOf(in.Spec.EnvironmentdImageRef, in.Spec.EnvironmentdVersion)
}

// releaseOf falls back on the reference alone, which only input that Validate refuses needs.
func releaseOf(image, version string) release.Release {
	r, err := release.Parse(image, version)
	if err != nil {
		return release.Of(image)
	}
	return r
}

func (in *Instance) ports() api.Ports { return in.Identity.Ports.OrStandard() }

func (in *Instance) authenticator() api.Authenticator {
	return cmp.Or(in.Spec.AuthenticatorKind, api.AuthenticatorNone)
}

// host returns the full name of one of the instance's Services.
func (in *Instance) host(service string) string {
	return service + "." + in.Namespace + ".svc.cluster.local"
}

// orZero spares a nil check for each optional part of the spec.
func orZero[T any](p *T) T {
	if p == nil {
		var zero T
		return zero
	}
	return *p
}

// toJSON is for this package's own types and Kubernetes', which always encode.
func toJSON(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

func digest(v any) string {
	sum := sha256.Sum256(toJSON(v))
	return hex.EncodeToString(sum[:])
}

// shortDigest names an immutable object after its content.
func shortDigest(v any) string { return digest(v)[:8] }
