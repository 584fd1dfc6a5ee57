package compose

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kjson "sigs.k8s.io/json"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/valid"
)

var jobsAccountName = regexp.MustCompile(`^mz[a-z0-9]{10}-` + handoff + `$`)

// validatePods checks each template and file against the pod that it joins. It builds no other pod.
func (in *Instance) validatePods() field.ErrorList {
	var errs field.ErrorList
	// This stands for every generation: it has all the volumes that any may get.
	fullest := api.Generation{Number: 1, Image: in.Spec.EnvironmentdImageRef, Version: in.Spec.EnvironmentdVersion, Authenticator: api.AuthenticatorPassword, TLS: true}
	filesSize := 0
	shape := func(at *field.Path, own api.Pod, build func() corev1.PodTemplateSpec) {
		if own.PodTemplate == nil && len(own.Files) == 0 {
			return
		}
		before := filesSize
		for _, content := range own.Files {
			filesSize += len(content)
		}
		if filesSize > MaxFilesSize && filesSize > before {
			errs = append(errs, field.TooLong(at.Child("files"), nil, MaxFilesSize))
			return
		}
		ours := build().Spec
		errs = append(errs, validateFiles(at.Child("files"), own.Files, &ours)...)
		errs = append(errs, validateTemplate(at.Child("podTemplate"), own.PodTemplate, &ours)...)
	}

	shape(specPath.Child(environmentd), orZero(in.Spec.Environmentd), func() corev1.PodTemplateSpec { return in.environmentdPod(1) })
	for _, f := range in.frontEnds() {
		shape(specPath.Child(f.app), f.Pod, func() corev1.PodTemplateSpec { return f.pod(f, fullest) })
	}
	shape(specPath.Child("jobs"), api.Pod{PodTemplate: orZero(in.Spec.Jobs).PodTemplate}, func() corev1.PodTemplateSpec { return in.handoffPod(fullest) })
	for i, c := range in.Spec.RolloutChecks {
		at := specPath.Child("rolloutChecks").Index(i)
		errs = append(errs, valid.Image(at.Child("image"), c.Image)...)
		errs = append(errs, validateEnv(at.Child("env"), c.Env, among(in.checkEnv(fullest)))...)
		shape(at, api.Pod{PodTemplate: c.PodTemplate}, func() corev1.PodTemplateSpec { return in.checkPod(fullest, c) })
	}
	return errs
}

// among reserves the names of these variables.
func among(env []corev1.EnvVar) func(string) string {
	return func(name string) string {
		if slices.ContainsFunc(env, func(v corev1.EnvVar) bool { return v.Name == name }) {
			return "the function sets it"
		}
		return ""
	}
}

func validateFiles(at *field.Path, files map[string]string, pod *corev1.PodSpec) field.ErrorList {
	var errs field.ErrorList
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if !path.IsAbs(file) || path.Clean(file) != file || file == "/" {
			errs = append(errs, field.Invalid(at, file, "must be an absolute path in its shortest form"))
			continue
		}
		for _, m := range pod.Containers[0].VolumeMounts {
			itself := m.Name == filesVolume && m.MountPath == file
			if !itself && (within(file, m.MountPath) || (m.Name != filesVolume && within(m.MountPath, file))) {
				errs = append(errs, field.Forbidden(at.Key(file), "overlaps the mount at "+m.MountPath))
			}
		}
	}
	return errs
}

func within(file, dir string) bool { return strings.HasPrefix(file+"/", dir+"/") }

func validateTemplate(at *field.Path, template *api.PodTemplate, ours *corev1.PodSpec) field.ErrorList {
	main, meta := ours.Containers[0].Name, orZero(orZero(template).Metadata)
	reserved := func(key string) bool {
		return isSelectorLabel(key) || (key == "app" && (main == balancerd || main == console))
	}
	errs := append(
		validateLabels(at.Child("metadata", "labels"), meta.Labels, reserved),
		validateAnnotations(at.Child("metadata", "annotations"), meta.Annotations, isGenerationAnnotation)...)

	patch := patchOf(template)
	if patch == nil {
		return errs
	}
	at = at.Child("spec")
	theirs, problems := decodePatch(at, patch)
	if len(problems) == 0 {
		problems = validateNames(at, theirs, main)
	}
	if len(problems) > 0 {
		return append(errs, problems...)
	}
	result, err := mergePod(ours, patch)
	if err != nil || findContainer(result.Containers, main) == nil {
		// The library's error quotes the patch, variables and all.
		return append(errs, field.Forbidden(at, "cannot be merged: it must keep the container "+main+", and each list item needs the key that it merges by"))
	}
	m := merge{at: at, ours: ours, theirs: theirs, result: result}
	return slices.Concat(errs, m.validatePod(), m.validateMain(), m.validateContainers())
}

// decodePatch refuses unknown fields, and with them directives such as $patch.
func decodePatch(at *field.Path, patch []byte) (*corev1.PodSpec, field.ErrorList) {
	if len(patch) > MaxTemplateSize {
		return nil, field.ErrorList{field.TooLong(at, nil, MaxTemplateSize)}
	}
	var spec corev1.PodSpec
	unknown, err := kjson.UnmarshalStrict(patch, &spec)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, field.ErrorList{field.TypeInvalid(below(at, wrong.Field), field.OmitValueType{}, "has the wrong type")}
	}
	if err != nil {
		var tree any
		_ = json.Unmarshal(patch, &tree) // What does not decode has no quantities.
		if errs := badQuantities(at, tree, false); len(errs) > 0 {
			return nil, errs
		}
		return nil, field.ErrorList{field.Invalid(at, field.OmitValueType{}, err.Error())}
	}
	var errs field.ErrorList
	for _, err := range unknown {
		if key, ok := errors.AsType[kjson.FieldError](err); ok {
			errs = append(errs, field.Forbidden(below(at, key.FieldPath()), "is not a field of a pod, or is repeated"))
		}
	}
	return &spec, errs
}

func below(at *field.Path, dotted string) *field.Path {
	if dotted == "" {
		return at
	}
	return at.Child(dotted)
}

// badQuantities finds what the decoder refuses without saying where.
func badQuantities(at *field.Path, node any, isQuantity bool) field.ErrorList {
	var errs field.ErrorList
	switch node := node.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(node)) {
			holdsQuantities := slices.Contains([]string{"limits", "requests", "overhead", "sizeLimit", "divisor"}, key)
			errs = append(errs, badQuantities(at.Child(key), node[key], isQuantity || holdsQuantities)...)
		}
	case []any:
		for i, item := range node {
			errs = append(errs, badQuantities(at.Index(i), item, isQuantity)...)
		}
	case string:
		if _, err := resource.ParseQuantity(node); isQuantity && err != nil {
			errs = append(errs, field.Invalid(at, node, "must be a quantity such as 500m or 4Gi"))
		}
	}
	return errs
}

// eachContainer visits init containers and containers with their paths.
func eachContainer(at *field.Path, pod *corev1.PodSpec, visit func(at *field.Path, c *corev1.Container, init bool)) {
	for i := range pod.InitContainers {
		visit(at.Child("initContainers").Index(i), &pod.InitContainers[i], true)
	}
	for i := range pod.Containers {
		visit(at.Child("containers").Index(i), &pod.Containers[i], false)
	}
}

// validateNames runs before the merge, which would silently join items of one name.
func validateNames(at *field.Path, theirs *corev1.PodSpec, main string) field.ErrorList {
	errs := repeats(at.Child("volumes"), "name", theirs.Volumes, volumeName)
	for i, v := range theirs.Volumes {
		errs = append(errs, valid.Problems(at.Child("volumes").Index(i).Child("name"), v.Name, validation.IsDNS1123Label(v.Name))...)
	}
	seen := map[string]bool{}
	eachContainer(at, theirs, func(at *field.Path, c *corev1.Container, init bool) {
		errs = append(errs, valid.Problems(at.Child("name"), c.Name, validation.IsDNS1123Label(c.Name))...)
		if seen[c.Name] || (init && c.Name == main) {
			errs = append(errs, field.Duplicate(at.Child("name"), c.Name))
		}
		seen[c.Name] = true
		errs = append(errs, repeats(at.Child("env"), "name", c.Env, envName)...)
		errs = append(errs, repeats(at.Child("volumeMounts"), "mountPath", c.VolumeMounts, mountPath)...)
	})
	return errs
}

func repeats[T any](at *field.Path, keyField string, items []T, key func(T) string) field.ErrorList {
	var errs field.ErrorList
	seen := map[string]bool{}
	for i, item := range items {
		if seen[key(item)] {
			errs = append(errs, field.Duplicate(at.Index(i).Child(keyField), key(item)))
		}
		seen[key(item)] = true
	}
	return errs
}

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
	all := slices.Concat(m.result.InitContainers, m.result.Containers)
	eachContainer(m.at, m.theirs, func(at *field.Path, c *corev1.Container, _ bool) {
		result, reserved := findContainer(all, c.Name), among(nil)
		if c.Name == environmentd {
			reserved = reservedEnv
		}
		errs = append(errs, validateEnv(at.Child("env"), c.Env, reserved)...)
		errs = append(errs, valid.Resources(at.Child("resources"), &result.Resources)...)
		errs = append(errs, valid.Image(at.Child("image"), c.Image)...)
		if main := m.ours.Containers[0].Name; c.Image == "" && c.Name != main {
			errs = append(errs, field.Required(at.Child("image"), "this adds a container; the main one is named "+main))
		}
		for i, mounted := range c.VolumeMounts {
			if !slices.ContainsFunc(m.result.Volumes, func(v corev1.Volume) bool { return v.Name == mounted.Name }) {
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
