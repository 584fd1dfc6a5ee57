package preview

import (
	"context"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
	"github.com/function-materialize/function-materialize/internal/cli/manifest"
)

// Files are surroundings as they would be once some files' Secrets were applied over others.
type Files struct {
	under   Surroundings
	secrets map[string]secretData
	// claims are the public Services of the instances that have settled, by environment id.
	claims map[string][]wire.Object
}

// Nothing is a cluster that has every optional API and no objects.
type Nothing struct{}

// Find implements Surroundings.
func (Nothing) Find(context.Context, *fnv1.ResourceSelector) ([]wire.Object, error) { return nil, nil }

// Serves implements Surroundings.
func (Nothing) Serves(context.Context, string, string) (bool, error) { return true, nil }

// NewFiles lays the Secrets among some documents over other surroundings.
func NewFiles(documents []manifest.Document, under Surroundings) *Files {
	f := &Files{under: under, secrets: map[string]secretData{}, claims: map[string][]wire.Object{}}
	for _, d := range documents {
		// An export of a namespace also holds what the function itself composed.
		composed := d.GetAnnotations()[wire.AnnotationKey] != "" && d.GetLabels()[api.LabelOrganizationName] != ""
		if d.IsSecret() && !composed {
			f.secrets[d.ID()] = readSecret(d)
		}
	}
	return f
}

// Find implements Surroundings.
func (f *Files) Find(ctx context.Context, selector *fnv1.ResourceSelector) ([]wire.Object, error) {
	found, err := f.under.Find(ctx, selector)
	namespace, name := selector.GetNamespace(), selector.GetMatchName()
	if secret, ok := f.secrets[namespace+"/"+name]; ok && selector.GetKind() == "Secret" {
		return []wire.Object{secret.over(first(found), namespace, name)}, err
	}
	return slices.Concat(found, f.claims[selector.GetMatchLabels().GetLabels()[api.LabelEnvironmentID]]), err
}

// Serves implements Surroundings.
func (f *Files) Serves(ctx context.Context, apiVersion, kind string) (bool, error) {
	return f.under.Serves(ctx, apiVersion, kind)
}

// Claim shows an instance's environment id to those that come after it.
func (f *Files) Claim(out *Outcome) {
	id := out.Status.Record.Identity
	if service := out.Objects[wire.Key("Service", id.PublicService())]; service.Exists() {
		f.claims[id.EnvironmentID] = append(f.claims[id.EnvironmentID], service)
	}
}
