package handoff

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/function-materialize/function-materialize/api"
)

var (
	identity    = api.Identity{ResourceID: "abcdefghij"}
	target      = Target{Generation: 10, Pod: identity.Pod(10), Service: identity.PublicService(), Select: identity.Environmentd(10)}
	errDown     = errors.New("down")
	errConflict = apierrors.NewConflict(schema.GroupResource{}, "", errDown)
)

// world is a scripted Leader and Cluster that records what a loop does to it.
type world struct {
	now       time.Time
	job       metav1.ObjectMeta
	pod       *corev1.Pod
	podHidden bool
	state     api.LeaderState
	err       error
	// duringStatus runs once, while an answer is on its way.
	duringStatus func()
	selection    Selection
	serviceErr   error
	skipErr      error

	calls  []string
	report api.HandoffReport
}

func newWorld() *world {
	w := &world{
		now:       time.Unix(1e9, 0),
		job:       metav1.ObjectMeta{UID: "job", ResourceVersion: "1", Annotations: map[string]string{}},
		pod:       &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: target.Pod, UID: "pod"}},
		selection: Selection{Name: identity.Environmentd(9), ResourceVersion: "1"},
	}
	w.pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: containerName, Ready: true, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}}}
	return w
}

func (w *world) newLoop() *Loop {
	return &Loop{Target: target, JobUID: "job", Leader: w, Cluster: w, Now: func() time.Time { return w.now }, Log: slog.New(slog.DiscardHandler)}
}

func (w *world) container() *corev1.ContainerStatus { return &w.pod.Status.ContainerStatuses[0] }

// restart has the container exit with a code and run again, or wait for a reason.
func (w *world) restart(code int32, waiting string) {
	c := w.container()
	c.RestartCount++
	c.LastTerminationState.Terminated = &corev1.ContainerStateTerminated{ExitCode: code, Message: "output"}
	c.State = corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}
	if waiting != "" {
		c.State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: waiting}}
	}
}

func (w *world) Status(context.Context) (api.LeaderState, error) {
	if f := w.duringStatus; f != nil {
		w.duringStatus = nil
		defer f()
	}
	if w.state == "" && w.err == nil {
		return "", errDown
	}
	return w.state, w.err
}

func (w *world) SkipCatchUp(context.Context) error {
	w.calls = append(w.calls, "skip")
	return w.skipErr
}

func (w *world) Promote(context.Context) error {
	w.calls = append(w.calls, "promote")
	return nil
}

func (w *world) Job() *metav1.ObjectMeta { return w.job.DeepCopy() }

func (w *world) Pod() (*corev1.Pod, bool) {
	if w.podHidden {
		return nil, false
	}
	return w.pod.DeepCopy(), true
}

func (w *world) Report(_ context.Context, resourceVersion string, report api.HandoffReport) error {
	if resourceVersion != w.job.ResourceVersion {
		return errConflict
	}
	text, err := json.Marshal(report)
	w.report, w.job.Annotations[api.AnnotationReport], w.job.ResourceVersion = report, string(text), bump(resourceVersion)
	w.calls = append(w.calls, "report "+string(report.State)+string(report.Reason)+report.Boot)
	return err
}

func (w *world) Selection(context.Context) (Selection, error) {
	w.calls = append(w.calls, "read")
	return w.selection, w.serviceErr
}

func (w *world) Select(_ context.Context, to Selection) error {
	if to.ResourceVersion != w.selection.ResourceVersion {
		return errConflict
	}
	w.selection = Selection{Name: to.Name, ResourceVersion: bump(to.ResourceVersion)}
	w.calls = append(w.calls, "move")
	return nil
}

func bump(resourceVersion string) string {
	n, _ := strconv.Atoi(resourceVersion)
	return strconv.Itoa(n + 1)
}
