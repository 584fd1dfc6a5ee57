package status

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/cli/cluster"
	"github.com/function-materialize/function-materialize/internal/cli/output"
	"github.com/function-materialize/function-materialize/internal/cli/standing"
	fake "github.com/function-materialize/function-materialize/test/fakecluster"
)

func TestShow(t *testing.T) {
	cases := map[string]struct {
		selection cluster.Selection
		want      string
	}{
		"Instance": {cluster.Selection{Name: "main"}, `
Instance:     db/main
State:        Progressing
Phase:        Applying
Blocked by:   Unschedulable
              It is Unschedulable.
Serving:      yes
Generation:   1 (v26.30.0)
Candidate:    2-01234567 (v26.30.0), started 90s ago

GENERATION   FROM   TO         OUTCOME    TOOK   CUT-OVER   ENDED
1            -      v26.30.0   Promoted   0s     -          0s ago
`},
		"Fleet": {cluster.Selection{AllNamespaces: true}, `
NAMESPACE   NAME   STATE         SERVING   VERSION    PHASE      REASON          CANDIDATE   ELAPSED
db          main   Progressing   yes       v26.30.0   Applying   Unschedulable   v26.30.0    90s
`},
		"NoMatch": {cluster.Selection{Labels: "team=none"}, "\nNo instances found in namespace \"db\".\n"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c, _ := fake.New(t, fake.Instance(fake.Candidate(2, api.PhaseApplying, api.ReasonUnschedulable), fake.Blocked))
				var text strings.Builder
				if err := (&verb{cluster: c, out: &text, errOut: &text, selection: tc.selection}).show(t.Context()); err != nil {
					t.Fatal(err)
				}
				if diff := cmp.Diff(tc.want, "\n"+text.String()); diff != "" {
					t.Errorf("-want +got:\n%s", diff)
				}
			})
		})
	}
}

func TestFleetIsOneRequest(t *testing.T) {
	instances := make([]*api.Materialize, 200)
	for i := range instances {
		instances[i] = fake.Instance(fake.Named(fmt.Sprint("mz-", i)))
	}
	c, client := fake.New(t, instances...)
	unreadable := fake.Object(t, fake.Instance())
	if err := unstructured.SetNestedField(unreadable.Object, "lots", "spec", "environmentdResourceRequirements", "limits", "cpu"); err != nil {
		t.Fatal(err)
	}
	if err := client.Tracker().Create(cluster.Materializes, unreadable, fake.Namespace); err != nil {
		t.Fatal(err)
	}

	var text strings.Builder
	if err := (&verb{cluster: c, out: &text, format: output.JSON}).show(t.Context()); err != nil {
		t.Fatal(err)
	}
	var got fleet
	if err := json.Unmarshal([]byte(text.String()), &got); err != nil {
		t.Fatal(err)
	}
	states := map[standing.State]int{}
	for _, r := range got.Items {
		states[r.State]++
	}
	if diff := cmp.Diff(map[standing.State]int{standing.Done: 200, standing.Failed: 1}, states); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	if n := len(client.Actions()); n != 1 {
		t.Errorf("Want one request, got %d", n)
	}
}

func TestWrongArguments(t *testing.T) {
	for want, args := range map[string][]string{
		"needs --watch":      {"--timeout=1m"},
		"negative":           {"--watch", "--timeout=-1m"},
		"use json or yaml":   {"-o", "wide"},
		"name is empty":      {""},
		"--all-namespaces":   {"main", "-A"},
		"--selector":         {"main", "-l", "team=data"},
		"accepts at most 1 ": {"main", "other"},
	} {
		cmd := Command(nil) // None of these may get as far as a cluster.
		cmd.SetArgs(args)
		cmd.SilenceErrors, cmd.SilenceUsage = true, true
		if err := cmd.ExecuteContext(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: want an error with %q, got %v", args, want, err)
		}
	}
}
