package handoff

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/function-materialize/function-materialize/internal/job/kube"
	"github.com/function-materialize/function-materialize/test/environmentd"
	"github.com/function-materialize/function-materialize/test/environmentd/fixture"
)

// The API server refuses the first list and drops the first watch, and only then gives go.
func TestCommandRidesOutTheAPIServer(t *testing.T) {
	pod := fixture.New(t, &environmentd.Backends{}, 10, "", nil)
	pod.Start()
	pod.Await(environmentd.EventSQLUp)

	const job = `{"apiVersion":"batch/v1","kind":"Job","metadata":{"name":"j","uid":"job","resourceVersion":"%d","annotations":{"materialize.cloud/go":"%t",` +
		`"materialize.cloud/report":"{\"format\":1,\"jobUID\":\"job\",\"state\":\"%s\"}"}}}`
	const service = `{"apiVersion":"v1","kind":"Service","metadata":{"resourceVersion":"7"},"spec":{"selector":{"materialize.cloud/name":"mzabcdefghij-environmentd-9"}}}`
	var jobCalls atomic.Int32
	patches := make(chan string, 100)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch {
		case r.Method == http.MethodPatch:
			body, _ := io.ReadAll(r.Body)
			patches <- filepath.Base(r.URL.Path) + " " + string(body)
			_, _ = io.WriteString(w, service)
		case strings.Contains(r.URL.Path, "/services/"):
			_, _ = io.WriteString(w, service)
		case r.URL.Query().Get("fieldSelector") != "metadata.name=j" || jobCalls.Add(1) == 1:
			w.WriteHeader(http.StatusForbidden)
		case !r.URL.Query().Has("watch"):
			_, _ = fmt.Fprintf(w, `{"apiVersion":"batch/v1","kind":"JobList","items":[`+job+`]}`, 1, false, "IsLeader")
		case jobCalls.Load() > 3:
			_, _ = fmt.Fprintf(w, `{"type":"MODIFIED","object":`+job+`}`, 2, true, "")
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}
	}))
	defer server.Close()
	dir := t.TempDir()
	files{"config": fmt.Sprintf(`{"current-context":"c","contexts":[{"name":"c","context":{"cluster":"c"}}],"clusters":[{"name":"c","cluster":{"server":%q}}]}`, server.URL)}.write(t, dir)
	t.Setenv("KUBECONFIG", filepath.Join(dir, "config"))

	command := Command{Self: kube.Self{JobName: "j", JobUID: "job", Namespace: "db"}, Target: target, Endpoint: Endpoint{LeaderURL: "http://" + pod.Address(fixture.HTTPPort)}}
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	var got []string
	var stopped error
	go func() {
		stopped = command.Run(ctx)
		close(patches)
	}()
	for patch := range patches {
		// This server keeps nothing, so a further step may move its Service again.
		if len(got) < 2 && !slices.Contains(got, patch) {
			got = append(got, patch)
		}
		if len(got) == 2 {
			stop()
		}
	}

	want := []string{
		`mzabcdefghij-environmentd {"metadata":{"resourceVersion":"7"},"spec":{"selector":{"materialize.cloud/name":"mzabcdefghij-environmentd-10"}}}`,
		`j {"metadata":{"uid":"job","resourceVersion":"2","annotations":{"materialize.cloud/report":"{\"format\":1,\"jobUID\":\"job\",\"state\":\"IsLeader\"}"}}}`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	if stopped == nil {
		t.Error("a stopped process succeeded, which would complete the Job")
	}
}
