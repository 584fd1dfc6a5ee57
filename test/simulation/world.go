package simulation

import (
	"fmt"
	"io"
	"math/rand/v2"
	"time"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/environmentd"
)

const (
	name      = "main"
	namespace = "db"
)

var beginning = time.Date(2030, time.March, 2, 10, 0, 0, 0, time.UTC)

// world is one instance and everything around it.
type world struct {
	now  time.Time
	seed *rand.PCG
	rand *rand.Rand

	// What the owner keeps outside the cluster.
	manifest *manifest
	settings *settings
	secret   *secret
	// synced means that the provider's Secret exists.
	synced bool

	store      store
	xr         *composite // nil until a restore brings it.
	restoring  []func()
	function   Call
	crossplane crossplane
	pods       []*pod
	jobs       []*jobProcess
	catalogs   map[string]*environmentd.Catalog
	mishaps    mishaps

	past past
	// rehearsed is set on a way to a start that has been checked before.
	rehearsed bool
	violation *Violation
	trace     io.Writer
	tally     Tally
}

func newWorld() *world {
	w := &world{now: beginning, seed: rand.NewPCG(0, 0), settings: plainSettings, secret: homeSecret, past: newPast()}
	w.rand = rand.New(w.seed)
	w.catalogs = map[string]*environmentd.Catalog{home: {}, elsewhere: {}}
	w.store = store{revision: 1, heads: map[string]*object{}}
	w.manifest = newManifest(api.Spec{EnvironmentdImageRef: images[1], BackendSecretName: secretName, RolloutSpec: api.RolloutSpec{
		RolloutStrategy: api.WaitUntilReady, RolloutRequestTimeout: "24h",
	}}, map[string]string{})
	w.createComposite(composite{manifest: w.manifest})
	return w
}

// tick lets time pass, and everything but Crossplane act once.
func (w *world) tick(d time.Duration) {
	w.now = w.now.Add(d)
	w.mishaps.fade()
	w.collectGarbage()
	w.runKubelet()
	w.runJobs()
	w.runCloud()
	w.runSecretsDriver()
}

// runPods lets seconds pass until the pods and Jobs have nothing left to do soon.
func (w *world) runPods() {
	for range 60 {
		before := w.store.revision
		w.tick(time.Second)
		if w.store.revision == before && !w.podsBusy() {
			return
		}
	}
}

// faultyRound is a few seconds and a pass, with Crossplane's everyday faults.
func (w *world) faultyRound() {
	if w.chance(40) {
		w.runPods()
	}
	for range w.rand.IntN(3) {
		w.tick(time.Second)
	}
	if len(w.restoring) > 0 {
		w.restoreSome()
	}
	w.faultyPass()
}

func (w *world) chance(percent int) bool { return w.rand.IntN(100) < percent }

func pick[T any](w *world, from ...T) (chosen T) {
	if len(from) > 0 {
		chosen = from[w.rand.IntN(len(from))]
	}
	return chosen
}

func (w *world) logf(format string, args ...any) {
	if w.trace != nil && w.violation == nil {
		_, _ = fmt.Fprintf(w.trace, "%9s  %s\n", w.now.Sub(beginning), fmt.Sprintf(format, args...))
	}
}

func (w *world) describe() {
	if w.trace != nil {
		w.logf("%s", w.xr)
	}
}
