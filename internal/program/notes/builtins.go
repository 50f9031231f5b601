package notes

import (
	"fmt"
	"slices"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/cache/readonly"
	"github.com/jscls/jscls/internal/js/ast"
)

// heapOf identifies the read-only heap that a cache refers to, as far as its header does.
func heapOf(c *decode.Cache) string {
	id, _ := readonly.QueryFor(c).Heap()
	return id
}

// ofOtherCache marks a built-in of the app that this cache does not use.
const ofOtherCache = "it is for another cache"

func (s *Store) builtInTarget(note *Note) (target Target, unplaced string) {
	if note.Heap != heapOf(s.c.Cache) {
		return target, "it is for another runtime's built-in names"
	}
	index := slices.Index(s.c.ReadOnlyRefs, decode.ReadOnlyRef{Page: uint32(orNone(note.Index)), Offset: uint32(orNone(note.Offset))})
	switch target = BuiltInTarget(int32(index)); {
	case index < 0:
		return target, ofOtherCache
	case readOnlyObject(s.c.Cache, index).Certainty != decode.Unknown:
		return target, "its real name is known now"
	case !isPropertyName(note.Text):
		return target, "it is no identifier"
	}
	return target, ""
}

func readOnlyObject(c *decode.Cache, index int) decode.ReadOnlyObject {
	return c.ReadOnly(decode.Value{Kind: decode.ReadOnlyHeap, N: int32(index)})
}

// isPropertyName allows the reserved words, which many built-ins are.
func isPropertyName(name string) bool { return ast.IsIdentifier(name) || ast.IsReserved(name) }

// BuiltIns returns the user's names by their index in Cache.ReadOnlyRefs.
func (s *Set) BuiltIns() map[int32]string {
	names := map[int32]string{}
	for _, note := range s.Notes {
		if note.On == OnBuiltIn && note.Unplaced == "" {
			names[note.Target.Index] = note.Text
		}
	}
	return names
}

// Named returns the cache with the user's names for built-ins. They count as inferred.
func (s *Set) Named() *load.Cache {
	names := s.BuiltIns()
	if len(names) == 0 {
		return s.c
	}
	objects := make([]decode.ReadOnlyObject, len(s.c.ReadOnlyRefs))
	for i := range objects {
		if objects[i] = readOnlyObject(s.c.Cache, i); names[int32(i)] != "" {
			objects[i] = decode.ReadOnlyObject{Certainty: decode.Inferred, Type: "String", Text: names[int32(i)]}
		}
	}
	named := *s.c
	named.Cache = s.c.WithReadOnly(objects)
	return &named
}

// CheckBuiltIn refuses a name that the built-in cannot have. V8 keeps one copy of each name, so
// one that the cache has elsewhere is wrong, and would make two properties into one.
func (s *Set) CheckBuiltIn(index int32, name string) error {
	if !isPropertyName(name) {
		return fmt.Errorf("%q is no identifier", name)
	}
	for other, text := range s.BuiltIns() {
		if text == name && other != index {
			return fmt.Errorf("you have already named another built-in %q", name)
		}
	}
	c := s.c.Cache
	var buffer []byte
	for i := range c.Tags {
		if v := c.Tags[i].Value(); c.IsString(v) {
			text := c.Text(buffer[:0], v, len(name))
			if buffer = text.Bytes; !text.Cut && string(text.Bytes) == name {
				return fmt.Errorf("this cannot be %q: the cache has that name elsewhere, and V8 keeps only one copy of each", name)
			}
		}
	}
	return nil
}
