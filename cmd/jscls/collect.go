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

// collectLateThenOften lets a small cache be done before the first collection, which would add a tenth
// to its time, and keeps the heap of a large one from growing to three times its tree.
func collectLateThenOften() {
	const leastPercent, mostPercent, freeHeap = 35, 200, 165 << 20
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	percentToFree := int(100*freeHeap/max(heap[0].Value.Uint64(), 1<<20)) - 100
	debug.SetGCPercent(min(max(percentToFree, leastPercent), mostPercent))
	runtime.AddCleanup(new([64]byte), func(struct{}) { collectLateThenOften() }, struct{}{})
}
