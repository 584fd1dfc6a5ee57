package plan

import (
	"context"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/input"
	"github.com/function-materialize/function-materialize/internal/cli/admission"
	"github.com/function-materialize/function-materialize/internal/cli/manifest"
	"github.com/function-materialize/function-materialize/internal/cli/preview"
)

// offline compares new files with old ones, which it takes to be applied and rolled out.
type offline struct {
	*planner

	old, next manifest.Set
	oldFiles  *preview.Files
}

func (o *options) withOldFiles(cmd *cobra.Command) ([]Instance, error) {
	namespace, _ := cmd.Flags().GetString("namespace") // The root has it.
	reader := o.Reader(cmd, namespace)
	old, err := reader.Read(o.from...)
	if err != nil {
		return nil, err
	}
	next, values, err := o.Read(reader)
	if err != nil {
		return nil, err
	}
	if err := share(&old, &next, reader.Note); err != nil {
		return nil, err
	}
	switch {
	case !old.HasSettings() && len(values) > 0 && len(o.Files) > 0:
		old.Values = values
		reader.Note("--values counts for both sides. To compare values, give the old ones with --from.")
	case old.HasSettings() && !next.HasSettings():
		reader.Note("Only the old files have settings, so the new side has the defaults.")
	}
	oldFiles := preview.NewFiles(old.Others, preview.Nothing{})
	p := offline{planner: newPlanner(next, oldFiles, reader.Note), old: old, next: next, oldFiles: oldFiles}
	return p.planAll(cmd.Context())
}

// share gives a side that holds only settings the other side's manifests, or else a sample.
func share(old, next *manifest.Set, note func(string)) error {
	switch {
	case len(old.Instances)+len(next.Instances) == 0 && (old.HasSettings() || next.HasSettings()):
		note("The files hold no Materialize, so the plan is for the smallest one. Give yours with -f.")
		sample, err := smallest()
		old.Instances, next.Instances = sample, sample
		return err
	case len(old.Instances)+len(next.Instances) == 0:
		return errNothing
	case old.OnlySettings():
		old.Instances, old.Others = next.Instances, slices.Concat(next.Others, old.Others)
	case next.OnlySettings():
		next.Instances = old.Instances
	}
	return nil
}

func smallest() ([]manifest.Document, error) {
	defaults, _, err := input.Parse(nil)
	if err != nil {
		return nil, err
	}
	return []manifest.Document{{Unstructured: &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": api.APIVersion, "kind": api.Kind,
		"metadata": map[string]any{"namespace": "default", "name": "sample"},
		"spec":     map[string]any{"environmentdImageRef": "materialize/environmentd:" + defaults.Operator.Image.Tag, "backendSecretName": "backend"},
	}}}}, nil
}

func (p offline) planAll(ctx context.Context) ([]Instance, error) {
	added := map[string]manifest.Document{}
	for _, d := range p.next.Instances {
		added[d.ID()] = d
	}
	var plans []Instance
	// Those that exist come first, since theirs is the better claim to an environment id.
	for _, old := range p.old.Instances {
		next, kept := added[old.ID()]
		if !kept {
			plans = append(plans, removal(old.Unstructured))
			continue
		}
		delete(added, old.ID())
		plan, err := p.update(ctx, old.Unstructured, next.Unstructured)
		if err != nil {
			return nil, err
		}
		plans = append(plans, plan)
	}
	for _, d := range p.next.Instances {
		if _, isNew := added[d.ID()]; isNew {
			plan, err := p.add(ctx, d.Unstructured)
			if err != nil {
				return nil, err
			}
			plans = append(plans, plan)
		}
	}
	return plans, nil
}

func removal(old *unstructured.Unstructured) Instance {
	plan := Instance{
		Namespace: old.GetNamespace(), Name: old.GetName(), Action: Delete, Verdict: Downtime,
		Reason: "The new files do not have it. Deleting it removes all its objects, and leaves its database and bucket.",
	}
	if protected, _, _ := unstructured.NestedBool(old.Object, "spec", "deletionProtection"); protected {
		plan.Verdict, plan.Reason = Refused, "The new files do not have it, and it is protected from deletion. Set spec.deletionProtection to false first."
	}
	return plan
}

func (p offline) add(ctx context.Context, next *unstructured.Unstructured) (Instance, error) {
	admitted, err := admission.Admit(ctx, next)
	if err != nil {
		return invalid(next, err), nil
	}
	return p.create(ctx, admitted, p.settings(p.next, admitted))
}

func (p offline) settings(set manifest.Set, admitted *unstructured.Unstructured) manifest.Values {
	p.notes(admitted, set.UnusedComposition(admitted)...)
	settings, _ := set.SettingsFor(admitted)
	return settings
}

func (p offline) update(ctx context.Context, old, next *unstructured.Unstructured) (Instance, error) {
	neverRan := func(why string) (Instance, error) {
		p.notes(next, "The old version is refused, so it is planned as new: "+why)
		return p.add(ctx, next)
	}
	like, err := preview.BackendOf(ctx, p.files, next)
	if err != nil {
		return Instance{}, err
	}
	var running *preview.Installation
	stored, refusal := admission.AdmitFor(ctx, old, func(stored *unstructured.Unstructured) {
		running, err = preview.Install(ctx, p.oldFiles, stored, p.settings(p.old, stored), like)
	})
	if refusal != nil {
		return neverRan(refusal.Error())
	}
	if err != nil {
		return Instance{}, err
	}
	if running.Refusal != "" {
		return neverRan(running.Refusal)
	}
	p.notes(next, running.Notes...)

	edited, refusal := admission.Admit(ctx, next)
	if refusal != nil {
		p.files.Claim(running.Outcome)
		return invalid(next, refusal), nil
	}
	keepDefaultedRequest(old, next, stored, edited)
	if like, err = running.Backend(ctx); err != nil {
		return Instance{}, err
	}
	if err := running.Update(p.files, edited, p.settings(p.next, edited)); err != nil {
		return Instance{}, err
	}
	if err := p.standIn(ctx, running.Instance, edited, like); err != nil {
		return Instance{}, err
	}
	plan, err := p.compare(ctx, comparison{without: forecast{Outcome: running.Outcome}, present: serving(running.Outcome).Number}, running.Instance, edited)
	given := func(field string) bool { return specOf(stored)[field] == nil && specOf(edited)[field] != nil }
	if plan.StatusReason == api.ReasonIdentityChanged && (given("resourceId") || given("environmentId")) {
		p.notes(next, "The old file has no id, so it was derived. A migration or a licence key may have given another: plan against the cluster.")
	}
	return plan, err
}

// keepDefaultedRequest does as a cluster does when a manifest moves to v1: the
// requestRollout that v1alpha1 defaulted is in neither file, so no apply removes it.
func keepDefaultedRequest(old, next, stored, edited *unstructured.Unstructured) {
	const field = "requestRollout"
	if _, mentioned := specOf(next)[field]; !mentioned && specOf(old)[field] == nil && specOf(stored)[field] != nil {
		specOf(edited)[field] = specOf(stored)[field]
	}
}

func specOf(o *unstructured.Unstructured) map[string]any {
	spec, _ := o.Object["spec"].(map[string]any)
	return spec
}
