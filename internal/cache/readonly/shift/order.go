package shift

import (
	"slices"

	"github.com/jscls/jscls/internal/cache/readonly/table"
)

// FitsOnlyInPlace reports whether the references are enough to show that a layout has not moved: at
// no other shift do they all land on ordinary names, or on characters, in the order in which the heap has them.
func FitsOnlyInPlace(l table.Layout, refs []table.Address, slotSize int) bool {
	fits := func(shift table.Address) bool {
		return !slices.ContainsFunc(refs, func(ref table.Address) bool {
			e, lands := l.Find(ref + shift)
			return !lands || oddness(e.Text) > 0
		})
	}
	for distance := table.Address(slotSize); distance <= maxShift; distance += table.Address(slotSize) {
		if fits(distance) || fits(-distance) {
			return false
		}
	}
	return len(refs) >= minRun && fits(0)
}
