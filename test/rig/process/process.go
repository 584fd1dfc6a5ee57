// Package process runs programs that end when their parent does.
package process

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"time"
)

const stopGrace = 30 * time.Second

// A Process is a program that can be stopped and started again.
type Process struct {
	Path string
	Args []string
	// Env is the whole environment. Nothing is inherited, so neither is a proxy or a kubeconfig.
	Env []string
	// Log is the file that its output is added to.
	Log string

	mu  sync.Mutex
	cmd *exec.Cmd
	// exited closes when cmd has been waited for.
	exited chan struct{}
}

// Start starts the program, unless it is running.
func (p *Process) Start() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.running() {
		return nil
	}
	log, err := os.OpenFile(p.Log, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	cmd := exec.Command(p.Path, p.Args...) //nolint:noctx // It runs until it is told to stop.
	cmd.Env = append([]string{}, p.Env...)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = tiedToParent()

	started, exited := make(chan error), make(chan struct{})
	go func() {
		// The kernel ties a child to the thread that started it, so that thread must stay.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(exited)
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait() // ExitCode reports the outcome.
		}
	}()
	if err := errors.Join(<-started, log.Close()); err != nil {
		return fmt.Errorf("cannot start %s: %w", p.Path, err)
	}
	p.cmd, p.exited = cmd, exited
	return nil
}

// Stop asks the program to end, and waits. It kills one that takes too long.
func (p *Process) Stop() {
	p.signal(syscall.SIGTERM)
	select {
	case <-p.Exited():
	case <-time.After(stopGrace):
		p.Kill()
	}
}

// Kill ends the program at once, as a crash would.
func (p *Process) Kill() {
	p.signal(syscall.SIGKILL)
	<-p.Exited()
}

// Freeze stops the program in its tracks, with its connections open, until it is thawed.
func (p *Process) Freeze() (thaw func()) {
	p.signal(syscall.SIGSTOP)
	return func() { p.signal(syscall.SIGCONT) }
}

// Restart kills the program and starts it again.
func (p *Process) Restart() error {
	p.Kill()
	return p.Start()
}

// Exited returns a channel that is closed once the latest run is over.
func (p *Process) Exited() <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.exited == nil {
		p.exited = make(chan struct{})
		close(p.exited)
	}
	return p.exited
}

// ExitCode waits for the latest run to end, and returns its exit code as a container runtime reports it.
func (p *Process) ExitCode() int {
	<-p.Exited()
	p.mu.Lock()
	defer p.mu.Unlock()
	if status, ok := p.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return p.cmd.ProcessState.ExitCode()
}

// PID returns the process id of the latest run.
func (p *Process) PID() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.cmd.Process.Pid
}

func (p *Process) signal(s os.Signal) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.running() {
		_ = p.cmd.Process.Signal(s) // It fails only when the program has just ended.
	}
}

func (p *Process) running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return p.cmd != nil
	}
}
