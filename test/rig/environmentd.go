package rig

import (
	"context"
	"net"
	"os"
	"time"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/environmentd"
	"github.com/function-materialize/function-materialize/test/rig/kubelet"
)

// Delays are how long a simulated environmentd takes over each step, unless it is tuned.
var Delays = environmentd.Delays{
	Bind:        20 * time.Millisecond,
	CatalogRead: 50 * time.Millisecond,
	SQLUp:       100 * time.Millisecond,
	CatchUp:     500 * time.Millisecond,
	Skip:        20 * time.Millisecond,
	Fence:       20 * time.Millisecond,
	Notice:      200 * time.Millisecond,
}

// A Tuning sets the delays, faults, event handler or PostgreSQL server of one
// run of environmentd. It may hold the start up, until ctx ends at the latest.
type Tuning func(ctx context.Context, generation int64, c *environmentd.Container)

// Tune calls t before each later start of an environmentd container in a namespace.
func (r *Rig) Tune(namespace string, t Tuning) { r.tunings.Store(namespace, t) }

func (r *Rig) runEnvironmentd(ctx context.Context, c *kubelet.Container) int {
	simulated := environmentd.Container{
		Image: c.Spec.Image, Args: c.Args, Env: c.Env, Backends: &r.Backends, Delays: Delays,
		ReadFile: func(path string) ([]byte, error) { return os.ReadFile(c.Path(path)) },
		Listen:   func(port int) (net.Listener, error) { return c.Listen(ctx, port) },
		OnReplicas: func(ctx context.Context, replicas environmentd.Replicas) {
			if err := Eventually(ctx, func(ctx context.Context) error { return ensureClusterd(ctx, c, replicas) }); err != nil {
				c.Logf("cannot create clusterd: %v", err)
			}
		},
	}
	stored, _ := r.tunings.Load(c.Pod.Namespace)
	if tune, _ := stored.(Tuning); tune != nil {
		_, generation := api.ParseGenerationName(c.Pod.Name)
		tune(ctx, generation, &simulated)
	}
	handle := simulated.OnEvent
	simulated.OnEvent = func(e environmentd.Event) {
		c.Logf("%s", e.Kind)
		if handle != nil {
			handle(e)
		}
	}
	code, err := environmentd.Run(ctx, simulated)
	if err != nil {
		c.Logf("%v", err)
	}
	return code
}
