package main

import (
	"context"
	"runtime"
	"time"

	function "github.com/crossplane/function-sdk-go"

	"github.com/function-materialize/function-materialize/fn"
	"github.com/function-materialize/function-materialize/internal/metrics"
	"github.com/function-materialize/function-materialize/internal/server"
)

// maxCores is enough for hundreds of calls a second. The function's pod has no CPU limit
// unless it is given one, and Go would keep buffers for each of the node's cores.
const maxCores = 2

type serve struct {
	server.Config `embed:""`

	Debug    bool   `help:"Log each instance's transitions." short:"d"`
	Revision string `env:"REVISION_NAME"                     help:"This function's FunctionRevision, whose image the Jobs run. Crossplane sets it."`
	JobImage string `env:"FUNCTION_MATERIALIZE_JOB_IMAGE"    help:"The Jobs' image when no FunctionRevision, setting or spec gives one."`
}

func (s *serve) Run(ctx context.Context) error {
	runtime.GOMAXPROCS(min(runtime.GOMAXPROCS(0), maxCores))
	log, err := function.NewLogger(s.Debug)
	if err != nil {
		return err
	}
	fleet := metrics.NewFleet(time.Now)
	f := fn.New(fn.Options{Log: log, Revision: s.Revision, JobImage: s.JobImage, Observe: fleet.Observe})
	listening, err := server.Listen(ctx, s.Config, f, fleet)
	if err != nil {
		return err
	}
	log.Info("Serving", "version", version(), "address", listening.Address(), "mtls", !s.Insecure)
	return listening.Serve(ctx)
}
