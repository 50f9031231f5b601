package notes

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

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

// These mark the names for built-ins that are no concern of this cache, and that it does not list.
const (
	ofOtherCache = "it is for another cache"
	ofOtherHeap  = "it is for another runtime"
)

func (s *Store) builtInTarget(note *Note) (target Target, unplaced string) {
	if note.Heap != heapOf(s.c.Cache) {
		return target, ofOtherHeap
	}
	index := slices.Index(s.c.ReadOnlyRefs, decode.ReadOnlyRef{Page: uint32(orNone(note.Index)), Offset: uint32(orNone(note.Offset))})
	switch target = BuiltInTarget(int32(index)); {
	case index < 0:
		return target, ofOtherCache
	case readOnlyObject(s.c.Cache, index).Certainty != decode.Unknown:
		return target, "its real name is known now"
	case !isBuiltInText(note.Text):
		return target, "no built-in has such a text"
	}
	return target, ""
}

func readOnlyObject(c *decode.Cache, index int) decode.ReadOnlyObject {
	return c.ReadOnly(decode.Value{Kind: decode.ReadOnlyHeap, N: int32(index)})
}

// isPropertyName allows the reserved words, which many built-ins are.
func isPropertyName(name string) bool { return ast.IsIdentifier(name) || ast.IsReserved(name) }

// isBuiltInText allows what V8 has in its read-only heap: names, short texts such as "[object Object]", and each single character.
func isBuiltInText(text string) bool {
	const longest = 64
	isOdd := func(char rune) bool { return char < ' ' || char > '~' }
	return isPropertyName(text) || utf8.RuneCountInString(text) == 1 || len(text) <= longest && !strings.ContainsFunc(text, isOdd)
}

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

// Named returns the cache with the user's names for built-ins. They are not certain, and so count as inferred.
func (s *Set) Named() *load.Cache {
	names := s.BuiltIns()
	if len(names) == 0 {
		return s.c
	}
	objects := make([]decode.ReadOnlyObject, len(s.c.ReadOnlyRefs))
	for i := range objects {
		if objects[i] = readOnlyObject(s.c.Cache, i); names[int32(i)] != "" {
			objects[i] = decode.ReadOnlyObject{Certainty: decode.Inferred, Type: "String", Text: names[int32(i)], ByUser: true}
		}
	}
	named := *s.c
	named.Cache = s.c.WithReadOnly(objects)
	return &named
}

// CheckBuiltIn refuses a name that the built-in cannot have. V8 keeps one copy of each name, so
// one that the cache has elsewhere is wrong, and would make two properties into one.
func (s *Set) CheckBuiltIn(index int32, name string) error {
	if !isBuiltInText(name) {
		return fmt.Errorf("a built-in is a name, one character or a short text in ASCII, and %q is none", name)
	}
	others := s.BuiltIns()
	delete(others, index)
	if slices.Contains(slices.AppendSeq(slices.Clone(s.otherBuiltIns), maps.Values(others)), name) {
		return fmt.Errorf("you have already named another built-in %q", name)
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
