//go:build unix

package daemon

import "syscall"

// detached gives the server a session of its own, out of reach of the terminal's signals.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
