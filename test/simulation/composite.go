package simulation

import (
	"fmt"
	"maps"
	"slices"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// composite is one version of the Materialize. It never changes once it is stored.
type composite struct {
	version    int64
	previous   *composite
	uid        string
	generation int64
	created    time.Time

	manifest   *manifest
	refs       []ref
	status     wire.Object
	conditions []*fnv1.Condition

	sent *fnv1.Resource
}

func (w *world) createComposite(xr composite) {
	xr.uid, xr.generation, xr.created, xr.previous, xr.sent = w.newUID(), 1, w.now, nil, nil
	xr.version = w.nextRevision()
	w.xr, w.crossplane.woken = &xr, true
}

func (w *world) updateComposite(change func(*composite)) {
	next := *w.xr
	change(&next)
	next.version, next.previous, next.sent = w.nextRevision(), w.xr, nil
	w.xr = &next
}

// at returns the version that a cache at a revision has.
func (xr *composite) at(revision int64) *composite {
	for xr.version > revision && xr.previous != nil {
		xr = xr.previous
	}
	return xr
}

var conditionStatuses = map[fnv1.Status]string{fnv1.Status_STATUS_CONDITION_TRUE: "True", fnv1.Status_STATUS_CONDITION_FALSE: "False", fnv1.Status_STATUS_CONDITION_UNKNOWN: "Unknown"}

func (xr *composite) resource() *fnv1.Resource {
	if xr.sent != nil {
		return xr.sent
	}
	refs := make([]*structpb.Value, len(xr.refs))
	for i, r := range xr.refs {
		refs[i] = fields{"apiVersion": text(r.apiVersion), "kind": text(r.kind), "name": text(r.name)}.value()
	}
	conditions := make([]*structpb.Value, len(xr.conditions))
	for i, c := range xr.conditions {
		conditions[i] = fields{"type": text(c.GetType()), "status": text(conditionStatuses[c.GetStatus()]), "reason": text(c.GetReason())}.value()
	}
	metadata := serverMetadata(name, xr.uid, xr.version, xr.created)
	maps.Copy(metadata, fields{"generation": number(xr.generation), "annotations": xr.manifest.wire.Get("annotations")})
	xr.sent = &fnv1.Resource{Resource: &structpb.Struct{Fields: fields{
		"apiVersion": text(api.APIVersion), "kind": text(api.Kind), "metadata": metadata.value(),
		"spec":   structpb.NewStructValue(with(xr.manifest.wire.At("spec"), list(refs...), "crossplane", "resourceRefs").Struct),
		"status": structpb.NewStructValue(with(xr.status, list(conditions...), "conditions").Struct),
	}}}
	return xr.sent
}

func (xr *composite) phase() api.Phase { return api.Phase(xr.status.Text("phase")) }

func (xr *composite) condition(conditionType string) *fnv1.Condition {
	for _, c := range xr.conditions {
		if c.GetType() == conditionType {
			return c
		}
	}
	return nil
}

func (xr *composite) is(conditionType string) bool {
	return xr.condition(conditionType).GetStatus() == fnv1.Status_STATUS_CONDITION_TRUE
}

// reason is what the owner is told. A Fatal result writes conditions only.
func (xr *composite) reason() api.Reason {
	if xr.is(api.ConditionBlocked) {
		return api.Reason(xr.condition(api.ConditionBlocked).GetReason())
	}
	return api.Reason(xr.status.Text("reason"))
}

func (xr *composite) String() string {
	if xr == nil {
		return "no resource"
	}
	return fmt.Sprintf("%s/%s %+v", xr.phase(), xr.reason(), xr.record())
}

// record is the part of status.record that the invariants speak of.
type record struct {
	highest, serving, candidate int64
	kept, committed             []int64
	stopped, hibernated         bool
}

func (xr *composite) record() record {
	if xr == nil {
		return record{}
	}
	stored := xr.status.At("record")
	r := record{
		highest: stored.Int("highest"), serving: stored.Int("serving", "number"), candidate: stored.Int("candidate", "number"),
		stopped: stored.Get("stopped").GetBoolValue(), hibernated: stored.Get("hibernated").GetBoolValue(),
	}
	for _, g := range stored.Items("kept") {
		r.kept = append(r.kept, g.Int("number"))
		if g.Text("committedAt") != "" {
			r.committed = append(r.committed, g.Int("number"))
		}
	}
	if stored.Text("candidate", "committedAt") != "" {
		r.committed = append(r.committed, r.candidate)
	}
	return r
}

func (r record) has(n int64) bool {
	return n > 0 && (n == r.serving || n == r.candidate || slices.Contains(r.kept, n))
}

// stops reports whether generation n is recorded as not running.
func (r record) stops(n int64) bool { return r.hibernated || r.stopped && n == r.serving }
