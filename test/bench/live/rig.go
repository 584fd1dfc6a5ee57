// Package live holds the benchmarks that run on the rig.
package live

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"github.com/function-materialize/function-materialize/test/bench/figures"
	"github.com/function-materialize/function-materialize/test/rig"
)

// OnRig measures on a new rig, whose Crossplane is as it ships. After a failure the rig's logs stay.
func OnRig(ctx context.Context, measure func(context.Context, *rig.Rig) (figures.Set, error)) (figures.Set, error) {
	r, err := rig.Start(ctx, rig.Options{StockBreaker: true, CertManager: true})
	if err != nil {
		return nil, err
	}
	r.Pods.ProbeRestartsLate()
	ctx, cancel := context.WithCancel(ctx)
	set, err := measure(ctx, r)
	cancel()
	if err != nil {
		r.Halt()
		return nil, fmt.Errorf("%w\nThe rig's logs are in %s", err, r.Dir)
	}
	r.Stop()
	return set, nil
}

// refill earns back the token that each object costs when Crossplane starts to watch it.
const refill = 30 * time.Second

// rest stands for the time between two rollouts, in which circuit breakers
// close and refill. Crossplane keeps them in memory, so a restart is quicker.
func rest(ctx context.Context, r *rig.Rig) error {
	if err := r.Crossplane.Restart(); err != nil {
		return err
	}
	return errors.Join(awaitQuiet(ctx, r, 0, 2*time.Second), pause(ctx, refill))
}

// awaitQuiet waits until Crossplane has run more passes than beyond, and then for a while none.
func awaitQuiet(ctx context.Context, r *rig.Rig, beyond float64, quiet time.Duration) error {
	return rig.Eventually(ctx, func(ctx context.Context) error {
		before, beforeErr := passes(ctx, r)
		ended := pause(ctx, quiet)
		after, err := passes(ctx, r)
		if before <= beyond || after != before {
			err = errors.Join(err, fmt.Errorf("the count of passes went from %g to %g", before, after))
		}
		return errors.Join(beforeErr, ended, err)
	})
}

var passCounter = regexp.MustCompile(`(?m)^controller_runtime_reconcile_total\{controller="composite/.*\} (.*)$`)

// passes returns how many passes Crossplane has finished since it started.
func passes(ctx context.Context, r *rig.Rig) (float64, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, r.CrossplaneMetrics, nil)
	if err != nil {
		return 0, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	var total float64
	for _, match := range passCounter.FindAllSubmatch(page, -1) {
		count, parseErr := strconv.ParseFloat(string(match[1]), 64)
		total, err = total+count, errors.Join(err, parseErr)
	}
	return total, err
}
