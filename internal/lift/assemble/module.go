package assemble

import (
	"cmp"
	"maps"
	"slices"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/unit"
)

var phases = map[heap.Phase]ast.Op{heap.SourcePhase: ast.SourcePhase, heap.DeferPhase: ast.DeferPhase}

// moduleWriter is turned to the top level of a module.
type moduleWriter struct{ *unit.Function }

// addModuleDeclarations spells out the module's table.
func (w moduleWriter) addModuleDeclarations(top *ast.Function) {
	defer func() {
		if reason := recover(); reason != nil {
			if _, isRefusal := reason.(unit.Refusal); !isRefusal {
				panic(reason)
			}
			top.Failure = "the table of its imports and exports cannot be read"
			top.Body.SetParts(slices.Insert(top.Body.Parts(), 0, w.Comment("Not decompiled: "+top.Failure+"."), w.ThrowNew("Error", "the module's table was not decompiled", nowhere)))
		}
	}()
	module, scope := w.Heap.Module(), w.Infos[0].Scope
	if module.Damaged {
		unit.GiveUp("damaged")
	}
	variables := w.SharedVariables(scope)
	for _, entry := range slices.Concat(module.Imports, module.Exports) {
		if variables.Cells[entry.Cell] == nil {
			unit.GiveUp("a cell is missing")
		}
	}
	if top.Failure != "" {
		for _, cell := range slices.Sorted(maps.Keys(variables.Cells)) {
			if cell > 0 {
				top.Body.Append(w.Operator(ast.Declare, ast.Let, nowhere, w.Identifier(variables.Cells[cell], nowhere), nil))
			}
		}
	}
	var imports []*node
	for request := range module.Requests {
		imports = append(imports, w.declarationsOf(module, request, variables)...)
	}
	top.Body.SetStatements(slices.Concat(imports, w.markExports(module, top.Body.Statements(), variables)))
}

// declarationsOf gives each request at least one statement, so that modules are loaded in their order.
func (w moduleWriter) declarationsOf(module *heap.Module, request int, variables *unit.ScopeVariables) (list []*node) {
	r := module.Requests[request]
	statement := func(kind ast.Kind, specifiers ...*node) {
		n := w.Make(kind, nowhere, w.Constant(r.Specifier, nowhere), nil)
		if len(r.Attributes) > 0 {
			n.SetAttributes(w.Constant(heap.Value{Kind: heap.Object, Elements: r.Attributes}, nowhere))
		}
		n.Append(specifiers...)
		n.Op = phases[r.Phase]
		list = append(list, n)
	}
	specifier := func(from, to *node) *node { return w.Make(ast.Specifier, nowhere, from, to) }
	var named, passed []*node
	for _, entry := range entriesOf(module.Imports, request) {
		named = append(named, specifier(w.Constant(entry.ImportName, nowhere), w.Identifier(variables.Cells[entry.Cell], nowhere)))
	}
	if len(named) > 0 {
		statement(ast.Import, named...)
	}
	entries := entriesOf(module.NamespaceImports, request)
	for _, n := range w.Result.Namespaces {
		if n.Request != request {
			continue
		}
		if draft.IsRegister(n.Variable) && len(entries) == 1 {
			w.SetName(n.Variable, entries[0].LocalName)
		}
		statement(ast.Import, specifier(nil, w.Identifier(n.Variable, nowhere)))
	}
	for _, entry := range entriesOf(module.SpecialExports, request) {
		switch {
		case entry.ExportName.Kind == heap.Undefined:
			statement(ast.Export, specifier(nil, nil))
		case entry.ImportName.Kind == heap.Undefined:
			statement(ast.Export, specifier(nil, w.Constant(entry.ExportName, nowhere)))
		default:
			passed = append(passed, specifier(w.Constant(entry.ImportName, nowhere), w.Constant(entry.ExportName, nowhere)))
		}
	}
	if len(passed) > 0 {
		statement(ast.Export, passed...)
	}
	if len(list) == 0 && phases[r.Phase] != ast.NoOp {
		unit.GiveUp("an import with a phase binds nothing")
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
func (w moduleWriter) markExports(module *heap.Module, list []*node, variables *unit.ScopeVariables) []*node {
	names := map[*ast.Variable][]heap.Value{}
	for _, entry := range module.Exports {
		names[variables.Cells[entry.Cell]] = append(names[variables.Cells[entry.Cell]], entry.ExportName)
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
			list[k] = w.Make(ast.ExportDefault, statement.Origin.Offset, statement)
		}
	}
	rest := w.Make(ast.Export, nowhere, nil, nil)
	for _, entry := range module.Exports {
		if v := variables.Cells[entry.Cell]; slices.ContainsFunc(names[v], func(n heap.Value) bool { return n.Ref == entry.ExportName.Ref }) {
			rest.Append(w.Make(ast.Specifier, nowhere, w.Identifier(v, nowhere), w.Constant(entry.ExportName, nowhere)))
		}
	}
	if len(rest.Parts()) > 2 {
		list = append(list, rest)
	}
	return list
}
