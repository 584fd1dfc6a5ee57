package replay

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/proto"

	"github.com/function-materialize/function-materialize/fn/wire"
	"github.com/function-materialize/function-materialize/test/bench/figures"
)

const (
	instances       = 1000
	concurrentCalls = 100
)

// Memory calls our function and then function-go-templating, as shipped and each for a
// spell, with many calls at once for many settled instances of one size.
func (r Requests) Memory(ctx context.Context, size string, spell time.Duration) (figures.Set, error) {
	req, err := r.load(size, Settled)
	if err != nil {
		return nil, err
	}
	var c contest
	defer c.stop()
	if err := c.start(ctx, req); err != nil {
		return nil, err
	}
	fleet := fleetLike(req)
	last := fleet.instance(c.ours.request, instances-1)
	lastReq := &fnv1.RunFunctionRequest{}
	rsp, err := c.ours.call(ctx, last)
	if err := errors.Join(err, proto.Unmarshal(last, lastReq)); err != nil {
		return nil, err
	}
	if err := wholePass(lastReq, rsp); err != nil {
		return nil, err
	}
	ours, err := c.ours.crowd(ctx, fleet, spell)
	if err != nil {
		return nil, err
	}
	theirs, err := c.templating.crowd(ctx, fleet, spell/3)
	if err != nil {
		return nil, err
	}
	return figures.Set{
		"memory_peak":   figures.Sizes(ours.peak, theirs.peak),
		"memory_growth": figures.Sizes(ours.thirds[2], ours.thirds[1]),
	}, nil
}

// A fleet makes requests for other instances out of one's.
type fleet struct{ namespace, id, uid, snapshot string }

func fleetLike(req *fnv1.RunFunctionRequest) fleet {
	xr := Composite(req.GetObserved())
	f := fleet{namespace: xr.Text("metadata", "namespace"), id: xr.Text("status", "resourceId"), uid: xr.Text("metadata", "uid")}
	for _, r := range req.GetObserved().GetResources() {
		f.snapshot += wire.Object{Struct: r.GetResource()}.Text("data", "objects.json")
	}
	return f
}

// instance rewrites an encoded request, which stays valid since no text changes its length.
func (f fleet) instance(request []byte, n int) []byte {
	snapshot := f.snapshot
	for _, name := range []string{f.namespace, f.id, f.uid} {
		renamed := fmt.Sprintf("%s%04d", name[:len(name)-4], n)
		request, snapshot = bytes.ReplaceAll(request, []byte(name), []byte(renamed)), strings.ReplaceAll(snapshot, name, renamed)
	}
	return bytes.ReplaceAll(request, digest(f.snapshot), digest(snapshot))
}

func digest(text string) []byte {
	sum := sha256.Sum256([]byte(text))
	return hex.AppendEncode(nil, sum[:])
}

// residency is a process's resident bytes: the most ever, and the mean of each third of a run.
type residency struct {
	peak   float64
	thirds [3]float64
}

func (r *runner) crowd(ctx context.Context, f fleet, spell time.Duration) (residency, error) {
	var calls atomic.Int64
	var over atomic.Bool
	var group errgroup.Group
	for range concurrentCalls {
		group.Go(func() error {
			for !over.Load() {
				if _, err := r.send(ctx, f.instance(r.request, int(calls.Add(1))%instances)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	var resident residency
	const samples = 50
	var err error
	for i := 0; i < 3*samples && err == nil && ctx.Err() == nil; i++ {
		time.Sleep(spell / (3 * samples))
		status, statusErr := r.proc.NewStatus()
		resident.thirds[i/samples] += float64(status.VmRSS) / samples
		resident.peak, err = max(resident.peak, float64(status.VmHWM)), statusErr
	}
	over.Store(true)
	err = errors.Join(err, group.Wait())
	fmt.Printf("  %s: %d calls\n", r.process.Path, calls.Load())
	return resident, err
}
