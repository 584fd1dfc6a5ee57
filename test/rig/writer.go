package rig

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/environmentd"
)

const (
	writeInterval = 10 * time.Millisecond
	writeTimeout  = 2 * time.Second
)

// A Writer is a client that keeps writing through an instance's public Service, and reconnects.
type Writer struct {
	backends *environmentd.Backends
	stop     context.CancelFunc
	stopped  chan struct{}

	mu   sync.Mutex
	acks []ack
}

type ack struct {
	value      string
	generation int64
	at         time.Time
}

// Writes is what a Writer saw.
type Writes struct {
	Acknowledged int
	// Lost counts the acknowledged writes that the last leader's catalog lacks.
	Lost int
	// Generations are those that acknowledged writes, in the order in which they did.
	Generations []int64
	// Gaps run from each generation's last acknowledgement to the next one's first.
	Gaps []time.Duration
}

// StartWriter returns once the first write is acknowledged. The writer runs until ctx ends or it is finished.
func (in *Instance) StartWriter(ctx context.Context) (*Writer, error) {
	var mz *api.Materialize
	// The operator's status has no observedGeneration, which Await needs.
	if err := Eventually(ctx, func(ctx context.Context) (err error) {
		if mz, err = in.Get(ctx); err == nil && mz.Status.ResourceID == "" {
			return fmt.Errorf("%s/%s is %s", in.Namespace, in.Name, Describe(mz))
		}
		return err
	}); err != nil {
		return nil, err
	}
	address := api.Identity{ResourceID: mz.Status.ResourceID}.PublicService() + "." + in.Namespace + ".svc.cluster.local:6875"
	return in.rig.StartWriter(ctx, func(ctx context.Context) (net.Conn, error) { return in.rig.Dial(ctx, "tcp", address) })
}

// StartWriter is an Instance's StartWriter, for a client with its own way to connect.
func (r *Rig) StartWriter(ctx context.Context, dial func(context.Context) (net.Conn, error)) (*Writer, error) {
	w := &Writer{backends: &r.Backends, stopped: make(chan struct{})}
	ctx, w.stop = context.WithCancel(ctx)
	go func() {
		defer close(w.stopped)
		for ; ctx.Err() == nil; time.Sleep(writeInterval) {
			if conn, err := dial(ctx); err == nil {
				w.writeUntilRefused(ctx, conn)
			}
		}
	}()
	if err := w.Await(ctx, 0); err != nil {
		w.stop()
		return nil, err
	}
	return w, nil
}

// Await waits for a new acknowledgement, from this generation or a later one.
func (w *Writer) Await(ctx context.Context, generation int64) error {
	since := time.Now()
	return Eventually(ctx, func(context.Context) error {
		w.mu.Lock()
		defer w.mu.Unlock()
		if len(w.acks) == 0 {
			return errors.New("no write is acknowledged")
		}
		if last := w.acks[len(w.acks)-1]; last.at.Before(since) || last.generation < generation {
			return fmt.Errorf("the last write was acknowledged by generation %d, %s ago", last.generation, time.Since(last.at))
		}
		return nil
	})
}

// First returns when a generation first acknowledged a write, or the zero time.
func (w *Writer) First(generation int64) time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, a := range w.acks {
		if a.generation == generation {
			return a.at
		}
	}
	return time.Time{}
}

// Finish waits for one more acknowledgement, stops, and looks for every write in the catalog that took the last.
func (w *Writer) Finish(ctx context.Context) (Writes, error) {
	err := w.Await(ctx, 0)
	w.stop()
	<-w.stopped

	stored := map[string]bool{}
	for _, catalog := range w.backends.Catalogs() {
		if slices.Contains(catalog.Writes(), w.acks[len(w.acks)-1].value) {
			for _, value := range catalog.Writes() {
				stored[value] = true
			}
		}
	}
	writes := Writes{Acknowledged: len(w.acks), Generations: []int64{w.acks[0].generation}}
	for i, a := range w.acks {
		if !stored[a.value] {
			writes.Lost++
		}
		if i > 0 && a.generation != w.acks[i-1].generation {
			writes.Generations = append(writes.Generations, a.generation)
			writes.Gaps = append(writes.Gaps, a.at.Sub(w.acks[i-1].at))
		}
	}
	return writes, err
}

func (w *Writer) writeUntilRefused(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	client := environmentd.NewClient(conn)
	for ; ctx.Err() == nil && conn.SetDeadline(time.Now().Add(writeTimeout)) == nil; time.Sleep(writeInterval) {
		value := rand.Text()
		generation, err := client.Write(value)
		if err != nil {
			return
		}
		w.mu.Lock()
		w.acks = append(w.acks, ack{value: value, generation: generation, at: time.Now()})
		w.mu.Unlock()
	}
}
