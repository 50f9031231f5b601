package safefile

import (
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"
)

// createDraft makes a file that has no name until finish is called, so that a killed writer leaves nothing.
func createDraft(path string) (file *os.File, finish func() error, err error) {
	const descriptors = "/proc/self/fd/"
	if _, err := os.Stat(descriptors); err != nil {
		return createNamedDraft(path)
	}
	if file, err = os.OpenFile(filepath.Dir(path), os.O_WRONLY|unix.O_TMPFILE, newFileMode); err != nil {
		return createNamedDraft(path) // not every file system has such files
	}
	return file, func() error {
		return unix.Linkat(unix.AT_FDCWD, descriptors+strconv.Itoa(int(file.Fd())), unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW)
	}, nil
}
