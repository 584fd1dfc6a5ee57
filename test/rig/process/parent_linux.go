package process

import "syscall"

// The child has a process group of its own, so that Ctrl-C reaches only the parent, which stops it in order.
func tiedToParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
}
