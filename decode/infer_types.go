package decode

import (
	"slices"
	"strings"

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
	type trial struct {
		root uint16
		name string
	}
	tried := map[trial]*objectType{}
	// Ties are broken only when nothing surer is left to find.
	for breakTies := false; ; {
		progress := false
		for root := range uint16(len(byMap)) {
			if c.types[root] != nil || len(candidates[root]) == 0 {
				continue
			}
			var fitting []*objectType
			for _, name := range candidates[root] {
				key := trial{root, name}
				if _, done := tried[key]; !done {
					tried[key] = c.tryType(name, byMap[root])
				}
				if t := tried[key]; t != nil && c.isAllowed(t.name, byMap[root][0]) {
					fitting = append(fitting, t)
				}
			}
			if len(fitting) > 1 && breakTies {
				fitting = c.nearestInRootOrder(fitting, int(root))
			}
			if len(fitting) == 1 {
				c.types[root], progress = fitting[0], true
				c.narrowCandidates(candidates, byMap[root])
			}
		}
		if !progress && breakTies {
			return
		}
		breakTies = !progress
	}
}

// nearestInRootOrder picks among types with one layout by where the nearest profile
// has their maps, counted from the closest map that is already typed. It picks none
// unless one is near and all others are clearly further off.
func (c *Cache) nearestInRootOrder(fitting []*objectType, mapRoot int) []*objectType {
	const near, clearlyFurther = 12, 6
	abs := func(n int) int { return max(n, -n) }
	roots := c.catalog.Neighbours(1)[0].Roots
	distance := func(typeName string, from int) (least, at int) {
		least = maxRoots
		for i, root := range roots {
			if abs(i-from) < least && versions.TypeOfMap(root.Name) == typeName {
				least, at = abs(i-from), i
			}
		}
		return least, at
	}
	// A tuple fits anything of its size, so it is the answer only in versions that lack the others.
	exists := func(t *objectType) bool {
		least, _ := distance(t.name, 0)
		return least < maxRoots && !strings.HasPrefix(t.name, "Tuple")
	}
	if slices.ContainsFunc(fitting, exists) {
		if fitting = slices.DeleteFunc(fitting, func(t *objectType) bool { return !exists(t) }); len(fitting) == 1 {
			return fitting
		}
	}
	anchor := int(c.Objects[0].mapRoot)
	for other, t := range c.types {
		if t != nil && abs(other-mapRoot) < abs(anchor-mapRoot) {
			anchor = other
		}
	}
	_, anchorThere := distance(c.types[anchor].name, anchor)
	offBy := func(t *objectType) int {
		least, _ := distance(t.name, anchorThere+mapRoot-anchor)
		return least
	}
	slices.SortFunc(fitting, func(a, b *objectType) int { return offBy(a) - offBy(b) })
	if offBy(fitting[0]) > near || offBy(fitting[1]) < 2*offBy(fitting[0])+clearlyFurther {
		return nil
	}
	return fitting[:1]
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

// isPlausible tells apart types that the same bytes would fit: V8 zeroes the padding
// of a string, and keeps the empty one among the roots, and some fields are never Smis.
func (c *Cache) isPlausible(object int32, l *layout) bool {
	var s Shape
	c.shapeInto(&s, object, l)
	if l.Type == "TemplateObjectDescription" || l.Type == "WeakCell" {
		return s.ref(fieldFirst).Kind == ObjectRef
	}
	if l.Type == "OneByteString" || l.Type == "TwoByteString" {
		size := c.Objects[object].Slots * uint32(c.Build.SlotSize)
		padding, _ := s.bytes(s.starts[s.placed], int(size-s.starts[s.placed]))
		length, _ := s.number(fieldLength)
		return length > 0 && (unsignedOf(padding) == 0 || c.Header.hasReservations())
	}
	return true
}

// isAllowed rules out a type by the space that its objects are in, or because another map has it.
func (c *Cache) isAllowed(name string, object int32) bool {
	wrongSpace := twinsInTrustedSpace
	if c.Space(int(object)) == "trusted" {
		wrongSpace = twinsOutsideTrustedSpace
	}
	return !slices.Contains(wrongSpace, name) && (!c.hasType(name) || slices.Contains(typesWithSeveralMaps, name))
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
