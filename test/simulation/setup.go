package simulation

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/function-materialize/function-materialize/api"
)

const failingScript = "fails"

var setups = [][]api.Script{
	nil,
	{{Name: "roles", SQL: "CREATE ROLE a"}},
	{{Name: "roles", SQL: "CREATE ROLE a"}, {Name: "tables", SQL: "CREATE TABLE t ()"}},
	{{Name: "roles", SQL: "CREATE ROLE a"}, {Name: failingScript, SQL: "SELECT 1/0"}},
}

// runSetup stands in for the setup Job, whose own loop needs a SQL server.
func (w *world) runSetup(job *object) {
	if !w.served() {
		return
	}
	report := api.SetupReport{Format: api.Format, JobUID: job.uid}
	for _, arg := range scalars(job.container(), "args") {
		switch script := path.Base(arg.GetStringValue()); {
		case !strings.HasPrefix(arg.GetStringValue(), "/"):
		case script == failingScript:
			report.Reason, report.Message = api.ReasonSetupFailed, "division by zero"
		default:
			if !w.past.scripts[script] {
				w.count(Gates, scriptRan)
			}
			w.past.scripts[script], report.Completed = true, append(report.Completed, script)
		}
	}
	encoded, _ := json.Marshal(report) //nolint:errchkjson // It is strings and a number.
	if job.report == string(encoded) && report.Reason != "" {
		return
	}
	w.logf("  %s reports %v %s", job.key, report.Completed, report.Reason)
	w.update(job, func(o *object) {
		if o.report = string(encoded); report.Reason == "" {
			o.status = trueCondition("Complete")
		}
	})
}

func isSetup(o *object) bool { return o.kind == "Job" && strings.Contains(o.name, "-setup-") }

func (xr *composite) completedSetup() []string {
	var names []string
	for _, v := range scalars(xr.status, "completedSetup") {
		names = append(names, v.GetStringValue())
	}
	return names
}

// checkSetupDone judges an instance that rests up to date.
func (w *world) checkSetupDone() {
	for _, script := range w.manifest.spec.Setup {
		if !slices.Contains(w.xr.completedSetup(), script.Name) {
			w.violate(Settles, "script %q is not done at %s", script.Name, w.xr)
		}
	}
}
