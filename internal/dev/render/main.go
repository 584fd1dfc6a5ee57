// Render runs crossplane render against the function, which it serves itself on
// a free port. It runs in the top folder, through make render.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/alecthomas/kong"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/function-materialize/function-materialize/fn"
	"github.com/function-materialize/function-materialize/internal/server"
)

const exampleRequired = "examples/basic/required.yaml"

type command struct {
	XR          string  `arg:"" help:"A file with a Materialize. Its other documents are required resources." name:"xr"`
	Required    *string `help:"Required resources, which win over those beside the Materialize. Without it, a backend Secret that is absent or holds placeholders gets a stand-in."`
	Observed    string  `help:"Observed composed resources."`
	Composition string  `help:"The Composition."                                required:""`
	Schemas     string  `help:"A folder of OpenAPI documents of optional APIs."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	parsed := kong.Parse(&command{}, kong.BindTo(ctx, (*context.Context)(nil)))
	parsed.FatalIfErrorf(parsed.Run())
}

func (c *command) Run(ctx context.Context) (err error) {
	config := server.Config{Network: "tcp", Address: "127.0.0.1:0", Insecure: true, MaxRecvMessageSize: 16}
	function, err := server.Listen(ctx, config, fn.New(fn.Options{}))
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	served := make(chan error)
	go func() { served <- function.Serve(ctx) }()
	defer func() {
		stop()
		err = errors.Join(err, <-served)
	}()

	instances, err := readInstances(c.XR)
	if err != nil {
		return err
	}
	for _, instance := range instances {
		if err := c.render(ctx, instance, function.Address()); err != nil {
			return err
		}
	}
	return nil
}

func (c *command) required(ctx context.Context, instance *unstructured.Unstructured) ([]*unstructured.Unstructured, error) {
	if c.Required != nil {
		given, err := readOthers(instance.GetNamespace(), c.XR, *c.Required)
		return latest(given), err
	}
	given, err := readOthers(instance.GetNamespace(), exampleRequired, c.XR)
	if err != nil {
		return nil, err
	}
	made, err := standIn(ctx, instance, given)
	return latest(append(given, made...)), err
}

func (c *command) render(ctx context.Context, instance *unstructured.Unstructured, address string) error {
	required, err := c.required(ctx, instance)
	if err != nil {
		return err
	}
	core, err := exec.LookPath("crossplane-core")
	if err != nil {
		return err
	}

	dir, err := os.MkdirTemp("", "render-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	xrFile, requiredFile := filepath.Join(dir, "xr.yaml"), filepath.Join(dir, "required.yaml")
	if err := errors.Join(write(xrFile, instance), write(requiredFile, required...)); err != nil {
		return err
	}

	args := []string{
		"render", xrFile, c.Composition, "examples/functions.yaml",
		"--crossplane-binary", core, "--xrd", "package/xrd.yaml", "--include-full-xr", "--required-resources", requiredFile,
		"--function-annotations", "render.crossplane.io/runtime-development-target=" + address,
	}
	if c.Observed != "" {
		args = append(args, "--observed-resources", c.Observed)
	}
	if c.Schemas != "" {
		args = append(args, "--required-schemas", c.Schemas)
	}
	crossplane := exec.CommandContext(ctx, "crossplane", args...)
	crossplane.Stdout, crossplane.Stderr = os.Stdout, os.Stderr
	if err := crossplane.Run(); err != nil {
		return fmt.Errorf("crossplane render: %w", err)
	}
	return nil
}
