package main

import "context"

// idle keeps a pod running: the Secrets Store CSI driver syncs a Secret only for such a pod.
type idle struct{}

// Run returns when the pod is told to stop.
func (idle) Run(ctx context.Context) error { //nolint:unparam // kong asks for this signature.
	<-ctx.Done()
	return nil
}
