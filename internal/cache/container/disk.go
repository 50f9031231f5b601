package container

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrChanged is in the error of a Read from a file that is no longer the one
// that was opened.
var ErrChanged = errors.New("the file has changed since it was opened")

// A diskFile is open only while it is scanned, and again for each Read. On
// Windows even a shared handle stops a build from replacing the file.
type diskFile struct {
	// root, if set, is a folder that path is relative to and cannot leave.
	root, path string
	info       fs.FileInfo
	handle     *os.File
}

// fullPath does not clean a user's path, in which ".." may follow a link.
func (d *diskFile) fullPath() string {
	if d.root == "" {
		return d.path
	}
	return d.root + string(filepath.Separator) + d.path
}

func (d *diskFile) ReadAt(p []byte, offset int64) (int, error) { return d.handle.ReadAt(p, offset) }

func (d *diskFile) close() {
	_ = d.handle.Close() // only read from
}

func (d *diskFile) whole() region { return region{source: d, size: d.info.Size()} }

// openRegular opens a regular file, and nothing else.
func openRegular(root, path string) (*diskFile, error) {
	d := &diskFile{root: root, path: path}
	// Look first, as opening a device or a socket can have effects.
	info, err := os.Stat(d.fullPath())
	if err = requireRegular(info, err); err != nil {
		return nil, err
	}
	if d.handle, err = d.open(); err != nil {
		return nil, unreadable(err)
	}
	d.info, err = d.handle.Stat()
	if err = requireRegular(d.info, err); err != nil {
		d.close()
		return nil, err
	}
	return d, nil
}

func (d *diskFile) open() (*os.File, error) {
	if d.root == "" {
		return openShared(d.path)
	}
	root, err := os.OpenRoot(d.root)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	return root.OpenFile(d.path, readFlags, 0)
}

func (d *diskFile) reopen() (*diskFile, error) {
	again, err := openRegular(d.root, d.path)
	if err != nil {
		return nil, fmt.Errorf("%w, and %w", ErrChanged, err)
	}
	if !isUnchanged(d.info, again.info) {
		again.close()
		return nil, ErrChanged
	}
	return again, nil
}

func requireRegular(info fs.FileInfo, statErr error) error {
	switch {
	case statErr != nil:
		return unreadable(statErr)
	case info.Mode().IsRegular():
		return nil
	case info.IsDir():
		return errors.New("is a directory, not a file")
	case info.Mode()&fs.ModeNamedPipe != 0:
		return otherFile{errors.New("is a named pipe (FIFO), not a regular file; save its content to a file first")}
	default:
		return otherFile{errors.New("is a device or a socket, not a regular file")}
	}
}

// unreadable drops the path from err, since the caller names it.
func unreadable(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot be read: %w", err)
}
