// Package decode reads a V8 code cache: its header, the tags of its stream, the
// objects they build, and the functions and bytecode in those objects.
//
// Decoding gives a result and a list of problems, never one or the other. The tag
// walk needs no object layouts, so a file with unknown ones still has a stream.
// Whatever is not certain for the file's build is marked inferred or left unknown.
package decode

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/jscls/jscls/internal/base/parallel"
	"github.com/jscls/jscls/versions"
)

// Cache is a decoded code cache. It never changes, and is safe for concurrent use.
type Cache struct {
	Data         []byte
	Header       Header
	Build        Build
	Tags         []Tag
	Objects      []Object
	Functions    []Function // in source order
	ReadOnlyRefs []ReadOnlyRef
	// End is where the tags end. The bytes from there on are damaged or trailing.
	End int

	catalog *versions.Catalog
	// asStranger hides what is known of the build's minor, for tests.
	asStranger bool
	traits     versions.Traits
	stream     *stream
	roots      rootTable
	types      []*objectType // by Object.mapRoot
	// functionOf leads from a SharedFunctionInfo or BytecodeArray to its function, plus one.
	functionOf    []int32
	functionKinds []string
	readOnly      []ReadOnlyObject // by ReadOnlyRefs' index
	problems      problemList
	lazy          *lazyParts
}

// lazyParts is the work that showing the first page of the stream does not need.
type lazyParts struct {
	program  func() *program
	problems func() []Problem
}

// Certainty says how far a name or table can be trusted.
type Certainty uint8

// From least to most certain.
const (
	Unknown Certainty = iota
	Inferred
	Known
)

func (c Certainty) String() string { return [...]string{"unknown", "inferred", "known"}[c] }

// Build describes the V8 that wrote a cache.
type Build struct {
	versions.Identity
	// Identified is false if the version hash fits no version. Version is then
	// only that of the tables in use.
	Identified            bool
	SlotSize, PointerSize int
	Sandbox               bool   // the stream holds sandboxed pointers
	Profile               string // the tables that name the roots, if any fit
	Tags, Roots, Layouts  Certainty
}

// Severity ranks a problem.
type Severity uint8

// The severities.
const (
	Damage  Severity = iota // bytes that cannot be what V8 wrote
	Warning                 // the file is suspect, or only partly understood
)

// Problem is something wrong at an offset in the cache.
type Problem struct {
	Offset   int
	Severity Severity
	Message  string
}

// maxProblems bounds the report on a file that is wrong throughout.
const maxProblems = 100

type problemList []Problem

func (l *problemList) add(offset int, severity Severity, format string, args ...any) {
	if len(*l) < maxProblems {
		*l = append(*l, Problem{offset, severity, fmt.Sprintf(format, args...)})
	}
}

// Decode reads the cache in data, which it keeps and never changes. It fails only
// if data is no cache that can be read at all, or if ctx ends.
func Decode(ctx context.Context, data []byte) (*Cache, error) {
	return decodeWith(ctx, data, false)
}

func decodeWith(ctx context.Context, data []byte, asStranger bool) (*Cache, error) {
	c := &Cache{Data: data, asStranger: asStranger, lazy: &lazyParts{}}
	c.lazy.program = sync.OnceValue(c.readProgram)
	c.lazy.problems = sync.OnceValue(c.verify)
	if err := c.identify(); err != nil {
		return nil, err
	}
	if err := c.readStream(ctx); err != nil {
		return nil, err
	}
	c.chooseRoots()
	c.indexFunctions()
	return c, ctx.Err()
}

// Problems checks the whole cache, the first time it is called, and returns what
// is wrong with it in the order of offsets.
func (c *Cache) Problems() []Problem { return c.lazy.problems() }

// StreamEnd returns the damage that stopped the walk at End, if any did.
func (c *Cache) StreamEnd() (Problem, bool) { return c.stream.fatal, c.stream.fatal.Message != "" }

func (c *Cache) verify() []Problem {
	var objects, bytecode problemList
	parallel.Both(func() { objects = append(c.verifyChecksum(), c.verifyObjects()...) }, func() { bytecode = c.lazy.program().problems })
	all := slices.Concat(c.problems, c.stream.problems, objects, bytecode)
	if fatal, ok := c.StreamEnd(); ok {
		all = append(all, fatal)
	}
	slices.SortStableFunc(all, func(a, b Problem) int { return cmp.Compare(a.Offset, b.Offset) })
	return all
}
