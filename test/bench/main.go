// Command bench measures the cut-over and the function's cost, each beside its baseline.
package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/function-materialize/function-materialize/test/bench/figures"
	"github.com/function-materialize/function-materialize/test/bench/live"
	"github.com/function-materialize/function-materialize/test/bench/replay"
)

const (
	figuresFile                 = "bin/bench.json"
	requests    replay.Requests = ".cache/bench"
)

type bench struct {
	Only    []string      `default:"capture,cpu" enum:"capture,cpu" env:"ONLY" help:"The parts to run."`
	Sizes   []string      `default:"smallest,full,tenfold" enum:"smallest,full,tenfold" env:"SIZES" help:"The sizes of instance."`
	CPUTime time.Duration `default:"2s" env:"CPU_TIME" help:"How long each server is called with each request."`
}

func main() {
	var b bench
	cli := kong.Parse(&b)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := b.run(ctx)
	stop()
	cli.FatalIfErrorf(err)
}

// run saves after each part, and leaves the figures of other parts as they are.
func (b *bench) run(ctx context.Context) error {
	saved, err := figures.Load(figuresFile)
	if err != nil {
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
		maps.Copy(saved, set)
		if err := saved.Save(figuresFile); err != nil {
			return err
		}
	}
	fmt.Println()
	return measured.Print(os.Stdout)
}

func (b *bench) measure(ctx context.Context, part string) (figures.Set, error) {
	if part == "capture" {
		return nil, live.Capture(ctx, b.Sizes, requests)
	}
	if missing := slices.DeleteFunc(slices.Clone(b.Sizes), requests.Has); len(missing) > 0 {
		if err := live.Capture(ctx, missing, requests); err != nil {
			return nil, err
		}
	}
	return requests.CPU(ctx, b.Sizes, b.CPUTime)
}
