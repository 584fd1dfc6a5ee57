// Package gitops_test runs the health checks in package/gitops with the interpreters that Argo CD and Flux use.
package gitops_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/google/cel-go/cel"
	"github.com/google/go-cmp/cmp"
	lua "github.com/yuin/gopher-lua"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/function-materialize/function-materialize/api"
)

type verdicts struct{ Argo, Flux string }

var (
	green    = verdicts{"Healthy", "Current"}
	underWay = verdicts{"Progressing", "InProgress"}
	waiting  = verdicts{"Suspended", "InProgress"}
	red      = verdicts{"Degraded", "Failed"}
)

// status describes generation 2 of the spec. The named conditions are True, and the others False.
func status(phase api.Phase, reason api.Reason, holding ...string) api.Status {
	s := api.Status{ObservedGeneration: 2, Phase: phase, Reason: reason, Message: "What is happening."}
	for _, name := range []string{"Synced", api.ConditionUptodate, api.ConditionServing, api.ConditionBlocked} {
		c := metav1.Condition{Type: name, Status: metav1.ConditionFalse, Reason: string(reason)}
		for _, holds := range holding {
			if holds == name {
				c.Status = metav1.ConditionTrue
			}
		}
		s.Conditions = append(s.Conditions, c)
	}
	return s
}

func observing(generation int64, s api.Status) api.Status {
	s.ObservedGeneration = generation
	return s
}

var cases = map[string]struct {
	reason string
	status api.Status
	want   verdicts
}{
	"Applied":      {"What is asked for serves.", status(api.PhaseApplied, api.ReasonApplied, "Synced", "Uptodate", "Serving"), green},
	"New":          {"Crossplane has not seen it.", api.Status{}, underWay},
	"Edited":       {"The status is of the spec before.", observing(1, status(api.PhaseApplied, api.ReasonApplied, "Synced", "Uptodate", "Serving")), underWay},
	"Fixed":        {"The failure is of the spec before.", observing(1, status(api.PhaseFailed, api.ReasonInvalidSpec, "Synced", "Blocked")), underWay},
	"PodRestarts":  {"Applied does not mean serving.", status(api.PhaseApplied, api.ReasonApplied, "Synced", "Uptodate"), underWay},
	"ApplyRefused": {"Crossplane could not apply an object.", status(api.PhaseApplied, api.ReasonApplied, "Uptodate", "Serving"), underWay},
	"SetupFailed":  {"It serves, and needs its owner.", status(api.PhaseApplied, api.ReasonSetupFailed, "Synced", "Uptodate", "Serving", "Blocked"), red},
	"Applying":     {"The old generation serves.", status(api.PhaseApplying, api.ReasonApplying, "Synced", "Serving"), underWay},
	"CrashLoop":    {"The candidate needs its owner.", status(api.PhaseApplying, api.ReasonCrashLoop, "Synced", "Serving", "Blocked"), red},
	"Soaking":      {"It goes on by itself.", status(api.PhaseReadyToPromote, api.ReasonSoaking, "Synced", "Serving"), underWay},
	"Manual":       {"It waits for a person.", status(api.PhaseReadyToPromote, api.ReasonReadyToPromote, "Synced", "Serving"), waiting},
	"Promoting":    {"Clients are being moved.", status(api.PhasePromoting, api.ReasonPromoting, "Synced", "Serving"), underWay},
	"Unrequested":  {"The edit does not run.", status(api.PhaseWaitingForApproval, api.ReasonWaitingForApproval, "Synced", "Serving"), waiting},
	"Window":       {"The edit does not run.", status(api.PhaseWaitingForWindow, api.ReasonWaitingForWindow, "Synced", "Serving"), waiting},
	"Suspended":    {"The edit does not run.", status(api.PhaseSuspended, api.ReasonSuspended, "Synced", "Serving"), waiting},
	"Hibernated":   {"Nothing may depend on it.", status(api.PhaseHibernated, api.ReasonHibernated, "Synced"), waiting},
	"TimedOut":     {"The rollout was given up.", status(api.PhaseFailed, api.ReasonRolloutTimeout, "Synced", "Serving"), red},
	"NotMigrated":  {"It has only conditions.", api.Status{Conditions: status("", api.ReasonNotMigrated, "Synced", "Blocked").Conditions}, red},
	"Paused":       {"Nothing is looking after it.", status(api.PhaseApplied, "ReconcilePaused", "Uptodate", "Serving"), waiting},
}

func TestHealth(t *testing.T) {
	judge := newJudge(t)
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(tc.want, judge(tc.status)); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
		})
	}
}

func TestSetupComesFirst(t *testing.T) {
	judge, s := newJudge(t), cases["Applied"].status
	var got []verdicts
	for _, s.CompletedSetup = range [][]string{nil, {"roles"}, {"roles", "sources"}} {
		got = append(got, judge(s, api.Script{Name: "roles"}, api.Script{Name: "sources"}))
	}
	if diff := cmp.Diff([]verdicts{underWay, underWay, green}, got); diff != "" {
		t.Errorf("With none, one and both scripts run: -want +got:\n%s", diff)
	}
}

// Crossplane writes status and conditions apart, so any mixture of them can be seen.
func TestNeverGreenEarly(t *testing.T) {
	judge := newJudge(t)
	names := []string{"Synced", "Uptodate", "Serving", "Blocked"}
	for _, phase := range append(phases(t), "") {
		for generation := range int64(3) {
			for set := range 1 << len(names) {
				var holding []string
				for i, name := range names {
					if set>>i&1 == 1 {
						holding = append(holding, name)
					}
				}
				want := phase == api.PhaseApplied && generation == 2 && cmp.Equal(holding, names[:3])
				got := judge(observing(generation, status(phase, api.ReasonApplied, holding...)))
				if (got.Argo == green.Argo) != want || (got.Flux == green.Flux) != want {
					t.Errorf("Phase %q of generation %d with %v is %v; want green to be %t", phase, generation, holding, got, want)
				}
			}
		}
	}
}

func TestEveryPhaseHasACase(t *testing.T) {
	covered := map[api.Phase]bool{}
	for _, tc := range cases {
		covered[tc.status.Phase] = true
	}
	for _, phase := range phases(t) {
		if !covered[phase] {
			t.Errorf("No case has phase %s", phase)
		}
	}
}

// phases reads the source, so that a new phase cannot be forgotten here.
func phases(t *testing.T) []api.Phase {
	t.Helper()
	var all []api.Phase
	for _, match := range regexp.MustCompile(`Phase = "(\w+)"`).FindAllSubmatch(must(os.ReadFile("../../api/status.go")), -1) {
		all = append(all, api.Phase(match[1]))
	}
	if len(all) == 0 {
		t.Fatal("api/status.go has no phases")
	}
	return all
}

func newJudge(t *testing.T) func(api.Status, ...api.Script) verdicts {
	t.Helper()
	argo, flux := argoCheck(t), fluxCheck(t)
	return func(s api.Status, setup ...api.Script) verdicts {
		mz := &api.Materialize{Status: s}
		mz.Generation, mz.Spec.Setup = 2, setup
		object := must(runtime.DefaultUnstructuredConverter.ToUnstructured(mz))
		if cmp.Equal(s, api.Status{}) {
			delete(object, "status")
		}
		return verdicts{argo(object), flux(object)}
	}
}

// argoCheck runs the script with none of Lua's libraries but the base, since Argo CD withholds most.
func argoCheck(t *testing.T) func(map[string]any) string {
	t.Helper()
	var patch struct{ Data map[string]string }
	read(t, "argocd.yaml", &patch)
	script := patch.Data["resource.customizations.health."+api.Group+"_"+api.Kind]
	return func(object map[string]any) string {
		l := lua.NewState(lua.Options{SkipOpenLibs: true})
		defer l.Close()
		lua.OpenBase(l)
		l.SetGlobal("obj", toLua(l, object))
		if err := l.DoString(script); err != nil {
			t.Fatal(err)
		}
		if message := l.GetField(l.Get(-1), "message"); message.Type() != lua.LTString || message.String() == "" {
			t.Errorf("No message for %v", object["status"])
		}
		return l.GetField(l.Get(-1), "status").String()
	}
}

func toLua(l *lua.LState, value any) lua.LValue {
	table := l.NewTable()
	switch value := value.(type) {
	case string:
		return lua.LString(value)
	case int64:
		return lua.LNumber(value)
	case map[string]any:
		for key, item := range value {
			table.RawSetString(key, toLua(l, item))
		}
	case []any:
		for _, item := range value {
			table.Append(toLua(l, item))
		}
	default:
		return lua.LNil
	}
	return table
}

// fluxCheck takes the first expression that holds, in Flux's order.
func fluxCheck(t *testing.T) func(map[string]any) string {
	t.Helper()
	var patch struct {
		Spec struct{ HealthCheckExprs []map[string]string }
	}
	read(t, "flux.yaml", &patch)
	check, env := patch.Spec.HealthCheckExprs[0], must(cel.NewEnv())
	if diff := cmp.Diff(api.APIVersion+" "+api.Kind, check["apiVersion"]+" "+check["kind"]); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
	compile := func(key string) cel.Program {
		ast, issues := env.Parse(check[key])
		return must(env.Program(must(ast, issues.Err())))
	}
	order := []struct {
		program cel.Program
		verdict string
	}{{compile("inProgress"), "InProgress"}, {compile("failed"), "Failed"}, {compile("current"), "Current"}}
	return func(object map[string]any) string {
		for _, step := range order {
			holds, _, err := step.program.Eval(object)
			switch {
			case err != nil && object["status"] == nil:
				// CEL cannot ask whether a variable exists. Flux polls again after an error.
				return "InProgress"
			case err != nil:
				t.Fatalf("%v, on %v", err, object["status"])
			case holds.Value() == true:
				return step.verdict
			}
		}
		return "InProgress"
	}
}

func read(t *testing.T, name string, into any) {
	t.Helper()
	if err := yaml.Unmarshal(must(os.ReadFile("../../package/gitops/"+name)), into); err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
