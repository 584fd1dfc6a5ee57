package simulation

import (
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// Crossplane's writes, as the API server takes them. Each reports whether the pass goes on.

func (w *world) delete(r *reading, observed *object) bool {
	o := w.store.get(observed.key)
	switch {
	case o == nil:
	case o.version != observed.version:
		w.count(Effects, objectConflict)
		w.logf("deleting %s conflicts", o.key)
		return false
	case !o.dying:
		w.logf("delete %s", o.key)
		w.checkDelete(r, o)
		w.remove(o)
	}
	return true
}

func (w *world) apply(r *reading, ref ref, desired wire.Object) bool {
	o := w.store.get(ref.key)
	version, uid := desired.Text("metadata", "resourceVersion"), desired.Text("metadata", "uid")
	switch {
	case uid != "" && (o == nil || o.uid != uid), version != "" && o != nil && version != resourceVersion(o.version):
		w.count(Effects, objectConflict)
		w.logf("applying %s conflicts", ref.key)
		return false
	case o == nil && ref.kind == w.mishaps.refusedKind:
		w.count(Effects, objectRefused)
		w.logf("creating %s is refused", ref.key)
		if !w.mishaps.refusedAsInvalid {
			w.abort(r, nil)
		}
		return w.mishaps.refusedAsInvalid
	case o == nil && ref.kind == "RoleBinding" && w.store.get(wire.Key("Role", desired.Text("roleRef", "name"))) == nil:
		w.logf("%s has no Role yet", ref.key)
		w.abort(r, nil)
		return false
	case o == nil:
		w.logf("create %s", ref.key)
		w.checkApply(nil, w.create(ref, desired, r.xr.uid))
		return true
	case o.controller != "" && o.controller != r.xr.uid:
		return true // A second controller is Invalid, which skips only this object.
	case o.controller != "" && sameContent(o.applied, desired):
		return true
	case changesImmutableField(o, desired):
		w.violate(GenerationsNeverChange, "%s is applied with a change to an immutable field", ref.key)
		return true
	}
	w.logf("update %s %s", ref.key, desired.Annotation(api.AnnotationGo))
	w.checkApply(o, w.update(o, func(o *object) { o.applied, o.controller = desired, r.xr.uid }))
	return true
}

func sameContent(a, b wire.Object) bool {
	return equalExcept(a, b, "metadata") && equal(a.Get("metadata", "labels"), b.Get("metadata", "labels")) &&
		equalExcept(a.At("metadata", "annotations"), b.At("metadata", "annotations"), wire.AnnotationKey, api.AnnotationReport)
}

func changesImmutableField(o *object, desired wire.Object) bool {
	return o.kind == "Job" && !equal(o.applied.Get("spec", "template"), desired.Get("spec", "template")) ||
		o.applied.Get("immutable").GetBoolValue() && !equal(o.applied.Get("data"), desired.Get("data"))
}

func (w *world) writeStatus(desired wire.Object) bool {
	if version := desired.Text("metadata", "resourceVersion"); version != "" && version != resourceVersion(w.xr.version) {
		w.count(Effects, statusConflict)
		w.logf("status conflicts")
		return false
	}
	if status := desired.At("status"); !equalExcept(status, w.xr.status) {
		w.updateComposite(func(xr *composite) { xr.status = status })
		w.describe()
		w.count(ReasonsShown, status.Text("reason"))
		if w.xr.previous.record().highest == 0 && w.xr.record().serving > 0 {
			w.count(Effects, recordRebuilt)
		}
		w.checkStatus(w.xr.previous, w.xr)
	}
	return true
}

// abort writes the conditions of a pass that has failed, other than by a conflict.
// Those that no Fatal result came with become unknown.
func (w *world) abort(r *reading, returned []*fnv1.Condition) {
	conditions := slices.Clone(returned)
	for _, c := range r.xr.conditions {
		if !slices.ContainsFunc(returned, func(other *fnv1.Condition) bool { return other.GetType() == c.GetType() }) {
			conditions = append(conditions, &fnv1.Condition{Type: c.GetType(), Status: fnv1.Status_STATUS_CONDITION_UNKNOWN, Reason: reasonFatalError})
		}
	}
	if w.writeConditions(r.xr.version, conditions) {
		w.logf("the pass is marked as aborted")
	}
}

func (w *world) writeConditions(version int64, conditions []*fnv1.Condition) bool {
	if version != w.xr.version {
		return false
	}
	same := func(a, b *fnv1.Condition) bool {
		return a.GetStatus() == b.GetStatus() && a.GetReason() == b.GetReason() && a.GetMessage() == b.GetMessage()
	}
	if !slices.EqualFunc(w.xr.conditions, conditions, same) {
		w.updateComposite(func(xr *composite) { xr.conditions = conditions })
	}
	return true
}
