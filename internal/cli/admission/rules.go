package admission

import (
	"context"
	"sync"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// rules are a schema's CEL rules. Compiling them is slow, so those under a field
// of the spec are compiled only once a manifest sets that field.
type rules struct {
	// whole has the rules on the resource and on its spec.
	whole  func() *cel.Validator
	fields map[string]func() *cel.Validator
}

func newRules(schema *structuralschema.Structural) *rules {
	compile := func(s *structuralschema.Structural, root bool) func() *cel.Validator {
		return sync.OnceValue(func() *cel.Validator { return cel.NewValidator(s, root, celconfig.PerCallLimit) })
	}
	whole := schema.DeepCopy()
	r := &rules{whole: compile(whole, true), fields: map[string]func() *cel.Validator{}}
	strip := structuralschema.Visitor{Structural: func(s *structuralschema.Structural) bool {
		s.XValidations = nil
		return true
	}}
	for name, s := range schema.Properties["spec"].Properties {
		r.fields[name] = compile(&s, false)
		stripped := whole.Properties["spec"].Properties[name]
		strip.Visit(&stripped)
		whole.Properties["spec"].Properties[name] = stripped
	}
	return r
}

func (r *rules) check(ctx context.Context, o *unstructured.Unstructured) field.ErrorList {
	spec, _ := o.Object["spec"].(map[string]any)
	errs, budget := r.whole().Validate(ctx, nil, nil, o.Object, nil, celconfig.RuntimeCELCostBudget)
	for name, value := range spec {
		if budget < 0 {
			break
		}
		var more field.ErrorList
		more, budget = r.fields[name]().Validate(ctx, field.NewPath("spec", name), nil, value, nil, budget)
		errs = append(errs, more...)
	}
	return errs
}
