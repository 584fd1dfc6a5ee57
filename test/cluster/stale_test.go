package cluster

import (
	"errors"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/rig"
)

// Crossplane does not document that it passes a desired resourceVersion on to
// the API server. The protocol rests on it, so these two tests pin it.

func TestStalePassKeepsNewerRecord(t *testing.T) {
	s := installed(t, "")
	s.awaitOnly(1)
	finish := s.stallPass()
	s.kubectl("patch", "mzs", s.Name, "--subresource=status", "--type=merge", "-p", `{"status":{"record":{"highest":7}}}`)
	finish(api.Plural)

	s.reconcile()
	s.same("Highest generation", int64(7), s.status().Record.Highest)
}

func TestStalePassKeepsMovedService(t *testing.T) {
	s := installed(t, "")
	release := s.holdUpgrade(api.PhasePromoting)
	finish := s.stallPass()
	release()
	s.must(s.writer.Await(t.Context(), 2))
	moved := s.objects()["Service/"+s.id.PublicService()]
	finish("services")

	s.awaitApplied(secondVersion)
	s.same("The public Service", moved.Object["spec"], s.objects()["Service/"+s.id.PublicService()].Object["spec"])
	s.servedBy(1, 2)
}

// stallPass returns once a pass has observed the instance and waits for the
// function. finish lets it go on, and expects its apply of a resource to conflict.
func (s *subject) stallPass() (finish func(resource string)) {
	s.t.Helper()
	thaw := s.rig.Function.Freeze()
	s.t.Cleanup(thaw)
	s.poke()
	s.eventually(func() error {
		// The live read of the backend Secret is the last request before the call.
		requests := s.crossplaneRequests(time.Time{})
		if last := requests[len(requests)-1]; last.Verb != "get" || last.Object.Resource != "secrets" || time.Since(last.Time) < 5*time.Second {
			return errors.New("no pass waits for the function")
		}
		return nil
	})
	return func(resource string) {
		s.t.Helper()
		since := time.Now()
		thaw()
		s.eventually(func() error {
			if !slices.ContainsFunc(s.crossplaneRequests(since), func(r rig.Request) bool {
				return r.Verb == "patch" && r.Object.Resource == resource && r.Response.Code == http.StatusConflict
			}) {
				return errors.New("the stale apply did not conflict")
			}
			return nil
		})
	}
}
