package handoff

import (
	"context"
	"errors"
	"log/slog"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
)

// The pauses between steps.
const (
	cutOverPause = 10 * time.Millisecond
	eagerPause   = 250 * time.Millisecond
	idlePause    = time.Second

	// longestCutOver ends the fast polling. It covers the kubelet's longest back-off.
	longestCutOver = 6 * time.Minute
)

// Loop is the Job's logic. It starts no goroutine and never sleeps. Every exported field is required.
type Loop struct {
	Target  Target
	JobUID  string
	Leader  Leader
	Cluster Cluster
	Now     func() time.Time
	Log     *slog.Logger

	// selection is read ahead, so that moving the Service takes one round trip.
	selection *Selection
	// readyAt is when the generation was last seen ready to be promoted, with go.
	readyAt time.Time
	// promotedAt is when a promote call was last accepted.
	promotedAt time.Time
	cutOver    time.Duration

	// The same answer has come from the same boot since then.
	last  condition
	since time.Time
	// written is this process's last report.
	written   api.HandoffReport
	writtenAt time.Time

	leaderErrors, serviceErrors, reportErrors errorLog
}

// Step looks at the generation, acts and reports. It returns how long to wait for
// the next step, unless the Job or the pod changes first.
func (l *Loop) Step(ctx context.Context) time.Duration {
	before := l.ownJob()
	if before == nil {
		return idlePause
	}
	seen := l.observe(ctx)
	// An answer can take seconds, so the orders are read after it.
	job := l.ownJob()
	if job == nil {
		return idlePause
	}
	goAhead := job.Annotations[api.AnnotationGo] == "true"
	skip := job.Annotations[api.AnnotationSkipCatchUp] == "true"

	var err error
	switch {
	case seen.state == api.Initializing && skip:
		// Asked again each time, because a restart forgets it.
		err = l.Leader.SkipCatchUp(ctx)
	case seen.state == api.ReadyToPromote && goAhead:
		err = l.promote(ctx)
	case seen.state == api.IsLeader && goAhead:
		l.serviceErrors.failed(l.Log, l.moveService(ctx))
	}
	l.leaderErrors.failed(l.Log, errors.Join(seen.err, err))
	if goAhead && (seen.state == api.ReadyToPromote || seen.state == api.Promoting) {
		l.readyAt = l.Now()
	}
	l.report(ctx, before, seen)
	return l.pause(seen, goAhead, skip)
}

// ownJob returns nil unless the Job is the one that started this process, and is wanted.
func (l *Loop) ownJob() *metav1.ObjectMeta {
	job := l.Cluster.Job()
	if job == nil || string(job.UID) != l.JobUID || job.DeletionTimestamp != nil {
		return nil
	}
	return job
}

func (l *Loop) promote(ctx context.Context) error {
	if l.selection == nil {
		l.serviceErrors.failed(l.Log, l.readSelection(ctx))
	}
	if err := l.Leader.Promote(ctx); err != nil {
		return err
	}
	l.promotedAt = l.Now()
	l.Log.Info("The generation accepted its promotion")
	return nil
}

func (l *Loop) readSelection(ctx context.Context) error {
	selection, err := l.Cluster.Selection(ctx)
	if err == nil {
		l.selection = &selection
	}
	return err
}

func (l *Loop) moveService(ctx context.Context) error {
	err := l.selectGeneration(ctx)
	if apierrors.IsConflict(err) {
		err = l.selectGeneration(ctx)
	}
	if err == nil && l.cutOver == 0 && !l.promotedAt.IsZero() {
		l.cutOver = max(l.Now().Sub(l.promotedAt), time.Millisecond)
	}
	return err
}

// selectGeneration moves the public Service forward to the generation, and never back.
func (l *Loop) selectGeneration(ctx context.Context) error {
	if l.selection == nil {
		if err := l.readSelection(ctx); err != nil {
			return err
		}
	}
	from := *l.selection
	l.selection = nil
	if _, selected := api.ParseGenerationName(from.Name); selected >= l.Target.Generation {
		return nil
	}
	if err := l.Cluster.Select(ctx, Selection{Name: l.Target.Select, ResourceVersion: from.ResourceVersion}); err != nil {
		return err
	}
	l.Log.Info("Moved the public Service", "from", from.Name)
	return nil
}

func (l *Loop) pause(seen observation, goAhead, skip bool) time.Duration {
	refused := errors.Is(seen.err, ErrLoginRefused) || errors.Is(seen.err, ErrCertificateUntrusted)
	switch {
	case refused, !goAhead && !skip:
		return idlePause
	case seen.state == api.IsLeader && !l.serviceErrors.failing:
		return idlePause
	case seen.state != api.IsLeader && l.Now().Sub(l.readyAt) < longestCutOver:
		return cutOverPause
	default:
		return eagerPause
	}
}
