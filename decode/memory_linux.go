package decode

import (
	"os"
	"syscall"
	"unsafe"
)

// makeLarge returns an empty slice that is about to be filled. It asks for huge pages,
// since faulting in small ones takes a third as long as the whole walk.
func makeLarge[T any](room int) []T {
	const hugePage = 2 << 20
	s := make([]T, room)
	if size := room * int(unsafe.Sizeof(s[0])); size >= hugePage {
		bytes := unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size)
		// It is only advice, so a refusal changes nothing.
		_ = syscall.Madvise(bytes[:size&-os.Getpagesize()], syscall.MADV_HUGEPAGE)
	}
	return s[:0]
}
