//go:build unix

package notes

import (
	"bytes"
	"os"
	"strings"
	"syscall"
	"testing"
)

// A limit on the size of files fails a write partway, as a full disk does.
func TestFullDiskLeavesTheOldFileWhole(t *testing.T) {
	s := newApp(t)
	must(0, comment(t, s, 2, "kept"))
	before := must(os.ReadFile(s.path))
	var usual syscall.Rlimit
	must(0, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(0, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 4096, Max: usual.Max}))
	err := comment(t, s, 3, strings.Repeat("long ", 2000))
	must(0, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
	if files := filesBeside(s); err == nil || !bytes.Equal(must(os.ReadFile(s.path)), before) || len(files) != 2 {
		t.Errorf("the error is %v, and the files are %v", err, files)
	}
}

func TestLinkedNotesFileStaysALink(t *testing.T) {
	s, elsewhere := newApp(t), newApp(t)
	must(0, comment(t, elsewhere, 2, "one"))
	must(0, os.Symlink(elsewhere.path, s.path))
	must(0, comment(t, s, 3, "two"))
	if count := len(elsewhere.Read().Notes); count != 2 {
		t.Errorf("the file behind the link has %d notes", count)
	}
}
