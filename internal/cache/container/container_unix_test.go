//go:build unix

package container

import (
	"os"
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

func TestUnpackedLinksCannotLeaveTheirFolder(t *testing.T) {
	dir := t.TempDir()
	must(0, os.Mkdir(filepath.Join(dir, "a.asar.unpacked"), 0o755))
	must(0, os.Symlink(writeIn(t, dir, "secret", realCache()), filepath.Join(dir, "a.asar.unpacked/link")))
	wantRefusal(t, writeIn(t, dir, "a.asar", asarOf(`"link":{"size":1,"unpacked":true}`, nil)), "escapes")
}
