// Package helper recognises the functions that transpilers add to a program, by a digest of all that they and
// the code that they use do. Names play no part. `go run ./tools/helpers` writes the table of digests.
package helper

import (
	"crypto/sha256"
	_ "embed"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
)

//go:embed table.txt
var tableText string

// Helper is a row of the table.
type Helper struct {
	Role Role
	// Tools are those that have it, such as "Babel" or "tsc, swc".
	Tools string
}

type table struct {
	helpers map[string]Helper
	// words has a hash of each string, key and global that some helper has.
	words map[uint32]bool
}

var known = sync.OnceValue(func() table {
	t := table{map[string]Helper{}, map[uint32]bool{}}
	for line := range strings.Lines(tableText) {
		switch fields := strings.Split(strings.TrimSpace(line), "\t"); {
		case fields[0] == "words":
			for _, field := range fields[1:] {
				hash, _ := strconv.ParseUint(field, 16, 32)
				t.words[uint32(hash)] = true
			}
		case len(fields) == 3:
			t.helpers[fields[0]] = Helper{Role(fields[1]), fields[2]}
		}
	}
	return t
})

// HashOfWord is how the table keeps a string or the name of a global.
func HashOfWord(word string) uint32 {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(word))
	return hash.Sum32()
}

// IsWord reports whether some helper has the string or global.
func IsWord(word string) bool { return known().words[HashOfWord(word)] }

// Finder recognises the helpers of one program, which must not change meanwhile.
type Finder struct {
	analysis, made *scope.Analysis
	isWord         func(string) bool
	// mentions counts the strings that begin with two underscores, apart from those by which tsc shares a helper.
	mentions    map[string]int
	attachments map[*ast.Variable][]*ast.Node

	definitions map[*ast.Variable]*definition
	digests     map[[sha256.Size]byte]string
	chain       int
	budget      int // of steps, so that the time is linear in the program's size
}

// NewFinder takes what says whether a word may be in a helper, which is IsWord unless the table is being made.
// Call Note with every node of the program, and then Start.
func NewFinder(isWord func(string) bool) *Finder {
	return &Finder{
		isWord: isWord, mentions: map[string]int{}, attachments: map[*ast.Variable][]*ast.Node{}, budget: 8 * maxSteps,
		definitions: map[*ast.Variable]*definition{}, digests: map[[sha256.Size]byte]string{},
	}
}

// Note looks for code that can change what a helper does from outside it.
func (f *Finder) Note(n *ast.Node) {
	f.budget += 4
	switch n.Kind {
	case ast.String:
		if strings.HasPrefix(n.Text(), "__") {
			f.mentions[n.Text()]++
		}
	case ast.Binary:
		if name, isShared := sharedName(n); isShared {
			f.mentions[name]--
		}
	case ast.Assign:
		if holder := AttachedTo(n); holder != nil {
			f.attachments[holder] = append(f.attachments[holder], n)
		}
	}
}

// AttachedTo returns `f` for `f.prototype[key] = value`, and nil for all else.
func AttachedTo(n *ast.Node) *ast.Variable {
	prototype := n.Target().Object()
	if n.IsOp(ast.Assign, ast.NoOp) && prototype.HasKey("prototype") && prototype.Object().Is(ast.Identifier) {
		return prototype.Object().Var()
	}
	return nil
}

// Start gives the finder the program's variables.
func (f *Finder) Start(analysis *scope.Analysis) { f.analysis = analysis }

// Found is some closed code, which may be a helper.
type Found struct {
	Helper
	Digest string
	// Variables hold it and the code that it needs.
	Variables []*ast.Variable
	// Code is all of it: values, declarations of functions, and assignments to their prototypes.
	Code []*ast.Node
}

// closed returns the code of a function expression, or of what an identifier holds; nil unless it is closed.
func (f *Finder) closed(n *ast.Node) *definition {
	if n.Is(ast.Identifier) {
		return f.definitionOf(n.Var())
	}
	if d := (&definition{value: n}); n.Is(ast.Closure) && f.read(d) {
		return d
	}
	return nil
}

// Find looks at a function expression, or at what an identifier holds. The Digest is "" unless that is closed
// code, and the Role is "" unless it is a helper.
func (f *Finder) Find(n *ast.Node) Found { return f.found(f.closed(n)) }

// HasTelltale is much quicker than Find. It holds for closed code that names a global or `__esModule`, itself or in
// what it needs. The few helpers for which it does not are small, and serve others.
func (f *Finder) HasTelltale(n *ast.Node) bool {
	d := f.closed(n)
	return d != nil && d.hasTelltale
}

// IsSmall reports whether some code is closed, and small enough to be a helper without a telltale.
func (f *Finder) IsSmall(n *ast.Node) bool {
	const most = 60
	d := f.closed(n)
	return d != nil && d.nodes <= most
}

func (f *Finder) found(d *definition) (found Found) {
	if d != nil {
		found.Digest = f.digest(d)
		found.Helper = known().helpers[found.Digest]
		found.add(d)
	}
	return found
}

func (found *Found) add(d *definition) {
	if slices.Contains(found.Code, d.value) {
		return
	}
	found.Code = append(append(found.Code, d.value), d.attached...)
	if d.own != nil {
		found.Variables = append(found.Variables, d.own)
	}
	for v := range d.private {
		found.Variables = append(found.Variables, v)
	}
	for _, needed := range d.needs {
		found.add(needed)
	}
}
