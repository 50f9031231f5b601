package server

import "syscall"

// watchProcess returns a test of whether a process has ended, and a function that frees it.
func watchProcess(id int) (isGone func() bool, release func()) {
	handle, err := syscall.OpenProcess(syscall.SYNCHRONIZE, false, uint32(id))
	if err != nil {
		return func() bool { return true }, func() {}
	}
	isGone = func() bool {
		event, err := syscall.WaitForSingleObject(handle, 0)
		return err == nil && event == syscall.WAIT_OBJECT_0
	}
	return isGone, func() { _ = syscall.CloseHandle(handle) }
}
