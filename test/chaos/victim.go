package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/rig"
)

// A victim is one instance on its way through upgrades.
type victim struct {
	*rig.Instance

	rig    *rig.Rig
	tally  *tally
	random *rand.Rand
	id     api.Identity
	// serving is the generation that the present upgrade replaces.
	serving int64
}

func version(step int) string { return fmt.Sprintf("v26.%d.0", 30+step) }

func (v *victim) run(ctx context.Context, namespace string, upgrades int) error {
	var err error
	if v.Instance, err = v.rig.CreateInstance(ctx, namespace, version(0), ""); err != nil {
		return err
	}
	mz, err := v.AwaitApplied(ctx, version(0))
	if err != nil {
		return err
	}
	v.id = mz.Status.Record.Identity
	writer, err := v.StartWriter(ctx)
	if err != nil {
		return err
	}

	for step := 1; step <= upgrades; step++ {
		began := time.Now()
		v.serving = mz.Status.ActiveGeneration
		storm := v.brew(ctx)
		if err := v.SetVersion(ctx, version(step)); err != nil {
			return err
		}
		// A rollout is done when clients reach its generation, whatever status says.
		if mz, err = v.AwaitApplied(ctx, version(step)); err == nil {
			err = writer.Await(ctx, mz.Status.ActiveGeneration)
		}
		faults, faultErr := storm.end()
		if err := errors.Join(ctx.Err(), faultErr); err != nil {
			return err
		}
		v.tally.addUpgrade(len(faults), err)
		fmt.Printf("%-9s %s %5.1fs  %s\n", namespace, version(step), time.Since(began).Seconds(), strings.Join(faults, "; "))
		if err != nil {
			fmt.Println("  STUCK:", err)
			break
		}
	}

	writes, err := writer.Finish(ctx)
	v.tally.addWrites(writes)
	if err != nil {
		return fmt.Errorf("%s does not serve: %w", namespace, err)
	}
	return v.rig.Kube.CoreV1().Namespaces().Delete(ctx, namespace, metav1.DeleteOptions{})
}
