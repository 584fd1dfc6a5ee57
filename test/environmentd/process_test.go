package environmentd

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

var (
	epoch  = time.Unix(0, 0)
	delays = Delays{Bind: time.Second, CatalogRead: time.Second, SQLUp: time.Second, CatchUp: time.Minute, Skip: time.Second, Fence: time.Second, Notice: time.Second}
)

func TestProcess(t *testing.T) {
	readOnly := []EventKind{EventBound, EventCatchingUp, EventReadOnlyUp}
	cases := map[string]struct {
		reason     string
		generation int64
		version    string
		faults     Faults
		skip       bool
		want       []EventKind
		wantCode   int
		wantToken  Token
	}{
		"SameGeneration": {
			reason: "It takes the token with no promotion.", generation: 5,
			want: []EventKind{EventBound, EventIsLeader, EventSQLUp}, wantToken: Token{5, 2},
		},
		"LowerGeneration": {
			reason: "It sleeps and never leads.", generation: 4,
			want: []EventKind{EventBound, EventFenced}, wantToken: Token{5, 1},
		},
		"OlderBinary": {
			reason: "The version is checked before the generation.", generation: 4, version: "v26.29.0",
			want: []EventKind{EventBound, EventExit}, wantCode: ExitAbort, wantToken: Token{5, 1},
		},
		"TooNewBinary": {
			reason: "A major version cannot be skipped.", generation: 6, version: "v28.0.0",
			want: []EventKind{EventBound, EventExit}, wantCode: ExitAbort, wantToken: Token{5, 1},
		},
		"Promotion": {
			reason: "It fences and asks for a restart.", generation: 9,
			want: append(readOnly, EventReadyToPromote, EventPromoting, EventFence, EventExit), wantCode: ExitRestart, wantToken: Token{9, 2},
		},
		"CrashBeforeFence": {
			reason: "The promotion is lost.", generation: 6, faults: Faults{CrashBeforeFence: true},
			want: append(readOnly, EventReadyToPromote, EventPromoting, EventExit), wantCode: ExitAbort, wantToken: Token{5, 1},
		},
		"CrashAfterFence": {
			reason: "The promotion stands.", generation: 6, faults: Faults{CrashAfterFence: true},
			want: append(readOnly, EventReadyToPromote, EventPromoting, EventFence, EventExit), wantCode: ExitAbort, wantToken: Token{6, 2},
		},
		"DDL": {
			reason: "It restarts in place of becoming ready.", generation: 6, faults: Faults{DDLRestart: true},
			want: append(readOnly, EventExit), wantCode: ExitRestart, wantToken: Token{5, 1},
		},
		"NeverCatchesUp": {
			reason: "It refuses promotion for ever.", generation: 6, faults: Faults{NeverCatchUp: true},
			want: readOnly, wantToken: Token{5, 1},
		},
		"Skip": {
			reason: "Skipping has no DDL check.", generation: 6, faults: Faults{DDLRestart: true}, skip: true,
			want: append(readOnly, EventReadyToPromote, EventPromoting, EventFence, EventExit), wantCode: ExitRestart, wantToken: Token{6, 2},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			catalog := &Catalog{}
			catalog.open(5, ImageVersion(":v26.30.0"), epoch)
			var got []EventKind
			p := &Process{Catalog: catalog, Generation: tc.generation, Version: ImageVersion(":" + tc.version), Delays: delays, Faults: tc.faults}
			p.OnEvent = func(e Event) { got = append(got, e.Kind) }
			p.Start(epoch)
			for now := epoch; now.Sub(epoch) < 5*time.Minute; now = now.Add(time.Second) {
				p.Advance(now)
				if tc.skip {
					p.SkipCatchUp(now)
				}
				p.Promote(now)
			}
			code, _ := p.Exited()
			if diff := cmp.Diff([]any{tc.want, tc.wantCode, tc.wantToken}, []any{got, code, catalog.Token()}); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
		})
	}
}

func TestOnlyTheTokenHolderWrites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		catalog, now := &Catalog{}, epoch
		var processes []*Process
		var acknowledged []string
		var highest int64
		pick := func(t *rapid.T) *Process {
			if len(processes) == 0 {
				t.Skip()
			}
			return rapid.SampledFrom(processes).Draw(t, "process")
		}
		t.Repeat(map[string]func(*rapid.T){
			"Start": func(t *rapid.T) {
				p := &Process{Catalog: catalog, Generation: rapid.Int64Range(1, 4).Draw(t, "generation"), Delays: Delays{Notice: time.Second, Fence: time.Second}}
				p.OnEvent = func(e Event) {
					if e.Kind == EventIsLeader && e.Generation != catalog.Token().Generation {
						t.Fatalf("generation %d leads under token %v", e.Generation, catalog.Token())
					}
				}
				p.Start(now)
				processes = append(processes, p)
			},
			"Wait":    func(*rapid.T) { now = now.Add(time.Second) },
			"Promote": func(t *rapid.T) { pick(t).Promote(now) },
			"Kill":    func(t *rapid.T) { pick(t).Exit(ExitKilled, now) },
			"": func(t *rapid.T) {
				for _, p := range processes {
					p.Advance(now)
				}
				writers := 0
				for _, p := range processes {
					if value := fmt.Sprint(len(acknowledged)); p.Write(value) == nil {
						acknowledged = append(acknowledged, value)
						writers++
					}
				}
				if writers > 1 || catalog.Token().Generation < highest || !slices.Equal(acknowledged, catalog.Writes()) {
					t.Fatalf("%d writers, token %v after generation %d, stored %v of %v", writers, catalog.Token(), highest, catalog.Writes(), acknowledged)
				}
				highest = catalog.Token().Generation
			},
		})
	})
}
