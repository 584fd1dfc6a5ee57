// Package canary proves that a pod of the instance's ServiceAccount gets cloud
// credentials. It throws them away unread, and its exit status is its answer.
package canary

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

const (
	requestTimeout = 10 * time.Second
	retryInterval  = 2 * time.Second
	maxAnswer      = 1 << 20
)

// Command is the canary subcommand.
type Command struct {
	Cloud   string        `arg:""       enum:"eks,gke" help:"Whose credentials to expect: eks or gke."`
	Timeout time.Duration `default:"1m" help:"How long a binding may take to reach this pod."`

	EKS PodIdentity      `embed:""`
	GKE WorkloadIdentity `embed:""`
}

// Run returns nil once credentials have arrived.
func (c *Command) Run(ctx context.Context) error {
	check := c.GKE.check
	if c.Cloud == "eks" {
		check = c.EKS.check
	}
	deadline := time.Now().Add(c.Timeout)
	for {
		err := check(ctx)
		if err == nil || errors.Is(err, errNotInjected) || time.Until(deadline) < retryInterval {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(retryInterval):
		}
	}
}

// client takes no proxy and follows no redirect: these servers know a pod by
// its own address, and nobody else may see its token.
var client = &http.Client{
	Transport:     &http.Transport{},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	Timeout:       requestTimeout,
}

// get never puts the answer in an error, since it may hold credentials.
func get(ctx context.Context, url, header, value string) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set(header, value)
	rsp, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	defer rsp.Body.Close()
	if rsp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answers with status %d", url, rsp.StatusCode)
	}
	return io.ReadAll(io.LimitReader(rsp.Body, maxAnswer))
}
