// Command bench measures the cut-over and the function's cost, each beside its baseline.
package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/function-materialize/function-materialize/test/bench/figures"
	"github.com/function-materialize/function-materialize/test/bench/live"
	"github.com/function-materialize/function-materialize/test/bench/plugin"
	"github.com/function-materialize/function-materialize/test/bench/replay"
	"github.com/function-materialize/function-materialize/test/rig"
)

const requests replay.Requests = ".cache/bench"

type bench struct {
	Only       []string      `default:"${parts}" enum:"${parts},capture" env:"ONLY" help:"The parts to run."`
	Sizes      []string      `default:"${sizes}" enum:"${sizes}" env:"SIZES" help:"The sizes of instance, for capture, cpu and settled."`
	CPUTime    time.Duration `default:"2s" env:"CPU_TIME" help:"How long each server is called with each request."`
	MemoryTime time.Duration `default:"30s" env:"MEMORY_TIME" help:"How long the function is called for many instances at once."`
	IdleTime   time.Duration `default:"65s" env:"IDLE_TIME" help:"How long settled instances are left alone."`
	Upgrades   int           `default:"30" env:"UPGRADES" help:"How many upgrades each side makes with the 2 s boot. Other scenarios have a third as many."`
	Fleets     []int         `default:"10,100" env:"FLEETS" help:"The sizes of the small fleet and the large one."`

	saved figures.Set
}

// Validate is called by kong.
func (b *bench) Validate() error {
	if len(b.Fleets) != 2 || slices.Min(b.Fleets) < 1 || b.Upgrades < 1 {
		return errors.New("UPGRADES must be at least 1, and FLEETS two such numbers, as in FLEETS=3,10")
	}
	if min(b.CPUTime, b.MemoryTime, b.IdleTime) < 100*time.Millisecond {
		return errors.New("CPU_TIME, MEMORY_TIME and IDLE_TIME must be at least 100ms")
	}
	return nil
}

func main() {
	var b bench
	cli := kong.Parse(&b, kong.Vars{
		"parts": "settled,cpu,memory,plugin,job,cutover,fleet",
		"sizes": strings.Join([]string{live.Smallest, live.Full, live.Tenfold}, ","),
	})
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := b.run(ctx)
	stop()
	cli.FatalIfErrorf(err)
}

// run saves after each part, and leaves the figures of other parts as they are.
func (b *bench) run(ctx context.Context) (err error) {
	if b.saved, err = figures.Load(figures.File); err != nil {
		return err
	}
	measured := figures.Set{}
	for _, part := range b.Only {
		fmt.Printf("%s  %s\n", time.Now().Format(time.TimeOnly), part)
		set, err := b.measure(ctx, part)
		if err != nil {
			return fmt.Errorf("%s: %w", part, err)
		}
		maps.Copy(measured, set)
		maps.Copy(b.saved, set)
		if err := b.saved.Save(figures.File); err != nil {
			return err
		}
	}
	fmt.Println()
	return measured.Print(os.Stdout)
}

func (b *bench) measure(ctx context.Context, part string) (figures.Set, error) {
	switch part {
	case "capture":
		return nil, capture(ctx, b.Sizes...)
	case "cpu":
		if err := captureMissing(ctx, b.Sizes...); err != nil {
			return nil, err
		}
		return requests.CPU(ctx, b.Sizes, b.CPUTime)
	case "memory":
		if err := captureMissing(ctx, live.Smallest); err != nil {
			return nil, err
		}
		return requests.Memory(ctx, live.Smallest, b.MemoryTime)
	case "settled":
		return live.OnRig(ctx, func(ctx context.Context, r *rig.Rig) (figures.Set, error) {
			return live.Settled(ctx, r, b.Sizes, b.IdleTime, requests)
		})
	case "plugin":
		return plugin.Offline(ctx, func() string { return live.Spec(live.Full) })
	case "job":
		return live.OnRig(ctx, live.Job)
	case "cutover":
		return live.OnRig(ctx, func(ctx context.Context, r *rig.Rig) (figures.Set, error) {
			return live.CutOver(ctx, r, b.Upgrades)
		})
	default:
		operatorOutage := time.Duration(b.saved["outage_p95"].Baseline * float64(time.Millisecond))
		return live.Fleets(ctx, b.Fleets[0], b.Fleets[1], operatorOutage)
	}
}

func capture(ctx context.Context, sizes ...string) error {
	_, err := live.OnRig(ctx, func(ctx context.Context, r *rig.Rig) (figures.Set, error) {
		return nil, live.Capture(ctx, r, sizes, requests)
	})
	return err
}

func captureMissing(ctx context.Context, sizes ...string) error {
	if missing := slices.DeleteFunc(slices.Clone(sizes), requests.Has); len(missing) > 0 {
		return capture(ctx, missing...)
	}
	return nil
}
