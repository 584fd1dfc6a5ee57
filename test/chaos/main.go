// Command chaos upgrades instances on the rig under random faults, and fails if
// an acknowledged write is lost or a rollout is stuck.
package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
	"golang.org/x/sync/errgroup"

	"github.com/function-materialize/function-materialize/test/rig"
)

// upgradesPerInstance lets faults meet an instance that has a past.
const upgradesPerInstance = 2

type chaos struct {
	Upgrades  int    `default:"100" env:"UPGRADES"  help:"How many upgrades to run."`
	Instances int    `default:"6"   env:"INSTANCES" help:"How many instances upgrade at once."`
	Seed      uint64 `env:"SEED"    help:"Picks the faults and their moments. Random by default."`
}

// Validate is called by kong.
func (c *chaos) Validate() error {
	if c.Upgrades < 1 || c.Instances < 1 {
		return errors.New("--upgrades and --instances must be at least 1")
	}
	return nil
}

func main() {
	var c chaos
	cli := kong.Parse(&c)
	if c.Seed == 0 {
		c.Seed = rand.Uint64()
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := c.run(ctx)
	stop()
	cli.FatalIfErrorf(err)
}

func (c *chaos) run(ctx context.Context) error {
	fmt.Printf("%d upgrades under real Crossplane, %d at once, with seed %d. environmentd and the kubelet are simulated.\n\n", c.Upgrades, c.Instances, c.Seed)
	r, err := rig.Start(ctx, rig.Options{StockBreaker: true})
	if err != nil {
		return err
	}

	var total tally
	instances, ctx := errgroup.WithContext(ctx)
	instances.SetLimit(c.Instances)
	for n := 0; n*upgradesPerInstance < c.Upgrades; n++ {
		instances.Go(func() error {
			v := &victim{rig: r, tally: &total, random: rand.New(rand.NewPCG(c.Seed, uint64(n)))}
			return v.run(ctx, fmt.Sprint("chaos-", n), min(upgradesPerInstance, c.Upgrades-n*upgradesPerInstance))
		})
	}
	err = instances.Wait()
	if err := errors.Join(err, total.report(os.Stdout)); err != nil {
		r.Halt()
		return fmt.Errorf("%w; the logs are in %s", err, r.Dir)
	}
	r.Stop()
	return nil
}
