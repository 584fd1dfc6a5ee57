package live

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/rig"
)

func (s *subject) address(service string, port int32) string {
	return fmt.Sprintf("%s.%s.svc.cluster.local:%d", service, s.namespace, port)
}

func (s *subject) dialSQL(ctx context.Context, service string) (net.Conn, error) {
	return s.rig.Dial(ctx, "tcp", s.address(service, api.Ports{}.OrStandard().SQL))
}

// startWriter starts a client of the public Service. With a cache time, the client treats
// the Service as headless: it connects to the pod that a DNS cache last found behind it.
func (s *subject) startWriter(ctx context.Context, cacheTime time.Duration) (*rig.Writer, error) {
	if cacheTime == 0 {
		return s.rig.StartWriter(ctx, func(ctx context.Context) (net.Conn, error) { return s.dialSQL(ctx, s.id.PublicService()) })
	}
	var cached atomic.Int64
	cached.Store(s.resolve(ctx))
	go func() {
		// Other clients keep the cache filled, so it expires at any moment of the upgrade.
		for wait := rand.N(cacheTime); pause(ctx, wait) == nil; wait = cacheTime {
			cached.Store(s.resolve(ctx))
		}
	}()
	return s.rig.StartWriter(ctx, func(ctx context.Context) (net.Conn, error) {
		return s.dialSQL(ctx, s.id.Environmentd(cached.Load()))
	})
}

// resolve returns the generation whose ready pod is behind the public Service, or else 0. DNS caches both answers.
func (s *subject) resolve(ctx context.Context) int64 {
	service, err := s.rig.Kube.CoreV1().Services(s.namespace).Get(ctx, s.id.PublicService(), metav1.GetOptions{})
	if err != nil {
		return 0
	}
	pod, err := s.rig.Kube.CoreV1().Pods(s.namespace).Get(ctx, s.id.Pod(selectedBy(service)), metav1.GetOptions{})
	if err != nil || len(pod.Status.ContainerStatuses) == 0 || !pod.Status.ContainerStatuses[0].Ready {
		return 0
	}
	return selectedBy(service)
}
