// Package setup is the Job that runs an instance's SQL scripts, each once.
//
// The database itself records how far each script has come, so the Job keeps
// no state. It can be killed anywhere, and two can run at once.
package setup

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/job/kube"
)

// Command is the setup subcommand.
type Command struct {
	kube.Self `embed:""`
	Server    `embed:""`

	Scripts []string `arg:"" help:"The scripts' files, in order. A file's name is its script's."`
	Secret  []string `help:"The name of a script that is a secret as a whole."`
}

// Run returns nil once every script has finished and the Job says so. Until then it keeps trying.
func (c *Command) Run(ctx context.Context) error {
	client, err := kube.Connect(c.Self)
	if err != nil {
		return err
	}
	r := &runner{
		server: c.Server,
		log:    slog.New(slog.NewTextHandler(os.Stderr, nil)),
		tick:   time.Second,
		report: func(ctx context.Context, report api.SetupReport) error {
			report.Format, report.JobUID = api.Format, c.JobUID
			return client.Report(ctx, report)
		},
	}
	for _, path := range c.Scripts {
		name := filepath.Base(path)
		r.scripts = append(r.scripts, script{name: name, path: path, fromSecret: slices.Contains(c.Secret, name)})
	}
	return r.run(ctx)
}
