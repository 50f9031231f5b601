// Package table stores where the names lie in the read-only heaps of known V8
// builds. The data is made by tools/readonly.
package table

import (
	"cmp"
	"math"
	"slices"

	"github.com/jscls/jscls/internal/snapshot"
)

// Address orders a page and an offset. Pages lie so far apart that no shift
// leads from one to the next.
type Address int64

// At returns the address of an offset in a page.
func At(page, offset uint32) Address { return Address(min(page, 1<<28))<<34 | Address(offset) }

// Page returns the index of a's page.
func (a Address) Page() uint32 { return uint32(a >> 34) }

// Offset returns a's offset in its page.
func (a Address) Offset() uint32 { return uint32(a) }

// Entry is one object.
type Entry struct {
	Address Address
	Kind    snapshot.Kind
	Text    string
	Number  float64
}

// Layout lists objects of one heap in address order.
type Layout []Entry

// Find returns the object that begins at a.
func (l Layout) Find(a Address) (Entry, bool) {
	if i := l.Search(a); i < len(l) && l[i].Address == a {
		return l[i], true
	}
	return Entry{}, false
}

// Search returns the index of the first entry at or after a.
func (l Layout) Search(a Address) int {
	i, _ := slices.BinarySearchFunc(l, a, func(e Entry, a Address) int { return cmp.Compare(e.Address, a) })
	return i
}

// Names returns the objects of a placed heap that a cache's references lead to:
// the strings and numbers that are not roots.
func Names(h *snapshot.Heap) Layout {
	return layoutOf(h, func(o snapshot.Object) bool {
		return !o.IsRoot && (o.Kind == snapshot.String || o.Kind == snapshot.HeapNumber && !math.IsNaN(o.Number))
	})
}

// Objects returns every object of a placed heap.
func Objects(h *snapshot.Heap) Layout {
	return layoutOf(h, func(snapshot.Object) bool { return true })
}

func layoutOf(h *snapshot.Heap, keep func(snapshot.Object) bool) Layout {
	var l Layout
	for _, o := range h.Objects {
		if keep(o) {
			l = append(l, Entry{At(o.Page, o.Offset), o.Kind, o.Text, o.Number})
		}
	}
	return l
}

// Same reports whether two entries are the same name, wherever they lie.
func (e Entry) Same(other Entry) bool {
	return e.Kind == other.Kind && e.Text == other.Text && math.Float64bits(e.Number) == math.Float64bits(other.Number)
}
