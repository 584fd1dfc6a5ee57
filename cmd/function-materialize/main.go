// Function-materialize is the composition function, and the Jobs that it composes.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/function-materialize/function-materialize/internal/job/canary"
	"github.com/function-materialize/function-materialize/internal/job/handoff"
	"github.com/function-materialize/function-materialize/internal/job/setup"
)

type commands struct {
	Serve   serve           `cmd:"" default:"withargs" help:"Serve the function to Crossplane. This is the default."`
	Handoff handoff.Command `cmd:"" group:"Run by the function's Jobs:" help:"Watch a generation and, when told to, make it the leader."`
	Setup   setup.Command   `cmd:"" group:"Run by the function's Jobs:" help:"Run an instance's setup scripts, once each."`
	Canary  canary.Command  `cmd:"" group:"Run by the function's Jobs:" help:"Check that cloud credentials reach this pod."`
	Idle    idle            `cmd:"" group:"Run by the function's Jobs:" help:"Do nothing, so that this pod's volumes stay mounted."`

	Version kong.VersionFlag `help:"Print the version."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// With the handler gone, a second signal ends the process at once.
	context.AfterFunc(ctx, stop)

	command := kong.Parse(&commands{},
		kong.Name("function-materialize"),
		kong.Description("A Crossplane composition function that runs Materialize."),
		kong.Vars{"version": version()},
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	command.FatalIfErrorf(command.Run())
}

// version is the tag or commit that the go command stamped into the program.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "unknown"
}
