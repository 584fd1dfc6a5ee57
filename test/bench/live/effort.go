package live

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/rig"
)

// An effort is one instance's share of what a fleet's rollouts took. It ends
// once the old generations and the Jobs are gone and the front ends have followed.
type effort struct {
	time             time.Duration
	requests, tokens float64
	cpu              map[string]time.Duration
}

// measure counts from before work, which returns once every instance is applied.
func (f *fleet) measure(ctx context.Context, r *rig.Rig, work func() error) (effort, error) {
	cpuBefore, cpuErr := cpuByProgram(r)
	tokensBefore, err := tokensSpent(ctx, r)
	began := time.Now()
	if err := errors.Join(cpuErr, err, work()); err != nil {
		return effort{}, err
	}
	if err := rig.Eventually(ctx, func(ctx context.Context) error { return f.finished(ctx, r) }); err != nil {
		return effort{}, err
	}
	took := time.Since(began)
	quietErr := awaitQuiet(ctx, r, 0, time.Second/2)

	namespaces := []string{""}
	for _, s := range f.subjects {
		namespaces = append(namespaces, s.namespace)
	}
	cpu, cpuErr := cpuByProgram(r)
	tokens, tokensErr := tokensSpent(ctx, r)
	requests, err := requestsBetween(r, began, time.Now(), namespaces...)
	for program := range cpu {
		cpu[program] = (cpu[program] - cpuBefore[program]) / time.Duration(f.count)
	}
	count := float64(f.count)
	return effort{took / time.Duration(f.count), float64(requests) / count, (tokens - tokensBefore) / count, cpu}, errors.Join(quietErr, cpuErr, tokensErr, err)
}

func (f *fleet) finished(ctx context.Context, r *rig.Rig) error {
	const frontEnds = 2
	jobs, err := r.Kube.BatchV1().Jobs("").List(ctx, metav1.ListOptions{Limit: 1})
	if err != nil || len(jobs.Items) > 0 {
		return errors.Join(err, errors.New("a Job is left"))
	}
	deployments, err := r.Kube.AppsV1().Deployments("").List(ctx, metav1.ListOptions{ResourceVersion: "0", LabelSelector: api.LabelOrganizationName})
	if err != nil {
		return err
	}
	rolled := slices.DeleteFunc(deployments.Items, func(d appsv1.Deployment) bool { return !rig.RolledOut(&d) })
	if len(rolled) < frontEnds*f.count {
		return fmt.Errorf("only %d front ends have rolled", len(rolled))
	}
	return nil
}
