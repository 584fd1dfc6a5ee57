package live

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/prometheus/procfs"

	"github.com/function-materialize/function-materialize/test/bench/figures"
	"github.com/function-materialize/function-materialize/test/rig"
	"github.com/function-materialize/function-materialize/test/rig/kubelet"
	"github.com/function-materialize/function-materialize/test/rig/process"
	"github.com/function-materialize/function-materialize/test/rig/proxy"
)

const jobStarts = 20

// Job measures the handoff Job of one upgrade. It counts as ready at its first leader
// call, which it makes only once it has read its orders from the API server.
func Job(ctx context.Context, r *rig.Rig) (figures.Set, error) {
	s, err := installOurs(ctx, r, "job")
	if err != nil {
		return nil, err
	}
	var starts []time.Duration
	var memory procfs.ProcStatus
	measured := make(chan error, 1)
	r.Pods.Register(rig.FunctionName, func(ctx context.Context, c *kubelet.Container) int {
		// The rollout waits for its Job, so the machine goes quiet.
		err := awaitQuiet(ctx, r, 0, time.Second)
		if err == nil {
			starts, memory, err = runJob(ctx, r, c)
		}
		measured <- err
		return kubelet.ExitKilled
	})
	upgraded := make(chan error, 1)
	go func() {
		_, err := s.advance(ctx)
		upgraded <- err
	}()
	select {
	case err = <-measured:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	return figures.Set{
		"job_start":          figures.Times(figures.Percentile(starts, 95), figures.JobStartLimit),
		"job_memory":         figures.Sizes(float64(memory.VmHWM), figures.JobMiB<<20),
		"job_memory_private": figures.Sizes(float64(memory.RssAnon), figures.JobMiB<<20),
	}, <-upgraded
}

// runJob starts a Job's program several times, and then leaves it to do its work until the pod is deleted.
func runJob(ctx context.Context, r *rig.Rig, c *kubelet.Container) (starts []time.Duration, memory procfs.ProcStatus, err error) {
	program := filepath.Join(r.Dir, "unpacked")
	if err := unpack(program); err != nil {
		return nil, memory, err
	}
	var p *process.Process
	for range jobStarts {
		if p != nil {
			p.Kill()
		}
		called := make(chan time.Time, 1)
		var first sync.Once
		env, err := proxy.Serve(ctx, func(ctx context.Context, network, address string) (net.Conn, error) {
			first.Do(func() { called <- time.Now() })
			return r.Dial(ctx, network, address)
		})
		var processErr error
		if p, processErr = c.Process(ctx, program); err != nil || processErr != nil {
			return nil, memory, errors.Join(err, processErr)
		}
		p.Env = append(p.Env, env...)
		began := time.Now()
		if err := p.Start(); err != nil {
			return nil, memory, err
		}
		select {
		case at := <-called:
			starts = append(starts, at.Sub(began))
		case <-p.Exited():
			return nil, memory, errors.New("the Job exited")
		}
	}
	defer p.Kill()
	<-ctx.Done()
	proc, err := procfs.NewProc(p.PID())
	if err != nil {
		return nil, memory, err
	}
	memory, err = proc.NewStatus()
	return starts, memory, err
}

// unpack writes the function's program as a container runtime does, from a stream. The file that
// the linker has just written is cached in larger blocks, which count whole once a byte is read.
func unpack(to string) error {
	path, err := exec.LookPath(rig.FunctionName)
	if err != nil {
		return err
	}
	program, readErr := os.ReadFile(path)
	file, err := os.OpenFile(to, os.O_CREATE|os.O_WRONLY, 0o700)
	if err := errors.Join(readErr, err); err != nil {
		return err
	}
	_, err = io.Copy(file, io.LimitReader(bytes.NewReader(program), int64(len(program))))
	return errors.Join(err, file.Close())
}
