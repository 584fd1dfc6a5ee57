package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/function-materialize/function-materialize/test/rig"
)

// enoughUpgrades is so many that some fault must have struck.
const enoughUpgrades = 10

// A tally sums up every instance.
type tally struct {
	mu                      sync.Mutex
	upgrades, faults, stuck int
	acknowledged, lost      int
	// backwards counts instances whose writes returned to an older generation.
	backwards int
	gaps      []time.Duration
}

func (t *tally) addUpgrade(faults int, stuck error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.upgrades++
	t.faults += faults
	if stuck != nil {
		t.stuck++
	}
}

func (t *tally) addWrites(w rig.Writes) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.acknowledged += w.Acknowledged
	t.lost += w.Lost
	t.gaps = append(t.gaps, w.Gaps...)
	if !slices.IsSorted(w.Generations) {
		t.backwards++
	}
}

// report prints the totals, and returns an error unless they show that faults did no harm.
func (t *tally) report(out io.Writer) error {
	_, err := fmt.Fprintf(out, `
Upgrades:                  %d
Faults that struck:        %d
Writes acknowledged:       %d
Acknowledged writes lost:  %d
Rollouts stuck:            %d
Returns to an old leader:  %d
Gap between leaders:       %s
`, t.upgrades, t.faults, t.acknowledged, t.lost, t.stuck, t.backwards, spread(t.gaps))
	if t.lost+t.stuck+t.backwards > 0 {
		return errors.New("a write was lost, a rollout is stuck, or clients went back to an old leader")
	}
	if t.faults == 0 && t.upgrades >= enoughUpgrades {
		return errors.New("no fault struck, so the run shows nothing")
	}
	return err
}

func spread(gaps []time.Duration) string {
	if len(gaps) == 0 {
		return "none measured"
	}
	slices.Sort(gaps)
	percentile := func(p int) time.Duration { return gaps[(len(gaps)*p+99)/100-1].Round(time.Millisecond) }
	return fmt.Sprintf("min %s, median %s, p90 %s, max %s", gaps[0].Round(time.Millisecond), percentile(50), percentile(90), percentile(100))
}
