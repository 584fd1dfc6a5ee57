// Package snapshot stores a generation's objects, rendered once, so that no later
// spec, setting or release changes them.
package snapshot

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

const (
	// DataKey is the key of a snapshot in its ConfigMap.
	DataKey = "objects.json"
	// MaxBytes keeps several generations well inside one gRPC message.
	MaxBytes = 384 << 10
)

// A Snapshot is a JSON array of Kubernetes objects.
type Snapshot string

// Of returns the snapshot of some objects.
func Of[T any](objects []T) (Snapshot, error) {
	text, err := json.Marshal(objects)
	if err != nil {
		return "", fmt.Errorf("cannot encode the generation's objects: %w", err)
	}
	return Snapshot(text), nil
}

// In returns the snapshot that a ConfigMap holds.
func In(configMap wire.Object) Snapshot { return Snapshot(configMap.Text("data", DataKey)) }

// Digest returns the snapshot's SHA-256.
func (s Snapshot) Digest() string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:])
}

// Objects returns the snapshot's objects, without status.
func (s Snapshot) Objects() ([]wire.Object, error) {
	list, err := wire.Parse(s)
	if err != nil {
		return nil, fmt.Errorf("cannot read a snapshot: %w", err)
	}
	objects := make([]wire.Object, len(list.GetListValue().GetValues()))
	for i, v := range list.GetListValue().GetValues() {
		objects[i] = wire.Object{Struct: v.GetStructValue()}
		objects[i].Delete("status")
	}
	return objects, nil
}

// ConfigMap returns the immutable ConfigMap that stores the snapshot of generation g.
func (s Snapshot) ConfigMap(id api.Identity, g api.Generation, namespace string, labels map[string]string) (*corev1.ConfigMap, error) {
	origin, err := EncodeOrigin(id, g)
	if err != nil {
		return nil, err
	}
	return &corev1.ConfigMap{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: metav1.ObjectMeta{
			Name:        id.Snapshot(g.Number),
			Namespace:   namespace,
			Labels:      labels,
			Annotations: map[string]string{api.AnnotationOrigin: origin},
		},
		Immutable: new(true),
		Data:      map[string]string{DataKey: string(s)},
	}, nil
}
