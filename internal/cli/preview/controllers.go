package preview

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// play does what the cluster's controllers and our Jobs do when all goes well, and reports whether they did anything.
func (in *Instance) play(ctx context.Context, record *api.Record) (acted bool, err error) {
	for _, key := range in.composed {
		o := in.objects[key]
		switch o.Kind() {
		case "StatefulSet":
			if o.Int("status", "readyReplicas") == 0 {
				in.setStatus(o, fields{"readyReplicas": 1})
				acted = true
			}
		case "Job":
			did, err := in.runJob(o, record)
			if err != nil {
				return false, err
			}
			acted = acted || did
		case "PodIdentityAssociation":
			acted = in.setCondition(o, "ACK.ResourceSynced") || acted
		case "IAMPolicyMember":
			acted = in.setCondition(o, "Ready") || acted
		case "Certificate":
			name := o.Text("spec", "secretName")
			issued, err := in.find(ctx, secretNamed(in.namespace(), name))
			if err != nil {
				return false, err
			}
			if len(issued) == 0 {
				in.objects[wire.Key("Secret", name)], acted = emptySecret(in.namespace(), name), true
			}
		}
	}
	return acted, nil
}

func (in *Instance) runJob(job wire.Object, record *api.Record) (acted bool, _ error) {
	uid := job.Text("metadata", "uid")
	switch _, n := api.ParseGenerationName(job.Name()); {
	case isHandoff(job, record):
		report := api.HandoffReport{Format: api.Format, JobUID: uid, State: api.IsLeader}
		if record.Serving != nil && n > record.Serving.Number && job.Annotation(api.AnnotationGo) != "true" {
			report.State, report.Boot = api.ReadyToPromote, "preview"
		}
		return in.report(job, report)
	case strings.HasPrefix(job.Name(), record.Identity.Setup()):
		report := api.SetupReport{Format: api.Format, JobUID: uid}
		for _, script := range in.xr.Items("spec", "setup") {
			report.Completed = append(report.Completed, script.Text("name"))
		}
		return in.report(job, report)
	}
	return in.setCondition(job, "Complete"), nil
}

func isHandoff(job wire.Object, record *api.Record) bool {
	return strings.HasPrefix(job.Name(), record.Identity.Handoff())
}

func (in *Instance) report(job wire.Object, report any) (changed bool, _ error) {
	text, err := json.Marshal(report)
	if err != nil || job.Annotation(api.AnnotationReport) == string(text) && job.Int("status", "ready") > 0 {
		return false, err
	}
	in.setStatus(job, fields{"ready": 1}).SetText(string(text), "metadata", "annotations", api.AnnotationReport)
	return true, nil
}

func (in *Instance) setCondition(o wire.Object, conditionType string) (changed bool) {
	if o.Condition(conditionType).Text("status") == "True" {
		return false
	}
	in.setStatus(o, fields{"conditions": []any{fields{"type": conditionType, "status": "True"}}})
	return true
}

func (in *Instance) setStatus(o wire.Object, status fields) wire.Object {
	o = editable(o)
	o.Set(literal(status), "status")
	in.objects[o.Key()] = o
	return o
}
