// Package load goes from a path to a decoded cache with its read-only names.
package load

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/container"
	"github.com/jscls/jscls/internal/cache/readonly"
)

// Request says which cache to load.
type Request struct {
	Path    string
	Entry   string // in a container; may be empty if it holds one cache
	Runtime string
	Pool    *Pool // the caches of the same app; may be nil
}

// Cache is a decoded cache, and where it came from.
type Cache struct {
	*decode.Cache
	Request
	Stored    container.Entry // how its file holds it; zero if it was loaded from bytes
	Container string          // the kind of file that held it; "" for a bare cache
	// ContainerProblems are those of the file around the cache that concern it.
	ContainerProblems []string
	Names             *readonly.Names
	// RuntimeError says why the requested runtime could not be read.
	RuntimeError error
	ReadOnly     ReadOnlyCounts
}

// ReadOnlyCounts counts distinct read-only references. Named includes the inferred.
type ReadOnlyCounts struct {
	Total    int    `json:"total"`
	Named    int    `json:"named"`
	Inferred int    `json:"inferred"`
	Source   string `json:"source"`
}

// Open loads a cache.
func Open(ctx context.Context, request Request) (*Cache, error) {
	file, err := container.Open(request.Path)
	if err != nil {
		return nil, err
	}
	return FromFile(ctx, file, request)
}

// FromFile loads a cache from the opened file at request.Path.
func FromFile(ctx context.Context, file *container.File, request Request) (*Cache, error) {
	entry, err := file.Entry(request.Entry)
	if err != nil {
		return nil, err
	}
	if file.IsIndex() {
		request.Entry = entry.Name
	}
	data, err := entry.Read()
	if err != nil {
		return nil, err
	}
	c, err := fromEntry(ctx, data, request, entry)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", request.Path, err)
	}
	c.Container, c.ContainerProblems = file.Kind, entry.Problems
	return c, nil
}

// FromBytes loads a bare cache that was read from request.Path.
func FromBytes(ctx context.Context, data []byte, request Request) (*Cache, error) {
	return fromEntry(ctx, data, request, container.Entry{})
}

// firstCache is the one whose time goes mostly into loading tables.
var firstCache sync.Once

func fromEntry(ctx context.Context, data []byte, request Request, entry container.Entry) (*Cache, error) {
	firstCache.Do(func() { go readonly.Prefetch(data) })
	decoded, err := decode.Decode(ctx, data)
	if err != nil {
		return nil, err
	}
	c := &Cache{Cache: decoded, Request: request, Stored: entry}
	c.nameReadOnly(ctx)
	return c, ctx.Err()
}

func (c *Cache) nameReadOnly(ctx context.Context) {
	query := readonly.QueryFor(c.Cache)
	query.CachePath, query.Runtime = c.Path, c.Runtime
	query.Packaged = c.Stored.Runtime
	query.Strings = func() []string { return internalizedStrings(c.Cache) }
	query.Keys = func() []readonly.Ref { return loadedKeys(c.Cache) }
	if c.Pool != nil {
		query.Siblings = func() []readonly.Query { return c.Pool.siblings(ctx, c.Data) }
	}
	if c.Names, c.RuntimeError = readonly.Resolve(query); c.RuntimeError != nil {
		query.Runtime = ""
		if c.Names, _ = readonly.Resolve(query); c.Names == nil {
			c.Names = &readonly.Names{}
		}
	}
	c.ReadOnly = ReadOnlyCounts{Total: len(c.ReadOnlyRefs), Source: c.Names.Source}
	objects := make([]decode.ReadOnlyObject, len(c.ReadOnlyRefs))
	for i, ref := range c.ReadOnlyRefs {
		object, ok := c.Names.Lookup(readonly.Ref(ref))
		if !ok {
			continue
		}
		objects[i] = decode.ReadOnlyObject{Certainty: decode.Known, Type: object.Type, Text: object.Text, Number: object.Number}
		c.ReadOnly.Named++
		if object.Inferred {
			objects[i].Certainty = decode.Inferred
			c.ReadOnly.Inferred++
		}
	}
	c.Cache = c.WithReadOnly(objects)
}

// internalizedStrings lists strings that cannot also be in the read-only heap, since
// V8 keeps one copy of each. Long ones are left out: the heap has none.
func internalizedStrings(c *decode.Cache) (found []string) {
	const longestName = 64
	var buffer []byte
	for i, object := range c.Objects {
		v := decode.ObjectValue(i)
		if c.TypeOf(v) != "OneByteString" || int(object.Tag)+1 >= len(c.Tags) {
			continue
		}
		if root, _ := c.Root(c.Tags[object.Tag+1].Value()); !strings.Contains(root.Name, "internalized") {
			continue
		}
		text := c.Text(buffer[:0], v, longestName)
		if buffer = text.Bytes; !text.Cut && text.Certainty != decode.Unknown {
			found = append(found, string(text.Bytes))
		}
	}
	return found
}

// loadedKeys lists the read-only references that name a property which the program reads.
func loadedKeys(c *decode.Cache) (keys []readonly.Ref) {
	var code decode.Code
	seen := map[int32]bool{}
	for function := range c.Functions {
		c.Disassemble(function, &code)
		for i := range code.Instructions {
			in := &code.Instructions[i]
			if op := code.Opcode(in); op.Does != "get" || op.Roles[1] != decode.ConstantOperand {
				continue
			}
			if key := code.Constant(in.Operands[1]); key.Kind == decode.ReadOnlyHeap && !seen[key.N] {
				seen[key.N], keys = true, append(keys, readonly.Ref(c.ReadOnlyRefs[key.N]))
			}
		}
	}
	return keys
}
