//go:build !windows

package container

import (
	"os"
	"syscall"
)

// Should a FIFO have taken the file's place, opening must not block.
const readFlags = os.O_RDONLY | syscall.O_NONBLOCK

func openShared(path string) (*os.File, error) { return os.OpenFile(path, readFlags, 0) }
