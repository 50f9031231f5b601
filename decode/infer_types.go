package decode

import (
	"slices"

	"github.com/jscls/jscls/versions"
)

// inferTypes works out the maps of a build whose roots are not known. The first
// object is a function; each field of a typed object leaves a few types for what
// it points to; and a map gets a type when just one of those fits all its objects.
func (c *Cache) inferTypes(byMap samples) {
	c.types, c.Build.Layouts = make([]*objectType, len(byMap)), Inferred
	if len(c.Objects) == 0 || c.Objects[0].mapRoot == 0 {
		return
	}
	candidates := map[uint16][]string{c.Objects[0].mapRoot: {"SharedFunctionInfo"}}
	misfits := map[uint16][]string{}
	for progress := true; progress; {
		progress = false
		for root := range uint16(len(byMap)) {
			if c.types[root] != nil || len(candidates[root]) == 0 {
				continue
			}
			var fitting []*objectType
			for _, name := range candidates[root] {
				if slices.Contains(misfits[root], name) {
					continue
				}
				if t := c.tryType(name, byMap[root]); t != nil {
					fitting = append(fitting, t)
				} else {
					misfits[root] = append(misfits[root], name)
				}
			}
			if t := c.onlyType(fitting, root, byMap[root]); t != nil {
				c.types[root], progress = t, true
				c.narrowCandidates(candidates, byMap[root])
			}
		}
	}
}

func (c *Cache) tryType(name string, objects []int32) *objectType {
	choice := c.chooseLayout(name, objects)
	if choice.fitting < len(objects) {
		return nil
	}
	t := &objectType{name, Inferred, choice.layout}
	for _, object := range objects {
		if !c.isPlausible(object, t.layout) {
			return nil
		}
	}
	return t
}

// isPlausible tells apart types that the same bytes would fit: V8 zeroes the
// padding of strings and BigInts, and a pointer into the cache is of a type that
// the field allows.
func (c *Cache) isPlausible(object int32, l *layout) bool {
	var s Shape
	c.shapeInto(&s, object, l)
	switch l.Type {
	case "OneByteString", "TwoByteString":
		size := c.Objects[object].Slots * uint32(c.Build.SlotSize)
		padding, _ := s.bytes(s.starts[s.placed], int(size-s.starts[s.placed]))
		length, _ := s.number(fieldLength)
		return length > 0 && (unsignedOf(padding) == 0 || c.Header.hasReservations())
	case "BigInt":
		bitfield, _ := s.number(fieldFlags)
		return bitfield > 1 || c.Build.SlotSize == 4
	}
	return true
}

// onlyType returns the one type that fits a map's objects, if there is just one.
func (c *Cache) onlyType(fitting []*objectType, root uint16, objects []int32) *objectType {
	trusted := c.Space(int(objects[0])) == "trusted"
	fitting = slices.DeleteFunc(fitting, func(t *objectType) bool {
		taken := slices.ContainsFunc(c.types, func(other *objectType) bool { return other != nil && other.name == t.name })
		return slices.Contains(twinsOutsideTrustedSpace, t.name) && trusted ||
			slices.Contains(twinsInTrustedSpace, t.name) && !trusted ||
			taken && !slices.Contains(typesWithSeveralMaps, t.name)
	})
	if len(fitting) != 1 {
		return nil
	}
	return fitting[0]
}

var (
	twinsOutsideTrustedSpace = []string{"FixedArray", "ByteArray"}
	twinsInTrustedSpace      = []string{"TrustedFixedArray", "TrustedByteArray"}
	typesWithSeveralMaps     = []string{"OneByteString", "TwoByteString", "ConsString", "ThinString", "FixedArray", "HeapNumber"}
)

// narrowCandidates notes, for the maps of what the objects point to, which types
// their fields allow.
func (c *Cache) narrowCandidates(candidates map[uint16][]string, objects []int32) {
	const elementsFollowed = 4096
	narrowed := map[*versions.Field]map[uint16]bool{}
	for _, object := range objects {
		s := c.Shape(int(object))
		for i := range s.placed {
			field := &s.layout.Fields[i]
			if field.Targets == nil {
				continue
			}
			if narrowed[field] == nil {
				narrowed[field] = map[uint16]bool{}
			}
			end := min(s.starts[i+1], s.starts[i]+uint32(elementsFollowed*field.Size))
			for at := s.starts[i]; at < end; at += uint32(field.Size) {
				value := s.value(at)
				if value.Kind != ObjectRef || narrowed[field][c.Objects[value.N].mapRoot] {
					continue
				}
				root := c.Objects[value.N].mapRoot
				narrowed[field][root] = true
				if allowed, seen := candidates[root]; seen {
					candidates[root] = slices.DeleteFunc(allowed, func(name string) bool { return !slices.Contains(field.Targets, name) })
				} else if root != 0 {
					candidates[root] = slices.Compact(slices.Sorted(slices.Values(field.Targets)))
				}
			}
		}
	}
}
