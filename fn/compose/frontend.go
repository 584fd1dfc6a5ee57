package compose

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/input"
)

const defaultReplicas = 2

// quarterOfPods is Kubernetes' default for both bounds of a rolling update.
var quarterOfPods = intstr.FromString("25%")

// frontEnd is what balancerd and the console have in common, from spec and settings.
type frontEnd struct {
	api.FrontEnd

	app, name   string
	defaults    *input.FrontEnd
	replicas    *int32
	resources   *corev1.ResourceRequirements
	certificate api.CertificateSpec
	ports       []corev1.ServicePort
	// maxSurge applies when the spec's strategy has none.
	maxSurge intstr.IntOrString
	// pod builds the pod before the owner's template.
	pod func(f *frontEnd, serving api.Generation) corev1.PodTemplateSpec
}

func (f *frontEnd) servesTLS() bool { return f.certificate.IssuerRef != nil }

func (f *frontEnd) tlsSecret() string { return f.name + "-external-tls" }

func (f *frontEnd) loadBalanced() bool {
	return orZero(f.Service).Type == corev1.ServiceTypeLoadBalancer
}

// strategy spells out a rolling update. Were the API server to default it, no
// apply of ours could remove it, and a change to Recreate would be refused.
func (f *frontEnd) strategy() appsv1.DeploymentStrategy {
	own := orZero(f.Strategy)
	if own.Type == appsv1.RecreateDeploymentStrategyType {
		return own
	}
	rolling := orZero(own.RollingUpdate)
	rolling.MaxSurge = intstr.ValueOrDefault(rolling.MaxSurge, f.maxSurge)
	rolling.MaxUnavailable = intstr.ValueOrDefault(rolling.MaxUnavailable, quarterOfPods)
	return appsv1.DeploymentStrategy{Type: appsv1.RollingUpdateDeploymentStrategyType, RollingUpdate: &rolling}
}

// frontEnds returns those that are enabled.
func (in *Instance) frontEnds() []*frontEnd {
	var enabled []*frontEnd
	if in.Settings.Balancerd.Enabled {
		enabled = append(enabled, in.balancerd())
	}
	if in.Settings.Console.Enabled {
		enabled = append(enabled, in.console())
	}
	return enabled
}

// FrontEnds returns the objects of balancerd and the console. Their images, and
// how they talk to environmentd, follow the serving generation and not the spec.
func (in *Instance) FrontEnds(serving api.Generation) []Object {
	var objects []Object
	for _, f := range in.frontEnds() {
		headless := service(in.componentMeta(f.app, f.name), f.name, f.ports)
		headless.Spec.ClusterIP = corev1.ClusterIPNone
		objects = append(objects, in.deployment(f, serving), headless, in.disruptionBudget(f))

		if f.app == console {
			objects = append(objects, in.consoleConfigMap(f, serving))
		}
		if files := in.frontEndFiles(f); files != nil {
			objects = append(objects, files)
		}
		// An edit that adds passwords and a load balancer must not expose the generation that has none.
		if f.Service != nil && (!f.loadBalanced() || serving.Authenticator.Authenticates() || in.Spec.AllowUnauthenticatedExposure) {
			objects = append(objects, in.externalService(f))
		}
	}
	return objects
}

// Endpoints returns where clients inside the cluster connect.
func (in *Instance) Endpoints(serving api.Generation) *api.Endpoints {
	args, e := &in.Settings.Operator.Args, in.entrance(serving)
	endpoints := &api.Endpoints{SQL: address(e.host, e.sql), HTTP: httpURL(e.tlsSecret != "", e.host, e.http)}
	if in.Settings.Console.Enabled {
		f := in.console()
		endpoints.Console = httpURL(f.servesTLS(), in.host(f.name), args.ConsoleHTTPPort)
	}
	return endpoints
}

func (in *Instance) frontEndFiles(f *frontEnd) *corev1.ConfigMap {
	return filesConfigMap(in.componentMeta(f.app, f.name), f.Files)
}

func (in *Instance) deployment(f *frontEnd, serving api.Generation) *appsv1.Deployment {
	// The selector is immutable, so it stays the operator's.
	selector := in.appLabels(f.app)
	selector[api.LabelName], selector["app"] = f.name, f.app

	d := &appsv1.Deployment{
		TypeMeta:   typeMeta("apps/v1", "Deployment"),
		ObjectMeta: in.componentMeta(f.app, f.name),
		Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: selector},
			Strategy: f.strategy(),
			Template: patched(f.pod(f, serving), f.PodTemplate),
		},
	}
	if !f.Autoscaled {
		d.Spec.Replicas = cmp.Or(f.replicas, new(int32(defaultReplicas)))
	}
	return d
}

// frontEndPod returns a pod that needs nothing of Kubernetes, around its main container.
func (in *Instance) frontEndPod(f *frontEnd, main corev1.Container) corev1.PodTemplateSpec {
	main.Resources = resourcesOr(f.resources, f.defaults.DefaultResources)
	pod := in.placedPod(&f.defaults.Placement, main)
	pod.AutomountServiceAccountToken = new(false)
	pod.EnableServiceLinks = new(false)
	pod.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{
		MaxSkew:           1,
		TopologyKey:       corev1.LabelHostname,
		WhenUnsatisfiable: corev1.ScheduleAnyway,
		LabelSelector:     &metav1.LabelSelector{MatchLabels: selectName(f.name)},
	}}
	mountFiles(&pod, in.frontEndFiles(f), f.Files)

	labels := in.componentLabels(f.app)
	labels[api.LabelName] = f.name
	return corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: pod}
}

// disruptionBudget never blocks a drain: one pod may always go, and so may any that is unready.
func (in *Instance) disruptionBudget(f *frontEnd) *policyv1.PodDisruptionBudget {
	return &policyv1.PodDisruptionBudget{
		TypeMeta:   typeMeta("policy/v1", "PodDisruptionBudget"),
		ObjectMeta: in.componentMeta(f.app, f.name),
		Spec: policyv1.PodDisruptionBudgetSpec{
			Selector:                   &metav1.LabelSelector{MatchLabels: selectName(f.name)},
			MaxUnavailable:             new(intstr.FromInt32(1)),
			UnhealthyPodEvictionPolicy: new(policyv1.AlwaysAllow),
		},
	}
}

func (in *Instance) externalService(f *frontEnd) *corev1.Service {
	s := service(in.componentMeta(f.app, f.name+"-external"), f.name, f.ports)
	s.Annotations = merged(f.Service.Annotations)
	if f.loadBalanced() {
		s.Spec.Type = corev1.ServiceTypeLoadBalancer
		s.Spec.LoadBalancerSourceRanges = f.Service.LoadBalancerSourceRanges
		if class := f.Service.LoadBalancerClass; class != "" {
			// The class is immutable, so another class is another Service.
			s.Name, s.Spec.LoadBalancerClass = s.Name+"-"+shortDigest(class), &class
		}
	}
	return s
}
