package kubelet

import (
	"context"
	"crypto/tls"
	"math/rand/v2"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// A real container has bound its ports, if it does so at once, before the kubelet first probes it.
const minProbeDelay = 100 * time.Millisecond

// ProbeRestartsLate adds a random part of a probe's period to its initial delay
// after a restart, since a kubelet's timers belong to the pod and run on.
func (k *Kubelet) ProbeRestartsLate() { k.probeLate.Store(true) }

// probe runs the container's probes until ctx ends.
func (c *Container) probe(ctx context.Context, setReady func(bool)) {
	if p := c.Spec.StartupProbe; p != nil {
		started := false
		c.repeat(ctx, p, func(passed bool) bool {
			started = passed
			return false
		})
		if !started {
			c.stop(errKilled)
			return
		}
		setReady(c.Spec.ReadinessProbe == nil)
	}
	var probes sync.WaitGroup
	defer probes.Wait()
	if p := c.Spec.ReadinessProbe; p != nil {
		probes.Go(func() {
			c.repeat(ctx, p, func(passed bool) bool {
				setReady(passed)
				return true
			})
		})
	}
	if p := c.Spec.LivenessProbe; p != nil {
		c.repeat(ctx, p, func(passed bool) bool {
			if !passed {
				c.stop(errKilled)
			}
			return passed
		})
	}
}

// repeat calls verdict each time that the probe reaches one of its thresholds, until verdict returns false.
func (c *Container) repeat(ctx context.Context, p *corev1.Probe, verdict func(passed bool) bool) {
	var last bool
	var streak int32
	pause := max(seconds(p.InitialDelaySeconds), minProbeDelay)
	if c.restarted && c.k.probeLate.Load() {
		pause += rand.N(seconds(p.PeriodSeconds))
	}
	for ; sleep(ctx, pause); pause = seconds(p.PeriodSeconds) {
		passed := c.check(ctx, p)
		if passed != last {
			last, streak = passed, 0
		}
		streak++
		threshold := p.FailureThreshold
		if passed {
			threshold = p.SuccessThreshold
		}
		if streak == threshold && !verdict(passed) {
			return
		}
	}
}

// check runs a TCP or HTTP probe. Any other kind fails, since it cannot be run.
func (c *Container) check(ctx context.Context, p *corev1.Probe) bool {
	ctx, cancel := context.WithTimeout(ctx, seconds(p.TimeoutSeconds))
	defer cancel()
	if p.TCPSocket != nil {
		conn, err := c.dial(ctx, p.TCPSocket.Port)
		return err == nil && conn.Close() == nil
	}
	if p.HTTPGet == nil {
		return false
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.ToLower(string(p.HTTPGet.Scheme))+"://pod"+p.HTTPGet.Path, nil)
	if err != nil {
		return false
	}
	transport := &http.Transport{
		DialContext:       func(ctx context.Context, _, _ string) (net.Conn, error) { return c.dial(ctx, p.HTTPGet.Port) },
		TLSClientConfig:   &tls.Config{InsecureSkipVerify: true}, // A kubelet does not verify either.
		DisableKeepAlives: true,
	}
	response, err := transport.RoundTrip(request)
	return err == nil && response.Body.Close() == nil && response.StatusCode < http.StatusBadRequest
}

func seconds(n int32) time.Duration { return time.Duration(n) * time.Second }
