package rig

import (
	"context"
	"net"

	"github.com/function-materialize/function-materialize/test/rig/kubelet"
)

func (r *Rig) startPods(context.Context) error {
	pods, err := kubelet.Start(r.life, r.Kube, r.Config, r.path("pods")) // Pods outlive the start.
	if err != nil {
		return err
	}
	r.Pods = pods
	r.tasks.Go(pods.Wait)
	for _, image := range []string{"balancerd", "console", "clusterd"} {
		pods.Register(image, kubelet.Idle)
	}
	pods.Register("environmentd", r.runEnvironmentd)
	pods.Register(FunctionName, kubelet.Exec(FunctionName))
	return nil
}

// Dial connects to NAME.NAMESPACE.svc.cluster.local:PORT as a pod would.
func (r *Rig) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	return r.Pods.Dial(ctx, network, address)
}
