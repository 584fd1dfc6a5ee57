package handoff

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/function-materialize/function-materialize/api"
)

// run is a loop in a world, with a second between steps.
type run struct {
	*world

	loop *Loop
}

func (r *run) answers(states ...api.LeaderState) {
	for _, r.state = range states {
		r.loop.Step(context.Background())
		r.now = r.now.Add(time.Second)
	}
}

func (r *run) silentFor(d time.Duration) {
	r.answers(make([]api.LeaderState, d/time.Second+1)...)
}

func (r *run) order(annotation string) { r.job.Annotations[annotation] = "true" }

func TestLoop(t *testing.T) {
	const initializing, ready, promoting, leader = api.Initializing, api.ReadyToPromote, api.Promoting, api.IsLeader
	cases := map[string]struct {
		reason string
		script func(r *run)
		want   []string
	}{
		"NoGo": {
			"Without orders it only reports, and each change once.",
			func(r *run) { r.answers("", "", initializing, initializing, ready, ready, leader) },
			[]string{"report ", "report Initializing", "report ReadyToPromotepod/0", "report IsLeader"},
		},
		"Promotion": {
			"The reboot goes unreported, and the move needs no read.",
			func(r *run) { r.order(api.AnnotationGo); r.answers(ready, promoting, "", initializing, leader) },
			[]string{"read", "promote", "move", "report IsLeader"},
		},
		"LostPromotion": {
			"A restart forgets both calls.",
			func(r *run) {
				r.order(api.AnnotationGo)
				r.order(api.AnnotationSkipCatchUp)
				r.answers(initializing, ready, "", initializing, ready, leader)
			},
			[]string{"skip", "report Initializing", "read", "promote", "skip", "promote", "move", "report IsLeader"},
		},
		"EarlySkip": {
			"environmentd refuses to skip until it has read its catalog, which is no trouble.",
			func(r *run) {
				r.order(api.AnnotationSkipCatchUp)
				r.skipErr = errDown
				r.answers(initializing, initializing, ready)
			},
			[]string{"skip", "report Initializing", "skip", "report ReadyToPromotepod/0"},
		},
		"OtherJob": {
			"A Job of the same name is not this process's.",
			func(r *run) { r.order(api.AnnotationGo); r.job.UID = "other"; r.answers(ready, leader) },
			nil,
		},
		"DeletedWhileAsking": {
			"Orders are read after the answer.",
			func(r *run) {
				r.order(api.AnnotationGo)
				r.duringStatus = func() { r.job.DeletionTimestamp = &metav1.Time{} }
				r.answers(ready)
			},
			nil,
		},
		"Overtaken": {
			"The Service never moves back, even from a selection read earlier.",
			func(r *run) {
				r.order(api.AnnotationGo)
				r.answers(ready)
				r.selection = Selection{Name: identity.Environmentd(11), ResourceVersion: "2"}
				r.answers(leader)
			},
			[]string{"read", "promote", "read", "report IsLeader"},
		},
		"ServiceEdited": {
			"A conflict is retried within the step.",
			func(r *run) {
				r.order(api.AnnotationGo)
				r.answers(ready)
				r.selection.ResourceVersion = "2"
				r.answers(leader)
			},
			[]string{"read", "promote", "read", "move", "report IsLeader"},
		},
		"ServiceMissing": {
			"The function can move it once it knows the leader.",
			func(r *run) {
				r.order(api.AnnotationGo)
				r.serviceErr = errDown
				r.answers(leader)
				r.serviceErr = nil
				r.answers(leader)
			},
			[]string{"read", "report IsLeader", "read", "move"},
		},
		"RestartWhileAsking": {
			"An old boot's readiness is not given to the new one.",
			func(r *run) { r.duringStatus = func() { r.restart(exitRestart, "") }; r.answers(ready) },
			nil,
		},
		"PodHidden": {
			"Readiness waits until the Role lets it name a boot.",
			func(r *run) { r.podHidden = true; r.answers(ready) },
			nil,
		},
		"Blip": {
			"One lost poll does not restart the soak, but a restart does.",
			func(r *run) { r.answers(ready, "", ready); r.restart(exitRestart, ""); r.answers("", ready) },
			[]string{"report ReadyToPromotepod/0", "report ", "report ReadyToPromotepod/1"},
		},
		"CopiedReport": {
			"A report from a backup is replaced.",
			func(r *run) {
				r.job.Annotations[api.AnnotationReport] = `{"format":1,"jobUID":"old","state":"IsLeader"}`
				r.answers("")
			},
			[]string{"report "},
		},
		"CrashLoop": {
			"It is reported once, and withdrawn once the process stays up.",
			func(r *run) {
				for range 3 {
					r.restart(1, "CrashLoopBackOff")
					r.answers("")
					r.restart(1, "")
					r.answers("", initializing)
				}
				r.answers(slices.Repeat([]api.LeaderState{initializing}, 20)...)
			},
			[]string{"report CrashLoop", "report Initializing"},
		},
		"BackOffAfterPromotion": {
			"Exit 166 is no crash.",
			func(r *run) { r.restart(exitRestart, "CrashLoopBackOff"); r.silentFor(5 * time.Minute) },
			[]string{"report "},
		},
		"Fenced": {
			"The liveness probe's restarts, and the Job's own, change nothing.",
			func(r *run) {
				r.container().Ready = false
				r.silentFor(patience)
				r.restart(exitKilled, "CrashLoopBackOff")
				r.answers("")
				r.restart(exitKilled, "")
				r.loop, r.container().Ready = r.newLoop(), true
				r.answers(initializing)
				r.silentFor(time.Minute)
			},
			[]string{"report ", "report Fenced"},
		},
		"Unreachable": {
			"The kubelet reaches the pod and the Job does not.",
			func(r *run) { r.answers(ready); r.silentFor(patience) },
			[]string{"report ReadyToPromotepod/0", "report Unreachable"},
		},
		"NoPod": {
			"A pod that never appears is named.",
			func(r *run) { r.pod = nil; r.silentFor(startPatience) },
			[]string{"report ", "report PodNotStarting"},
		},
		"Unschedulable": {
			"It is withdrawn once the pod has a node.",
			func(r *run) {
				r.pod.Status = corev1.PodStatus{Conditions: []corev1.PodCondition{{Type: corev1.PodScheduled, Reason: corev1.PodReasonUnschedulable}}}
				r.answers("", "")
				r.pod.Status, r.pod.Spec.NodeName = corev1.PodStatus{}, "node"
				r.answers("")
			},
			[]string{"report Unschedulable", "report "},
		},
		"ImagePull": {
			"The kubelet's two reasons are one.",
			func(r *run) {
				for _, reason := range []string{"ErrImagePull", "ImagePullBackOff", "ErrImagePull"} {
					r.restart(0, reason)
					r.answers("")
				}
			},
			[]string{"report ImagePullFailed"},
		},
		"SidecarCrashes": {
			"It keeps a leader's pod unready.",
			func(r *run) {
				r.pod.Status.InitContainerStatuses = []corev1.ContainerStatus{{Name: "proxy", State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"}}}}
				r.answers(leader)
			},
			[]string{"report IsLeaderCrashLoop"},
		},
		"Credentials": {
			"Each refusal has its own reason.",
			func(r *run) {
				for _, r.err = range []error{ErrCertificateUntrusted, ErrLoginRefused, ErrLoginRefused} {
					r.answers("")
				}
			},
			[]string{"report CertificateUntrusted", "report LoginRefused"},
		},
		"BlindTwin": {
			"A process without the old password gives way to one with it.",
			func(r *run) {
				twin := r.newLoop()
				for range 30 {
					r.err = nil
					r.answers(ready)
					r.state, r.err = "", ErrLoginRefused
					twin.Step(context.Background())
				}
			},
			[]string{"report ReadyToPromotepod/0", "report LoginRefused", "report ReadyToPromotepod/0"},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			w := newWorld()
			tc.script(&run{w, w.newLoop()})
			if diff := cmp.Diff(tc.want, w.calls); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
			if (w.report.Reason != "") != strings.Contains(w.report.Message, target.Pod) || strings.Contains(w.report.Message, "output") {
				t.Errorf("the message must name the pod and quote no output: %+v", w.report)
			}
		})
	}
}

func TestCutOverIsMeasuredOnce(t *testing.T) {
	w := newWorld()
	r := &run{w, w.newLoop()}
	r.order(api.AnnotationGo)
	r.answers(api.ReadyToPromote, "", api.ReadyToPromote, "", api.Initializing, api.IsLeader, api.IsLeader)
	r.loop = w.newLoop()
	r.answers(api.IsLeader)
	if diff := cmp.Diff(api.HandoffReport{Format: api.Format, JobUID: "job", State: api.IsLeader, CutOverMillis: 3000}, w.report); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestTwinsObeyAndFallSilent(t *testing.T) {
	states := []api.LeaderState{"", api.Initializing, api.ReadyToPromote, api.Promoting, api.IsLeader}
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld()
		loops := []*Loop{w.newLoop(), w.newLoop()}
		step := func(t *rapid.T, l *Loop) {
			w.calls = nil
			_, selected := api.ParseGenerationName(w.selection.Name)
			l.Step(t.Context())
			goAhead := w.job.Annotations[api.AnnotationGo] == "true"
			allowed := map[string]bool{
				"promote": goAhead,
				"skip":    w.job.Annotations[api.AnnotationSkipCatchUp] == "true",
				"move":    goAhead && w.state == api.IsLeader && selected < target.Generation,
			}
			for call, ok := range allowed {
				if !ok && slices.Contains(w.calls, call) {
					t.Fatalf("%s in state %q with %v", call, w.state, w.job.Annotations)
				}
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"Step":    func(t *rapid.T) { step(t, loops[rapid.IntRange(0, 1).Draw(t, "twin")]) },
			"Replace": func(t *rapid.T) { loops[rapid.IntRange(0, 1).Draw(t, "twin")] = w.newLoop() },
			"Wait": func(t *rapid.T) {
				w.now = w.now.Add(time.Duration(rapid.IntRange(1, 200).Draw(t, "seconds")) * time.Second)
			},
			"Answer": func(t *rapid.T) { w.state = rapid.SampledFrom(states).Draw(t, "state") },
			"Probe":  func(t *rapid.T) { w.container().Ready = rapid.Bool().Draw(t, "ready") },
			"Restart": func(t *rapid.T) {
				w.restart(rapid.SampledFrom([]int32{1, exitKilled, exitRestart}).Draw(t, "code"), rapid.SampledFrom([]string{"", "CrashLoopBackOff"}).Draw(t, "waiting"))
			},
			"Order": func(t *rapid.T) {
				annotation := rapid.SampledFrom([]string{api.AnnotationGo, api.AnnotationSkipCatchUp}).Draw(t, "annotation")
				w.job.Annotations[annotation] = rapid.SampledFrom([]string{"true", "false", "True", ""}).Draw(t, "value")
			},
			"Select": func(t *rapid.T) {
				w.selection = Selection{Name: identity.Environmentd(rapid.Int64Range(0, 12).Draw(t, "generation")), ResourceVersion: bump(w.selection.ResourceVersion)}
			},
		})
		var settled string
		for round := range 10 {
			if round == 5 {
				settled = w.job.ResourceVersion
			}
			step(t, loops[0])
			step(t, loops[1])
			w.now = w.now.Add(time.Minute)
		}
		if w.job.ResourceVersion != settled {
			t.Fatalf("the twins still write, last %+v", w.report)
		}
		if w.state == api.IsLeader && w.report.State != api.IsLeader {
			t.Fatalf("a leader is reported as %+v", w.report)
		}
	})
}
