package input

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	kjson "sigs.k8s.io/json"
)

// MaxSize is the largest input, in bytes of JSON.
const MaxSize = 256 << 10

// Parse merges values, given as JSON, over the defaults and validates the
// result. No values give the defaults.
func Parse(values []byte) (settings *Settings, warnings []string, err error) {
	if len(values) > MaxSize {
		return nil, nil, fmt.Errorf("the settings have %d bytes, and the limit is %d", len(values), MaxSize)
	}
	merged, err := overDefaults(values)
	if err != nil {
		return nil, nil, err
	}

	s := &Settings{}
	unknown, err := kjson.UnmarshalStrict(merged, s, kjson.DisallowUnknownFields)
	if err != nil {
		return nil, nil, withPath(err)
	}
	s.normalize()
	if errs := s.validate(); len(errs) > 0 {
		return nil, nil, errs.ToAggregate()
	}
	if s.ReplicaSizes, err = s.replicaSizes(merged); err != nil {
		return nil, nil, fmt.Errorf("operator.clusters.sizes: %w", err)
	}
	return s, s.warnings(unknown), nil
}

// overDefaults applies Helm's rules, which are those of a JSON merge patch.
func overDefaults(values []byte) ([]byte, error) {
	base, err := json.Marshal(defaults())
	if err != nil || len(bytes.TrimSpace(values)) == 0 {
		return base, err
	}
	var patch sections
	if err := json.Unmarshal(values, &patch); err != nil {
		return nil, fmt.Errorf("the settings are not a map of keys: %w", err)
	}
	if patch == nil {
		return base, nil
	}
	patch.dropEmpty()
	if operator := (sections{}); json.Unmarshal(patch["operator"], &operator) == nil {
		operator.dropEmpty()
		if patch["operator"], err = json.Marshal(operator); err != nil {
			return nil, err
		}
	}
	text, err := json.Marshal(patch)
	if err != nil {
		return nil, err
	}
	return jsonpatch.MergePatch(base, text)
}

// sections are the keys at the top of a values file, or under operator.
type sections map[string]json.RawMessage

// dropEmpty keeps "balancerd:", with its keys commented out, from deleting every balancerd.
func (s sections) dropEmpty() {
	maps.DeleteFunc(s, func(_ string, section json.RawMessage) bool { return string(section) == "null" })
}

// normalize gives a removed or empty key the value that the operator would then have.
func (s *Settings) normalize() {
	o := &s.Operator
	o.CloudProvider.Type = strings.ToLower(o.CloudProvider.Type)
	o.Image.PullPolicy = cmp.Or(o.Image.PullPolicy, corev1.PullAlways)
	o.Image.Tag = cmp.Or(o.Image.Tag, defaultConsoleTag)
	o.SecretsController = cmp.Or(o.SecretsController, defaultSecretsController)
}

func (s *Settings) warnings(unknown []error) []string {
	var warnings []string
	for _, err := range unknown {
		var key kjson.FieldError
		if errors.As(err, &key) {
			warnings = append(warnings, fmt.Sprintf("setting %q is unknown", key.FieldPath()))
		}
	}
	slices.Sort(warnings)
	if id := s.Operator.CloudProvider.Providers.AWS.AccountID; id != "" && !accountPattern.MatchString(string(id)) {
		warnings = append(warnings, "setting operator.cloudProvider.providers.aws.accountID is not 12 digits: quote it if it begins with 0")
	}
	if s.Operator.CloudProvider.Providers.GCP.NodeUpgradeRolloutTrigger.Enabled {
		warnings = append(warnings, "setting operator.cloudProvider.providers.gcp.nodeUpgradeRolloutTrigger has no effect: nothing watches for node upgrades")
	}
	return warnings
}

// withPath words a decoding error in terms of the values file, not of Go.
func withPath(err error) error {
	var wrong *json.UnmarshalTypeError
	if !errors.As(err, &wrong) {
		return fmt.Errorf("cannot read the settings: %w", err)
	}
	// The decoder also names embedded structs, which no file has.
	path := strings.NewReplacer("Placement.", "", "FrontEnd.", "", "TypeMeta.", "").Replace(wrong.Field)
	return fmt.Errorf("%s: must be %s, not %s", path, describe(wrong.Type), wrong.Value)
}

func describe(t reflect.Type) string {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[Resources]():
		return "requests and limits with quantities such as 500m or 4Gi"
	case t == reflect.TypeFor[Number]():
		return "a number"
	case kind == reflect.String:
		return "a string"
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.Slice:
		return "a list"
	case kind == reflect.Map || kind == reflect.Struct:
		return "a map"
	default:
		return "a whole number"
	}
}
