package overview

import (
	"cmp"
	"context"
	"strings"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/app/place"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/flow"
)

// Link is a fact that leads to or from another module, with its node.
type Link struct {
	Fact
	// Node is a require's specifier, or an export's key or variable.
	Node *ast.Node
	// Var is the variable that is exported, if one is.
	Var *ast.Variable
	// PassesOn is set if an export is another module's.
	PassesOn *Import
}

// WholeModule is the name of an export that takes the place of the whole module.
const WholeModule = "module.exports"

// Import is something that comes from another module.
type Import struct {
	Specifier string
	Name      string // of the export, or WholeModule
}

// ImportUse is a variable's name, or a key after a dot, that stands for an import.
type ImportUse struct {
	Import
	Node     *ast.Node // an Identifier or a Member
	IsCalled bool
	place.Place
}

// Links are what ties one file to others. Each list is in the order of the text.
type Links struct {
	Requires, Exports []Link
	Uses              []ImportUse
}

// LinksOf finds those of a file by itself. It fails only if ctx ends.
func LinksOf(ctx context.Context, code *modules.Code) (links Links, err error) {
	s := &survey{}
	if s.Analysis, err = modules.Analyse(ctx, code); err != nil {
		return links, err
	}
	links.Requires, links.Exports = s.requires(), s.exports(s.Units[0])
	values, called, known := map[*ast.Node]*ast.Node{}, map[*ast.Node]bool{}, map[*ast.Variable]*Import{}
	for _, link := range links.Exports {
		values[link.Node] = nil
	}
	modules.Walk(code.Program.Program, func(n *ast.Node, in *ast.Function) bool {
		// TypeScript and Babel call an import as (0, store.get)().
		callee := n.Callee()
		if callee.Is(ast.Sequence) {
			callee = callee.Elements()[len(callee.Elements())-1]
		}
		if _, isExport := values[cmp.Or(n.Target(), n).Key()]; isExport && n.Value() != nil {
			values[cmp.Or(n.Target(), n).Key()] = n.Value()
		}
		isCalled := called[n]
		if delete(called, n); callee != nil {
			called[callee] = true
		}
		imported, isKnown := known[n.Var()]
		if n.Is(ast.Member) || n.Is(ast.Identifier) && !isKnown {
			if imported = importOf(s.Of(n)); n.Is(ast.Identifier) {
				known[n.Var()] = imported
			}
		}
		if imported != nil && (n.Is(ast.Member) || n.Is(ast.Identifier)) {
			links.Uses = append(links.Uses, ImportUse{*imported, n, isCalled, place.Of(n, in)})
		}
		return true
	})
	for i, link := range links.Exports {
		links.Exports[i].Var = cmp.Or(values[link.Node].Var(), link.Var)
	}
	return links, nil
}

// importOf says which export of which module values stand for, if it is always the same one.
func importOf(values flow.Values) *Import {
	if values = values.Defined(); len(values) != 1 || values[0].Kind != flow.External || values[0].Module == "" {
		return nil
	}
	name := strings.TrimPrefix(values[0].Text, ".")
	if strings.ContainsAny(name, ".([=") {
		return nil
	}
	return &Import{values[0].Module, cmp.Or(name, WholeModule)}
}

func (s *survey) noteRequires() {
	for _, link := range s.requires() {
		s.add(link.Fact)
	}
}

func (s *survey) requires() (links []Link) {
	details := map[ast.Kind]string{ast.Import: "import", ast.Export: "import", ast.ImportCall: "import()"}
	for use := range s.Requires() {
		specifier := operand{use.Key, use.Site, cmp.Or(use.Node.Source(), use.Node.Arg(0))}
		for _, fact := range s.texts(Fact{Kind: Require, Detail: details[use.Node.Kind]}, specifier) {
			links = append(links, Link{Fact: fact, Node: cmp.Or(fact.node.Source(), fact.node.Arg(0))})
		}
	}
	return links
}

// exports lists what a file exports. An ES module's default export is named "default".
func (s *survey) exports(unit *flow.Unit) (links []Link) {
	for _, whole := range s.Properties(unit.Module()) {
		if whole.Key != "exports" {
			continue
		}
		values := s.Values(whole.Value).Defined()
		if isLiteral := len(values) == 1 && values[0].Kind == flow.Object && !values[0].IsInstance(); !isLiteral && whole.Node != nil {
			whole.Key = WholeModule
			links = append(links, s.export(whole))
		}
		for _, v := range values {
			for _, property := range s.Properties(v) {
				// TypeScript begins by setting every export to undefined.
				isPlaceholder := len(s.Values(property.Value).Defined()) == 0 && property.Node.Is(ast.Member)
				isOwn := property.Node != nil && property.Frame.Unit() == unit
				if isOwn && !isPlaceholder && !v.IsList() && property.Key != "__esModule" && property.Key != "prototype" {
					links = append(links, s.export(property))
				}
			}
		}
	}
	return links
}

func (s *survey) export(property flow.Property) Link {
	values, n := s.Values(property.Value).Defined(), property.Node
	link := Link{Fact: s.placed(Fact{Kind: Export, Value: property.Key, Handler: s.PlaceOfFunction(values)}, property.Site)}
	link.Node, link.Var, link.PassesOn = cmp.Or(n.Key(), n.Arg(1), n), cmp.Or(n.OldName(), n.Value(), n).Var(), importOf(values)
	if link.Var == nil && len(values) == 1 && values[0].Kind == flow.Function {
		link.Var = values[0].Node.Var()
	}
	switch {
	case n.Is(ast.Specifier) && n.NewName() == nil:
		link.Value = "*"
	case property.Computed:
		link.Value, link.Computed, link.isExpression = s.Excerpt(property.Site), true, true
	}
	if len(values) == 1 && values[0].Kind == flow.External && values[0].Module != "" {
		link.Detail = "from " + values[0].Module
	}
	return link
}
