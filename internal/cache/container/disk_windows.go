package container

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"syscall"
)

const readFlags = os.O_RDONLY

// openShared lets the file be deleted or renamed while it is read, which
// os.Open does not.
func openShared(path string) (*os.File, error) {
	name, err := syscall.UTF16PtrFromString(path)
	if err != nil {
		return nil, err
	}
	const share = syscall.FILE_SHARE_READ | syscall.FILE_SHARE_WRITE | syscall.FILE_SHARE_DELETE
	handle, err := syscall.CreateFile(name, syscall.GENERIC_READ, share, nil, syscall.OPEN_EXISTING, syscall.FILE_ATTRIBUTE_NORMAL, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), path), nil
}

// createTemporary makes a file that the system deletes once it is closed, however the process ends.
func createTemporary() (*os.File, error) {
	const deleteOnClose = 0x04000000
	return os.OpenFile(filepath.Join(os.TempDir(), "jscls-"+rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL|deleteOnClose, 0o600)
}
