package kubelet

import (
	"context"
	"math/rand/v2"
	"net"
	"os"
	"regexp"
	"slices"
	"strconv"
	"syscall"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
)

var (
	serviceHost = regexp.MustCompile(`^([a-z0-9-]+)\.([a-z0-9-]+)(?:\.svc(?:\.cluster\.local\.?)?)?$`)

	errRefused = &net.OpError{Op: "dial", Net: "tcp", Err: os.NewSyscallError("connect", syscall.ECONNREFUSED)}
)

// Dial connects to NAME.NAMESPACE.svc.cluster.local:PORT as a pod would: to
// one of the ready pods that the Service selects now. It reaches nothing else.
func (k *Kubelet) Dial(ctx context.Context, _, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	unknown := &net.DNSError{Name: host, Err: "no such host", IsNotFound: true}
	match := serviceHost.FindStringSubmatch(host)
	if match == nil {
		return nil, unknown
	}
	service, err := k.services.Services(match[2]).Get(match[1])
	if err != nil {
		return nil, unknown
	}
	endpoints := k.endpoints(service)
	if len(endpoints) == 0 && service.Spec.ClusterIP == corev1.ClusterIPNone {
		return nil, unknown
	}
	i := slices.IndexFunc(service.Spec.Ports, func(p corev1.ServicePort) bool { return strconv.Itoa(int(p.Port)) == port })
	if len(endpoints) == 0 || i < 0 {
		return nil, errRefused
	}
	for _, c := range endpoints[rand.IntN(len(endpoints))].runningContainers() {
		if conn, err := c.dial(ctx, service.Spec.Ports[i].TargetPort); err == nil {
			return conn, nil
		}
	}
	return nil, errRefused
}

func (k *Kubelet) endpoints(service *corev1.Service) []*worker {
	if len(service.Spec.Selector) == 0 {
		return nil
	}
	selector := labels.SelectorFromSet(service.Spec.Selector)
	return slices.DeleteFunc(k.workersIn(service.Namespace), func(w *worker) bool {
		pod := w.pod.Load()
		serving := w.ready.Load() && pod.DeletionTimestamp == nil
		return !selector.Matches(labels.Set(pod.Labels)) || !serving && !service.Spec.PublishNotReadyAddresses
	})
}
