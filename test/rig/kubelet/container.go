package kubelet

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// ExitKilled is the exit code of a container that was killed.
const ExitKilled = 137

// A Program is what an image does. It returns its exit code, and must return when ctx ends.
type Program func(ctx context.Context, c *Container) int

// A Container is one run of one of a pod's containers.
type Container struct {
	Pod  *corev1.Pod
	Spec *corev1.Container
	// Args and Env have every reference resolved.
	Args []string
	Env  map[string]string
	// Root is the folder under which its volumes are mounted.
	Root string
	// Log is the file for its output.
	Log string

	k         *Kubelet
	program   Program
	restarted bool
	stop      context.CancelCauseFunc
	exited    chan struct{}

	mu        sync.Mutex
	listeners map[int]net.Listener
}

// Path returns where a path inside the container is on this machine.
func (c *Container) Path(inside string) string { return filepath.Join(c.Root, inside) }

// Listen opens a loopback listener that probes and Services reach as the pod's port. It closes when the container exits.
func (c *Container) Listen(ctx context.Context, port int) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.listeners == nil {
		c.listeners = map[int]net.Listener{}
	}
	c.listeners[port] = listener
	return &portListener{Listener: listener, c: c, port: port}, nil
}

// Logf adds a line to the container's log.
func (c *Container) Logf(format string, args ...any) {
	log, err := os.OpenFile(c.Log, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return
	}
	_, _ = fmt.Fprintln(log, time.Now().Format(time.RFC3339Nano), fmt.Sprintf(format, args...))
	_ = log.Close()
}

// Fail logs why the container cannot go on, and returns its exit code.
func (c *Container) Fail(err error) int {
	c.Logf("%v", err)
	return 1
}

// portListener forgets its port before it closes, since the kernel may give the number to someone else.
type portListener struct {
	net.Listener

	c    *Container
	port int
}

func (l *portListener) Close() error {
	l.c.mu.Lock()
	defer l.c.mu.Unlock()
	delete(l.c.listeners, l.port)
	return l.Listener.Close()
}

func (c *Container) closeListeners() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, listener := range c.listeners {
		_ = listener.Close()
	}
	clear(c.listeners)
}

func (c *Container) portNumber(port intstr.IntOrString) int {
	for _, declared := range c.Spec.Ports {
		if port.Type == intstr.String && declared.Name == port.StrVal {
			return int(declared.ContainerPort)
		}
	}
	return int(port.IntVal)
}

func (c *Container) dial(ctx context.Context, port intstr.IntOrString) (net.Conn, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	listener := c.listeners[c.portNumber(port)]
	if listener == nil {
		return nil, errRefused
	}
	return new(net.Dialer).DialContext(ctx, "tcp", listener.Addr().String())
}
