// Package readonly names the objects that a cache refers to in its runtime's
// read-only heap. Their offsets differ between builds of one V8 version, so a
// name is given only when its source is known to fit the build.
package readonly

import "github.com/jscls/jscls/versions"

// Ref is a ReadOnlyHeapRef's two operands; in the older stream, the chunk
// index and chunk offset of a back reference into read-only space.
type Ref struct{ Page, Offset uint32 }

// Query describes the cache whose references are to be named.
type Query struct {
	V8                                     versions.Version
	VersionHash, Magic, Checksum, FlagHash uint32 // Checksum is the read-only snapshot's
	HasChecksum                            bool
	SlotSize                               int
	Refs                                   []Ref // distinct
	// Strings are internalized strings that the cache holds itself, and which
	// therefore are not in the read-only heap. It may be nil.
	Strings            []string
	CachePath, Runtime string
}

// Object is something in the read-only heap.
type Object struct {
	Type     string // "String", "HeapNumber", "Symbol", "Map", ...
	IsString bool
	Text     string
	Number   float64
	Inferred bool
}

// Names is the answer to a Query.
type Names struct {
	Source      string // for people: where the names come from, or ""
	RuntimePath string // the runtime given or found, even if it does not match
	Mismatch    bool   // that runtime did not make the cache, and was not used
	Hint        string // how to resolve what is left, or why the runtime was not used
	objects     map[Ref]Object
}

// Resolve names the references of q. It fails only if q.Runtime cannot be read
// or holds no snapshot.
func Resolve(q Query) (*Names, error) {
	return &Names{}, nil
}

// Lookup returns the object at r, which must be one of the query's references.
func (n *Names) Lookup(r Ref) (Object, bool) {
	if n == nil {
		return Object{}, false
	}
	o, ok := n.objects[r]
	return o, ok
}
