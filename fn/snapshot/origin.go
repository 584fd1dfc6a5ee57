package snapshot

import (
	"encoding/json"
	"fmt"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// EncodeOrigin returns the value of api.AnnotationOrigin. It leaves out the
// commit: a generation that is found again is promoted only through a new one.
func EncodeOrigin(id api.Identity, g api.Generation) (string, error) {
	g.CommittedAt, g.SkipsCatchUp = nil, false
	text, err := json.Marshal(api.Origin{Format: api.Format, Identity: id, Generation: g})
	if err != nil {
		return "", fmt.Errorf("cannot encode the origin of generation %d: %w", g.Number, err)
	}
	return string(text), nil
}

// OriginOf returns what a snapshot or a StatefulSet says that it is, or nil when
// it says nothing that this release can read and that fits its name.
func OriginOf(o wire.Object) *api.Origin {
	var origin api.Origin
	if json.Unmarshal([]byte(o.Annotation(api.AnnotationOrigin)), &origin) != nil || origin.Format > api.Format {
		return nil
	}
	if id, n := api.ParseGenerationName(o.Name()); id != origin.Identity.ResourceID || n != origin.Generation.Number {
		return nil
	}
	return &origin
}
