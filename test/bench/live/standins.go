package live

import (
	"context"
	"encoding/json"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	applybatchv1 "k8s.io/client-go/applyconfigurations/batch/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/rig"
	"github.com/function-materialize/function-materialize/test/rig/kubelet"
)

// standIn lets the check and the setup Job of everyFeature succeed with no database.
func standIn(r *rig.Rig) {
	r.Pods.Register("smoke-check", func(context.Context, *kubelet.Container) int { return 0 })
	r.Pods.Register(rig.FunctionName, func(ctx context.Context, c *kubelet.Container) int {
		if c.Args[0] != "setup" {
			return kubelet.Exec(rig.FunctionName)(ctx, c)
		}
		report, encodeErr := json.Marshal(api.SetupReport{Format: api.Format, JobUID: c.Env["JOB_UID"], Completed: []string{"schemas"}})
		job := applybatchv1.Job(c.Env["JOB_NAME"], c.Pod.Namespace).WithAnnotations(map[string]string{api.AnnotationReport: string(report)})
		_, err := r.Kube.BatchV1().Jobs(c.Pod.Namespace).Apply(ctx, job, metav1.ApplyOptions{FieldManager: "setup"})
		if err := errors.Join(encodeErr, err); err != nil {
			return c.Fail(err)
		}
		return 0
	})
}
