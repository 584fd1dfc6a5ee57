// Package fn is the composition function. One call is one pass: observe the
// request, decide with package rollout, compose with package compose, report.
// It is the only package that knows Crossplane's protocol.
package fn

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"k8s.io/utils/lru"

	"github.com/function-materialize/function-materialize/api"
)

// Options configure a Function. All are optional.
type Options struct {
	// Now is the clock.
	Now func() time.Time
	// Log gets transitions, never requests, which hold Secrets.
	Log logging.Logger
	// Revision is the function's own FunctionRevision, whose image the Jobs run.
	Revision string
	// JobImage is the Jobs' image when nothing else gives one.
	JobImage string
	// Observe is told of each pass: the resource as observed, and the status being written, with our conditions.
	Observe func(*api.Materialize, *api.Status)
}

// Function serves any number of instances at once, and remembers nothing of them.
type Function struct {
	fnv1.UnimplementedFunctionRunnerServiceServer

	options  Options
	settings *lru.Cache
}

// New returns a Function.
func New(options Options) *Function {
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.Log == nil {
		options.Log = logging.NewNopLogger()
	}
	if options.JobImage == "" {
		options.JobImage = "function-materialize"
	}
	return &Function{options: options, settings: lru.New(cachedSettings)}
}

// RunFunction runs one pass. A failure is a Fatal result, which leaves every object as it is.
func (f *Function) RunFunction(_ context.Context, req *fnv1.RunFunctionRequest) (rsp *fnv1.RunFunctionResponse, _ error) {
	defer func() {
		if cause := recover(); cause != nil {
			f.options.Log.Info("Recovered from a panic", "cause", cause, "stack", string(debug.Stack()))
			rsp = fatal(req, fmt.Errorf("internal error, see the function's log: %v", cause))
		}
	}()
	rsp, err := f.run(req)
	if err != nil {
		return fatal(req, err), nil
	}
	return rsp, nil
}
