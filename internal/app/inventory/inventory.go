// Package inventory lists the npm packages in an app's bundles.
package inventory

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/bundle"
	"github.com/jscls/jscls/internal/restore/transpiler"
)

// File is what one cache or script holds. It keeps no tree.
type File struct {
	*modules.File
	// IsBundle is false if no bundler left a mark on it, and no package was recognised.
	IsBundle bool
	// Tool is as in a bundle.Bundle.
	Tool string
	// OwnSize is the bytes that are the app's own, or were not recognised.
	OwnSize  int
	Packages []Package
	// Flaws are the parts of the file that could not be read.
	Flaws []modules.Unread
}

// Package is one copy of a package. Its fields are those of a bundle.Package.
type Package struct {
	Name      string
	Versions  []string
	Stated    bool
	Reference *bundle.Reference
	Size      int
	Modified  []Modified
}

// Modified is a function that uses what its package's reference lacks.
type Modified struct {
	At     modules.Place
	Module string
	Added  []string
}

// IsVersionKnown reports whether more than likeness speaks for the package's one version.
func (p *Package) IsVersionKnown() bool {
	return p.Stated || len(p.Versions) == 1 && p.Reference != nil && p.Reference.Exact
}

// Of lists the packages of some code.
func Of(code *modules.Code) *File {
	b := code.Bundle()
	file := &File{File: code.File, IsBundle: b != nil, Flaws: slices.DeleteFunc(code.Flaws(), isOfTranspiler)}
	if b == nil {
		return file
	}
	file.Tool = b.Tool
	for _, m := range b.Modules {
		if m.Package == nil {
			file.OwnSize += m.Size
		}
	}
	for _, found := range b.Packages {
		p := Package{Name: found.Name, Versions: found.Versions, Stated: found.Stated, Reference: found.Reference, Size: found.Size}
		for _, modified := range found.Modified {
			p.Modified = append(p.Modified, Modified{placeOf(code, modified), modified.Module.Path, modified.Added})
		}
		file.Packages = append(file.Packages, p)
	}
	return file
}

// isOfTranspiler is for what a transpiler left. That hides no package, as they are compared before it is undone.
func isOfTranspiler(u modules.Unread) bool {
	return !u.IsFault && strings.Contains(u.Reason, transpiler.Tool)
}

func placeOf(code *modules.Code, modified *bundle.Modified) modules.Place {
	if !modified.Origin.IsKnown() {
		return code.PlaceOfFunction(modified.Function)
	}
	return code.PlaceOf(ast.Make(ast.Block).At(modified.Origin), &ast.Function{Index: modified.Function})
}
