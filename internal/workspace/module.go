package workspace

import (
	"context"
	"slices"

	"github.com/jscls/jscls/internal/app/flow"
	"github.com/jscls/jscls/internal/app/overview"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/view/listing"
)

// module is what ties a cache's JavaScript to that of others.
type module struct {
	specifiers map[*ast.Node]string
	exports    []export
	uses       []importUse
	// useOf and importOf find a use by the node that spells it, and by its variable.
	useOf    map[*ast.Node]int
	importOf map[*ast.Variable]int
}

type export struct {
	overview.Link
	// passesOn is set if the export is another module's.
	passesOn *overview.Import
}

type importUse struct {
	overview.ImportUse
	isCalled bool
}

// name is the node that spells the use.
func (u importUse) name() *ast.Node {
	if u.Node.Kind == ast.Member {
		return u.Node.Key()
	}
	return u.Node
}

// Facts returns the overview of a cache.
func (s *Snapshot) Facts(ctx context.Context) ([]overview.Fact, error) {
	program, err := s.Doc.Program(ctx)
	if err != nil {
		return nil, err
	}
	return overview.Of(program).Facts(), nil
}

// Prepare builds the indexes that later questions need.
func (s *Snapshot) Prepare(ctx context.Context) {
	// Whoever asks those questions hears of a failure.
	if s.Doc != nil && s.Doc.PrepareContext(ctx) == nil && s.Doc.IsReady(listing.JavaScriptView) {
		_, _ = s.module(ctx)
	}
}

func (s *Snapshot) module(ctx context.Context) (*module, error) {
	program, err := s.Doc.Program(ctx)
	if err != nil {
		return nil, err
	}
	s.linking.Lock()
	defer s.linking.Unlock()
	if s.links == nil {
		s.links = moduleOf(program)
	}
	return s.links, nil
}

func moduleOf(program *ast.Program) *module {
	survey := overview.Of(program)
	m := &module{specifiers: map[*ast.Node]string{}, useOf: map[*ast.Node]int{}, importOf: map[*ast.Variable]int{}}
	for _, link := range survey.Requires() {
		if !link.Computed {
			m.specifiers[link.Node] = link.Value
		}
	}
	links, uses := survey.Exports(), survey.ImportUses()
	values, isCalled := map[*ast.Node]*ast.Node{}, map[*ast.Node]bool{}
	for _, link := range links {
		values[link.Node] = nil
	}
	for _, use := range uses {
		isCalled[use.Node] = false
	}
	noteValue := func(key, value *ast.Node) {
		if _, isExport := values[key]; isExport {
			values[key] = value
		}
	}
	flow.Walk(program, func(n, _ *ast.Node, _ *ast.Function) bool {
		switch {
		case n.Kind == ast.Assign && n.Target().Kind == ast.Member:
			noteValue(n.Target().Key(), n.Value())
		case n.Kind == ast.Property:
			noteValue(n.Key(), n.Value())
		case n.Kind == ast.Call || n.Kind == ast.New || n.Kind == ast.TaggedTemplate:
			callee := n.Callee()
			// TypeScript and Babel call an import as (0, store.get)().
			if callee.Kind == ast.Sequence {
				callee = callee.Parts()[len(callee.Parts())-1]
			}
			if _, isImport := isCalled[callee]; isImport {
				isCalled[callee] = true
			}
		}
		return true
	})
	for i, use := range uses {
		m.uses = append(m.uses, importUse{use, isCalled[use.Node]})
		if m.useOf[m.uses[i].name()] = i; use.Node.Var() != nil {
			m.importOf[use.Node.Var()] = i
		}
	}
	for _, link := range slices.DeleteFunc(links, func(link overview.Link) bool { return link.Computed }) {
		e := export{Link: link}
		if value := values[link.Node]; value != nil {
			if imported, ok := survey.ImportOf(value); ok {
				e.passesOn = &imported
			}
		}
		m.exports = append(m.exports, e)
	}
	return m
}

// export returns the export of a name. One that is set several times has its last value.
func (m *module) export(name string) (export, bool) {
	for _, e := range slices.Backward(m.exports) {
		if e.Value == name {
			return e, true
		}
	}
	return export{}, false
}

func (m *module) useAt(token printer.Token) (importUse, bool) {
	i, ok := m.useOf[token.Node]
	if !ok {
		i, ok = m.importOf[token.Var]
	}
	if !ok {
		return importUse{}, false
	}
	return m.uses[i], true
}

func (m *module) exportAt(token printer.Token) (export, bool) {
	i := slices.IndexFunc(m.exports, func(e export) bool { return e.Node == token.Node || token.Var != nil && e.Var == token.Var })
	if i < 0 {
		return export{}, false
	}
	return m.exports[i], true
}

// isSame reports whether two exports of one cache are one thing, perhaps under two names. It
// compares no pointers, since the cache may have been loaded again in between.
func (e export) isSame(other export) bool {
	return e.Value == other.Value || e.Handler >= 0 && e.Handler == other.Handler || e.Var != nil && other.Var != nil && e.Var.Key == other.Var.Key && e.Var.Name == other.Var.Name
}
