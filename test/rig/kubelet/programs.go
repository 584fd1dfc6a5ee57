package kubelet

import (
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/function-materialize/function-materialize/test/rig/process"
)

// Exec is the Program of an image whose entrypoint is a real program. Mount
// paths in its arguments and variables are changed to where the volumes are.
func Exec(program string) Program {
	return func(ctx context.Context, c *Container) int {
		p, err := c.Process(ctx, program)
		if err != nil {
			return c.Fail(err)
		}
		if err := p.Start(); err != nil {
			return c.Fail(err)
		}
		select {
		case <-p.Exited():
		case <-ctx.Done():
			if errors.Is(context.Cause(ctx), errTerminated) {
				p.Stop()
			}
			p.Kill()
		}
		return p.ExitCode()
	}
}

// Process returns what Exec would start.
func (c *Container) Process(ctx context.Context, program string) (*process.Process, error) {
	kubeconfig, err := c.Kubeconfig(ctx)
	if err != nil {
		return nil, err
	}
	p := &process.Process{Path: program, Log: c.Log, Env: append(c.k.ProxyEnv(), "KUBECONFIG="+kubeconfig, "HOME="+c.Root)}
	for _, arg := range c.Args {
		p.Args = append(p.Args, c.relocate(arg))
	}
	for name, value := range c.Env {
		p.Env = append(p.Env, name+"="+c.relocate(value))
	}
	return p, nil
}

// A path is a whole value, or follows an equals sign.
var absolutePath = regexp.MustCompile(`(?:^|=)/[^=]*`)

func (c *Container) relocate(text string) string {
	return absolutePath.ReplaceAllStringFunc(text, func(match string) string {
		i := strings.Index(match, "/")
		mounted := slices.ContainsFunc(c.Spec.VolumeMounts, func(m corev1.VolumeMount) bool {
			return strings.HasPrefix(match[i:]+"/", strings.TrimSuffix(m.MountPath, "/")+"/")
		})
		if !mounted {
			return match
		}
		return match[:i] + c.Root + match[i:]
	})
}

// Idle is the Program of a server that only has to be up. It answers 200 on each declared port.
func Idle(ctx context.Context, c *Container) int {
	for _, port := range c.Spec.Ports {
		listener, err := c.Listen(ctx, int(port.ContainerPort))
		if err != nil {
			return c.Fail(err)
		}
		server := &httptest.Server{Listener: listener, Config: &http.Server{
			Handler:           http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}),
			ErrorLog:          log.New(io.Discard, "", 0),
			ReadHeaderTimeout: time.Minute,
		}}
		if c.probedOverTLS(port) {
			server.StartTLS()
		} else {
			server.Start()
		}
		defer server.Close()
	}
	<-ctx.Done()
	return 0
}

func (c *Container) probedOverTLS(port corev1.ContainerPort) bool {
	return slices.ContainsFunc([]*corev1.Probe{c.Spec.StartupProbe, c.Spec.ReadinessProbe, c.Spec.LivenessProbe}, func(p *corev1.Probe) bool {
		return p != nil && p.HTTPGet != nil && p.HTTPGet.Scheme == corev1.URISchemeHTTPS && c.portNumber(p.HTTPGet.Port) == int(port.ContainerPort)
	})
}
