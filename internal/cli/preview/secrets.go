package preview

import (
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/license"
	"github.com/function-materialize/function-materialize/fn/wire"
	"github.com/function-materialize/function-materialize/internal/cli/manifest"
)

// madeUp is a backend that the function accepts. Its licence key is unsigned, and fits any environment.
var madeUp = map[string]string{
	api.SecretKeyMetadataURL: "postgres://stand-in.invalid/materialize",
	api.SecretKeyPersistURL:  "s3://stand-in/materialize",
	api.SecretKeyPassword:    "stand-in",
	api.SecretKeyLicense: base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." +
		base64.RawURLEncoding.EncodeToString([]byte(`{"aud":"`+api.NilUUID+`"}`)) + ".",
}

// secretData is a part of a Secret.
type secretData struct {
	labels map[string]string
	// values are in base64.
	values map[string]string
	// placeholders are the keys that were left out of values.
	placeholders []string
}

func readSecret(d manifest.Document) secretData {
	s := secretData{labels: d.GetLabels()}
	s.values, _, _ = unstructured.NestedStringMap(d.Object, "data") // The reader has seen to it.
	for _, key := range slices.Sorted(maps.Keys(s.values)) {
		if isPlaceholder(key, s.values[key]) {
			s.placeholders = append(s.placeholders, key)
			delete(s.values, key)
		}
	}
	return s
}

// isPlaceholder reports whether a backend Secret's value cannot be the real one.
func isPlaceholder(key, encoded string) bool {
	if madeUp[key] == "" {
		return false
	}
	value, err := base64.StdEncoding.DecodeString(encoded)
	switch {
	case err != nil || len(value) == 0:
		return true
	case key == api.SecretKeyLicense:
		_, err := license.Read(string(value))
		return err != nil
	}
	return key != api.SecretKeyPassword && (!strings.Contains(string(value), "://") || strings.Contains(string(value), "${") || strings.Contains(string(value), "<"))
}

// over returns a Secret, which may be absent, with this part applied to it.
func (s secretData) over(secret wire.Object, namespace, name string) wire.Object {
	merged := s.under(secret, namespace, name)
	for key, value := range s.values {
		merged.SetText(value, "data", key)
	}
	return merged
}

// under returns a Secret, which may be absent, with its gaps filled from this part.
func (s secretData) under(secret wire.Object, namespace, name string) wire.Object {
	merged := emptySecret(namespace, name)
	if secret.Exists() {
		merged.Struct = proto.CloneOf(secret.Struct)
	}
	merged.Underlay(s.labels, "metadata", "labels")
	merged.Underlay(s.values, "data")
	return merged
}

func emptySecret(namespace, name string) wire.Object {
	return wire.Object{Struct: literal(fields{"apiVersion": "v1", "kind": "Secret", "metadata": fields{"namespace": namespace, "name": name}}).GetStructValue()}
}

func secretNamed(namespace, name string) *fnv1.ResourceSelector {
	return &fnv1.ResourceSelector{ApiVersion: "v1", Kind: "Secret", Namespace: &namespace, Match: &fnv1.ResourceSelector_MatchName{MatchName: name}}
}

func (in *Instance) backendName() string { return in.xr.Text("spec", "backendSecretName") }

// Backend returns the backend Secret as the function would see it. It may be absent.
func (in *Instance) Backend(ctx context.Context) (wire.Object, error) {
	found, err := in.find(ctx, secretNamed(in.namespace(), in.backendName()))
	return first(found), err
}

// BackendOf returns the backend Secret that a manifest names. It may be absent.
func BackendOf(ctx context.Context, around Surroundings, instance *unstructured.Unstructured) (wire.Object, error) {
	name, _, _ := unstructured.NestedString(instance.Object, "spec", "backendSecretName")
	found, err := around.Find(ctx, secretNamed(instance.GetNamespace(), name))
	return first(found), err
}

// StandIn makes up for a backend Secret that is absent, or that has placeholders in
// the files, and returns a note if so. It takes what it can from like, so that a
// stand-in is never mistaken for a move to another database.
func (in *Instance) StandIn(ctx context.Context, files *Files, like wire.Object) (notes []string, _ error) {
	name := in.backendName()
	found, err := in.around.Find(ctx, secretNamed(in.namespace(), name))
	switch placeholders := files.secrets[in.namespace()+"/"+name].placeholders; {
	case err != nil:
		return nil, err
	case len(found) == 0:
		in.standIn(like, in.xr.At("spec", "backendSecretProvider").Exists())
		return []string{fmt.Sprintf("Secret %q is absent, so a stand-in is used.", name)}, nil
	case len(placeholders) > 0:
		in.standIn(like, false)
		return []string{fmt.Sprintf("Secret %q has a placeholder for %s, so a stand-in is used.", name, strings.Join(placeholders, ", "))}, nil
	}
	return nil, nil
}

func (in *Instance) standIn(like wire.Object, synced bool) {
	if _, done := in.standIns[in.backendName()]; done {
		return
	}
	s := secretData{values: like.Texts("data")}
	for key, value := range madeUp {
		if s.values[key] == "" {
			s.values[key] = base64.StdEncoding.EncodeToString([]byte(value))
		}
	}
	if synced {
		s.labels = map[string]string{api.LabelSynced: "true"}
	}
	in.standIns[in.backendName()] = s
}
