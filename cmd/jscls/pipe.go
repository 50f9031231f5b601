package main

import (
	"errors"
	"os/signal"
	"runtime"
	"syscall"
)

// ignoreClosedPipe turns the signal into a write error, so that `jscls dump | head`
// succeeds, and a server whose editor died still removes its listing files.
func ignoreClosedPipe() { signal.Ignore(syscall.SIGPIPE) }

func isClosedPipe(err error) bool {
	const windowsBrokenPipe, windowsNoData = syscall.Errno(109), syscall.Errno(232)
	return errors.Is(err, syscall.EPIPE) ||
		runtime.GOOS == "windows" && (errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsNoData))
}
