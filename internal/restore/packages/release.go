// Package packages recognises npm packages in a bundle, and finds where their code differs from a reference.
package packages

import (
	"slices"
	"sync"

	"github.com/jscls/jscls/internal/js/fingerprint"
)

// Where a reference comes from.
const (
	BuiltIn    = "built-in"
	FromApp    = "app"
	FromFolder = "folder"
)

// release is what is known of one version of a package: digests and names, and no code.
type release struct {
	Name, Version string
	Files         []*file
	// Entries are the files that its name alone may stand for.
	Entries []string

	from string
}

// file is one script or JSON file of a release.
type file struct {
	Path     string // from the package's folder
	IsModule bool
	// Requires has `./path` for a file of the same package, and the specifier for any other.
	Requires []string
	// Units begins with the code outside any function.
	Units []unit

	once               sync.Once
	deep, deepOptional fingerprint.Set
}

// unit is a function or a class, as a fingerprint.Print describes it, or the value of a constant.
type unit struct {
	Name       string // of its variable, if it has one
	Shape      fingerprint.Shape
	IsConstant bool
	// IsHelper says that a transpiler wrote it, so that it tells nothing about the package.
	IsHelper bool
	Features fingerprint.Set
	Deep     uint16
	// Optional is what a build may add to it, such as the names that it imports.
	Optional fingerprint.Set
	// Inlines are the units whose code a minifier may move into it.
	Inlines []place
}

// place is where a unit is in its release.
type place struct{ File, Unit int32 }

func (r *release) unit(at place) *unit { return &r.Files[at.File].Units[at.Unit] }

// features returns all that the file has, at any depth.
func (f *file) features() fingerprint.Set {
	f.once.Do(f.gather)
	return f.deep
}

// optional returns what else a build may add to the file.
func (f *file) optional() fingerprint.Set {
	f.once.Do(f.gather)
	return f.deepOptional
}

func (f *file) gather() {
	var features, optional []fingerprint.Digest
	for _, u := range f.Units {
		features, optional = append(features, u.Features...), append(optional, u.Optional...)
	}
	f.deep = slices.Clone(fingerprint.NewSet(features))
	f.deepOptional = slices.DeleteFunc(fingerprint.NewSet(optional), f.deep.Has)
}

func shortDeep(p *fingerprint.Print) uint16 { return uint16(p.Deep >> 48) }
