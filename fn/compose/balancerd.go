package compose

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/release"
)

const (
	balancerdConfigDir = "/etc/balancerd"
	balancerdConfigKey = "config.json"
	balancerdTLSDir    = "/etc/external_tls"

	// On SIGTERM balancerd listens for another minute, then gives open connections nine.
	balancerdDrainSeconds = 60 + 9*60 + 10
)

func (in *Instance) balancerd() *frontEnd {
	args := &in.Settings.Operator.Args
	return &frontEnd{
		FrontEnd:    orZero(in.Spec.Balancerd),
		app:         balancerd,
		name:        in.Identity.Name(balancerd),
		defaults:    &in.Settings.Balancerd,
		replicas:    in.Spec.BalancerdReplicas,
		resources:   in.Spec.BalancerdResourceRequirements,
		certificate: in.balancerdCertificate(),
		ports:       []corev1.ServicePort{servicePort("http", args.BalancerdHTTPPort), servicePort("pgwire", args.BalancerdSQLPort)},
		maxSurge:    intstr.FromString("100%"),
		pod:         in.balancerdPod,
	}
}

func balancerdImage(f *frontEnd, environmentd release.Release) string {
	return cmp.Or(f.Image, environmentd.Sibling(balancerd))
}

func (in *Instance) balancerdPod(f *frontEnd, serving api.Generation) corev1.PodTemplateSpec {
	args := &in.Settings.Operator.Args
	image := balancerdImage(f, releaseOf(serving.Image, serving.Version))
	configured := in.Spec.BalancerdConfigmapName != "" && release.Of(image).Has(release.BalancerdConfigFile)

	c := container(balancerd, image)
	c.Args = in.balancerdArgs(f, serving, configured)
	c.Ports = []corev1.ContainerPort{
		containerPort("pgwire", args.BalancerdSQLPort),
		containerPort("http", args.BalancerdHTTPPort),
		containerPort("internal-http", args.BalancerdInternalHTTPPort),
	}
	probe := func(path string, delay, period, failures int32) *corev1.Probe {
		return &corev1.Probe{
			ProbeHandler:        httpGet(path, args.BalancerdInternalHTTPPort, ""),
			InitialDelaySeconds: delay, PeriodSeconds: period, FailureThreshold: failures, TimeoutSeconds: 1, SuccessThreshold: 1,
		}
	}
	c.StartupProbe = probe("/api/readyz", 3, 3, 20)
	c.ReadinessProbe = probe("/api/readyz", 0, 10, 3)
	c.LivenessProbe = probe("/api/livez", 8, 10, 3)

	pod := in.frontEndPod(f, c)
	pod.Spec.SecurityContext = runAs(materializeUser)
	pod.Spec.TerminationGracePeriodSeconds = new(int64(balancerdDrainSeconds))
	if in.Settings.Observability.AnnotatesPods() {
		pod.Annotations = scrapeAnnotations(args.BalancerdInternalHTTPPort)
	}
	if configured {
		config := configMapVolume(in.Spec.BalancerdConfigmapName, balancerdConfigKey)
		config.ConfigMap.DefaultMode = nil
		mount(&pod.Spec, "dynamic-config", balancerdConfigDir, config)
	}
	if f.servesTLS() {
		mount(&pod.Spec, "external-certificate", balancerdTLSDir, secretVolume(f.tlsSecret()))
	}
	return pod
}

func (in *Instance) balancerdArgs(f *frontEnd, serving api.Generation, configured bool) []string {
	own, leader := &in.Settings.Operator.Args, in.host(in.Identity.PublicService())
	args := flags{"service"}
	args.set("pgwire-listen-addr", listenAddress(own.BalancerdSQLPort))
	args.set("https-listen-addr", listenAddress(own.BalancerdHTTPPort))
	args.set("internal-http-listen-addr", listenAddress(own.BalancerdInternalHTTPPort))
	args.set("https-resolver-template", address(leader, in.ports().HTTP))
	args.set("static-resolver-addr", address(leader, in.ports().SQL))
	args.toggle("internal-tls", serving.TLS)
	if configured {
		args.configSync(balancerdConfigDir + "/" + balancerdConfigKey)
	}
	args.tls(f.servesTLS(), balancerdTLSDir)
	return args
}
