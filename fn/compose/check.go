package compose

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/function-materialize/function-materialize/api"
)

// CheckJob returns the Job that runs one of the owner's checks against one boot of generation g.
func (in *Instance) CheckJob(g api.Generation, c api.Check, boot string) *batchv1.Job {
	return in.oneShotJob(in.Identity.GenerationName(check, g.Number)+"-"+c.Name, in.checkPod(g, c), c.PodTemplate, boot)
}

func (in *Instance) checkPod(g api.Generation, owners api.Check) corev1.PodTemplateSpec {
	c := container(check, owners.Image)
	c.Command, c.Args = owners.Command, owners.Args
	c.Env = withEnv(in.checkEnv(g), owners.Env...)
	return in.batchPod(c)
}

func (in *Instance) checkEnv(g api.Generation) []corev1.EnvVar {
	return []corev1.EnvVar{
		{Name: "MZ_HOST", Value: in.host(in.Identity.Environmentd(g.Number))},
		{Name: "MZ_SQL_PORT", Value: decimal(in.ports().SQL)},
		{Name: "MZ_HTTP_PORT", Value: decimal(in.ports().HTTP)},
		{Name: "MZ_GENERATION", Value: decimal(g.Number)},
	}
}
