package roundtrip

import (
	"fmt"
	"slices"

	"github.com/jscls/jscls/internal/cache/heap"
)

// pathsPerFunction is enough to reach nine tenths of real code's instructions.
const pathsPerFunction = 48

// PathCounts says how much ComparePaths has seen.
type PathCounts struct{ Functions, Instructions, Reached int }

// ComparePaths follows each function and its counterpart along the same random paths, with unknown
// values, and returns those whose effects differ. It runs nothing, so it suits code with no tests.
func ComparePaths(original, recompiled *heap.Heap) (counts PathCounts, mismatches []Mismatch) {
	a, b := newWalker(original), newWalker(recompiled)
	counterparts := b.counterparts()
	for i, identity := range a.identities {
		other, exists := counterparts[identity]
		if !a.open(i) {
			continue
		}
		if !exists || !b.open(other) {
			counts.Functions++
			mismatches = append(mismatches, Mismatch{Function: i, Kind: "no such function"})
			continue
		}
		for seed := range uint64(pathsPerFunction) {
			want, got := a.walk(seed), b.walk(seed)
			if shorter := min(len(want), len(got)); a.isCut || b.isCut {
				want, got = want[:shorter], got[:shorter]
			}
			if !slices.EqualFunc(want, got, func(x, y effect) bool { return x.hash == y.hash }) {
				k := 0
				for k < min(len(want), len(got))-1 && want[k].hash == got[k].hash {
					k++
				}
				from := max(k-4, 0)
				mismatches = append(mismatches, Mismatch{i, fmt.Sprint(want[k].name, " became ", got[k].name), a.describe(want[from : k+1]), b.describe(got[from : k+1])})
				break
			}
		}
		counts.Functions++
		for _, isReached := range a.reached {
			if counts.Instructions++; isReached {
				counts.Reached++
			}
		}
	}
	return counts, mismatches
}

func (w *walker) describe(effects []effect) (lines []string) {
	for _, e := range effects {
		lines = append(lines, fmt.Sprintf("%04x %s", uint16(e.hash), w.instruction(int(e.at))))
	}
	return lines
}
