package fn_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestTTLStandsInForDroppedEvents(t *testing.T) {
	for name, tc := range map[string]struct {
		reason     string
		edits      []string
		responsive string
		since      time.Duration
		want       time.Duration
	}{
		"Closed":     {"Events arrive, so nothing needs polling.", nil, "True", 0, 10 * time.Minute},
		"Settled":    {"An edit must not wait for ten minutes.", nil, "False", time.Minute, 15 * time.Second},
		"MidRollout": {"Each step of a rollout follows from an event.", []string{upgrade}, "False", time.Minute, 3 * time.Second},
		"CooledDown": {"The condition outlives the breaker, and polling must not.", nil, "False", time.Hour, 10 * time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			c := serving(t)
			c.edit(tc.edits...)
			c.settle()
			breaker := c.parse(fmt.Sprintf(`conditions: [{type: Responsive, status: %q, lastTransitionTime: %q}]`, tc.responsive, c.now.Add(-tc.since).Format(time.RFC3339)))
			c.xr.Set(breaker.Get("conditions"), "status", "conditions")
			c.pass()
			if diff := cmp.Diff(tc.want, c.rsp.GetMeta().GetTtl().AsDuration()); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
		})
	}
}
