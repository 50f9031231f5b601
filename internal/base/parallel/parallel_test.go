package parallel

import (
	"slices"
	"testing"
)

func TestHalvesVisitEachItemOnce(t *testing.T) {
	for _, n := range []int{0, 1, 255, 256, 1001} {
		visits := make([]int, n)
		Halves(n, func(first, end int) {
			for i := first; i < end; i++ {
				visits[i]++
			}
		})
		if !slices.Equal(visits, slices.Repeat([]int{1}, n)) {
			t.Errorf("%d items were visited %v times", n, visits)
		}
	}
}

func TestPanicOnTheOtherCoreReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "second" {
			t.Errorf("recovered %v", cause)
		}
	}()
	started := make(chan struct{})
	Both(func() { <-started }, func() { close(started); panic("second") })
}
