// Package bundle takes a bundler's output back into modules.
//
// Whichever tool made a bundle, the restored tree has one form. A module that runs when it is first required is
//
//	var requireStore = defineModule(function (exports, module) { … });
//
// and `requireStore()` gives its `module.exports`. What the bundle does not hold is a plain `require("name")`. A
// module that the bundler hoisted into the top scope is a run of statements there, and others use its variables.
package bundle

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

// Bundle is the modules and packages of a restored program. Its methods take nil, which stands
// for a program that is no bundle: all of that is the app's own.
type Bundle struct {
	// Tool is "webpack", "esbuild", "rollup" or "browserify"; "" if it left no mark.
	Tool string
	// Modules begins with the entry, which has all that no other module has. The app's own come next.
	Modules []*Module
	// Packages is sorted by name. Two copies of a package are two entries.
	Packages []*Package

	byLoader   map[*ast.Variable]*Module
	byFunction map[int]*Module
	marks      map[int32][]mark // for the functions whose statements several modules share
	modified   map[int]*Modified
	spine      []*ast.Function
	headings   map[*ast.Node]bool // the comments that name the modules
}

// mark says whose the code at an offset is.
type mark struct {
	offset   int32
	module   *Module
	modified *Modified
}

// Module is one source file of a bundle, or several that cannot be told apart.
type Module struct {
	// Path is unique in the bundle, has slashes, and is hostile. A package's begins with node_modules/.
	Path       string
	PathSource PathSource
	Package    *Package // nil for the app's own, and for all that is not recognised
	// Size is the bytes of source text that it had in the bundle, as far as the cache tells.
	Size int
	// Statements are its text, in order. They stand in the function In, not always side by side.
	Statements []*ast.Node
	In         *ast.Function
	// Functions are the indexes in Program.Functions of all that it holds, at any depth.
	Functions []int

	// Loader is the variable to call for its exports. It is nil for a hoisted module. Otherwise In is the
	// module's wrapper, and Exports and Module are the parameters of that.
	Loader          *ast.Variable
	Exports, Module *ast.Variable

	// Version is that of its package, if its true path tells.
	Version string
}

// PathSource says how much is known of a module's path.
type PathSource uint8

// The sources of paths.
const (
	MadeUp        PathSource = iota // from what the module exports
	FromCache                       // the true one
	FromReference                   // inferred: that of the package's file which the module matches
)

// Package is an npm package that was found in a bundle. Its name and versions are hostile.
type Package struct {
	Name string
	// Versions are the releases that fit the code. It is empty if none that is known does.
	Versions []string
	// Stated says that the bundle itself holds the version.
	Stated bool
	// Reference is the release that the code was compared with. It is nil if only paths name the
	// package, and then nothing was checked.
	Reference *Reference
	Size      int
	Modules   []*Module
	Modified  []*Modified
}

// Reference is a known release of a package.
type Reference struct {
	Version string
	// From is "built-in", "app" or "folder".
	From string
	// Exact says that the bundle is known to hold this very release. If not, what is
	// Modified may only be how another release differs.
	Exact bool
}

// Modified is code in a package that uses what the reference lacks. It counts as the app's own.
type Modified struct {
	// Function is an index in Program.Functions. For code outside any function of the
	// package it is the module's In.
	Function int
	Origin   ast.Origin // of the first thing that it adds
	Module   *Module
	// Added are the strings, keys and globals that the reference lacks. They are hostile.
	Added []string
}

// Required returns the module whose exports a call gives, or nil.
func (b *Bundle) Required(call *ast.Node) *Module {
	if !call.Is(ast.Call) || !call.Callee().Is(ast.Identifier) {
		return nil
	}
	return b.LoadedBy(call.Callee().Var())
}

// LoadedBy returns the module whose Loader a variable is, or nil.
func (b *Bundle) LoadedBy(v *ast.Variable) *Module {
	if b == nil {
		return nil
	}
	return b.byLoader[v]
}

// ModuleOf returns the module that holds a function, by its index. It is nil only if the bundle is.
func (b *Bundle) ModuleOf(function int) *Module {
	if b == nil {
		return nil
	}
	if module := b.byFunction[function]; module != nil {
		return module
	}
	return b.Modules[0]
}

// ModuleAt is ModuleOf for a node or an instruction. It tells hoisted modules' statements apart too.
func (b *Bundle) ModuleAt(origin ast.Origin) *Module {
	if found, isShared := b.markAt(origin); isShared {
		return found.module
	}
	return b.ModuleOf(int(origin.Function))
}

// ModifiedAt returns what makes the code at an origin differ from its package's reference, or nil.
func (b *Bundle) ModifiedAt(origin ast.Origin) *Modified {
	if found, isShared := b.markAt(origin); isShared || b == nil {
		return found.modified
	}
	return b.modified[int(origin.Function)]
}

// PackageAt returns the package that the code at an origin may be folded into. It is nil
// for the app's own code, and for a package's that is modified or was not checked.
func (b *Bundle) PackageAt(origin ast.Origin) *Package {
	if b == nil || b.ModifiedAt(origin) != nil {
		return nil
	}
	return checked(b.ModuleAt(origin).Package)
}

// PackageOf is PackageAt for a whole function, by its index.
func (b *Bundle) PackageOf(function int) *Package {
	if b == nil || b.modified[function] != nil {
		return nil
	}
	return checked(b.ModuleOf(function).Package)
}

// checked gives nil for a package that only paths name, since anyone can choose those.
func checked(p *Package) *Package {
	if p == nil || p.Reference == nil {
		return nil
	}
	return p
}

// markAt gives an offset that no node has to a module only if the nodes on both sides of it are that module's.
func (b *Bundle) markAt(origin ast.Origin) (found mark, isShared bool) {
	if b == nil || len(b.marks[origin.Function]) == 0 {
		return mark{}, false
	}
	marks := b.marks[origin.Function]
	next, isExact := slices.BinarySearchFunc(marks, origin.Offset, func(m mark, offset int32) int {
		return int(m.offset - offset)
	})
	switch {
	case isExact:
		return marks[next], true
	case next == 0 || next == len(marks) || marks[next-1].module != marks[next].module:
		return mark{module: b.ModuleOf(int(origin.Function))}, true
	case marks[next-1].modified != nil:
		return marks[next-1], true
	}
	return marks[next], true
}
