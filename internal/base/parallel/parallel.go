// Package parallel shares work between two cores.
package parallel

import "sync"

// Both runs two functions at once. A panic in either reaches the caller, where the
// server can make it one request's failure.
func Both(first, second func()) {
	once := sync.OnceFunc(second)
	go func() {
		defer func() { _ = recover() }() // calling once again panics again
		once()
	}()
	first()
	once()
}

// Halves does the work for items 0 to n in two ranges, unless they are too few to pay for it.
func Halves(n int, work func(first, end int)) {
	const fewest = 256
	if n < fewest {
		work(0, n)
		return
	}
	Both(func() { work(0, n/2) }, func() { work(n/2, n) })
}
