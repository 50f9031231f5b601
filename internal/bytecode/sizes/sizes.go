// Package sizes shares a cache's bytes out by type and by function.
package sizes

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/decode"
)

// Type is the objects of one type.
type Type struct {
	Name         string // "" if it is not known
	Count, Bytes int
	First        int // object
}

// Function is a function with all that is first written inside it, but for other functions.
type Function struct{ Index, Bytes int }

// Of returns both lists largest first. The types have every byte of the stream but its closing tags.
func Of(c *decode.Cache) (types []Type, functions []Function) {
	functions = make([]Function, len(c.Functions))
	for i := range functions {
		functions[i].Index = i
	}
	byName := map[string]int32{}
	typeOf, functionOf := make([]int32, len(c.Objects)), make([]int32, len(c.Objects))
	for i, object := range c.Objects {
		v := decode.ObjectValue(i)
		name := c.TypeOf(v)
		if _, seen := byName[name]; !seen {
			byName[name] = int32(len(types))
			types = append(types, Type{Name: name, First: i})
		}
		typeOf[i], functionOf[i] = byName[name], int32(c.FunctionOf(v))
		types[typeOf[i]].Count++
		if owner := c.Tags[object.Tag].Owner; functionOf[i] < 0 && owner >= 0 && name != "Script" {
			functionOf[i] = functionOf[owner]
		}
	}
	for tag, t := range c.Tags {
		object, size := t.Owner, c.TagEnd(tag)-int(t.Offset)
		if c.TagKind(tag) == decode.NewObject {
			object = t.Value().N
		}
		if object < 0 {
			continue
		}
		types[typeOf[object]].Bytes += size
		if function := functionOf[object]; function >= 0 {
			functions[function].Bytes += size
		}
	}
	slices.SortStableFunc(types, func(a, b Type) int { return cmp.Compare(b.Bytes, a.Bytes) })
	slices.SortStableFunc(functions, func(a, b Function) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return types, functions
}
