//go:build unix

package safefile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
)

func text(content string) func(io.Writer) error {
	return func(w io.Writer) error { _, err := io.WriteString(w, content); return err }
}

func requireFile(t *testing.T, path, content string, mode os.FileMode) {
	t.Helper()
	data, err := os.ReadFile(path)
	info, _ := os.Stat(path)
	if err != nil || string(data) != content || info.Mode().Perm() != mode {
		t.Fatalf("the file has %q and is %v: %v", data, info, err)
	}
	if beside, _ := os.ReadDir(filepath.Dir(path)); len(beside) != 1 {
		t.Fatalf("the folder has %v", beside)
	}
}

func TestNewFileFollowsTheUmaskAndAnOldOneKeepsItsMode(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	path := filepath.Join(t.TempDir(), "café.txt")
	if err := Write(path, text("one")); err != nil {
		t.Fatal(err)
	}
	requireFile(t, path, "one", 0o640)
	if err := errors.Join(os.Chmod(path, 0o604), Write(path, text("two"))); err != nil {
		t.Fatal(err)
	}
	requireFile(t, path, "two", 0o604)
	if Write(path, func(w io.Writer) error { return errors.Join(text("half")(w), io.ErrShortWrite) }) == nil {
		t.Error("a failure was passed over")
	}
	requireFile(t, path, "two", 0o604)
}

func TestKilledWriterLeavesNothingForLong(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	folder := t.TempDir()
	path := filepath.Join(folder, "out.txt")
	if err := os.WriteFile(filepath.Join(folder, ".out.txt.ABCDEFGH"+draftSuffix), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := Write(path, func(w io.Writer) error {
		if beside, _ := os.ReadDir(folder); runtime.GOOS == "linux" && len(beside) > 0 {
			t.Errorf("a kill now would leave %v", beside)
		}
		return text("whole")(w)
	}); err != nil {
		t.Fatal(err)
	}
	requireFile(t, path, "whole", 0o644)
}
