// Package metrics describes the fleet to Prometheus, from what each pass sees.
package metrics

import (
	"cmp"
	"maps"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/types"

	"github.com/function-materialize/function-materialize/api"
)

const prefix = "function_materialize_"

// Crossplane does not call a function for a deletion. It calls for a settled
// instance every 11 minutes at the latest, so one that is silent for longer is gone.
const forgetAfter = 15 * time.Minute

// Fleet is a prometheus.Collector for every instance that the function serves.
type Fleet struct {
	now      func() time.Time
	started  time.Time
	rollouts *prometheus.HistogramVec
	cutOvers prometheus.Histogram

	mu        sync.Mutex
	instances map[types.NamespacedName]*instance
}

type instance struct {
	seen    time.Time
	samples []sample
	counted ending
}

// An ending orders an instance's finished rollouts.
type ending struct{ second, generation int64 }

func (e ending) after(other ending) bool {
	return cmp.Or(cmp.Compare(e.second, other.second), cmp.Compare(e.generation, other.generation)) > 0
}

// NewFleet returns a Fleet that reads this clock.
func NewFleet(now func() time.Time) *Fleet {
	return &Fleet{
		now:       now,
		started:   now(),
		instances: map[types.NamespacedName]*instance{},
		rollouts: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name:    prefix + "rollout_duration_seconds",
			Help:    "How long rollouts took, waits for approval included.",
			Buckets: []float64{30, 60, 120, 300, 600, 1800, 3600, 2 * 3600, 6 * 3600, 24 * 3600},
		}, []string{"outcome"}),
		cutOvers: prometheus.NewHistogram(prometheus.HistogramOpts{
			Name:    prefix + "cutover_duration_seconds",
			Help:    "How long it took from the promote call until the public Service moved.",
			Buckets: []float64{0.25, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300},
		}),
	}
}

// Observe takes note of one pass: the resource as stored, and the status being written.
func (f *Fleet) Observe(observed *api.Materialize, status *api.Status) {
	samples := samplesOf(status)
	name, now := types.NamespacedName{Namespace: observed.Namespace, Name: observed.Name}, f.now()

	f.mu.Lock()
	defer f.mu.Unlock()
	in := f.instances[name]
	if in == nil {
		f.forget(now)
		// What ended earlier was counted by another process, or before the instance was forgotten.
		in = &instance{counted: ending{second: max(f.started.Unix(), now.Add(-forgetAfter).Unix())}}
		f.instances[name] = in
	}
	in.seen, in.samples = now, samples
	// The stored history, since the one being written may yet be refused.
	if record := observed.Status.Record; record != nil {
		f.count(in, record.History)
	}
}

func (f *Fleet) count(in *instance, history []api.Rollout) {
	before := in.counted
	for _, r := range history {
		end := ending{r.FinishedAt.Unix(), r.Generation}
		if !end.after(before) {
			continue
		}
		if end.after(in.counted) {
			in.counted = end
		}
		if !r.StartedAt.IsZero() {
			f.rollouts.WithLabelValues(string(r.Outcome)).Observe(r.FinishedAt.Sub(r.StartedAt.Time).Seconds())
		}
		// A first install cuts over from nothing, so no client waited for it.
		if r.CutOver != nil && r.From != "" {
			f.cutOvers.Observe(r.CutOver.Seconds())
		}
	}
}

func (f *Fleet) forget(now time.Time) {
	maps.DeleteFunc(f.instances, func(_ types.NamespacedName, in *instance) bool { return now.Sub(in.seen) > forgetAfter })
}

// Describe implements prometheus.Collector.
func (f *Fleet) Describe(out chan<- *prometheus.Desc) {
	f.rollouts.Describe(out)
	f.cutOvers.Describe(out)
	for _, gauge := range gauges {
		out <- gauge
	}
}

// Collect implements prometheus.Collector.
func (f *Fleet) Collect(out chan<- prometheus.Metric) {
	f.rollouts.Collect(out)
	f.cutOvers.Collect(out)

	f.mu.Lock()
	defer f.mu.Unlock()
	f.forget(f.now())
	for name, in := range f.instances {
		for _, s := range in.samples {
			out <- prometheus.MustNewConstMetric(s.gauge, prometheus.GaugeValue, s.value, append([]string{name.Namespace, name.Name}, s.labels...)...)
		}
	}
}
