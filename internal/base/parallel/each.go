package parallel

import "sync/atomic"

// Each calls work for every index below n, on two goroutines that each take the next one that is free.
func Each(n int, work func(index int)) {
	var next atomic.Int64
	take := func() {
		for index := int(next.Add(1)) - 1; index < n; index = int(next.Add(1)) - 1 {
			work(index)
		}
	}
	Both(take, take)
}
