package simulation

import (
	"maps"
	"slices"
	"strconv"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// store is the API server's composed objects, with every version that they have had.
type store struct {
	revision int64
	heads    map[string]*object
	keys     []string // Sorted.
}

// ref names an object.
type ref struct{ key, apiVersion, kind, name string }

// object is one version of an object. It never changes once it is stored.
type object struct {
	ref

	generation int64 // That of environmentd, from the name.
	version    int64
	previous   *object
	gone       bool

	uid, controller string
	created         time.Time
	dying           bool

	// applied is the object as Crossplane last sent it, or as a Job has since patched it.
	applied wire.Object
	report  string
	status  fields

	sent *fnv1.Resource
}

func (s *store) get(key string) *object { return s.at(key, s.revision) }

// at returns an object as a cache that has reached a revision has it.
func (s *store) at(key string, revision int64) *object {
	o := s.heads[key]
	for o != nil && o.version > revision {
		o = o.previous
	}
	if o == nil || o.gone {
		return nil
	}
	return o
}

// list returns the objects at a revision, of one kind unless that is empty.
func (s *store) list(kind string, revision int64) []*object {
	var found []*object
	for _, key := range s.keys {
		if kind != "" && s.heads[key].kind != kind {
			continue
		}
		if o := s.at(key, revision); o != nil {
			found = append(found, o)
		}
	}
	return found
}

func (w *world) all(kind string) []*object { return w.store.list(kind, w.store.revision) }

// nextRevision stands for any write, which is also a watch event.
func (w *world) nextRevision() int64 {
	w.store.revision++
	if w.mishaps.eventsDropped {
		w.count(Effects, eventDropped)
	} else {
		w.crossplane.woken = true
	}
	return w.store.revision
}

// update stores a changed copy of an object.
func (w *world) update(o *object, change func(*object)) *object {
	next := *o
	change(&next)
	next.version, next.previous, next.sent = w.nextRevision(), w.store.heads[o.key], nil
	if i, known := slices.BinarySearch(w.store.keys, o.key); !known {
		w.store.keys = slices.Insert(w.store.keys, i, o.key)
	}
	w.store.heads[o.key] = &next
	return &next
}

func (w *world) create(r ref, applied wire.Object, controller string) *object {
	_, n := api.ParseGenerationName(r.name)
	return w.update(&object{ref: r, generation: n, uid: w.newUID(), created: w.now, controller: controller, applied: applied}, func(*object) {})
}

func (w *world) newUID() string { return "uid-" + strconv.FormatInt(w.store.revision, 10) }

// remove deletes in the foreground: the object and its pods stay for a while.
func (w *world) remove(o *object) {
	if !o.dying {
		w.update(o, func(o *object) { o.dying = true })
	}
}

func (w *world) collectGarbage() {
	if w.mishaps.slowDeletion > 0 {
		return
	}
	for _, key := range w.store.keys {
		if o := w.store.heads[key]; o.dying && !o.gone {
			w.update(o, func(o *object) { o.gone = true })
		}
	}
}

// resource returns the object as the function is sent it.
func (o *object) resource() *fnv1.Resource {
	if o.sent != nil {
		return o.sent
	}
	annotations := fields{}
	maps.Copy(annotations, o.applied.At("metadata", "annotations").Struct.GetFields())
	annotations[wire.AnnotationKey] = text(o.key)
	delete(annotations, api.AnnotationReport)
	if o.report != "" {
		annotations[api.AnnotationReport] = text(o.report)
	}
	metadata := serverMetadata(o.name, o.uid, o.version, o.created)
	metadata["labels"], metadata["annotations"] = o.applied.Get("metadata", "labels"), annotations.value()
	if o.controller != "" {
		metadata["ownerReferences"] = list(fields{"uid": text(o.controller), "controller": structpb.NewBoolValue(true)}.value())
	}
	if o.dying {
		metadata["deletionTimestamp"] = metadata["creationTimestamp"]
	}
	body := maps.Clone(o.applied.Struct.GetFields())
	body["metadata"], body["status"] = metadata.value(), o.status.value()
	o.sent = &fnv1.Resource{Resource: &structpb.Struct{Fields: body}}
	return o.sent
}

func (o *object) selects() string { return o.applied.Text("spec", "selector", api.LabelName) }

// container returns the first container of a workload.
func (o *object) container() wire.Object {
	return o.applied.Items("spec", "template", "spec", "containers")[0]
}

func serverMetadata(name, uid string, version int64, created time.Time) fields {
	return fields{
		"name": text(name), "namespace": text(namespace), "uid": text(uid),
		"resourceVersion": text(resourceVersion(version)), "creationTimestamp": text(created.Format(time.RFC3339)),
	}
}

func resourceVersion(version int64) string { return strconv.FormatInt(version, 10) }
