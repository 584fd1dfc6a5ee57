package input

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/function-materialize/function-materialize/internal/valid"
)

var (
	accountPattern = regexp.MustCompile(`^[0-9]{12}$`)
	regionPattern  = regexp.MustCompile(`^[A-Za-z0-9-]+$`)
	tagPattern     = regexp.MustCompile(`^\w[\w.-]{0,127}$`)
	decimalPattern = regexp.MustCompile(`^[0-9]+(\.[0-9]+)?$`)
	bytesPattern   = regexp.MustCompile(`^([0-9]+(\.[0-9]+)? *[A-Za-z]{0,3})?$`)
	// A size's name is quoted inside a system parameter, which environmentd splits at ";".
	sizeNamePattern = regexp.MustCompile(`^[^'";\\[:cntrl:]]+$`)
)

func (s *Settings) validate() field.ErrorList {
	operator, policies := field.NewPath("operator"), field.NewPath("networkPolicies")
	certificates, specs := field.NewPath("tls", "defaultCertificateSpecs"), &s.TLS.DefaultCertificateSpecs
	return slices.Concat(
		valid.OneOf(field.NewPath("apiVersion"), s.APIVersion, "", APIVersion),
		valid.OneOf(field.NewPath("kind"), s.Kind, "", Kind),
		valid.OneOf(operator.Child("image", "pullPolicy"), s.Operator.Image.PullPolicy, corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever),
		valid.OneOf(operator.Child("secretsController"), s.Operator.SecretsController, "kubernetes", "aws-secrets-manager", "local-file"),
		s.Operator.CloudProvider.validate(operator.Child("cloudProvider")),
		s.Operator.Args.validate(operator.Child("args")),
		s.Operator.Clusters.validate(operator.Child("clusters")),
		s.validateImages(),
		s.validatePods(),
		s.NetworkPolicies.Ingress.validate(policies.Child("ingress")),
		s.NetworkPolicies.Egress.validate(policies.Child("egress")),
		valid.Certificate(certificates.Child("balancerdExternal"), &specs.BalancerdExternal),
		valid.Certificate(certificates.Child("consoleExternal"), &specs.ConsoleExternal),
		valid.Certificate(certificates.Child("internal"), &specs.Internal),
	)
}

func (s *Settings) validateImages() field.ErrorList {
	errs := slices.Concat(
		valid.Matches(field.NewPath("operator", "image", "tag"), s.Operator.Image.Tag, tagPattern, "must be an image tag"),
		valid.Image(field.NewPath("job", "image"), s.Job.Image),
		valid.PullSecrets(field.NewPath("job", "imagePullSecrets"), s.Job.ImagePullSecrets),
	)
	tags := s.Console.ImageTagMapOverride
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		errs = append(errs, valid.Matches(field.NewPath("console", "imageTagMapOverride").Key(key), tags[key], tagPattern, "must be an image tag")...)
	}
	return errs
}

func (s *Settings) validatePods() field.ErrorList {
	environmentd, clusterd := field.NewPath("environmentd"), field.NewPath("clusterd")
	balancerd, console := field.NewPath("balancerd"), field.NewPath("console")
	return slices.Concat(
		s.Environmentd.validate(environmentd),
		s.Clusterd.validate(clusterd),
		s.Balancerd.validate(balancerd),
		s.Console.validate(console),
		valid.Resources(environmentd.Child("defaultResources"), &s.Environmentd.DefaultResources.ResourceRequirements),
		valid.Resources(balancerd.Child("defaultResources"), &s.Balancerd.DefaultResources.ResourceRequirements),
		valid.Resources(console.Child("defaultResources"), &s.Console.DefaultResources.ResourceRequirements),
		valid.Name(environmentd.Child("priorityClassName"), s.Environmentd.PriorityClassName),
		valid.Name(clusterd.Child("priorityClassName"), s.Clusterd.PriorityClassName),
		valid.Labels(clusterd.Child("swapNodeSelector"), s.Clusterd.SwapNodeSelector),
		valid.Labels(clusterd.Child("scratchfsNodeSelector"), s.Clusterd.ScratchfsNodeSelector),
		valid.Name(field.NewPath("schedulerName"), s.SchedulerName),
		valid.Name(field.NewPath("storage", "storageClass", "name"), s.Storage.StorageClass.Name),
	)
}

func (p *Placement) validate(path *field.Path) field.ErrorList {
	return append(valid.Labels(path.Child("nodeSelector"), p.NodeSelector), valid.Tolerations(path.Child("tolerations"), p.Tolerations)...)
}

func (c *CloudProvider) validate(path *field.Path) field.ErrorList {
	errs := append(
		valid.OneOf(path.Child("type"), c.Type, CloudAWS, "gcp", "azure", "generic", "local", "docker", "mzcompose", "cloudtest"),
		valid.Matches(path.Child("region"), c.Region, regionPattern, "must be letters, digits and hyphens")...)
	if c.Type == CloudAWS && c.Providers.AWS.AccountID == "" {
		errs = append(errs, field.Required(path.Child("providers", "aws", "accountID"), "the cloud type is aws"))
	}
	return errs
}

func (a *Args) validate(path *field.Path) field.ErrorList {
	errs := slices.Concat(
		validatePorts(path, map[string]int32{
			"environmentdSqlPort":                   a.EnvironmentdSQLPort,
			"environmentdHttpPort":                  a.EnvironmentdHTTPPort,
			"environmentdInternalSqlPort":           a.EnvironmentdInternalSQLPort,
			"environmentdInternalHttpPort":          a.EnvironmentdInternalHTTPPort,
			"environmentdInternalPersistPubsubPort": a.EnvironmentdInternalPersistPubsubPort,
		}),
		validatePorts(path, map[string]int32{
			"balancerdSqlPort":          a.BalancerdSQLPort,
			"balancerdHttpPort":         a.BalancerdHTTPPort,
			"balancerdInternalHttpPort": a.BalancerdInternalHTTPPort,
		}),
		validatePorts(path, map[string]int32{"consoleHttpPort": a.ConsoleHTTPPort}),
	)
	if rate := a.StatementLoggingMaxSampleRate; rate != nil && (*rate < 0 || *rate > 1) {
		errs = append(errs, field.Invalid(path.Child("statementLoggingMaxSampleRate"), *rate, "must be from 0 to 1"))
	}
	if rate := a.StatementLoggingTargetDataRate; rate != nil && *rate <= 0 {
		errs = append(errs, field.Invalid(path.Child("statementLoggingTargetDataRate"), *rate, "must be above 0"))
	}
	for i, tag := range a.AWSSecretsControllerTags {
		if strings.Index(tag, "=") < 1 || strings.HasPrefix(tag, "-") || strings.Contains(tag, ";") {
			errs = append(errs, field.Invalid(path.Child("awsSecretsControllerTags").Index(i), tag, "must be one KEY=VALUE"))
		}
	}
	return errs
}

// validatePorts checks the ports of one pod.
func validatePorts(path *field.Path, ports map[string]int32) field.ErrorList {
	var errs field.ErrorList
	taken := map[int32]bool{}
	for _, key := range slices.Sorted(maps.Keys(ports)) {
		port := ports[key]
		errs = append(errs, valid.Problems(path.Child(key), port, validation.IsValidPortNum(int(port)))...)
		if taken[port] {
			errs = append(errs, field.Duplicate(path.Child(key), port))
		}
		taken[port] = true
	}
	return errs
}

func (c *Clusters) validate(path *field.Path) field.ErrorList {
	if len(c.Sizes) == 0 {
		return field.ErrorList{field.Required(path.Child("sizes"), "environmentd does not start without sizes")}
	}
	var errs field.ErrorList
	for _, name := range slices.Sorted(maps.Keys(c.Sizes)) {
		at := path.Child("sizes").Key(name)
		errs = append(errs, valid.Matches(at, name, sizeNamePattern, "a size's name must have no quote, backslash or semicolon")...)
		errs = append(errs, c.Sizes[name].validate(at)...)
	}

	d, r := c.DefaultSizes, c.DefaultReplicationFactor
	for _, cluster := range []struct {
		key, size string
		replicas  *int64
	}{
		{"default", d.Default, nil},
		{"system", d.System, r.System},
		{"probe", d.Probe, r.Probe},
		{"support", d.Support, r.Support},
		{"catalogServer", d.CatalogServer, nil},
		{"analytics", d.Analytics, r.Analytics},
	} {
		if _, ok := c.Sizes[cluster.size]; !ok && cluster.size != "" {
			errs = append(errs, field.Invalid(path.Child("defaultSizes", cluster.key), cluster.size, "must be one of operator.clusters.sizes"))
		}
		if cluster.replicas != nil && *cluster.replicas < 0 {
			errs = append(errs, field.Invalid(path.Child("defaultReplicationFactor", cluster.key), *cluster.replicas, "must not be negative"))
		}
	}
	return errs
}

func (s Size) validate(path *field.Path) field.ErrorList {
	errs := slices.Concat(
		valid.Problems(path.Child("scale"), s.Scale, validation.IsInRange(int(s.Scale), 1, 65535)),
		valid.Matches(path.Child("credits_per_hour"), s.CreditsPerHour, decimalPattern, `must be a decimal in quotes, such as "0.25"`),
		valid.Matches(path.Child("memory_limit"), s.MemoryLimit, bytesPattern, "must be a size such as 3881MiB"),
		valid.Matches(path.Child("disk_limit"), s.DiskLimit, bytesPattern, "must be a size such as 7762MiB"),
		valid.Labels(path.Child("selectors"), s.Selectors),
	)
	if s.Workers < 1 {
		errs = append(errs, field.Invalid(path.Child("workers"), s.Workers, "must be at least 1"))
	}
	if s.CPULimit != nil && *s.CPULimit < 0 {
		errs = append(errs, field.Invalid(path.Child("cpu_limit"), *s.CPULimit, "must not be negative"))
	}
	if s.CPURequest != nil && *s.CPURequest < 0 {
		errs = append(errs, field.Invalid(path.Child("cpu_request"), *s.CPURequest, "must not be negative"))
	}
	return errs
}

func (p CIDRPolicy) validate(path *field.Path) field.ErrorList {
	var errs field.ErrorList
	for i, cidr := range p.CIDRs {
		errs = append(errs, valid.CIDR(path.Child("cidrs").Index(i), cidr)...)
	}
	return errs
}
