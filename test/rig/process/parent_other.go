//go:build !linux

package process

import "syscall"

// Only Linux can signal a child when its parent dies. Elsewhere it shares the parent's process group.
func tiedToParent() *syscall.SysProcAttr { return nil }
