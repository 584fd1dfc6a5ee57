package compose

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/function-materialize/function-materialize/api"
)

// PublicService returns the Service that leads clients to generation selects.
func (in *Instance) PublicService(selects int64, headless bool) *corev1.Service {
	s := service(in.meta(in.Identity.PublicService()), in.Identity.Environmentd(selects), in.environmentdServicePorts())
	s.Labels[api.LabelEnvironmentID] = in.Identity.EnvironmentID
	if headless {
		s.Spec.ClusterIP = corev1.ClusterIPNone
	}
	return s
}

// GenerationServices returns generation n's Services, which follow from the identity alone.
func (in *Instance) GenerationServices(n int64) []*corev1.Service {
	return []*corev1.Service{in.generationService(n), in.pubsubService(n)}
}

// generationService lists an unready pod too, so that the handoff Job waits for no probe.
func (in *Instance) generationService(n int64) *corev1.Service {
	name := in.Identity.Environmentd(n)
	s := service(in.meta(name), name, in.environmentdServicePorts())
	s.Spec.PublishNotReadyAddresses = true
	return s
}

func (in *Instance) pubsubService(n int64) *corev1.Service {
	s := service(in.meta(in.Identity.PersistPubsub(n)), in.Identity.Environmentd(n), []corev1.ServicePort{servicePort("grpc", in.ports().PersistPubsub)})
	s.Spec.ClusterIP = corev1.ClusterIPNone
	return s
}

func (in *Instance) environmentdServicePorts() []corev1.ServicePort {
	ports := in.ports()
	return []corev1.ServicePort{
		servicePort("sql", ports.SQL),
		servicePort("https", ports.HTTP), // The operator's name for it, even without TLS.
		servicePort("internal-sql", ports.InternalSQL),
		servicePort("internal-http", ports.InternalHTTP),
	}
}

func service(meta metav1.ObjectMeta, selects string, ports []corev1.ServicePort) *corev1.Service {
	return &corev1.Service{
		TypeMeta:   typeMeta("v1", "Service"),
		ObjectMeta: meta,
		Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeClusterIP, Selector: selectName(selects), Ports: ports},
	}
}

// servicePort sets the target port, which would otherwise be encoded as 0.
func servicePort(name string, port int32) corev1.ServicePort {
	return corev1.ServicePort{Name: name, Protocol: corev1.ProtocolTCP, Port: port, TargetPort: intstr.FromInt32(port)}
}

func selectName(name string) map[string]string { return map[string]string{api.LabelName: name} }
