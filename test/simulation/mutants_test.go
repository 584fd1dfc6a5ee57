package simulation

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// Each mutant takes one rule away from the real function, by changing what it is sent or what it answers.
func TestMutantsAreCaught(t *testing.T) {
	cases := map[string]struct {
		reason string
		tamper func(Call) Call
		want   []Invariant
	}{
		"NoCompareAndSwap": {
			reason: "A stale pass overwrites a newer record.",
			tamper: answering(func(_ *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) {
				of(rsp.GetDesired().GetComposite()).At("metadata").Delete("resourceVersion")
			}),
			want: []Invariant{StatusIsTrue, CommittedStays},
		},
		"NoActNextPass": {
			reason: "Go is given on a commit that is then never stored.",
			tamper: actAtOnce,
			want:   []Invariant{NoFenceWithoutCommit},
		},
		"NoWaitForIsLeader": {
			reason: "A promotion is taken as done once it is ordered.",
			tamper: asking(func(o wire.Object) {
				if o.Annotation(api.AnnotationGo) == "true" {
					report := strings.Replace(o.Annotation(api.AnnotationReport), string(api.ReadyToPromote), string(api.IsLeader), 1)
					o.SetText(report, "metadata", "annotations", api.AnnotationReport)
				}
			}),
			want: []Invariant{StatusIsTrue, CommittedStays, ServiceMovesForward},
		},
		"UnconditionalService": {
			reason: "A stale pass undoes the Job's move.",
			tamper: eachDesired("Service", func(_ *fnv1.RunFunctionRequest, o wire.Object) { o.At("metadata").Delete("resourceVersion") }),
			want:   []Invariant{ServiceMovesForward},
		},
		"NoSnapshot": {
			reason: "A generation follows the spec.",
			tamper: eachDesired("StatefulSet", func(req *fnv1.RunFunctionRequest, o wire.Object) {
				if env := of(req.GetObserved().GetComposite()).Get("spec", "environmentdExtraEnv"); env != nil {
					o.Item("name", "environmentd", "spec", "template", "spec", "containers").Set(env, "env")
				}
			}),
			want: []Invariant{GenerationsNeverChange},
		},
		"BadInputDropsObjects": {
			reason: "What cannot be built is left out.",
			tamper: answering(func(_ *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) {
				if of(rsp.GetDesired().GetComposite()).Text("status", "reason") == string(api.ReasonInvalidSpec) {
					delete(rsp.GetDesired().GetResources(), wire.Key("ServiceAccount", name))
				}
			}),
			want: []Invariant{BadInputIsHarmless},
		},
		"RestlessStatus": {
			reason: "Each pass causes the next.",
			tamper: answering(func(req *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) {
				if xr := of(rsp.GetDesired().GetComposite()); xr.Exists() {
					xr.Set(of(req.GetObserved().GetComposite()).Get("metadata", "resourceVersion"), "status", "message")
				}
			}),
			want: []Invariant{Settles},
		},
		"SecretInAnnotation": {
			reason: "The Secret's content is copied to restart pods.",
			tamper: eachDesired("Job", func(_ *fnv1.RunFunctionRequest, o wire.Object) {
				o.Set(of(homeSecret.resources[0]).Get("data", api.SecretKeyPassword), "metadata", "annotations", "checksum")
			}),
			want: []Invariant{SecretsStayInSecrets},
		},
		"PasswordDropped": {
			reason: "The password goes when the spec stops asking for it.",
			tamper: answering(func(req *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) {
				if !of(req.GetObserved().GetComposite()).Get("spec", "generateSystemPassword").GetBoolValue() {
					maps.DeleteFunc(rsp.GetDesired().GetResources(), func(key string, _ *fnv1.Resource) bool { return strings.Contains(key, "-system-password") })
				}
			}),
			want: []Invariant{PasswordStays},
		},
		"SoakBackdated": {
			reason: "The record agrees with a soak that never took place.",
			tamper: asking(func(o wire.Object) {
				if candidate := o.At("status", "record", "candidate"); candidate.Text("readySince") != "" {
					candidate.SetText(beginning.Add(-time.Hour).Format(time.RFC3339), "readySince")
				}
			}),
			want: []Invariant{ControlsHold},
		},
		"SuspendIgnored": {
			reason: "A control is not read.",
			tamper: asking(func(o wire.Object) { o.At("spec").Delete("suspend") }),
			want:   []Invariant{ControlsHold},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := New()
			s.Tamper = tc.tamper
			for seed := range uint64(2000) {
				h := Generate(seed)
				v := s.Run(h, nil)
				if v == nil || !slices.Contains(tc.want, v.Invariant) {
					continue
				}
				h = s.Shrink(h, v.Invariant)
				t.Logf("seed %d, shrunk to %s\n%s", seed, h, s.Run(h, nil))
				if s.Tamper = nil; s.Run(h, nil) != nil {
					t.Errorf("the history fails without the mutant too")
				}
				return
			}
			t.Errorf("%s\nno history broke any of %q", tc.reason, tc.want)
		})
	}
}

// actAtOnce passes the resource off as one that was never stored, for which one
// pass decides and acts. That also drops the preconditions, which are put back.
func actAtOnce(call Call) Call {
	hidden := asking(func(o wire.Object) {
		if o.Kind() == api.Kind {
			o.At("metadata").Delete("creationTimestamp")
		}
	})(call)
	return answering(func(req *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) {
		if xr := of(rsp.GetDesired().GetComposite()); xr.Exists() {
			xr.OnlyOver(of(req.GetObserved().GetComposite()))
		}
		for key, resource := range rsp.GetDesired().GetResources() {
			if observed := of(req.GetObserved().GetResources()[key]); observed.Kind() == "Service" && strings.HasSuffix(key, "-environmentd") {
				of(resource).OnlyOver(observed)
			}
		}
	})(hidden)
}

func of(r *fnv1.Resource) wire.Object { return wire.Object{Struct: r.GetResource()} }

// asking changes the observed objects that the function is sent.
func asking(change func(wire.Object)) func(Call) Call {
	return func(call Call) Call {
		return func(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
			req = proto.CloneOf(req)
			change(of(req.GetObserved().GetComposite()))
			for _, resource := range req.GetObserved().GetResources() {
				change(of(resource))
			}
			return call(req)
		}
	}
}

func answering(change func(*fnv1.RunFunctionRequest, *fnv1.RunFunctionResponse)) func(Call) Call {
	return func(call Call) Call {
		return func(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
			rsp := proto.CloneOf(call(req))
			change(req, rsp)
			return rsp
		}
	}
}

func eachDesired(kind string, change func(*fnv1.RunFunctionRequest, wire.Object)) func(Call) Call {
	return answering(func(req *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) {
		for _, resource := range rsp.GetDesired().GetResources() {
			if o := of(resource); o.Kind() == kind {
				change(req, o)
			}
		}
	})
}
