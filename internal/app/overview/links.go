package overview

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/app/flow"
	"github.com/jscls/jscls/internal/app/place"
	"github.com/jscls/jscls/internal/js/ast"
)

// Link is a fact that leads to or from another module, with its node.
type Link struct {
	Fact
	// Node is a require's specifier, or an export's key or variable.
	Node *ast.Node
	// Var is the variable that is exported, if one is.
	Var *ast.Variable
}

// WholeModule is the name of an export that takes the place of the whole module.
const WholeModule = "module.exports"

// Requires lists the modules that are required or imported.
func (s *Survey) Requires() (links []Link) {
	flow.Walk(s.program, func(n, _ *ast.Node, in *ast.Function) bool {
		s.eachRequire(n, in, func(fact Fact, specifier *ast.Node) { links = append(links, Link{Fact: fact, Node: specifier}) })
		return true
	})
	return links
}

func (s *Survey) eachRequire(n *ast.Node, in *ast.Function, found func(Fact, *ast.Node)) {
	fact, specifier := Fact{Kind: Require, Detail: "import", Handler: -1}, n.First()
	switch {
	case n.Kind == ast.Import, n.Kind == ast.Export && specifier != nil:
	case n.Kind == ast.ImportCall:
		fact.Detail = "import()"
	case n.Kind == ast.Call:
		callees, site := s.flow.Callee(n, in)
		if !slices.ContainsFunc(callees, flow.Value.IsRequire) {
			return
		}
		fact.Detail = ""
		specifier, _ = site.Argument(0)
	default:
		return
	}
	for _, use := range s.uses(specifier, n, in) {
		for _, fact := range s.texts(fact, specifier, use) {
			found(fact, s.flow.Source(specifier, use.frame))
		}
	}
}

// Import is something that comes from another module.
type Import struct {
	Specifier string
	Name      string // of the export, or WholeModule
}

// ImportOf says which export of which module an expression stands for, if it is always the same one.
func (s *Survey) ImportOf(n *ast.Node) (Import, bool) {
	values := s.flow.Values(n, nil).Defined()
	if len(values) != 1 || values[0].Kind != flow.External || values[0].Module == "" {
		return Import{}, false
	}
	name := strings.TrimPrefix(values[0].Text, ".")
	if strings.ContainsAny(name, ".(=") {
		return Import{}, false
	}
	return Import{values[0].Module, cmp.Or(name, WholeModule)}, true
}

// ImportUse is a variable's name, or a key after a dot, that stands for an import.
type ImportUse struct {
	Import
	Node *ast.Node // an Identifier or a Member
	place.Place
}

// ImportUses lists them in the order of the text.
func (s *Survey) ImportUses() (uses []ImportUse) {
	flow.Walk(s.program, func(n, _ *ast.Node, in *ast.Function) bool {
		if n.Kind == ast.Identifier || n.Kind == ast.Member {
			if imported, ok := s.ImportOf(n); ok {
				uses = append(uses, ImportUse{imported, n, place.Of(n, in)})
			}
		}
		return true
	})
	return uses
}

type exportList struct {
	*Survey
	links []Link
	// getters are the tables of `name: () => value` that bundlers' helpers turn into properties of an object.
	getters map[*ast.Node][]Link
	handed  []*ast.Node // the objects that a helper turns into module.exports
}

// Exports lists what the module exports. An ES module's default export is named "default".
func (s *Survey) Exports() []Link {
	e := exportList{Survey: s, getters: map[*ast.Node][]Link{}}
	flow.Walk(s.program, func(n, _ *ast.Node, in *ast.Function) bool {
		switch {
		case s.program.Form == ast.Module:
			e.noteStatement(n, in)
			return n == s.program.Main.Body
		case n.Kind == ast.Assign && n.Target().Kind == ast.Member:
			e.noteStore(n, in)
		case n.Kind == ast.Call && len(n.Parts()) > 2:
			e.noteDefinition(n, in)
		}
		return true
	})
	for _, object := range e.handed {
		e.links = append(e.links, e.getters[object]...)
	}
	return e.links
}

func (e *exportList) link(name string, key, value *ast.Node, values flow.Values, at place.Place) Link {
	link := Link{Fact: Fact{Kind: Export, Value: name, Handler: functionOf(values), Place: at}, Node: key}
	if value != nil {
		link.Var = value.Var()
	}
	if len(values) == 1 && values[0].Kind == flow.External && values[0].Module != "" {
		link.Detail = "from " + values[0].Module
	}
	return link
}

func (e *exportList) add(name string, key, value *ast.Node, at place.Place) {
	if name != "__esModule" {
		e.links = append(e.links, e.link(name, key, value, e.flow.Values(value, nil), at))
	}
}

func (e *exportList) addComputed(n *ast.Node, at place.Place) {
	e.links = append(e.links, Link{Fact: Fact{Kind: Export, Value: e.expression(n), Computed: true, Handler: -1, Place: at}, Node: n})
}

func (e *exportList) noteStatement(n *ast.Node, in *ast.Function) {
	at := place.Of(n, in)
	switch {
	case n.Kind == ast.ExportDefault:
		e.add("default", n, n.Value(), at)
	case n.Kind == ast.Export:
		for _, specifier := range n.Specifiers() {
			name := "*"
			if specifier.NewName() != nil {
				name = specifier.NewName().Text()
			}
			if e.add(name, specifier, specifier.OldName(), at); n.Source() != nil && len(e.links) > 0 {
				e.links[len(e.links)-1].Detail = "from " + n.Source().Text()
			}
		}
	case n.Has(ast.Exported) && n.Kind == ast.Declare:
		ast.EachTarget(n.Target(), func(target *ast.Node) { e.add(target.Var().Name, target, target, at) })
	case n.Has(ast.Exported):
		e.add(n.Var().Name, n, n, at)
	}
}

func (e *exportList) isExports(n *ast.Node) bool {
	return slices.ContainsFunc(e.flow.Values(n, nil), func(v flow.Value) bool { return v.IsGlobal(".exports") })
}

func (e *exportList) noteStore(n *ast.Node, in *ast.Function) {
	target, value, at := n.Target(), n.Value(), place.Of(n, in)
	key := target.Key()
	switch {
	case key.Text() == "exports" && slices.ContainsFunc(e.flow.Values(target.Object(), nil), func(v flow.Value) bool { return v.IsGlobal(".module") }):
		e.noteWhole(key, value, at)
	case !e.isExports(target.Object()):
	case e.flow.Values(value, nil)[0].IsUndefined() && value.Kind != ast.Identifier:
		// TypeScript begins by setting every export to undefined.
	default:
		if name, known := e.flow.Key(key, nil); known {
			e.add(name, key, value, at)
		} else {
			e.addComputed(target, at)
		}
	}
}

func (e *exportList) noteWhole(key, value *ast.Node, at place.Place) {
	values := e.flow.Values(value, nil)
	if len(values) > 1 || !values[0].Node.Is(ast.Object) {
		if value.Kind == ast.Call && len(value.Parts()) == 2 {
			if object := e.flow.Values(value.Args()[0], nil)[0].Node; e.getters[object] != nil {
				e.handed = append(e.handed, object)
				return
			}
		}
		e.add(WholeModule, key, value, at)
	}
	e.noteProperties(values, at)
}

func (e *exportList) noteProperties(objects flow.Values, at place.Place) {
	for _, object := range objects {
		if object.Kind != flow.Object && object.Kind != flow.Function {
			continue
		}
		for _, property := range e.flow.Properties(object) {
			key, value := property.Node, property.Node
			if key.Is(ast.Property) {
				key, value = key.Key(), key.Value()
			}
			if property.Computed && object.Node.Is(ast.Object) {
				e.addComputed(property.Node, at)
			} else if !property.Computed && property.Key != "prototype" && property.Key != "__esModule" {
				e.links = append(e.links, e.link(property.Key, key, value, e.flow.Member(flow.Values{object}, property.Key), at))
			}
		}
	}
}

// noteDefinition handles the calls that put properties on their first argument.
func (e *exportList) noteDefinition(n *ast.Node, in *ast.Function) {
	callees, _ := e.flow.Callee(n, in)
	callee, at := callees[0], place.Of(n, in)
	switch {
	case callee.IsGlobal(".Object.defineProperty") && len(n.Parts()) == 4 && e.isExports(n.Args()[0]):
		name, known := e.flow.Key(n.Args()[1], nil)
		descriptor := e.flow.Values(n.Args()[2], nil)
		if e.flow.Values(n.Args()[1], nil)[0].IsGlobal(".Symbol.toStringTag") {
			return
		}
		if !known {
			e.addComputed(n.Args()[1], at)
		} else if getter := e.flow.Member(descriptor, "get")[0]; getter.Kind == flow.Function {
			e.add(name, n.Args()[1], returnedBy(getter.Func), at)
		} else if name != "__esModule" {
			e.links = append(e.links, e.link(name, n.Args()[1], nil, e.flow.Member(descriptor, "value"), at))
		}
	case callee.IsGlobal(".Object.assign") && e.isExports(n.Args()[0]):
		for _, from := range n.Args()[1:] {
			values := e.flow.Values(from, nil)
			if e.noteProperties(values, at); !values.Has(flow.Object) {
				e.addComputed(from, at)
			}
		}
	case callee.Kind == flow.Function && len(n.Parts()) == 3 && n.Args()[1].Kind == ast.Object:
		e.noteGetters(n.Args()[0], n.Args()[1], at)
	}
}

func (e *exportList) noteGetters(object, table *ast.Node, at place.Place) {
	var links []Link
	for _, property := range table.Members() {
		if property.Kind != ast.Property || !property.Value().Is(ast.Closure) || returnedBy(property.Value().Func()) == nil {
			return
		}
		value := returnedBy(property.Value().Func())
		links = append(links, e.link(property.Key().Text(), property.Key(), value, e.flow.Values(value, nil), at))
	}
	if e.isExports(object) {
		e.links = append(e.links, links...)
	} else if literal := e.flow.Values(object, nil)[0].Node; literal != nil {
		e.getters[literal] = append(e.getters[literal], links...)
	}
}

// returnedBy is the value of a function without parameters that does nothing but return it.
func returnedBy(f *ast.Function) *ast.Node {
	if len(f.Params) > 0 || f.Body == nil || len(f.Body.Statements()) != 1 || f.Body.Statements()[0].Kind != ast.Return {
		return nil
	}
	return f.Body.Statements()[0].Value()
}
