// Package table stores where the names lie in the read-only heaps of known V8
// builds. The data is made by tools/readonly.
package table

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/cache/snapshot"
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
func Names(h *snapshot.Heap) (l Layout) {
	for _, o := range h.Objects {
		if !o.IsRoot && (o.Kind == snapshot.String && isName(o.Text) || o.Kind == snapshot.HeapNumber && !math.IsNaN(o.Number)) {
			l = append(l, Entry{At(o.Page, o.Offset), o.Kind, o.Text, o.Number})
		}
	}
	return l
}

// isName leaves out the empty string, which is a root, and the words inside other
// objects that look like the start of a string in a copy of memory.
func isName(text string) bool {
	return len(text) == 1 || text != "" && !strings.Contains(text, "\x00")
}

// ObjectsAt returns the objects of a placed heap, of any kind, that begin at
// some sorted addresses.
func ObjectsAt(h *snapshot.Heap, addresses []Address) (l Layout) {
	for _, a := range addresses {
		if i, ok := slices.BinarySearchFunc(h.Objects, a, func(o snapshot.Object, a Address) int { return cmp.Compare(At(o.Page, o.Offset), a) }); ok {
			o := h.Objects[i]
			l = append(l, Entry{a, o.Kind, o.Text, o.Number})
		}
	}
	return l
}

// Same reports whether two entries are the same name, wherever they lie.
func (e Entry) Same(other Entry) bool {
	return e.Kind == other.Kind && e.Text == other.Text && math.Float64bits(e.Number) == math.Float64bits(other.Number)
}
