//go:build !windows

package container

import (
	"os"
	"syscall"
)

// Should a FIFO have taken the file's place, opening must not block.
const readFlags = os.O_RDONLY | syscall.O_NONBLOCK

func openShared(path string) (*os.File, error) { return os.OpenFile(path, readFlags, 0) }

// createTemporary makes a file that has no name, so that nothing is left however the process ends.
func createTemporary() (*os.File, error) {
	file, err := os.CreateTemp("", "jscls-")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}
