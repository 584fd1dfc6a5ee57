package fn

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/rollout"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// jobPatience is how long a Job may take to start before status says so.
const jobPatience = time.Minute

// useJobImage tells the builders the function's own image. A pod does not know
// its image, but its FunctionRevision does.
func (p *pass) useJobImage() {
	var revision wire.Object
	if p.options.Revision != "" {
		revision = p.required.named("pkg.crossplane.io/v1", "FunctionRevision", "", p.options.Revision)
	}
	p.in.JobImage = cmp.Or(revision.Text("status", "resolvedImage"), revision.Text("spec", "image"), p.options.JobImage)
}

// handoffJob returns generation n's newest live Job. There are two for a moment when its template changes.
func (p *pass) handoffJob(n int64) wire.Object {
	prefix := wire.Key("Job", p.in.Identity.GenerationName("handoff", n)) + "-"
	age := func(o wire.Object) string { return o.Text("metadata", "creationTimestamp") + o.Name() }
	var newest wire.Object
	for key, o := range p.objects.all {
		if strings.HasPrefix(key, prefix) && !o.Dying() && age(o) > age(newest) {
			newest = o
		}
	}
	return newest
}

// readReport fills a report from a Job's annotation, and reports whether that
// Job wrote it in a format that this release knows.
func readReport(job wire.Object, report any) bool {
	text := []byte(job.Annotation(api.AnnotationReport))
	var header struct {
		Format int    `json:"format"`
		JobUID string `json:"jobUID"`
	}
	return json.Unmarshal(text, &header) == nil && header.Format <= api.Format && header.JobUID == job.Text("metadata", "uid") &&
		json.Unmarshal(text, report) == nil
}

func (p *pass) handoffReport(job wire.Object) api.HandoffReport {
	var report api.HandoffReport
	reported := readReport(job, &report)
	if !reported {
		report = api.HandoffReport{}
	}
	running := job.Get("status", "ready") == nil || job.Int("status", "ready") > 0
	if (!reported || !running) && p.overdue(job) {
		report.Reason, report.Message = api.ReasonJobNotStarted, p.jobNotStarted(job)
	}
	return report
}

func (p *pass) overdue(job wire.Object) bool { return p.olderThan(job, jobPatience) }

func (p *pass) olderThan(o wire.Object, age time.Duration) bool {
	created, err := time.Parse(time.RFC3339, o.Text("metadata", "creationTimestamp"))
	return err == nil && p.now.Sub(created) >= age
}

func (p *pass) jobNotStarted(job wire.Object) string {
	return fmt.Sprintf("Job %q is not running, or cannot reach the API server. Check its image, pull secrets and placement: kubectl -n %s describe job,pod -l batch.kubernetes.io/job-name=%s",
		job.Name(), p.xr.Namespace, job.Name())
}

func succeeded(job wire.Object) bool { return job.Condition("Complete").Text("status") == "True" }
func failed(job wire.Object) bool    { return job.Condition("Failed").Text("status") == "True" }

// composeJobs emits every Job, and the Role that lets ours do their work and nothing else.
func (p *pass) composeJobs() {
	var pods []string
	for _, role := range rollout.Roles(p.record, p.facts.Generations) {
		if role.Watched {
			p.composeHandoff(role)
			pods = append(pods, p.in.Identity.Pod(role.Number))
		}
	}

	p.composeSetup()

	var jobs []string
	for _, o := range p.desired {
		if o.Kind() == "Job" {
			jobs = append(jobs, o.Name())
		}
	}
	slices.Sort(jobs)
	if !p.frozen || p.record.Highest > 0 {
		p.put(p.in.JobsRole(jobs, pods))
	}

	p.composeChecks()
	p.composeCanary()
	p.keepJobTemplates()
}

func (p *pass) composeHandoff(role rollout.Role) {
	var job wire.Object
	wanted := sync.OnceValue(func() *batchv1.Job {
		p.useJobImage()
		return p.in.HandoffJob(role.Generation)
	})
	// A new Job would put scheduling and an image pull in the outage.
	cuttingOver := role.Go && p.facts.Generations[role.Number].Report.Reason == ""
	if running := p.handoffJob(role.Number); running.Exists() && (p.frozen || cuttingOver && running.Name() != wanted().Name) {
		job = running.Echo()
		job.At("metadata", "annotations").Delete(api.AnnotationReport)
		p.desired[job.Key()] = job
	} else {
		job = p.put(wanted())
	}
	// Both are always written, so that none survives from a backup.
	order := strconv.FormatBool(role.Go)
	if role.Withdrawn {
		order = api.GoWithdrawn
	}
	job.SetText(order, "metadata", "annotations", api.AnnotationGo)
	job.SetText(strconv.FormatBool(role.SkipCatchUp), "metadata", "annotations", api.AnnotationSkipCatchUp)

	// A finished Job never runs again. Leaving it out deletes it, and a later pass makes it anew.
	if observed := p.objects.observed[job.Key()]; succeeded(observed) || failed(observed) {
		delete(p.desired, job.Key())
	}
}

// keepJobTemplates leaves a Job the template that a webhook has changed. It is
// immutable, so ours would have the Job refused, go and all.
func (p *pass) keepJobTemplates() {
	for key, o := range p.desired {
		observed := p.objects.observed[key]
		if observed.Kind() == "Job" && !observed.Dying() && !wire.Covers(observed.Get("spec", "template"), o.Get("spec", "template")) {
			o.Set(observed.Echo().Get("spec", "template"), "spec", "template")
		}
	}
}
