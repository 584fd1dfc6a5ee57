package live

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/function-materialize/function-materialize/test/environmentd"
)

// patience bounds each wait. A whole fleet shares the machine, so it is longer than the rig's.
const patience = 15 * time.Minute

// Steps of a generation beyond environmentd's own.
const (
	selected environmentd.EventKind = "Selected"
	applied  environmentd.EventKind = "Applied"
	// ready follows applied once the new leader has passed a probe.
	ready environmentd.EventKind = "Ready"
)

// A timeline holds when each generation of one instance first took each step.
type timeline struct{ steps sync.Map }

type step struct {
	kind       environmentd.EventKind
	generation int64
}

type moment struct {
	once    sync.Once
	at      time.Time
	reached chan struct{}
}

func (t *timeline) moment(kind environmentd.EventKind, generation int64) *moment {
	m, _ := t.steps.LoadOrStore(step{kind, generation}, &moment{reached: make(chan struct{})})
	return m.(*moment)
}

func (t *timeline) record(e environmentd.Event) {
	m := t.moment(e.Kind, e.Generation)
	m.once.Do(func() {
		m.at = e.At
		close(m.reached)
	})
}

func (t *timeline) recordNow(kind environmentd.EventKind, generation int64) {
	t.record(environmentd.Event{Kind: kind, Generation: generation, At: time.Now()})
}

func (t *timeline) reached(kind environmentd.EventKind, generation int64) bool {
	select {
	case <-t.moment(kind, generation).reached:
		return true
	default:
		return false
	}
}

func (t *timeline) await(ctx context.Context, kind environmentd.EventKind, generation int64) (time.Time, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	m := t.moment(kind, generation)
	select {
	case <-m.reached:
		return m.at, nil
	case <-ctx.Done():
		return time.Time{}, fmt.Errorf("generation %d has not reached %s: %w", generation, kind, ctx.Err())
	}
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
