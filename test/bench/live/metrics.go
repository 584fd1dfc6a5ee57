package live

import (
	"context"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strconv"

	"github.com/function-materialize/function-materialize/test/rig"
)

// breakerTokens is what an instance's circuit breaker holds. It earns one back each second.
const breakerTokens = 100

// tokensSpent returns how many events Crossplane's circuit breakers have counted since it started.
func tokensSpent(ctx context.Context, r *rig.Rig) (float64, error) {
	return counter(ctx, r, "circuit_breaker_events_total")
}

// passes returns how many passes Crossplane has finished since it started.
func passes(ctx context.Context, r *rig.Rig) (float64, error) {
	return counter(ctx, r, "controller_runtime_reconcile_total")
}

// counter adds up one of Crossplane's metrics for composite resources.
func counter(ctx context.Context, r *rig.Rig, name string) (float64, error) {
	series := regexp.MustCompile(`(?m)^` + name + `\{controller="composite/.*\} (.*)$`)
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
	for _, match := range series.FindAllSubmatch(page, -1) {
		count, parseErr := strconv.ParseFloat(string(match[1]), 64)
		total, err = total+count, errors.Join(err, parseErr)
	}
	return total, err
}
