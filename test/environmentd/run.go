package environmentd

import (
	"context"
	"fmt"
	"net"
	"strings"
	"sync"
	"time"
)

// Container is what a pod runner knows when it starts environmentd.
type Container struct {
	Image string
	Args  []string
	Env   map[string]string
	// ReadFile reads a path in the container's file system.
	ReadFile func(path string) ([]byte, error)
	// Listen opens a container port. Run closes the listener when the port closes.
	Listen   func(port int) (net.Listener, error)
	Backends *Backends
	Delays   Delays
	Faults   Faults

	// PostgreSQL is the address of a server that stands behind the SQL ports. Optional.
	PostgreSQL string
	// OnEvent is called for each event, in order, on Run's goroutine. Optional.
	OnEvent func(Event)
	// OnReplicas is called once the catalog is open, when environmentd would
	// create its clusterd replicas. It has a goroutine of its own. Optional.
	OnReplicas func(context.Context, Replicas)
}

// Replicas describes the clusterd that a process wants. The real ones are owned by
// whatever owns environmentd's pod.
type Replicas struct {
	// Name is that of one replica's StatefulSet and Service.
	Name       string
	Generation int64
	Image      string
	// Labels are the pods' labels and the selector.
	Labels map[string]string
	// Leader is set on a read-write boot, which deletes lower generations' replicas.
	Leader bool
}

// Run runs a container until it exits or ctx is done, and returns its exit code.
// The error says why it refused to start. A fenced container closes its ports and
// keeps running.
func Run(ctx context.Context, c Container) (int, error) {
	cfg, err := readConfig(&c)
	if err != nil {
		return ExitRefused, err
	}
	s := &server{container: &c, config: cfg, sqlUp: make(chan struct{})}
	defer s.tasks.Wait()
	ports, closePorts := context.WithCancel(ctx)
	defer closePorts()

	s.start()
	for {
		events, changed, due := s.poll(ctx)
		for _, event := range events {
			switch event.Kind {
			case EventBound:
				if err := s.openPorts(ports); err != nil {
					return ExitRefused, err
				}
			case EventCatchingUp, EventIsLeader:
				if c.OnReplicas != nil {
					s.tasks.Go(func() { c.OnReplicas(ports, cfg.replicas(event.Kind == EventIsLeader)) })
				}
			case EventSQLUp, EventReadOnlyUp:
				close(s.sqlUp)
			case EventFenced, EventExit:
				closePorts()
			default:
			}
			if c.OnEvent != nil {
				c.OnEvent(event)
			}
			if event.Kind == EventExit {
				return s.process.exitCode, nil
			}
		}
		select {
		case <-ctx.Done():
		case <-changed:
		case <-due:
		}
	}
}

// server is a Process behind sockets.
type server struct {
	container *Container
	config    *config
	sqlUp     chan struct{}
	sessions  sync.Map
	tasks     sync.WaitGroup

	// Guarded by the backends' lock.
	process *Process
	events  []Event
}

func (s *server) start() {
	b := s.container.Backends
	b.mu.Lock()
	defer b.mu.Unlock()
	s.process = &Process{
		Catalog: b.catalog(s.config.location), Generation: s.config.generation, Version: s.config.version,
		Delays: s.container.Delays, Faults: s.container.Faults,
		OnEvent: func(e Event) {
			s.events = append(s.events, e)
			b.announceChange()
		},
	}
	s.process.Start(time.Now())
}

// with calls f on the up-to-date process.
func (s *server) with(f func(p *Process, now time.Time)) {
	s.container.Backends.mu.Lock()
	defer s.container.Backends.mu.Unlock()
	now := time.Now()
	s.process.Advance(now)
	f(s.process, now)
}

// poll returns the events since its last call, and what to wait on for more.
func (s *server) poll(ctx context.Context) (events []Event, changed <-chan struct{}, due <-chan time.Time) {
	s.with(func(p *Process, now time.Time) {
		if ctx.Err() != nil {
			p.Exit(ExitKilled, now)
		}
		events, s.events = s.events, nil
		changed = s.container.Backends.nextChange()
		if at, ok := p.Next(); ok {
			due = time.After(at.Sub(now))
		}
	})
	return events, changed, due
}

// openPorts serves every listener until ctx is done.
func (s *server) openPorts(ctx context.Context) error {
	for _, l := range s.config.listeners {
		socket, err := s.container.Listen(l.port)
		if err != nil {
			return fmt.Errorf("cannot listen on port %d: %w", l.port, err)
		}
		serve := s.serveSQL
		if l.http {
			serve = s.serveHTTP
		}
		s.tasks.Go(func() { serve(ctx, l, socket) })
	}
	return nil
}

func (c *config) replicas(leader bool) Replicas {
	id := fmt.Sprintf("u1-replica-u1-gen-%d", c.generation)
	labels := map[string]string{
		"environmentd.materialize.cloud/namespace":  "cluster",
		"environmentd.materialize.cloud/service-id": id,
	}
	for _, label := range c.flags["orchestrator-kubernetes-service-label"] {
		key, value, _ := strings.Cut(label, "=")
		labels[key] = value
	}
	return Replicas{
		Name:       c.flags.last("orchestrator-kubernetes-name-prefix") + "cluster-" + id,
		Generation: c.generation, Image: c.flags.last("clusterd-image"), Labels: labels, Leader: leader,
	}
}
