package compose

import (
	"cmp"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/function-materialize/function-materialize/internal/valid"
)

var jobsAccountName = regexp.MustCompile(`^mz[a-z0-9]{10}-` + handoff + `$`)

// merge is our pod, the owner's patch and their result. Errors point into the patch.
type merge struct {
	at                   *field.Path
	ours, theirs, result *corev1.PodSpec
}

func (m merge) validatePod() field.ErrorList {
	ours, result := m.ours, m.result
	errs := slices.Concat(
		kept(m.at.Child("volumes"), ours.Volumes, m.theirs.Volumes, result.Volumes, volumeName),
		valid.Labels(m.at.Child("nodeSelector"), m.theirs.NodeSelector),
		valid.Tolerations(m.at.Child("tolerations"), m.theirs.Tolerations),
	)
	forbid := func(name string, changed bool, why string) {
		if changed {
			errs = append(errs, field.Forbidden(m.at.Child(name), why))
		}
	}
	account := cmp.Or(result.ServiceAccountName, result.DeprecatedServiceAccount)
	if ours.ServiceAccountName != "" {
		forbid("serviceAccountName", account != ours.ServiceAccountName, "the function binds this pod's account; for environmentd, use spec.serviceAccountName")
		forbid("automountServiceAccountToken", result.AutomountServiceAccountToken != nil && !*result.AutomountServiceAccountToken, "this pod needs its token")
	} else {
		forbid("serviceAccountName", jobsAccountName.MatchString(account), "that account can move the public Service")
	}
	isEnvironmentd := ours.Containers[0].Name == environmentd
	forbid("restartPolicy", result.RestartPolicy != "", "the function sets it")
	forbid("ephemeralContainers", len(result.EphemeralContainers) > 0, "a template cannot have them")
	forbid("activeDeadlineSeconds", result.ActiveDeadlineSeconds != nil && ours.Containers[0].Name != check, "only a check may have a deadline")
	forbid("hostNetwork", result.HostNetwork && isEnvironmentd, "two generations need the same ports, and network policies would not hold")
	forbid("hostnameOverride", result.HostnameOverride != nil && isEnvironmentd, "environmentd finds its own pod by its host name")
	forbid("setHostnameAsFQDN", orZero(result.SetHostnameAsFQDN) && isEnvironmentd, "environmentd finds its own pod by its host name")
	return errs
}

func (m merge) validateMain() field.ErrorList {
	ours, result := &m.ours.Containers[0], &m.result.Containers[0]
	i := slices.IndexFunc(m.theirs.Containers, func(c corev1.Container) bool { return c.Name == ours.Name })
	if i < 0 {
		return nil
	}
	at, theirs := m.at.Child("containers").Index(i), &m.theirs.Containers[i]
	errs := slices.Concat(
		kept(at.Child("env"), ours.Env, theirs.Env, result.Env, envName),
		kept(at.Child("volumeMounts"), ours.VolumeMounts, theirs.VolumeMounts, result.VolumeMounts, mountPath),
		kept(at.Child("ports"), ours.Ports, theirs.Ports, result.Ports, func(p corev1.ContainerPort) string { return decimal(p.ContainerPort) }),
	)
	if result.Image != ours.Image {
		errs = append(errs, field.Forbidden(at.Child("image"), "use the component's own image field"))
	}
	if !slices.Equal(result.Command, ours.Command) {
		errs = append(errs, field.Forbidden(at.Child("command"), "would replace the program"))
	}
	if !slices.Equal(result.Args, ours.Args) {
		errs = append(errs, field.Forbidden(at.Child("args"), "would replace all the arguments; for environmentd, use spec.environmentdExtraArgs"))
	}
	return errs
}

// kept refuses a patch that changes or removes one of our items. An equal repeat passes.
func kept[T any](at *field.Path, ours, theirs, result []T, key func(T) string) field.ErrorList {
	var errs field.ErrorList
	for _, item := range ours {
		same := func(other T) bool { return key(other) == key(item) }
		if i := slices.IndexFunc(result, same); i >= 0 && equality.Semantic.DeepEqual(result[i], item) {
			continue
		}
		if i := slices.IndexFunc(theirs, same); i >= 0 {
			errs = append(errs, field.Forbidden(at.Index(i), key(item)+" is already set, to something else"))
		} else {
			return append(errs, field.Forbidden(at, "would remove "+key(item)))
		}
	}
	return errs
}

func (m merge) validateContainers() field.ErrorList {
	var errs field.ErrorList
	all, main := slices.Concat(m.result.InitContainers, m.result.Containers), m.ours.Containers[0].Name
	mountable := m.result.Volumes
	if main == ownJob {
		mountable = m.theirs.Volumes // None of ours is in every Job.
	}
	eachContainer(m.at, m.theirs, func(at *field.Path, c *corev1.Container, _ bool) {
		result, reserved := findContainer(all, c.Name), among(nil)
		if c.Name == main && main == environmentd {
			reserved = reservedEnv
		}
		errs = append(errs, validateEnv(at.Child("env"), c.Env, reserved)...)
		errs = append(errs, valid.Resources(at.Child("resources"), &result.Resources)...)
		errs = append(errs, valid.Image(at.Child("image"), c.Image)...)
		if c.Image == "" && c.Name != main {
			errs = append(errs, field.Required(at.Child("image"), "this adds a container; the main one is named "+main))
		}
		for i, mounted := range c.VolumeMounts {
			if !slices.ContainsFunc(mountable, func(v corev1.Volume) bool { return v.Name == mounted.Name }) {
				errs = append(errs, field.NotFound(at.Child("volumeMounts").Index(i).Child("name"), mounted.Name))
			}
		}
		for i, probe := range []*corev1.Probe{result.StartupProbe, result.ReadinessProbe, result.LivenessProbe} {
			if probe != nil && probe.ProbeHandler == (corev1.ProbeHandler{}) {
				errs = append(errs, field.Required(at.Child([]string{"startupProbe", "readinessProbe", "livenessProbe"}[i]), "needs httpGet, tcpSocket, grpc or exec"))
			}
		}
	})
	return errs
}
