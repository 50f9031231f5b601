//go:build unix

package container

import (
	"path/filepath"
	"syscall"
	"testing"
)

func TestFIFOsDoNotBlock(t *testing.T) {
	dir := t.TempDir()
	fifo := filepath.Join(dir, "a.BLOB")
	must(0, syscall.Mkfifo(fifo, 0o600))
	wantRefusal(t, fifo, "named pipe")
	wantRefusal(t, writeIn(t, dir, "a.MAP", fixture("v8-compile-cache/node-24.12.0.MAP")), "named pipe")
}
