package compose

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/function-materialize/function-materialize/internal/valid"
)

// reservedFlags are what rollouts rely on, with what to do in their place.
var reservedFlags = map[string]string{
	"deploy-generation":                   "the function numbers generations",
	"environment-id":                      "use spec.environmentId",
	"metadata-backend-url":                "use the backend Secret",
	"persist-blob-url":                    "use the backend Secret",
	"persist-consensus-url":               "use the backend Secret",
	"timestamp-oracle-url":                "use the backend Secret",
	"external-login-password-mz-system":   "use the backend Secret",
	"orchestrator-kubernetes-name-prefix": "use spec.resourceId",
	"persist-pubsub-url":                  "each generation has its own",
	"internal-persist-pubsub-listen-addr": "use the port settings",
	"listeners-config-path":               "use spec.authenticatorKind",
	"tls-mode":                            "use spec.internalCertificateSpec",
}

// singleFlags take one value, so that of two one would be lost. Flags that we do not know may repeat.
var singleFlags = []string{
	"aws-account-id", "aws-connection-role-arn", "cluster-replica-sizes", "clusterd-image",
	"config-sync-file-path", "config-sync-loop-interval", "internal-console-redirect-url", "log-format",
	"opentelemetry-endpoint", "orchestrator", "orchestrator-kubernetes-ephemeral-volume-class",
	"orchestrator-kubernetes-image-pull-policy", "orchestrator-kubernetes-priority-class-name",
	"orchestrator-kubernetes-scheduler-name", "orchestrator-kubernetes-service-account",
	"orchestrator-kubernetes-service-affinity", "orchestrator-kubernetes-service-fs-group",
	"orchestrator-kubernetes-service-tolerations", "persist-isolated-runtime-threads", "secrets-controller",
	"segment-api-key", "sentry-dsn", "sentry-environment", "startup-log-filter", "tls-cert", "tls-key",
}

// reservedEnv knows that environmentd reads each flag from a variable too.
func reservedEnv(name string) (advice string) {
	flag, ok := strings.CutPrefix(name, "MZ_")
	if name == "HOSTNAME" {
		return "environmentd finds its own pod by it"
	}
	if !ok {
		return ""
	}
	return reservedFlags[strings.ReplaceAll(strings.ToLower(flag), "_", "-")]
}

// argument is one flag, written as --name=value or as --name value.
type argument struct {
	index       int
	name, value string
}

func parseArguments(args []string) []argument {
	var parsed []argument
	for i, arg := range args {
		flag, ok := strings.CutPrefix(arg, "--")
		if !ok {
			continue
		}
		name, value, joined := strings.Cut(flag, "=")
		if !joined && i+1 < len(args) && !strings.HasPrefix(args[i+1], "--") {
			value = args[i+1]
		}
		parsed = append(parsed, argument{index: i, name: name, value: value})
	}
	return parsed
}

// assignment is something that can have only one value: a flag or a system parameter.
type assignment struct{ target, value string }

func (a argument) assignments() []assignment {
	if slices.Contains(singleFlags, a.name) || strings.HasPrefix(a.name, "bootstrap-") {
		return []assignment{{"--" + a.name, a.value}}
	}
	var all []assignment
	if a.name == parameterFlag {
		for pair := range strings.SplitSeq(a.value, ";") {
			if name, value, ok := strings.Cut(pair, "="); ok {
				all = append(all, assignment{"system parameter " + name, value})
			}
		}
	}
	return all
}

func validateExtraArgs(path *field.Path, args []string) field.ErrorList {
	var errs field.ErrorList
	for i, arg := range args {
		// What the kubelet expands could be any flag, unless it is the value of the one before.
		name, _, _ := strings.Cut(arg, "=")
		isValue := !strings.HasPrefix(arg, "-") && i > 0 && strings.HasPrefix(args[i-1], "--") && !strings.Contains(args[i-1], "=")
		if arg == "--" || (strings.Contains(name, "$(") && !isValue) {
			errs = append(errs, field.Forbidden(path.Index(i), "must name its flag in plain text"))
		}
	}

	values := map[string]string{}
	for _, arg := range parseArguments(args) {
		at := path.Index(arg.index)
		if advice := reservedFlags[arg.name]; advice != "" {
			errs = append(errs, field.Forbidden(at, "--"+arg.name+" cannot be set here: "+advice))
		}
		if key, _, _ := strings.Cut(arg.value, "="); arg.name == "orchestrator-kubernetes-service-label" && isSelectorLabel(key) {
			errs = append(errs, field.Forbidden(at, "the label "+key+" identifies or selects the instance's objects"))
		}
		for _, a := range arg.assignments() {
			if earlier, repeated := values[a.target]; repeated && earlier != a.value {
				errs = append(errs, field.Forbidden(at, a.target+" is given two values"))
			}
			values[a.target] = a.value
		}
	}
	return errs
}

// validateEnv refuses the variables for which reserved has advice, and any with two values.
func validateEnv(path *field.Path, env []corev1.EnvVar, reserved func(name string) string) field.ErrorList {
	var errs field.ErrorList
	seen := map[string]corev1.EnvVar{}
	for i, v := range env {
		at := path.Index(i)
		errs = append(errs, valid.Problems(at.Child("name"), v.Name, validation.IsRelaxedEnvVarName(v.Name))...)
		if advice := reserved(v.Name); advice != "" {
			errs = append(errs, field.Forbidden(at.Child("name"), v.Name+" cannot be set here: "+advice))
		}
		if earlier, repeated := seen[v.Name]; (repeated && !equality.Semantic.DeepEqual(earlier, v)) || (v.Value != "" && v.ValueFrom != nil) {
			errs = append(errs, field.Forbidden(at, v.Name+" is given two values"))
		}
		seen[v.Name] = v
	}
	return errs
}
