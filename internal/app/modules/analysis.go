package modules

import (
	"context"
	"iter"
	"path"

	"github.com/jscls/jscls/internal/app/apis"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/flow"
)

// Analysis is the values of an app. It is not safe for concurrent use.
type Analysis struct {
	*flow.Analysis
	Code []*Code
	// Electron is that of the App.
	Electron int
	// Units are in the order of Code.
	Units []*flow.Unit
	codes map[*flow.Unit]*Code
}

// Analyse follows values through some files. It fails only if ctx ends.
func Analyse(ctx context.Context, code ...*Code) (a *Analysis, err error) {
	a = &Analysis{Code: code, codes: map[*flow.Unit]*Code{}}
	byPath := map[string]*flow.Unit{}
	for _, c := range code {
		unit := UnitOf(c.Program.Program, c.Bundle())
		a.Units, a.codes[unit], byPath[c.fullPath()] = append(a.Units, unit), c, unit
	}
	find := func(from *flow.Unit, specifier string) *flow.Unit {
		if unit, isThere := resolve(byPath, a.codes[from].File, specifier); isThere && IsRelative(specifier) {
			return unit
		}
		return nil
	}
	a.Analysis, err = flow.Analyse(ctx, a.Units, flow.Options{Resolve: find, Watch: apis.IsWatched, Keys: apis.Registrations})
	return a, err
}

// CodeOf is the file that a unit was made from.
func (a *Analysis) CodeOf(unit *flow.Unit) *Code { return a.codes[unit] }

// Place is that of a site.
func (a *Analysis) Place(at flow.Site) Place {
	return a.codes[at.Frame.Unit()].PlaceOf(at.Node, at.Frame.Func())
}

// Excerpt is the start of a site's text.
func (a *Analysis) Excerpt(at flow.Site) string { return a.codes[at.Frame.Unit()].Excerpt(at.Node) }

// PlaceOfFunction is that of the one function among values, or nowhere.
func (a *Analysis) PlaceOfFunction(values flow.Values) Place {
	values = values.Defined()
	for _, v := range values {
		if v.Func() == nil || v.Func() != values[0].Func() {
			return Place{}
		}
	}
	if len(values) == 0 {
		return Place{}
	}
	return a.codes[values[0].Unit()].PlaceOfFunction(values[0].Func().Index)
}

// gaps lists what the analysis knows nothing of. data has the paths of the App's Data, without extensions.
func (a *Analysis) gaps(data map[string]bool) (gaps []Unread) {
	for _, c := range a.Code {
		gaps = append(gaps, c.Flaws()...)
	}
	if a.Exhausted {
		gaps = append(gaps, Unread{PlaceOfFile(a.Code[0].File), "the values of the app are too tangled to follow to the end", true})
	}
	return append(gaps, a.missingFiles(data)...)
}

// missingFiles are the app's own modules that it requires and that are not among its code.
func (a *Analysis) missingFiles(data map[string]bool) (missing []Unread) {
	seen := map[string]bool{}
	for link := range a.Requires() {
		for _, v := range a.Values(link.Value) {
			name := a.codes[link.Frame.Unit()].beside(v.Module)
			isData := path.Ext(name) == ".json" || path.Ext(name) == ".node" || data[name]
			if IsRelative(v.Module) && !isData && !seen[name] {
				seen[name] = true
				missing = append(missing, Unread{At: a.Place(link.Site), Reason: v.Module + " is required, and is not among the files"})
			}
		}
	}
	return missing
}

// Requires gives each import, and each call of require, with its specifier as the Key.
func (a *Analysis) Requires() iter.Seq[flow.Use] {
	return func(yield func(flow.Use) bool) {
		for use := range a.Uses() {
			if use.Mode == flow.Imports && !yield(use) {
				return
			}
		}
		for c := range a.Calls() {
			for _, callee := range a.Values(c.Callee) {
				if callee.IsRequire() && !yield(flow.Use{Site: c.Site, Mode: flow.Imports, Key: c.Arg(0), Value: c.Result}) {
					return
				}
			}
		}
	}
}

// Walk visits each node of a program that visit does not cut off, with the function that it is written in.
func Walk(program *ast.Program, visit func(n *ast.Node, in *ast.Function) bool) {
	var enter func(f *ast.Function)
	enter = func(f *ast.Function) {
		f.Walk(func(n *ast.Node) bool {
			if !visit(n, f) {
				return false
			}
			if n.SpellsFunction() {
				enter(n.Func())
			}
			return !n.SpellsFunction()
		})
	}
	enter(program.Main)
}
