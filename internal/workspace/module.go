package workspace

import (
	"context"
	"slices"

	"github.com/jscls/jscls/internal/flow"
	"github.com/jscls/jscls/internal/jsast"
	"github.com/jscls/jscls/internal/listing"
	"github.com/jscls/jscls/internal/overview"
)

// module is what ties a cache's JavaScript to that of others.
type module struct {
	specifiers map[*jsast.Node]string
	exports    []export
	uses       []importUse
	// useOf and importOf find a use by the node that spells it, and by its variable.
	useOf    map[*jsast.Node]int
	importOf map[*jsast.Variable]int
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
func (u importUse) name() *jsast.Node {
	if u.Node.Kind == jsast.Member {
		return u.Node.Kids[1]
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

func moduleOf(program *jsast.Program) *module {
	survey := overview.Of(program)
	m := &module{specifiers: map[*jsast.Node]string{}, useOf: map[*jsast.Node]int{}, importOf: map[*jsast.Variable]int{}}
	for _, link := range survey.Requires() {
		if !link.Computed {
			m.specifiers[link.Node] = link.Value
		}
	}
	links, uses := survey.Exports(), survey.ImportUses()
	values, isCalled := map[*jsast.Node]*jsast.Node{}, map[*jsast.Node]bool{}
	for _, link := range links {
		values[link.Node] = nil
	}
	for _, use := range uses {
		isCalled[use.Node] = false
	}
	noteValue := func(key, value *jsast.Node) {
		if _, isExport := values[key]; isExport {
			values[key] = value
		}
	}
	flow.Walk(program, func(n, _ *jsast.Node, _ *jsast.Function) bool {
		switch {
		case n.Kind == jsast.Assign && n.Kids[0].Kind == jsast.Member:
			noteValue(n.Kids[0].Kids[1], n.Kids[1])
		case n.Kind == jsast.Property:
			noteValue(n.Kid(0), n.Kid(1))
		case n.Kind == jsast.Call || n.Kind == jsast.New || n.Kind == jsast.TaggedTemplate:
			callee := n.Kids[0]
			// TypeScript and Babel call an import as (0, store.get)().
			if callee.Kind == jsast.Sequence {
				callee = callee.Kids[len(callee.Kids)-1]
			}
			if _, isImport := isCalled[callee]; isImport {
				isCalled[callee] = true
			}
		}
		return true
	})
	for i, use := range uses {
		m.uses = append(m.uses, importUse{use, isCalled[use.Node]})
		if m.useOf[m.uses[i].name()] = i; use.Node.Var != nil {
			m.importOf[use.Node.Var] = i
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

func (m *module) useAt(token jsast.Token) (importUse, bool) {
	i, ok := m.useOf[token.Node]
	if !ok {
		i, ok = m.importOf[token.Var]
	}
	if !ok {
		return importUse{}, false
	}
	return m.uses[i], true
}

func (m *module) exportAt(token jsast.Token) (export, bool) {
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
