// Package figures keeps what the benchmarks measure, and holds it against the targets.
package figures

import (
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"os"
	"slices"
	"time"
)

// File is where make bench keeps the figures.
const File = "bin/bench.json"

// A Figure is one measure. Where nothing is measured beside it, Baseline is its target's limit.
type Figure struct {
	Ours     float64 `json:"ours"`
	Baseline float64 `json:"baseline"`
	Unit     string  `json:"unit"`
}

// Ratio is ours over the baseline. It is not finite when that is zero.
func (f Figure) Ratio() float64 { return f.Ours / f.Baseline }

// Times returns a figure in milliseconds.
func Times(ours, baseline time.Duration) Figure {
	return Figure{float64(ours.Microseconds()) / 1000, float64(baseline.Microseconds()) / 1000, "ms"}
}

// Sizes returns a figure in MiB, from bytes.
func Sizes(ours, baseline float64) Figure {
	return Figure{ours / (1 << 20), baseline / (1 << 20), "MiB"}
}

// A Set holds figures by name.
type Set map[string]Figure

// Load reads a set. A file that does not exist holds none.
func Load(path string) (Set, error) {
	set := Set{}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return set, nil
	}
	if err != nil {
		return nil, err
	}
	return set, json.Unmarshal(text, &set)
}

// Save writes the set.
func (s Set) Save(path string) error {
	text, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(text, '\n'), 0o644)
}

// Percentile returns the sample of the nearest rank, so the 99th of fewer than 100 is the largest.
func Percentile(samples []time.Duration, percent float64) time.Duration {
	rank := int(math.Ceil(percent * float64(len(samples)) / 100))
	return slices.Sorted(slices.Values(samples))[max(rank, 1)-1]
}
