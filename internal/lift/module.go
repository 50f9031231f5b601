package lift

import (
	"cmp"
	"maps"
	"slices"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

// namespace is the variable of an `import * as`.
type namespace struct {
	request  int
	variable *ast.Variable
}

var phases = map[heap.Phase]ast.Op{heap.SourcePhase: ast.SourcePhase, heap.DeferPhase: ast.DeferPhase}

// addModuleDeclarations spells out the module's table.
func (p *program) addModuleDeclarations(top *ast.Function) {
	b := p.newBuilder()
	b.result = &p.units[0]
	defer func() {
		if reason := recover(); reason != nil {
			top.Failure = "the table of its imports and exports cannot be read"
			top.Body.SetParts(slices.Insert(top.Body.Parts(), 0, p.comment("Not decompiled: "+top.Failure+"."), b.failure("Error", "the module's table was not decompiled", nowhere)))
		}
	}()
	module, scope := p.heap.Module(), p.infos[0].Scope
	if module.Damaged {
		b.giveUp("damaged")
	}
	variables := p.sharedVariables(scope)
	for _, entry := range slices.Concat(module.Imports, module.Exports) {
		if variables.cells[entry.Cell] == nil {
			b.giveUp("a cell is missing")
		}
	}
	if top.Failure != "" {
		for _, cell := range slices.Sorted(maps.Keys(variables.cells)) {
			if cell > 0 {
				top.Body.Append(p.operator(ast.Declare, ast.Let, nowhere, p.identifier(variables.cells[cell], nowhere), nil))
			}
		}
	}
	var imports []*node
	for request := range module.Requests {
		imports = append(imports, b.declarationsOf(module, request, variables)...)
	}
	top.Body.SetStatements(slices.Concat(imports, b.markExports(module, top.Body.Statements(), variables)))
}

// declarationsOf gives each request at least one statement, so that modules are loaded in their order.
func (b *builder) declarationsOf(module *heap.Module, request int, variables *scopeVariables) (list []*node) {
	r := module.Requests[request]
	statement := func(kind ast.Kind, specifiers ...*node) {
		n := b.make(kind, nowhere, b.constant(r.Specifier, nowhere), nil)
		if len(r.Attributes) > 0 {
			n.SetAttributes(b.constant(heap.Value{Kind: heap.Object, Elements: r.Attributes}, nowhere))
		}
		n.Append(specifiers...)
		n.Op = phases[r.Phase]
		list = append(list, n)
	}
	specifier := func(from, to *node) *node { return b.make(ast.Specifier, nowhere, from, to) }
	var named, passed []*node
	for _, entry := range entriesOf(module.Imports, request) {
		named = append(named, specifier(b.constant(entry.ImportName, nowhere), b.identifier(variables.cells[entry.Cell], nowhere)))
	}
	if len(named) > 0 {
		statement(ast.Import, named...)
	}
	entries := entriesOf(module.NamespaceImports, request)
	for _, n := range b.result.namespaces {
		if n.request != request {
			continue
		}
		if isRegister(n.variable) && len(entries) == 1 {
			b.name(n.variable, entries[0].LocalName)
		}
		statement(ast.Import, specifier(nil, b.identifier(n.variable, nowhere)))
	}
	for _, entry := range entriesOf(module.SpecialExports, request) {
		switch {
		case entry.ExportName.Kind == heap.Undefined:
			statement(ast.Export, specifier(nil, nil))
		case entry.ImportName.Kind == heap.Undefined:
			statement(ast.Export, specifier(nil, b.constant(entry.ExportName, nowhere)))
		default:
			passed = append(passed, specifier(b.constant(entry.ImportName, nowhere), b.constant(entry.ExportName, nowhere)))
		}
	}
	if len(passed) > 0 {
		statement(ast.Export, passed...)
	}
	if len(list) == 0 && phases[r.Phase] != ast.NoOp {
		b.giveUp("an import with a phase binds nothing")
	} else if len(list) == 0 {
		statement(ast.Import)
	}
	return list
}

func entriesOf(all []heap.Entry, request int) []heap.Entry {
	entries := slices.DeleteFunc(slices.Clone(all), func(entry heap.Entry) bool { return entry.Request != request })
	slices.SortStableFunc(entries, func(x, y heap.Entry) int { return cmp.Compare(x.Position, y.Position) })
	return entries
}

// markExports puts `export` before the declarations that can have it, and lists the other exports at the end.
func (b *builder) markExports(module *heap.Module, list []*node, variables *scopeVariables) []*node {
	names := map[*ast.Variable][]heap.Value{}
	for _, entry := range module.Exports {
		names[variables.cells[entry.Cell]] = append(names[variables.cells[entry.Cell]], entry.ExportName)
	}
	take := func(v *ast.Variable, name string) {
		names[v] = slices.DeleteFunc(names[v], func(n heap.Value) bool { return n.Text == name })
	}
	has := func(v *ast.Variable, name string) bool {
		return slices.ContainsFunc(names[v], func(n heap.Value) bool { return n.Kind == heap.String && n.Text == name })
	}
	for k, statement := range list {
		var declared []*ast.Variable
		eachDeclared(statement, func(v *ast.Variable) { declared = append(declared, v) })
		switch {
		case len(declared) == 0:
		case !slices.ContainsFunc(declared, func(v *ast.Variable) bool { return !has(v, v.Name) }):
			statement.Flags |= ast.Exported
			for _, v := range declared {
				take(v, v.Name)
				v.Fixed = true
			}
		case has(declared[0], "default") && (statement.Kind != ast.Declare || declared[0].Name == "" && statement.Value() != nil):
			if take(declared[0], "default"); statement.Kind == ast.Declare {
				if statement = statement.Value(); statement.Kind == ast.Class && statement.Var() == nil && statement.Func().Name == "default" {
					statement.Kind = ast.DeclareClass
				}
			} else if declared[0].Name == "" {
				statement.SetVar(nil)
			}
			list[k] = b.make(ast.ExportDefault, statement.Origin.Offset, statement)
		}
	}
	rest := b.make(ast.Export, nowhere, nil, nil)
	for _, entry := range module.Exports {
		if v := variables.cells[entry.Cell]; slices.ContainsFunc(names[v], func(n heap.Value) bool { return n.Ref == entry.ExportName.Ref }) {
			rest.Append(b.make(ast.Specifier, nowhere, b.identifier(v, nowhere), b.constant(entry.ExportName, nowhere)))
		}
	}
	if len(rest.Parts()) > 2 {
		list = append(list, rest)
	}
	return list
}
