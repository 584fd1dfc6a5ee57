package simulation

import (
	"maps"
	"slices"

	"github.com/function-materialize/function-materialize/fn/wire"
)

// restores are the ways to lose the record or the refs. The catalog survives them all.
var restores = []action{
	{"Replace", 3, withComposite(func(w *world) {
		w.updateComposite(func(xr *composite) { xr.refs, xr.generation = nil, xr.generation+1 })
	})},
	{"LoseStatus", 2, withComposite(func(w *world) { w.restoreComposite(w.xr, false) })},
	{"RestoreOldResource", 1, withComposite(func(w *world) { w.restoreComposite(w.xr.at(w.oldRevision()), w.chance(50)) })},
	{"RestoreCluster", 3, withComposite(func(w *world) { w.restoreCluster(w.store.revision) })},
	{"RestoreOldCluster", 2, withComposite(func(w *world) { w.restoreCluster(w.oldRevision()) })},
	{"RebuildFromGit", 1, withComposite(func(w *world) {
		w.loseCluster(0)
		// With nothing left to refuse it, another id would be valid.
		w.manifest = w.manifest.changed(func(m *manifest) { m.spec.ResourceID = "" })
		w.createComposite(composite{manifest: w.manifest})
	})},
}

func withComposite(do func(*world)) func(*world) {
	return func(w *world) {
		if w.xr != nil && len(w.restoring) == 0 {
			do(w)
		}
	}
}

func (w *world) oldRevision() int64 {
	first := w.xr.at(0).version
	// Recent backups are the likelier, and hold more.
	return first + max(w.rand.Int64N(w.store.revision-first+1), w.rand.Int64N(w.store.revision-first+1))
}

// restoreComposite deletes the Materialize, leaving its objects as orphans, and creates it from a backup.
func (w *world) restoreComposite(backup *composite, withStatus bool) {
	w.restartCrossplane()
	w.past.noteRestore(backup != w.xr)
	for n, stored := range w.past.commits {
		w.past.forgotten[n] = w.past.forgotten[n] || withStatus && stored > backup.version
	}
	for _, o := range w.all("") {
		w.update(o, func(o *object) { o.controller = "" })
	}
	w.bringBack(backup, withStatus)
}

func (w *world) bringBack(backup *composite, withStatus bool) {
	xr := *backup
	if !withStatus {
		xr.status, xr.conditions = wire.Object{}, nil
	}
	w.manifest = xr.manifest
	w.createComposite(xr)
	w.logf("the resource is restored: %s", w.xr)
}

// restoreCluster loses everything, and brings back a backup in any order, without
// UIDs, owners or status.
func (w *world) restoreCluster(revision int64) {
	backup, objects, withStatus := w.xr.at(revision), w.store.list("", revision), w.chance(25)
	w.loseCluster(revision)
	for _, i := range w.rand.Perm(len(objects)) {
		if o := objects[i]; !o.dying {
			w.restoring = append(w.restoring, func() {
				if w.store.get(o.key) == nil {
					w.logf("%s is restored", o.key)
					w.update(w.create(o.ref, o.applied, ""), func(restored *object) { restored.report = o.report })
				}
			})
		}
	}
	at := pick(w, 0, len(w.restoring), w.rand.IntN(len(w.restoring)+1))
	w.restoring = slices.Insert(w.restoring, at, func() { w.bringBack(backup, withStatus) })
	w.restoreSome()
}

func (w *world) restoreSome() {
	n := 1 + w.rand.IntN(len(w.restoring))
	for _, restore := range w.restoring[:n] {
		restore()
	}
	w.restoring = w.restoring[n:]
}

// loseCluster ends every object and process. Nothing after the revision will come back.
func (w *world) loseCluster(revision int64) {
	w.restartCrossplane()
	w.past.noteRestore(revision != w.store.revision)
	maps.DeleteFunc(w.past.commits, func(_, stored int64) bool { return stored > revision })
	maps.DeleteFunc(w.past.forgotten, func(n int64, _ bool) bool { return w.past.commits[n] == 0 })
	maps.DeleteFunc(w.past.created, func(_ string, o *object) bool { return o.version > revision })
	if !slices.ContainsFunc(w.store.list("Secret", revision), isLivePassword) {
		w.past.passwordKnown = false
	}
	w.store.heads, w.store.keys = map[string]*object{}, nil
	w.xr, w.pods, w.jobs, w.synced = nil, nil, nil, false
}
