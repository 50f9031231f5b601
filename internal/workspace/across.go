package workspace

import (
	"bytes"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/jscls/jscls/internal/app/overview"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/view/explore"
	"github.com/jscls/jscls/internal/view/listing"
)

// Place is a location in some cache.
type Place struct {
	*Snapshot
	explore.Location
}

// Call is a call to or from a function of some cache.
type Call struct {
	*Snapshot
	explore.Call
}

// origin is an export in the cache that defines it.
type origin struct {
	*Snapshot
	view listing.View
	export
}

func (o origin) is(other origin) bool {
	return o.Ref().key() == other.Ref().key() && o.isSame(other.export)
}

func (o origin) place() (Place, bool) {
	if o.Var != nil {
		if all := o.Doc.LocationsOf(o.view, o.Var); len(all) > 0 {
			return Place{o.Snapshot, all[0]}, true
		}
	}
	at, ok := o.Doc.LocationsOfNodes(o.view, o.Node)[o.Node]
	return Place{o.Snapshot, at}, ok
}

// required returns the cache that a specifier leads to, if that can be decompiled.
func (w *Workspace) required(ctx context.Context, from *Snapshot, specifier string) (*Snapshot, *module) {
	found, _ := w.resolve(from.Ref(), specifier)
	if !found.isCache {
		return nil, nil
	}
	s, err := w.Visit(ctx, found.Ref)
	if err != nil || s.Doc == nil {
		return nil, nil
	}
	m, _ := s.bestModule(ctx) // its own page says why not, and callers look at ctx
	return s, m
}

// originOf follows an import through the modules that only pass it on.
func (w *Workspace) originOf(ctx context.Context, from *Snapshot, imported overview.Import) (last origin, found bool) {
	const mostSteps = 16
	for range mostSteps {
		s, m := w.required(ctx, from, imported.Specifier)
		if m == nil {
			break
		}
		e, isExported := m.export(imported.Name)
		whole, _ := m.export(overview.WholeModule)
		switch from = s; {
		case isExported && e.PassesOn == nil:
			return origin{s, m.view, e}, true
		case isExported:
			last, found, imported = origin{s, m.view, e}, true, *e.PassesOn
		case whole.PassesOn != nil && whole.PassesOn.Name == overview.WholeModule:
			imported.Specifier = whole.PassesOn.Specifier
		default:
			return last, found
		}
	}
	return last, found
}

// tokenAt returns what is at a position of the JavaScript, and the cache's links.
func (s *Snapshot) tokenAt(ctx context.Context, page explore.Page, position explore.Position) (printer.Token, *module) {
	token, ok := s.Doc.NodeAt(page, position)
	if !ok || token.Node == nil {
		return token, nil
	}
	m, _ := s.module(ctx, page.View) // it has a node, so it is decompiled
	return token, m
}

// Definition leads from a specifier to its cache or script, and from an imported name to its definition there.
func (w *Workspace) Definition(ctx context.Context, s *Snapshot, page explore.Page, position explore.Position) (Place, bool) {
	token, m := s.tokenAt(ctx, page, position)
	if m == nil {
		return Place{}, false
	}
	if specifier, ok := m.specifiers[token.Node]; ok {
		return w.topOf(ctx, s, specifier)
	}
	if use, ok := m.useAt(token); ok {
		if o, ok := w.originOf(ctx, s, use.Import); ok {
			return o.place()
		}
	}
	return Place{}, false
}

func (w *Workspace) topOf(ctx context.Context, from *Snapshot, specifier string) (Place, bool) {
	found, ok := w.resolve(from.Ref(), specifier)
	if !ok || !found.isCache && found.Entry == "" {
		return Place{from, explore.Location{Path: found.Path}}, ok
	}
	s, err := w.Visit(ctx, found.Ref)
	if err != nil {
		return Place{}, false
	}
	top := explore.Page{View: listing.JavaScriptView}
	if s.Doc != nil {
		top.View = s.Doc.BestView(ctx)
	}
	return Place{s, explore.Location{Page: top}}, true
}

// Callee returns the function of another cache that the name at a position stands for.
func (w *Workspace) Callee(ctx context.Context, s *Snapshot, page explore.Page, position explore.Position) (Call, bool) {
	if token, m := s.tokenAt(ctx, page, position); m != nil {
		if use, ok := m.useAt(token); ok {
			return w.callTo(ctx, s, use.Import)
		}
	}
	return Call{}, false
}

func (w *Workspace) callTo(ctx context.Context, from *Snapshot, imported overview.Import) (Call, bool) {
	o, ok := w.originOf(ctx, from, imported)
	if !ok || o.function() < 0 {
		return Call{}, false
	}
	item, ok := o.Doc.CallItemOf(o.view, o.function())
	return Call{o.Snapshot, explore.Call{CallItem: item}}, ok
}

// References returns the uses of what is at a position: in its own cache and, if it is
// imported or exported, in the others of the app.
func (w *Workspace) References(ctx context.Context, s *Snapshot, page explore.Page, position explore.Position, withDeclaration bool) ([]Place, error) {
	type key struct {
		Ref
		explore.Location
	}
	own, err := s.Doc.References(ctx, page, position, withDeclaration)
	places := make([]Place, len(own))
	for i, at := range own {
		places[i] = Place{s, at}
	}
	o, isShared := w.originAt(ctx, s, page, position)
	if err != nil || !isShared {
		return places, err
	}
	seen := map[key]bool{}
	for _, at := range own {
		seen[key{s.Ref().key(), at}] = true
	}
	add := func(in *Snapshot, found ...explore.Location) {
		for _, at := range found {
			if k := (key{in.Ref().key(), at}); !seen[k] {
				seen[k], places = true, append(places, Place{in, at})
			}
		}
	}
	if at, ok := o.place(); ok {
		there, err := o.Doc.References(ctx, at.Page, explore.Position{Row: at.Row, Column: at.Start}, withDeclaration)
		if add(o.Snapshot, there...); err != nil {
			return nil, err
		}
	}
	err = w.eachImport(ctx, o, s.Ref(), func(in *Snapshot, view listing.View, uses []importUse) { add(in, in.locate(view, uses)...) })
	return places, err
}

func (w *Workspace) originAt(ctx context.Context, s *Snapshot, page explore.Page, position explore.Position) (origin, bool) {
	token, m := s.tokenAt(ctx, page, position)
	if m == nil {
		return origin{}, false
	}
	if use, ok := m.useAt(token); ok {
		return w.originOf(ctx, s, use.Import)
	}
	e, ok := m.exportAt(token)
	if ok && e.PassesOn != nil {
		return w.originOf(ctx, s, *e.PassesOn)
	}
	return origin{s, m.view, e}, ok
}

// Incoming returns the calls of a function from the app's other caches.
func (w *Workspace) Incoming(ctx context.Context, s *Snapshot, view listing.View, function int) (calls []Call, err error) {
	m, err := s.module(ctx, view)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(m.exports, func(e export) bool { return e.function() == function }); i >= 0 {
		err = w.eachImport(ctx, origin{s, view, m.exports[i]}, s.Ref(), func(in *Snapshot, view listing.View, uses []importUse) {
			for i, site := range in.locate(view, uses) {
				if item, ok := in.Doc.CallItemOf(view, uses[i].Function); ok && uses[i].IsCalled {
					calls = withCall(calls, Call{in, explore.Call{CallItem: item}}, site)
				}
			}
		})
	}
	return calls, err
}

// Outgoing returns the functions of other caches that a function calls.
func (w *Workspace) Outgoing(ctx context.Context, s *Snapshot, view listing.View, function int) (calls []Call, err error) {
	m, err := s.module(ctx, view)
	if err != nil {
		return nil, err
	}
	uses := slices.DeleteFunc(slices.Clone(m.uses), func(use importUse) bool { return !use.IsCalled || use.Function != function })
	for i, site := range s.locate(view, uses) {
		if call, ok := w.callTo(ctx, s, uses[i].Import); ok {
			calls = withCall(calls, call, site)
		}
	}
	return calls, ctx.Err()
}

// locate returns each use's place in a view.
func (s *Snapshot) locate(view listing.View, uses []importUse) (places []explore.Location) {
	var names []*ast.Node
	for _, use := range uses {
		names = append(names, use.name())
	}
	found := s.Doc.LocationsOfNodes(view, names...)
	for _, use := range uses {
		at, isSpelt := found[use.name()]
		if !isSpelt {
			at, _ = s.Doc.LocationOf(use.Function, int(use.Offset), view)
		}
		places = append(places, at)
	}
	return places
}

// withCall adds a site to a function's call.
func withCall(calls []Call, call Call, site explore.Location) []Call {
	i := slices.IndexFunc(calls, func(c Call) bool { return c.Function == call.Function && c.Ref() == call.Ref() })
	if i < 0 {
		i, calls = len(calls), append(calls, call)
	}
	calls[i].Sites = append(calls[i].Sites, site)
	return calls
}

// eachImport visits the uses of an export in its app, and in that of the cache that asks.
// It decompiles only the caches that mention a module which has the export, or passes it on.
func (w *Workspace) eachImport(ctx context.Context, o origin, asker Ref, visit func(*Snapshot, listing.View, []importUse)) error {
	rest, err := w.cachesOfAll(ctx, []string{w.AppOf(o.Ref()), w.AppOf(asker), asker.Path})
	type importer struct {
		*Snapshot
		uses     []importUse
		passesOn bool
	}
	for providers := []Ref{o.Ref()}; len(providers) > 0 && err == nil; {
		var candidates []Found
		candidates, rest = splitByMention(ctx, rest, providers)
		providers = nil
		err = Ask(ctx, w, candidates, func(ctx context.Context, _ Found, s *Snapshot) (found importer, _ error) {
			found.Snapshot = s
			found.uses, found.passesOn = w.usesIn(ctx, s, o)
			return found, nil
		}, func(f Found, found importer) error {
			if len(found.uses) > 0 {
				visit(found.Snapshot, found.Doc.BestView(ctx), found.uses)
			}
			if found.passesOn {
				providers = append(providers, f.Ref)
			}
			return nil
		})
	}
	if err == nil {
		err = ctx.Err()
	}
	return err
}

// usesIn returns a cache's uses of an export, and whether others may get it from that cache.
func (w *Workspace) usesIn(ctx context.Context, s *Snapshot, o origin) (uses []importUse, mayPassOn bool) {
	if s.Doc == nil {
		return nil, false
	}
	m, err := s.bestModule(ctx)
	if err != nil {
		return nil, false
	}
	leadsThere := map[overview.Import]bool{}
	for _, use := range m.uses {
		if _, isKnown := leadsThere[use.Import]; !isKnown {
			found, ok := w.originOf(ctx, s, use.Import)
			leadsThere[use.Import] = ok && found.is(o)
		}
		if leadsThere[use.Import] {
			uses = append(uses, use)
		}
	}
	return uses, slices.ContainsFunc(m.exports, func(e export) bool { return e.PassesOn != nil })
}

// splitByMention tells the caches that may require one of some modules from the rest.
func splitByMention(ctx context.Context, all []Found, modules []Ref) (mentioning, rest []Found) {
	var words [][]byte
	for _, module := range modules {
		name := strings.ReplaceAll(filepath.Join(module.Path, module.Entry), `\`, "/")
		stem, _, _ := strings.Cut(path.Base(name), ".")
		// An index or a package's main file is required by another name, and V8 does not store text as UTF-8.
		if stem == "index" || strings.Contains(name, "/node_modules/") || strings.ContainsFunc(stem, func(r rune) bool { return r > unicode.MaxASCII }) {
			return all, nil
		}
		words = append(words, []byte(stem))
	}
	for _, f := range all {
		if ctx.Err() != nil {
			break
		}
		data, _ := f.Read() // one that cannot be read mentions nothing
		if slices.ContainsFunc(words, func(word []byte) bool { return bytes.Contains(data, word) }) {
			mentioning = append(mentioning, f)
		} else {
			rest = append(rest, f)
		}
	}
	return mentioning, rest
}
