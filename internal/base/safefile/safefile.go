// Package safefile replaces a file whole or not at all, and so that it outlasts a crash.
package safefile

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/natefinch/atomic"
)

// newFileMode is what the umask is taken from.
const newFileMode = 0o666

const draftSuffix = ".jscls-draft"

// Write gives a file the content that write produces. A file that is there keeps its mode, and a link stays one.
func Write(path string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	folder, prefix := filepath.Dir(path), "."+filepath.Base(path)+"."
	removeDrafts(folder, prefix)
	draft := filepath.Join(folder, prefix+rand.Text()[:8]+draftSuffix)
	file, finish, err := createDraft(draft)
	if err != nil {
		return err
	}
	if old, statErr := os.Stat(path); statErr == nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	if err = write(file); err == nil {
		err = file.Sync()
	}
	if err == nil {
		err = finish()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = atomic.ReplaceFile(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft) // it may never have had that name
		return err
	}
	syncFolder(folder)
	return nil
}

func createNamedDraft(path string) (file *os.File, finish func() error, err error) {
	file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, newFileMode)
	return file, func() error { return nil }, err
}

// removeDrafts clears away what a killed writer of the same file has left.
func removeDrafts(folder, prefix string) {
	entries, _ := os.ReadDir(folder) // a folder may allow writing and no listing
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, prefix) && strings.HasSuffix(name, draftSuffix) {
			_ = os.Remove(filepath.Join(folder, name))
		}
	}
}

// syncFolder makes a rename last. The file is in place by then, so a file system that cannot is no failure.
func syncFolder(path string) {
	if runtime.GOOS == "windows" {
		return // the rename itself is written through
	}
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}
