package status

import (
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	dynamicfake "k8s.io/client-go/dynamic/fake"
	clienttesting "k8s.io/client-go/testing"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/cli/cluster"
	fake "github.com/function-materialize/function-materialize/test/fakecluster"
)

// A world is the cluster under a watch.
type world struct {
	t       *testing.T
	client  *dynamicfake.FakeDynamicClient
	watcher atomic.Pointer[watch.Interface]
	// failure answers every list while it is set.
	failure atomic.Pointer[error]
}

func (w *world) intercept() {
	w.client.PrependWatchReactor("*", func(clienttesting.Action) (bool, watch.Interface, error) {
		watcher, err := w.client.Tracker().Watch(cluster.Materializes, fake.Namespace)
		w.watcher.Store(&watcher)
		return true, watcher, err
	})
	w.client.PrependReactor("list", "*", func(clienttesting.Action) (bool, runtime.Object, error) {
		if err := w.failure.Load(); err != nil {
			return true, nil, *err
		}
		return false, nil, nil
	})
}

type step func(*world) error

func becomes(edits ...fake.Edit) step {
	return func(w *world) error {
		return w.client.Tracker().Update(cluster.Materializes, fake.Object(w.t, fake.Instance(edits...)), fake.Namespace)
	}
}

func deleted(w *world) error {
	return w.client.Tracker().Delete(cluster.Materializes, fake.Namespace, "main")
}

func fails(err error) step {
	return func(w *world) error {
		w.failure.Store(&err)
		(*w.watcher.Load()).Stop()
		return nil
	}
}

func recovers(w *world) error {
	w.failure.Store(nil)
	return nil
}

func TestWatch(t *testing.T) {
	type edits = []fake.Edit
	applying := fake.Candidate(2, api.PhaseApplying, api.ReasonApplying)
	restarted := fake.Annotated(api.AnnotationRestart, "2")
	away := errors.New("connection refused")
	cases := map[string]struct {
		fleet []edits
		// steps are some ten seconds apart, and out of step with the retries.
		steps         []step
		want, wantErr string
	}{
		"Applied": {fleet: []edits{nil}, want: `
0s db/main Applied: It is Applied.`},
		"Restart": {
			fleet: []edits{{restarted}},
			steps: []step{
				becomes(restarted, applying), becomes(restarted, applying, fake.Edited),
				becomes(restarted, fake.Candidate(2, api.PhaseApplying, api.ReasonUnschedulable), fake.Blocked), becomes(restarted, fake.Promoted(2)),
			},
			want: `
0s db/main NotObserved: The function has yet to see the restart.
10s db/main Applying: It is Applying.
31s db/main Applying, blocked by Unschedulable: It is Unschedulable.
42s db/main Applied: It is Applied.`,
		},
		"RestartGivenUp": {fleet: []edits{{applying}}, steps: []step{becomes(fake.Ended(2, api.OutcomeTimedOut))}, wantErr: "exit status 1", want: `
90s db/main Applying: It is Applying.
100s db/main Applied, TimedOut: Generation 2 was dropped. It is Applied.`},
		"GivenUpLongAgo": {fleet: []edits{{fake.Ended(2, api.OutcomeTimedOut)}}, want: `
0s db/main Applied: It is Applied.`},
		"Timeout": {fleet: []edits{{applying}}, wantErr: "stopped watching, which stops no rollout: --timeout of 1m30s has passed", want: `
90s db/main Applying: It is Applying.
2m30s db/main Applying: It is Applying.`},
		"Dropped": {fleet: []edits{{applying}}, steps: []step{fails(away), becomes(fake.Promoted(2)), recovers}, want: `
90s db/main Applying: It is Applying.
Lost the cluster, and trying again: connection refused
2m2s db/main Applied: It is Applied.`},
		"Forbidden": {
			fleet: []edits{{applying}}, steps: []step{fails(apierrors.NewForbidden(cluster.Materializes.GroupResource(), "", errors.New("no")))},
			wantErr: "stopped watching, which stops no rollout: materializes.materialize.cloud is forbidden: no", want: `
90s db/main Applying: It is Applying.`,
		},
		"Deleted": {fleet: []edits{{applying}}, steps: []step{deleted}, wantErr: "exit status 1", want: `
90s db/main Applying: It is Applying.
100s db/main Failed, Deleted: The resource was deleted.`},
		"DeletedUnseen": {fleet: []edits{{applying}}, steps: []step{fails(away), deleted, recovers}, wantErr: "exit status 1", want: `
90s db/main Applying: It is Applying.
Lost the cluster, and trying again: connection refused
2m2s db/main Failed, Deleted: The resource was deleted.`},
		"Fleet": {
			fleet: []edits{{applying}, {fake.Named("other"), fake.At(api.PhaseSuspended, api.ReasonSuspended)}},
			steps: []step{becomes(fake.Promoted(2))}, wantErr: "exit status 3", want: `
90s db/main Applying: It is Applying.
0s db/other Suspended: It is Suspended.
100s db/main Applied: It is Applied.
1 done, 1 waiting, 0 failed.`,
		},
		"Nothing": {wantErr: `there is no instance to watch in namespace "db"`},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var instances []*api.Materialize
				for _, edits := range tc.fleet {
					instances = append(instances, fake.Instance(edits...))
				}
				c, client := fake.New(t, instances...)
				w := &world{t: t, client: client}
				w.intercept()

				var text strings.Builder
				ended := make(chan error, 1)
				go func() {
					ended <- (&verb{cluster: c, out: &text, errOut: &text, timeout: 90 * time.Second}).watch(t.Context())
				}()
				for _, do := range tc.steps {
					time.Sleep(10*time.Second + 501*time.Millisecond)
					if err := do(w); err != nil {
						t.Error(err)
					}
				}
				var gotErr, got string
				if err := <-ended; err != nil {
					gotErr = err.Error()
				}
				for line := range strings.Lines(text.String()) {
					got += "\n" + strings.Join(strings.Fields(line), " ")
				}
				if diff := cmp.Diff([]string{tc.want, tc.wantErr}, []string{got, gotErr}); diff != "" {
					t.Errorf("-want +got:\n%s", diff)
				}
			})
		})
	}
}
