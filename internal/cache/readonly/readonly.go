// Package readonly names the objects that a cache refers to in its runtime's
// read-only heap. Their offsets differ between builds of one V8 version, so a
// name is given only when its source is known to fit the build.
package readonly

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/jscls/jscls/internal/cache/readonly/table"
	"github.com/jscls/jscls/internal/cache/snapshot"
	"github.com/jscls/jscls/versions"
)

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
	// Strings gives internalized strings that the cache holds itself, and which
	// therefore are not in the read-only heap. It may be nil.
	Strings func() []string
	// Keys gives the references that follow a dot in the program. It is called only if
	// several builds fit, and may be nil.
	Keys func() []Ref
	// Siblings describes the other caches of the same app. It is called only if
	// the cache's own references leave names open; those of the siblings that
	// share its heap then count as evidence too. It may be nil.
	Siblings           func() []Query
	CachePath, Runtime string
	// Packaged is the runtime in the same package, at CachePath. It may be nil.
	Packaged *snapshot.Packaged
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
	IsPackaged  bool   // that is the cache's own package
	Mismatch    bool   // that runtime did not make the cache, and was not used
	Hint        string // how to resolve what is left, or why the runtime was not used
	objects     map[Ref]Object
}

// Resolve names the references of q from the first source that fits: the
// runtime, a built-in table, or inference from the tables of the same V8. It
// fails only if q.Runtime cannot be read or holds no snapshot.
func Resolve(q Query) (*Names, error) {
	r := newResolver(q)
	path, blobs, err := r.runtime()
	if err != nil {
		return nil, err
	}
	if r.names.RuntimePath = path; path != "" && r.fromRuntime(blobs) {
		return r.names, nil
	}
	r.withoutRuntime()
	if left := r.open(); left > 0 {
		r.hint("%d of %d read-only references have no name. To name them, give the runtime that made this "+
			"cache (--runtime, or the editor's setting): its Node executable, Electron folder or snapshot file.",
			left, len(q.Refs))
	}
	return r.names, nil
}

// ResolveFrom names references from the given tables alone, in place of the
// built-in ones. It serves to measure what inference achieves without some.
func ResolveFrom(q Query, family *table.Family) *Names {
	r := newResolver(q)
	r.family = func() *table.Family { return family }
	r.withoutRuntime()
	return r.names
}

func (r *resolver) withoutRuntime() {
	if len(r.Refs) > 0 && !r.fromTables() && !r.fromSameRelease() {
		r.byShifts()
	}
}

// open counts the references that have no name yet.
func (r *resolver) open() int { return len(r.Refs) - len(r.names.objects) }

type resolver struct {
	Query
	family func() *table.Family
	names  *Names
	own    map[string]bool // Strings, once they are needed
	pooled *resolver       // the app, once it is needed
}

func newResolver(q Query) *resolver {
	family := sync.OnceValue(func() *table.Family { return table.Load(q.Family()) })
	return &resolver{Query: q, family: family, names: &Names{objects: map[Ref]Object{}}}
}

// Heap identifies the read-only heap by the header alone. Users' notes store it,
// so its form must not change. If it is exact, a reference means the same in all
// caches that have it. Before V8 11.8 it is not: the builds of one release for
// several platforms can share it, so it holds only among the caches of one app.
func (q Query) Heap() (id string, exact bool) {
	if q.HasChecksum && q.Checksum != 0 {
		return fmt.Sprintf("%08x-%08x", q.Magic, q.Checksum), true
	}
	return fmt.Sprintf("%08x-%08x-%d", q.Magic, q.VersionHash, q.SlotSize), false
}

// Family names the tables that serve the query.
func (q Query) Family() string {
	return table.FamilyName(q.V8, q.SlotSize, q.is32Bit())
}

func (q Query) is32Bit() bool {
	if q.SlotSize != 4 {
		return false
	}
	identity, _ := versions.Identify(q.VersionHash)
	return identity.Is32Bit
}

func (r *resolver) hint(format string, args ...any) {
	r.names.Hint = strings.TrimSpace(r.names.Hint + " " + fmt.Sprintf(format, args...))
}

func (r *resolver) set(ref Ref, e table.Entry, inferred bool) {
	r.names.objects[ref] = objectOf(e, inferred)
}

func objectOf(e table.Entry, inferred bool) Object {
	return Object{e.Kind.String(), e.Kind == snapshot.String, e.Text, e.Number, inferred}
}

func (r Ref) address() table.Address { return table.At(r.Page, r.Offset) }

// addresses returns the references in order, each once.
func (q Query) addresses() []table.Address {
	addresses := make([]table.Address, len(q.Refs))
	for i, ref := range q.Refs {
		addresses[i] = ref.address()
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

// Lookup returns the object at r, which must be one of the query's references.
func (n *Names) Lookup(r Ref) (Object, bool) {
	if n == nil {
		return Object{}, false
	}
	o, ok := n.objects[r]
	return o, ok
}
