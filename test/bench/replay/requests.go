// Package replay sends requests that Crossplane made on the rig to function servers, and measures those.
package replay

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"

	"github.com/function-materialize/function-materialize/fn/wire"
)

// The moments at which a request is captured.
const (
	Settled = "settled"
	Rolling = "rolling"
)

// Requests is a folder of captured requests, one for each size of instance and moment.
type Requests string

func (r Requests) path(size, moment string) string {
	return filepath.Join(string(r), size+"-"+moment+".pb")
}

// Save keeps a request.
func (r Requests) Save(size, moment string, req *fnv1.RunFunctionRequest) error {
	return errors.Join(os.MkdirAll(string(r), 0o755), write(r.path(size, moment), req))
}

// Has reports whether a size's requests are there. The settled one is captured last.
func (r Requests) Has(size string) bool {
	_, err := os.Stat(r.path(size, Settled))
	return err == nil
}

func (r Requests) load(size, moment string) (*fnv1.RunFunctionRequest, error) {
	encoded, err := os.ReadFile(r.path(size, moment))
	if err != nil {
		return nil, err
	}
	req := &fnv1.RunFunctionRequest{}
	return req, proto.Unmarshal(encoded, req)
}

func write(path string, m proto.Message) error {
	encoded, err := proto.Marshal(m)
	if err != nil {
		return err
	}
	return os.WriteFile(path, encoded, 0o600)
}

// Composite returns the Materialize in a request's or a response's state.
func Composite(s *fnv1.State) wire.Object {
	return wire.Object{Struct: s.GetComposite().GetResource()}
}

// Answered returns an error unless a request held all that its response asks for.
// Otherwise the function has taken a short way out, and Crossplane calls again.
func Answered(req *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) error {
	for key := range rsp.GetRequirements().GetResources() {
		if _, ok := req.GetRequiredResources()[key]; !ok {
			return fmt.Errorf("the request lacks %s", key)
		}
	}
	return nil
}

// wholePass returns an error unless our function did for a request what it did on the rig.
func wholePass(req *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) error {
	err := Answered(req, rsp)
	if was, is := Composite(req.GetObserved()).Text("status", "phase"), Composite(rsp.GetDesired()).Text("status", "phase"); was != is {
		err = fmt.Errorf("the phase goes from %s to %s: %s", was, is, Composite(rsp.GetDesired()).Text("status", "message"))
	}
	if err != nil {
		return fmt.Errorf("the captured request does not fit this build, so run make bench ONLY=capture: %w", err)
	}
	return nil
}
