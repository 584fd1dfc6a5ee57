package fn

import (
	"crypto/sha256"
	"fmt"

	"google.golang.org/protobuf/proto"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

var frontEnds = []string{"balancerd", "console"}

// composeFrontEnds emits balancerd and the console from when something has led,
// whatever becomes of environmentd afterwards.
func (p *pass) composeFrontEnds() {
	if p.record.Highest == 0 {
		return
	}
	if p.frozen || p.record.Serving == nil {
		// Without a serving generation, only a restore can have brought them.
		p.holdWhere(func(o wire.Object) bool { return o.Label(api.LabelApp) != "" && o.Kind() != "Job" })
	} else {
		for _, o := range p.in.FrontEnds(*p.record.Serving) {
			p.put(o)
		}
	}
	if p.record.Serving == nil {
		return
	}
	for _, app := range frontEnds {
		name := p.in.Identity.Name(app)
		key, observed := wire.Key("Deployment", name), p.find("apps/v1", "Deployment", name)
		switch wanted := p.desired[key]; {
		case p.record.Hibernated:
			delete(p.desired, key)
		case p.frozen:
			p.holdKey(key)
		case wanted.Exists() && observed.Exists() && !observed.Dying():
			p.fitDeployment(wanted, observed)
		}
	}
}

// fitDeployment makes a front end one that can be applied over what is there.
func (p *pass) fitDeployment(wanted, observed wire.Object) {
	p.keepAdoptedTemplate(wanted, observed)
	p.holdEarlierFiles(observed)

	// An autoscaler's count is echoed: merely dropping the field would reset it to 1.
	if replicas := observed.Get("spec", "replicas"); wanted.Get("spec", "replicas") == nil && replicas != nil {
		wanted.Set(replicas, "spec", "replicas")
		p.onlyOver(wanted, observed)
	}

	switch selector := observed.At("spec", "selector"); {
	case proto.Equal(selector.Struct, wanted.At("spec", "selector").Struct):
	case selectsOnlyByLabelsOf(selector, wanted.At("spec", "template")):
		wanted.Set(observed.Get("spec", "selector"), "spec", "selector")
	default:
		// The selector is immutable. Leaving the Deployment out deletes it, and a later pass makes it anew.
		delete(p.desired, wanted.Key())
	}
}

func selectsOnlyByLabelsOf(selector, template wire.Object) bool {
	for label, value := range selector.Texts("matchLabels") {
		if template.Label(label) != value {
			return false
		}
	}
	return selector.Get("matchExpressions") == nil
}

// keepAdoptedTemplate spares a migrated front end's pods until the next
// promotion, or until something else changes the template that we would give it.
func (p *pass) keepAdoptedTemplate(wanted, observed wire.Object) {
	const ended = "ended"
	adopted := observed.Annotation(api.AnnotationAdoptedTemplate)
	if observed.Annotation(wire.AnnotationKey) == "" {
		adopted = api.AdoptedTemplateNew // The cache is behind the migration, and the apply will conflict.
	}
	if adopted == "" {
		return
	}
	ours, err := wanted.At("spec", "template").JSON()
	p.check(err)
	mark := fmt.Sprintf("%d-%.8x", p.record.Serving.Number, sha256.Sum256(ours))
	if adopted == api.AdoptedTemplateNew || adopted == mark {
		wanted.Set(observed.Get("spec", "template"), "spec", "template")
		p.onlyOver(wanted, observed)
	} else {
		mark = ended
	}
	wanted.SetText(mark, "metadata", "annotations", api.AnnotationAdoptedTemplate)
}
