package workspace

import (
	"context"
	"slices"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/app/overview"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/view/listing"
)

// module is what ties a cache's JavaScript to that of others.
type module struct {
	view       listing.View // whose tree the nodes are of
	specifiers map[*ast.Node]string
	exports    []export
	uses       []importUse
	// useOf and importOf find a use by the node that spells it, and by its variable.
	useOf    map[*ast.Node]int
	importOf map[*ast.Variable]int
}

type export struct{ overview.Link }

type importUse struct{ overview.ImportUse }

// name is the node that spells the use.
func (u importUse) name() *ast.Node {
	if u.Node.Kind == ast.Member {
		return u.Node.Key()
	}
	return u.Node
}

// Prepare builds the indexes that later questions need.
func (s *Snapshot) Prepare(ctx context.Context) {
	// Whoever asks those questions hears of a failure.
	if s.Doc == nil || s.Doc.PrepareContext(ctx) != nil {
		return
	}
	for _, view := range []listing.View{listing.RestoredView, listing.JavaScriptView} {
		if s.Doc.IsReady(view) && view == s.Doc.BestView(ctx) {
			_, _ = s.module(ctx, view)
		}
	}
}

// bestModule is that of the view which a jump from another cache leads to.
func (s *Snapshot) bestModule(ctx context.Context) (*module, error) {
	return s.module(ctx, s.Doc.BestView(ctx))
}

func (s *Snapshot) module(ctx context.Context, view listing.View) (*module, error) {
	code, err := s.code(ctx, view)
	if err != nil {
		return nil, err
	}
	s.linking.Lock()
	defer s.linking.Unlock()
	if s.links[view] == nil {
		s.links[view], err = moduleOf(ctx, code, view)
	}
	return s.links[view], err
}

func moduleOf(ctx context.Context, code *modules.Code, view listing.View) (*module, error) {
	links, err := overview.LinksOf(ctx, code)
	if err != nil {
		return nil, err
	}
	m := &module{view: view, specifiers: map[*ast.Node]string{}, useOf: map[*ast.Node]int{}, importOf: map[*ast.Variable]int{}}
	for _, link := range links.Requires {
		if !link.Computed {
			m.specifiers[link.Node] = link.Value
		}
	}
	for i, use := range links.Uses {
		m.uses = append(m.uses, importUse{use})
		if m.useOf[m.uses[i].name()] = i; use.Node.Var() != nil {
			m.importOf[use.Node.Var()] = i
		}
	}
	for _, link := range links.Exports {
		if !link.Computed {
			m.exports = append(m.exports, export{link})
		}
	}
	return m, nil
}

// function is the index of the function that is exported, or -1.
func (e export) function() int {
	if e.Handler.File == nil {
		return -1
	}
	return e.Handler.Function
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
	return e.Value == other.Value || e.function() >= 0 && e.function() == other.function() || e.Var != nil && other.Var != nil && e.Var.Key == other.Var.Key && e.Var.Name == other.Var.Name
}
