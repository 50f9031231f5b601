package versions

import (
	"cmp"
	"iter"
	"math"
	"slices"
)

// Target is the kind of build that a layout is wanted for.
type Target struct {
	Version               Version
	SlotSize, PointerSize int
	Sandbox               bool
}

// Layout lists the fields of one type of object, after its map.
type Layout struct {
	Type   string
	Fields []Field
	// Expected is false if it takes a change to lie on the other side of the version.
	Expected bool
}

// FieldKind says how a field's bytes are read.
type FieldKind uint8

// The kinds of field.
const (
	RefField         FieldKind = iota // a Smi or a pointer
	SmiField                          // always a Smi
	SelfPointerField                  // the sandbox's handle for the object itself
	UnsignedField
	SignedField
	FloatField
	PaddingField // up to the next slot
	BytesField   // a run of bytes
	CodeField    // a run of bytecode
	Latin1Field
	UTF16Field
	Requirement // no bytes: the layout fits only if Require holds
)

// Field is one field, tuple of fields, or array of either.
type Field struct {
	Names   []string // several for a tuple
	Kind    FieldKind
	Size    int    // of one element, in bytes
	Count   *Count // nil for a single element or tuple
	When    *Test  // nil if the field is always there
	Require *Test
	Bits    []BitField
	Targets []string // the types that it can point to within a cache; nil for any
	Unit    int      // if not 0, the value is a multiple of it
}

// Count computes an array's length from an earlier field.
type Count struct {
	Field int // index in the layout; -1 for as many as fill the object
	bits  BitField
	steps []countStep
}

type countStep struct {
	operator byte
	operand  int64
}

// Of returns the number of elements, given the earlier field's value.
func (c *Count) Of(value int64) int64 {
	if c.bits.Width > 0 {
		value = c.bits.Of(value)
	}
	for _, step := range c.steps {
		switch step.operator {
		case '-':
			if value -= step.operand; value < 0 {
				return -1
			}
		case '/':
			value /= step.operand
		case '%':
			value %= step.operand
		}
	}
	return value
}

// Test is a condition on an earlier field.
type Test struct {
	Field    int // index in the layout
	bits     BitField
	oneOf    uint64 // a mask of values; 0 to compare with the bounds instead
	min, max int64
}

// Holds applies the test to the earlier field's value.
func (t *Test) Holds(value int64) bool {
	if t.bits.Width > 0 {
		value = t.bits.Of(value)
	}
	if t.oneOf != 0 {
		return t.oneOf>>uint64(value)&1 != 0
	}
	return t.min <= value && value <= t.max
}

// TypeOfMap names the type of the objects whose map is the given root, or
// returns "" if that root is no map with a known layout.
func TypeOfMap(root string) string { return layouts().typeOfMap(root) }

// nearbyChanges is how many of a type's changes are tried both ways.
const nearbyChanges = 5

// Layouts yields the layouts that a type may have in a build: the expected one
// first, then those with the changes nearest to its version made or undone.
func Layouts(typeName string, target Target) iter.Seq[*Layout] {
	return func(yield func(*Layout) bool) {
		file := layouts()
		lines, ok := file.types[typeName]
		if !ok {
			return
		}
		lines = file.expand(lines)
		readings := 1
		for _, line := range lines {
			if line.bits != "" {
				readings = max(readings, len(file.bitsReadings(line.bits, target.Version)))
			}
		}
		for flipped := range changeSets(lines, target.Version) {
			for reading := range readings {
				layout, ok := file.build(typeName, lines, variant{target, flipped, reading})
				if ok && !yield(layout) {
					return
				}
			}
		}
	}
}

// optionalChange stands among the milestones for a type's optional fields.
const optionalChange = -1

// changeSets yields sets of the milestones at which a type changed, likeliest to
// be misplaced first, beginning with the empty set.
func changeSets(lines []fieldLine, v Version) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		if !yield(nil) {
			return
		}
		var changes []int
		for _, line := range lines {
			if line.optional {
				changes = append(changes, optionalChange)
			}
			if line.from != always.from {
				changes = append(changes, line.from)
			}
			if line.to != always.to {
				changes = append(changes, line.to+1)
			}
		}
		doubt := func(change int) float64 {
			if change == optionalChange {
				return 0.1
			}
			return math.Abs(float64(change-v.milestone()) - 0.5)
		}
		slices.SortFunc(changes, func(a, b int) int { return cmp.Or(cmp.Compare(doubt(a), doubt(b)), a-b) })
		changes = slices.Compact(changes)
		changes = changes[:min(len(changes), nearbyChanges)]

		type set struct {
			changes []int
			doubt   float64
		}
		sets := []set{{}}
		for _, change := range changes {
			for _, s := range sets {
				sets = append(sets, set{append(slices.Clone(s.changes), change), s.doubt + doubt(change)})
			}
		}
		slices.SortStableFunc(sets, func(a, b set) int { return cmp.Compare(a.doubt, b.doubt) })
		for _, s := range sets[1:] {
			if !yield(s.changes) {
				return
			}
		}
	}
}
