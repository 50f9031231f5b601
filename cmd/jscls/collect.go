package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollections lets the heap grow in proportion to the part of it that has pointers, which is
// what a collection costs. Tags and listings have none, and a decompiled program has little else.
func paceCollections() {
	const leastPercent, percentOfPointers = 10, 70
	heap := []metrics.Sample{{Name: "/gc/scan/heap:bytes"}, {Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	withPointers, live := heap[0].Value.Uint64(), max(heap[1].Value.Uint64(), 1)
	debug.SetGCPercent(max(leastPercent, int(percentOfPointers*min(withPointers, live)/live)))
	// This runs after the next collection.
	runtime.AddCleanup(new([64]byte), func(struct{}) { paceCollections() }, struct{}{})
}
