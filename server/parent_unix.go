//go:build !windows

package server

import (
	"errors"
	"syscall"
)

// watchProcess returns a test of whether a process has ended, and a function that frees it.
func watchProcess(id int) (isGone func() bool, release func()) {
	return func() bool { return errors.Is(syscall.Kill(id, 0), syscall.ESRCH) }, func() {}
}
