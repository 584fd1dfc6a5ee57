// Package handoff is the Job that takes a generation through environmentd's leader
// API: it reports how the generation is doing and, once told to go, promotes it
// and moves the public Service.
//
// It keeps no state that matters. It can be killed anywhere, and two can run at once.
package handoff

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"time"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/job/kube"
)

// The Job runs for hours on a heap of about a megabyte. The default would let that grow to four.
const gcPercent = 25

// Command is the handoff subcommand.
type Command struct {
	kube.Self `embed:""`
	Target    `embed:""`
	Endpoint  `embed:""`
}

// Target is the generation to hand over to.
type Target struct {
	Generation int64  `help:"The generation's number."                       required:""`
	Pod        string `help:"The generation's pod."                          required:""`
	Service    string `help:"The public Service."                            required:""`
	Select     string `help:"The label value that selects the generation."   required:""`
}

// Run runs until ctx is done, and never succeeds: a pod that exited with 0 would
// complete the Job, and nothing would replace it.
func (c *Command) Run(ctx context.Context) error {
	if _, n := api.ParseGenerationName(c.Select); n == 0 || n != c.Generation {
		return fmt.Errorf("--select=%q does not select generation %d", c.Select, c.Generation)
	}
	debug.SetGCPercent(gcPercent)
	leader, err := NewLeader(c.Endpoint)
	if err != nil {
		return err
	}
	client, err := kube.Connect(c.Self)
	if err != nil {
		return err
	}
	log := slog.New(slog.NewTextHandler(os.Stderr, nil)).With("generation", c.Generation)
	log.Info("Watching the generation", "url", c.LeaderURL)

	cluster := watchCluster(ctx, client, c.Target, log)
	loop := &Loop{Target: c.Target, JobUID: c.JobUID, Leader: leader, Cluster: cluster, Now: time.Now, Log: log}
	for {
		pause := loop.Step(ctx)
		select {
		case <-ctx.Done():
			return errors.New("stopped; the Job starts another pod unless it is being deleted")
		case <-cluster.changed:
		case <-time.After(pause):
		}
	}
}
