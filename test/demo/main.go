// Command demo installs an instance on the rig, and upgrades it under a writing client.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/function-materialize/function-materialize/test/rig"
)

const (
	namespace = "demo"
	from, to  = "v26.30.0", "v26.31.0"
)

type demo struct {
	Keep bool `env:"KEEP" help:"Stay up afterwards, until interrupted."`

	began time.Time
}

func main() {
	d := demo{began: time.Now()}
	cli := kong.Parse(&d)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := d.run(ctx)
	stop()
	cli.FatalIfErrorf(err)
}

func (d *demo) run(ctx context.Context) error {
	fmt.Println("Real: etcd, kube-apiserver, kube-controller-manager, Crossplane, the function and its handoff Job.")
	fmt.Println("Simulated: environmentd, the other Materialize programs, and the kubelet.")
	fmt.Println()
	d.say("Starting the control plane")
	r, err := rig.Start(ctx, rig.Options{StockBreaker: true})
	if err != nil {
		return err
	}
	defer r.Stop()

	d.say("Installing " + from)
	in, err := r.CreateInstance(ctx, namespace, from, "")
	if err != nil {
		return err
	}
	if err := d.follow(ctx, in, from); err != nil {
		return err
	}
	writes, err := d.upgrade(ctx, in)
	if err != nil {
		return err
	}
	table, err := r.Kubectl(ctx, "get", "mzs", "--namespace", namespace)
	if err != nil {
		return err
	}
	fmt.Printf("\n%s\nWrites acknowledged: %d\nWrites lost:         %d\n", table, writes.Acknowledged, writes.Lost)
	for _, gap := range writes.Gaps {
		fmt.Printf("Gap between leaders: %s, with the simulated reboot and readiness probe\n", gap.Round(time.Millisecond))
	}
	if writes.Lost > 0 {
		return errors.New("acknowledged writes were lost")
	}

	if d.Keep {
		fmt.Printf("\nThe rig stays up until Ctrl-C. Its logs are in %s. To explore:\n\n  export KUBECONFIG=%s\n  kubectl -n %s get mzs,pods,services\n", r.Dir, r.Kubeconfig, namespace)
		<-ctx.Done()
	}
	return nil
}

func (d *demo) upgrade(ctx context.Context, in *rig.Instance) (rig.Writes, error) {
	writer, err := in.StartWriter(ctx)
	if err != nil {
		return rig.Writes{}, err
	}
	d.say("Upgrading to " + to + " while a client writes through the public Service")
	if err := in.SetVersion(ctx, to); err != nil {
		return rig.Writes{}, err
	}
	if err := d.follow(ctx, in, to); err != nil {
		return rig.Writes{}, err
	}
	return writer.Finish(ctx)
}

// follow prints each change of status until a version serves. It watches, since a phase can be brief.
func (d *demo) follow(ctx context.Context, in *rig.Instance, version string) error {
	ctx, cancel := context.WithTimeout(ctx, rig.Patience)
	defer cancel()
	last := ""
	for mz, err := range in.Changes(ctx) {
		if err != nil {
			return err
		}
		line := fmt.Sprintf("  %-15s %s", mz.Status.Phase, mz.Status.Message)
		if line != last && mz.Status.RequestedVersion == version {
			d.say(line)
		}
		if last = line; rig.Applied(mz, version) {
			break
		}
	}
	return nil
}

func (d *demo) say(text string) {
	fmt.Printf("%5.1fs  %s\n", time.Since(d.began).Seconds(), text)
}
