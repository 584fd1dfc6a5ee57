package input

import (
	"bytes"
	"encoding/json"
	"reflect"

	corev1 "k8s.io/api/core/v1"
)

// Helm values are untyped, and real files rely on that. These types read what
// the chart reads. They fail with json.UnmarshalTypeError, which is the one
// error that the decoder adds a field path to.

// Text is a string that may be written as a bare number or boolean.
type Text string

// UnmarshalJSON implements json.Unmarshaler.
func (t *Text) UnmarshalJSON(data []byte) error {
	if bytes.ContainsAny(data[:1], `"[{n`) {
		return json.Unmarshal(data, (*string)(t))
	}
	*t = Text(data)
	return nil
}

// Number is a decimal that may be written in quotes.
type Number float64

// UnmarshalJSON implements json.Unmarshaler.
func (n *Number) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(bytes.Trim(data, `"`), (*float64)(n)) != nil {
		return &json.UnmarshalTypeError{Value: string(data), Type: reflect.TypeFor[Number]()}
	}
	return nil
}

// Selector is node labels, whose values are read as Text.
type Selector map[string]string

// UnmarshalJSON implements json.Unmarshaler.
func (s *Selector) UnmarshalJSON(data []byte) error {
	var labels map[string]Text
	if err := json.Unmarshal(data, &labels); err != nil {
		return err
	}
	*s = make(Selector, len(labels))
	for key, value := range labels {
		(*s)[key] = string(value)
	}
	return nil
}

// Tolerations is a list, or the empty map that the chart has as its default.
type Tolerations []corev1.Toleration

// UnmarshalJSON implements json.Unmarshaler.
func (t *Tolerations) UnmarshalJSON(data []byte) error {
	if string(data) == "{}" {
		return nil
	}
	return json.Unmarshal(data, (*[]corev1.Toleration)(t))
}

// Resources are a container's requests and limits.
type Resources struct {
	corev1.ResourceRequirements `json:",inline"`
}

// UnmarshalJSON implements json.Unmarshaler.
func (r *Resources) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&r.ResourceRequirements) != nil {
		return &json.UnmarshalTypeError{Value: string(data), Type: reflect.TypeFor[Resources]()}
	}
	return nil
}

// Unread is any value, of which the function reads nothing.
//
// +kubebuilder:validation:Type=""
// +kubebuilder:pruning:PreserveUnknownFields
type Unread struct{}

// UnmarshalJSON implements json.Unmarshaler.
func (*Unread) UnmarshalJSON([]byte) error { return nil }
