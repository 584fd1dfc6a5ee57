package live

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/function-materialize/function-materialize/test/bench/figures"
	"github.com/function-materialize/function-materialize/test/bench/replay"
	"github.com/function-materialize/function-materialize/test/rig"
)

// provokedPasses is how many passes each settled instance is made to run.
const provokedPasses = 5

// Settled measures what settled instances cost. Their own passes are minutes apart, so it
// provokes some, and spreads one's requests over the time to the next that the function asks for.
// To those it adds whatever is requested while the instances are left alone for a spell.
// It also does what Capture does.
func Settled(ctx context.Context, r *rig.Rig, sizes []string, spell time.Duration, into replay.Requests) (figures.Set, error) {
	t, err := installSizes(ctx, r, sizes)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(t.save(sizes, into), rest(ctx, r)); err != nil {
		return nil, err
	}
	stored, err := storedObjects(ctx, r)
	alone := time.Now()
	if err := errors.Join(err, pause(ctx, spell)); err != nil {
		return nil, err
	}
	disturbed := time.Now()
	storedAlone, err := storedObjects(ctx, r)
	if err != nil {
		return nil, err
	}

	set, worstCalls, writes := figures.Set{}, 0.0, differences(stored, storedAlone)
	for _, size := range sizes {
		namespace := namespaceOf(size)
		unprovoked, requestsErr := requestsBetween(r, alone, disturbed, namespace)
		cost, err := provoke(ctx, r, t, namespace)
		if err := errors.Join(requestsErr, err); err != nil {
			return nil, err
		}
		perMinute := cost.requests/cost.ttl.Minutes() + float64(unprovoked)/spell.Minutes()
		set["settled_requests_"+size] = figures.Figure{Ours: perMinute, Baseline: figures.RequestsPerMinute, Unit: "a minute"}
		worstCalls, writes = max(worstCalls, cost.calls), writes+cost.writes
	}
	set["calls_per_pass"] = figures.Figure{Ours: worstCalls, Baseline: figures.CallsPerPass, Unit: "calls"}
	set["settled_writes"] = figures.Figure{Ours: float64(writes), Unit: "writes"}
	return set, nil
}

// passCost is the mean of some passes, and all of their writes.
type passCost struct {
	calls, requests float64
	writes          int
	ttl             time.Duration
}

func provoke(ctx context.Context, r *rig.Rig, t *tap, namespace string) (passCost, error) {
	var cost passCost
	began, callsBefore := time.Now(), len(t.callsFor(namespace))
	passesBefore, err := passes(ctx, r)
	if err != nil {
		return cost, err
	}
	for i := range provokedPasses {
		// The touch is a write too, so Crossplane is held until it has been seen.
		thaw := r.Crossplane.Freeze()
		touchErr := touch(ctx, r.Instance(namespace, "main"))
		before, beforeErr := storedObjects(ctx, r)
		thaw()
		quietErr := awaitQuiet(ctx, r, passesBefore+float64(i), time.Second/2)
		after, err := storedObjects(ctx, r)
		if err := errors.Join(touchErr, beforeErr, quietErr, err); err != nil {
			return cost, err
		}
		cost.writes += differences(before, after)
	}
	passesAfter, passesErr := passes(ctx, r)
	requests, err := requestsBetween(r, began, time.Now(), namespace, "") // Requests for cluster-wide objects count too.
	calls, count := t.callsFor(namespace), passesAfter-passesBefore
	cost.calls, cost.requests = float64(len(calls)-callsBefore)/count, float64(requests)/count
	cost.ttl = calls[len(calls)-1].rsp.GetMeta().GetTtl().AsDuration()
	return cost, errors.Join(passesErr, err)
}

// requestsBetween counts the requests of Crossplane and the pods. A watch is no request of one instance's.
func requestsBetween(r *rig.Rig, from, to time.Time, namespaces ...string) (int, error) {
	count := 0
	for _, namespace := range namespaces {
		requests, err := r.Requests(namespace)
		if err != nil {
			return 0, err
		}
		for _, request := range requests {
			if request.Time.After(from) && request.Time.Before(to) && (namespace != "" || request.Verb != "watch") {
				count++
			}
		}
	}
	return count, nil
}

// storedObjects returns the UID and version of each object of a kind that an instance or its passes can write.
func storedObjects(ctx context.Context, r *rig.Rig) ([]string, error) {
	const kinds = "materializes,events,configmaps,secrets,services,serviceaccounts,roles,rolebindings," +
		"statefulsets,deployments,jobs,networkpolicies,poddisruptionbudgets,certificates"
	out, err := r.Kubectl(ctx, "get", kinds, "--all-namespaces", "--output", "jsonpath={range .items[*]}{.metadata.uid}@{.metadata.resourceVersion} {end}")
	return strings.Fields(out), err
}

// differences counts the objects that were created, changed or deleted.
func differences(before, after []string) int {
	changed := map[string]bool{}
	for _, version := range slices.Concat(before, after) {
		if !slices.Contains(before, version) || !slices.Contains(after, version) {
			uid, _, _ := strings.Cut(version, "@")
			changed[uid] = true
		}
	}
	return len(changed)
}
