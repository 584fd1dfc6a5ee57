package replay

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"

	"github.com/function-materialize/function-materialize/test/bench/figures"
)

// rounds is how many turns each server gets, so that a slow spell of the machine falls on all.
const rounds = 4

// goDefaults override what a program sets for itself.
var goDefaults = []string{"GOGC=100", "GOMEMLIMIT=off"}

// CPU measures each server's CPU time per call, calling it for a spell with each captured request.
func (r Requests) CPU(ctx context.Context, sizes []string, spell time.Duration) (figures.Set, error) {
	set := figures.Set{}
	for _, size := range sizes {
		for _, moment := range []string{Settled, Rolling} {
			req, err := r.load(size, moment)
			if err != nil {
				return nil, err
			}
			var c contest
			err = c.run(ctx, req, spell)
			c.stop()
			if err != nil {
				return nil, fmt.Errorf("%s, %s: %w", size, moment, err)
			}
			which, floor := "_"+size+"_"+moment, c.floor.perCall()
			set["cpu_vs_floor"+which] = figures.Times(c.oursEqual.perCall(), floor)
			for name, f := range map[string]figures.Figure{
				"cpu_vs_templating": figures.Times(c.ours.perCall(), c.templating.perCall()),
				"cpu_vs_sdk":        figures.Times(c.oursEqual.perCall()-floor, c.usual.perCall()-floor),
			} {
				set[name+which] = f
				if worst, ok := set[name]; !ok || f.Ratio() > worst.Ratio() {
					set[name] = f
				}
			}
			fmt.Printf("  %s, %s: %d kB in, %d objects out\n", size, moment, proto.Size(req)/1000, len(c.response.GetDesired().GetResources()))
		}
	}
	return set, nil
}

// A contest is five servers that give one response. Ours and templating run as shipped, the rest with goDefaults.
type contest struct {
	ours, templating, oursEqual, usual, floor runner

	response *fnv1.RunFunctionResponse
	// recorded is the file from which the peers read it.
	recorded string
}

type runner struct {
	*server

	request []byte
	calls   int
	spent   time.Duration
}

func (r *runner) perCall() time.Duration { return r.spent / time.Duration(r.calls) }

func (c *contest) runners() []*runner {
	return []*runner{&c.ours, &c.templating, &c.oursEqual, &c.usual, &c.floor}
}

func (c *contest) run(ctx context.Context, req *fnv1.RunFunctionRequest, spell time.Duration) error {
	if err := c.start(ctx, req); err != nil {
		return err
	}
	for _, r := range c.runners() {
		rsp, err := r.call(ctx, r.request)
		if err != nil {
			return err
		}
		if err := sameObjects(c.response, rsp); err != nil {
			return fmt.Errorf("%s: %w", r.process.Path, err)
		}
		warmUp := *r
		if err := warmUp.callFor(ctx, spell/10); err != nil {
			return err
		}
	}
	for range rounds {
		for _, r := range c.runners() {
			if err := r.callFor(ctx, spell/rounds); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *contest) start(ctx context.Context, req *fnv1.RunFunctionRequest) error {
	request, err := proto.Marshal(req)
	if err != nil {
		return err
	}
	for _, r := range c.runners() {
		r.request = request
	}
	if c.ours.server, err = serveOurs(ctx, nil); err != nil {
		return err
	}
	if c.response, err = c.ours.call(ctx, request); err != nil {
		return err
	}
	recorded, err := os.CreateTemp("", "bench-response-")
	if err != nil {
		return err
	}
	c.recorded = recorded.Name()
	withTemplate, err := templated(req, c.response)
	if err := errors.Join(err, wholePass(req, c.response), recorded.Close(), write(c.recorded, c.response)); err != nil {
		return err
	}
	var errs [5]error
	c.templating.request, errs[0] = proto.Marshal(withTemplate)
	c.templating.server, errs[1] = serve(ctx, nil, templatingProgram)
	c.oursEqual.server, errs[2] = serveOurs(ctx, goDefaults)
	c.usual.server, errs[3] = serve(ctx, goDefaults, peerProgram, "usual", c.recorded)
	c.floor.server, errs[4] = serve(ctx, goDefaults, peerProgram, "floor", c.recorded)
	return errors.Join(errs[:]...)
}

func (c *contest) stop() {
	for _, r := range c.runners() {
		if r.server != nil {
			r.stop()
		}
	}
	_ = os.Remove(c.recorded) // At worst a temporary file stays.
}

func (r *runner) callFor(ctx context.Context, spell time.Duration) error {
	before, err := r.cpu()
	for end := time.Now().Add(spell); err == nil && time.Now().Before(end); r.calls++ {
		_, err = r.send(ctx, r.request)
	}
	after, cpuErr := r.cpu()
	r.spent += after - before
	return errors.Join(err, cpuErr)
}
