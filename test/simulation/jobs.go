package simulation

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
	"github.com/function-materialize/function-materialize/internal/job/handoff"
	"github.com/function-materialize/function-materialize/test/environmentd"
)

var (
	errUnavailable = errors.New("unavailable")
	errConflict    = apierrors.NewConflict(schema.GroupResource{}, "", errors.New("changed"))
)

// jobProcess is a handoff Job's pod: the real loop, with the world as its Leader and Cluster.
type jobProcess struct {
	w    *world
	loop *handoff.Loop
	job  *object
	// The keys of the Service in the leader URL, and of what grants its rights.
	host, role, binding string

	// partitioned is for how many more ticks it is cut off from the API server,
	// which also keeps it running after its Job has gone.
	partitioned int
	// lives is how many more calls it makes before it is killed; negative for ever.
	lives int

	seen     *metav1.ObjectMeta
	reported api.LeaderState
}

// runJobs also plays the Job controller.
func (w *world) runJobs() {
	w.jobs = slices.DeleteFunc(w.jobs, func(j *jobProcess) bool {
		job := w.store.get(j.job.key)
		return j.lives == 0 || j.partitioned == 0 && (job == nil || job.uid != j.job.uid || job.status != nil)
	})
	for _, job := range w.all("Job") {
		switch {
		case job.dying || job.status != nil || w.mishaps.registryDown:
		case strings.Contains(job.name, "-check-"):
			w.runCheck(job)
		case strings.Contains(job.name, "-canary-"):
			w.runCanary(job)
		case isSetup(job):
			w.runSetup(job)
		case !slices.ContainsFunc(w.jobs, func(j *jobProcess) bool { return j.job.uid == job.uid }):
			w.startJob(job)
		}
	}
	for _, j := range w.jobs {
		j.loop.Step(context.Background())
		j.partitioned = max(0, j.partitioned-1)
	}
}

func (w *world) startJob(job *object) {
	container := job.container()
	target := handoff.Target{Pod: flag(container, "--pod"), Service: flag(container, "--service"), Select: flag(container, "--select")}
	target.Generation, _ = strconv.ParseInt(flag(container, "--generation"), 10, 64)
	_, address, _ := strings.Cut(flag(container, "--leader-url"), "://")
	host, _, _ := strings.Cut(address, ".")
	account := job.account()
	j := &jobProcess{w: w, job: job, host: wire.Key("Service", host), role: wire.Key("Role", account), binding: wire.Key("RoleBinding", account), lives: -1}
	j.loop = &handoff.Loop{Target: target, JobUID: job.uid, Leader: j, Cluster: j, Now: func() time.Time { return w.now }, Log: slog.New(slog.DiscardHandler)}
	w.jobs = append(w.jobs, j)
}

func (w *world) runCheck(job *object) {
	outcome := "Complete"
	if job.container().Text("image") == failingCheck {
		outcome = "Failed"
	}
	w.logf("%s: %s", job.key, outcome)
	w.update(job, func(o *object) { o.status = trueCondition(outcome) })
}

// alive spends one call.
func (j *jobProcess) alive() bool {
	if j.lives == 0 {
		return false
	}
	if j.lives--; j.lives == 0 {
		j.w.count(Effects, jobKilled)
	}
	return true
}

// may reports whether the API server would let the Job at an object.
func (j *jobProcess) may(name string) bool {
	role := j.w.store.get(j.role)
	if j.partitioned > 0 || role == nil || j.w.store.get(j.binding) == nil {
		return false
	}
	return slices.ContainsFunc(role.applied.Items("rules"), func(rule wire.Object) bool {
		return slices.ContainsFunc(scalars(rule, "resourceNames"), func(v *structpb.Value) bool { return v.GetStringValue() == name })
	})
}

func (j *jobProcess) Job() *metav1.ObjectMeta {
	if !j.may(j.job.name) {
		return j.seen
	}
	switch job := j.w.store.get(j.job.key); {
	case job == nil:
		j.seen = nil
	case j.seen == nil || j.seen.ResourceVersion != resourceVersion(job.version):
		j.seen = &metav1.ObjectMeta{UID: types.UID(job.uid), ResourceVersion: resourceVersion(job.version), Annotations: job.applied.Texts("metadata", "annotations")}
		j.seen.Annotations[api.AnnotationReport] = job.report
		if job.dying {
			j.seen.DeletionTimestamp = &metav1.Time{}
		}
	}
	return j.seen
}

func (j *jobProcess) Pod() (*corev1.Pod, bool) {
	if !j.may(j.loop.Target.Pod) {
		return nil, false
	}
	for _, p := range j.w.pods {
		if pod := p.object(); pod.Name == j.loop.Target.Pod {
			return pod, true
		}
	}
	return nil, true
}

func (j *jobProcess) Report(_ context.Context, version string, report api.HandoffReport) error {
	job, err := j.get(j.job.key)
	if err != nil {
		return err
	}
	if version != resourceVersion(job.version) {
		return errConflict
	}
	encoded, err := json.Marshal(report)
	j.reported = report.State
	j.w.logf("  Job %d reports %s %s", j.loop.Target.Generation, report.State, report.Reason)
	j.w.checkNoSecret("a report", report.Message)
	j.w.update(job, func(o *object) { o.report = string(encoded) })
	return err
}

func (j *jobProcess) Selection(context.Context) (handoff.Selection, error) {
	service, err := j.get(wire.Key("Service", j.loop.Target.Service))
	if err != nil {
		return handoff.Selection{}, err
	}
	return handoff.Selection{Name: service.selects(), ResourceVersion: resourceVersion(service.version)}, nil
}

func (j *jobProcess) Select(_ context.Context, to handoff.Selection) error {
	service, err := j.get(wire.Key("Service", j.loop.Target.Service))
	if err != nil {
		return err
	}
	if to.ResourceVersion != resourceVersion(service.version) {
		return errConflict
	}
	j.w.logf("  Job %d moves the Service", j.loop.Target.Generation)
	j.w.checkApply(service, j.w.update(service, func(o *object) { o.applied = with(o.applied, text(to.Name), "spec", "selector", api.LabelName) }))
	return nil
}

func (j *jobProcess) get(key string) (*object, error) {
	o := j.w.store.get(key)
	if !j.alive() || o == nil || !j.may(o.name) {
		return nil, errUnavailable
	}
	return o, nil
}

func (j *jobProcess) Status(context.Context) (api.LeaderState, error) {
	process, err := j.dial()
	if err != nil {
		return "", err
	}
	state := api.LeaderState(process.Status())
	if state == api.ReadyToPromote && j.w.past.caughtUp[process.Generation].IsZero() {
		j.w.past.caughtUp[process.Generation] = j.w.now
	}
	if state == api.IsLeader {
		j.w.past.led[process.Generation] = true
	}
	return state, nil
}

func (j *jobProcess) SkipCatchUp(context.Context) error {
	process, err := j.dial()
	if err == nil && !process.SkipCatchUp(j.w.now) {
		return errUnavailable
	}
	return err
}

func (j *jobProcess) Promote(context.Context) error {
	process, err := j.dial()
	if err != nil {
		return err
	}
	j.w.checkPromote(process.Generation)
	if !process.Promote(j.w.now) {
		return errUnavailable
	}
	return nil
}

func (j *jobProcess) dial() (*environmentd.Process, error) {
	p := j.w.behind(j.w.store.get(j.host))
	switch {
	case !j.alive() || p == nil || p.process == nil || !p.process.Listening():
		return nil, errUnavailable
	case p.process.Faults.WrongPassword:
		return nil, handoff.ErrLoginRefused
	}
	return p.process, nil
}
