package plan

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/function-materialize/function-materialize/fn/wire"
	"github.com/function-materialize/function-materialize/internal/cli/manifest"
	"github.com/function-materialize/function-materialize/internal/cli/preview"
)

// A planner tries the new side's manifests, wherever the old side comes from.
type planner struct {
	// files are the new side's Secrets, over the old side's.
	files *preview.Files
	note  func(string)
	// said keeps both sides from giving the same note.
	said map[string]bool
}

func newPlanner(set manifest.Set, old preview.Surroundings, note func(string)) *planner {
	return &planner{files: preview.NewFiles(set.Others, old), note: note, said: map[string]bool{}}
}

func (p *planner) notes(o *unstructured.Unstructured, notes ...string) {
	for _, note := range notes {
		if note = o.GetNamespace() + "/" + o.GetName() + ": " + note; !p.said[note] {
			p.said[note] = true
			p.note(note)
		}
	}
}

// create plans an instance that does not exist yet.
func (p *planner) create(ctx context.Context, admitted *unstructured.Unstructured, settings manifest.Values) (Instance, error) {
	in, err := preview.Create(p.files, admitted, settings)
	if err != nil {
		return Instance{}, err
	}
	if err := p.standIn(ctx, in, admitted, wire.Object{}); err != nil {
		return Instance{}, err
	}
	plan, err := p.compare(ctx, comparison{without: nothing()}, in, admitted)
	plan.Action = Create
	return plan, err
}

func (p *planner) standIn(ctx context.Context, in *preview.Instance, o *unstructured.Unstructured, like wire.Object) error {
	notes, err := in.StandIn(ctx, p.files, like)
	p.notes(o, notes...)
	return err
}

// compare completes a comparison with an instance that has the change.
func (p *planner) compare(ctx context.Context, c comparison, in *preview.Instance, edited *unstructured.Unstructured) (_ Instance, err error) {
	if c.with, err = foresee(ctx, in); err != nil {
		return Instance{}, err
	}
	if c.paused != nil {
		c.without = standstill(c.paused, c.without.Outcome, c.with.Outcome)
	}
	if c.with.Refusal == "" {
		p.files.Claim(c.with.Outcome)
	} else {
		p.files.Claim(c.without.Outcome)
	}
	return c.judge(edited)
}
