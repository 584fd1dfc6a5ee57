package handoff

import (
	"context"
	"encoding/json"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
)

const (
	// reboot is how long after a promotion its usual states go unreported.
	reboot = 30 * time.Second
	// deference is how long a process that gets no answer believes a twin that does.
	deference = 10 * time.Minute
)

// report brings the Job's annotation up to date. Crossplane stops listening to an
// instance whose objects change too often, so only changes that matter are written.
//
// job was read before seen, and the write is conditional on it: an old
// observation cannot replace a twin's newer one.
func (l *Loop) report(ctx context.Context, job *metav1.ObjectMeta, seen observation) {
	var stored api.HandoffReport
	if json.Unmarshal([]byte(job.Annotations[api.AnnotationReport]), &stored) != nil || stored.JobUID != l.JobUID {
		stored = api.HandoffReport{}
	}
	next := api.HandoffReport{Format: api.Format, JobUID: l.JobUID, State: seen.state}
	next.Reason, next.Message = diagnose(l.Target.Pod, seen)
	if seen.state == api.ReadyToPromote {
		next.Boot = seen.boot
	}
	if seen.state == api.IsLeader {
		next.CutOverMillis = stored.CutOverMillis
		if next.CutOverMillis == 0 {
			next.CutOverMillis = l.cutOver.Milliseconds()
		}
	}
	if next == stored || !l.supersedes(next, stored, seen) {
		return
	}
	err := l.Cluster.Report(ctx, job.ResourceVersion, next)
	if apierrors.IsConflict(err) || l.reportErrors.failed(l.Log, err) {
		return
	}
	l.written, l.writtenAt = next, l.Now()
	l.Log.Info("Reported", "state", next.State, "reason", next.Reason, "message", next.Message)
}

// supersedes reports whether next says something that stored does not.
func (l *Loop) supersedes(next, stored api.HandoffReport, seen observation) bool {
	switch {
	case next.State == api.IsLeader:
		return true
	case next.Reason != "" && next.State == "":
		return !l.defersTo(next, stored, seen)
	case l.Now().Sub(l.readyAt) < reboot && stored.Reason == "":
		return false
	case next.State == api.ReadyToPromote:
		// Soak and checks count for one boot, so readiness must name its own.
		return next.Boot != ""
	case next.State == "":
		return silenceSupersedes(stored, seen)
	case next.State == api.Initializing && stored.Reason != "" && stored.State == "":
		// A process that is fenced or crashes answers for a moment on each boot.
		fleeting := stored.Reason == api.ReasonFenced || stored.Reason == api.ReasonCrashLoop
		return !fleeting || seen.lasted >= patience
	default:
		return true
	}
}

// silenceSupersedes judges no answer with no known cause. A twin, or the process
// before this one, may have waited longer and know more.
func silenceSupersedes(stored api.HandoffReport, seen observation) bool {
	switch {
	case stored.JobUID == "":
		return true // Shows that the Job has started.
	case stored.State == api.ReadyToPromote:
		return seen.podKnown && seen.boot != stored.Boot
	case stored.Reason == api.ReasonUnschedulable:
		return seen.pod != nil && seen.pod.Spec.NodeName != ""
	default:
		return false
	}
}

// defersTo reports whether next, a cause of silence, should give way to stored.
func (l *Loop) defersTo(next, stored api.HandoffReport, seen observation) bool {
	// The liveness probe restarts a fenced container, which is ready for a moment
	// each time and in the end is backed off.
	if stored.Reason == api.ReasonFenced && (next.Reason == api.ReasonUnreachable || next.Reason == api.ReasonCrashLoop) {
		return stoppedByProbe(environmentdStatus(seen.pod))
	}
	// A twin replaced this very report, so it has a password, certificate or route that this process lacks.
	return next == l.written && stored.JobUID != "" && stored != l.written &&
		l.writtenAt.Compare(l.since) >= 0 && l.Now().Sub(l.writtenAt) < deference
}
