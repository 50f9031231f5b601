package verify

import (
	"slices"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

func (t *tree) declareImports(statements []*ast.Node) {
	for _, statement := range statements {
		if statement.Kind != ast.Import {
			continue
		}
		for _, specifier := range statement.Specifiers() {
			if b := t.declare(specifier.NewName().Var(), imported); specifier.OldName() == nil {
				t.initialize(b, t.constant(namespaceValue(statement.Source().Text())))
			}
		}
	}
}

func (t *tree) cell(index int32) slot {
	return slot{scope: t.bytecode.info.Scope, index: index, isCell: true}
}

// defaultExport is the variable of an `export default` that has no name.
func (t *tree) defaultExport() value {
	for _, entry := range t.heap.Module().Exports {
		if entry.ExportName.Text == "default" {
			return t.cell(entry.Cell).value()
		}
	}
	return undefinedValue
}

func (t *tree) exportDefault(n *ast.Node) {
	switch {
	case n.Kind == ast.DeclareFunction:
	case n.Kind != ast.DeclareClass:
		t.store(t.defaultExport(), t.named(n, "default"))
	case n.Var() == nil:
		t.store(t.defaultExport(), t.class(n, "default"))
	default:
		t.statement(n, nil)
	}
}

// moduleTable is a module's imports and exports, in a form that can be compared.
type moduleTable struct {
	requests []value // in order
	entries  value   // a sum
}

func (m *moduleTable) request(specifier, phase value, attributes []value) value {
	request := mix(specifier, phase)
	for ; len(attributes) >= 2; attributes = attributes[2:] {
		request += mix(attributes[0], attributes[1])
	}
	if !slices.Contains(m.requests, request) {
		m.requests = append(m.requests, request)
	}
	return request
}

// add notes that a name or variable in one module is a name or variable in another.
func (m *moduleTable) add(request, from, to value) { m.entries += mix(mix(request, from), to) }

func (t *tree) compareModule(statements []*ast.Node) {
	var text moduleTable
	for _, statement := range statements {
		t.addToTable(&text, statement)
	}
	if cached := t.cachedTable(); cached.entries != text.entries || !slices.Equal(cached.requests, text.requests) {
		t.differs("the text has other imports or exports than the cache")
	}
}

func (t *tree) cachedTable() (table moduleTable) {
	module, valueOf := t.heap.Module(), t.bytecode.valueOf
	phases := map[heap.Phase]value{heap.EvaluationPhase: evaluationPhase, heap.SourcePhase: sourcePhase, heap.DeferPhase: deferPhase}
	var requests []value
	for _, r := range module.Requests {
		var attributes []value
		for _, part := range r.Attributes {
			attributes = append(attributes, valueOf(part))
		}
		requests = append(requests, table.request(valueOf(r.Specifier), phases[r.Phase], attributes))
	}
	for _, entry := range module.Imports {
		table.add(requests[entry.Request], valueOf(entry.ImportName), t.cell(entry.Cell).value())
	}
	for _, entry := range module.SpecialExports {
		table.add(requests[entry.Request], valueOf(entry.ImportName), valueOf(entry.ExportName))
	}
	for _, entry := range module.Exports {
		table.add(0, t.cell(entry.Cell).value(), valueOf(entry.ExportName))
	}
	return table
}

func (t *tree) addToTable(table *moduleTable, n *ast.Node) {
	end := func(n *ast.Node) value {
		switch {
		case n == nil:
			return undefinedValue
		case n.Kind == ast.String:
			return literalValue(n)
		case t.scope.own(n.Var().Name) == nil:
			return 0
		}
		return t.scope.own(n.Var().Name).slot.value()
	}
	switch {
	case n.Kind == ast.Import || n.Kind == ast.Export:
		var request value
		if n.Source() != nil {
			var attributes []value
			for _, attribute := range n.Attributes().Members() {
				attributes = append(attributes, literalValue(attribute.Key()), literalValue(attribute.Value()))
			}
			request = table.request(literalValue(n.Source()), phaseOf(n), attributes)
		}
		for _, specifier := range n.Specifiers() {
			// The bytecode itself makes a namespace.
			if n.Kind == ast.Export || specifier.OldName() != nil {
				table.add(request, end(specifier.OldName()), end(specifier.NewName()))
			}
		}
	case n.Kind == ast.ExportDefault && n.Value().Kind.IsStatement() && n.Value().Var() != nil:
		table.add(0, end(n.Value()), stringValue("default"))
	case n.Kind == ast.ExportDefault:
		table.add(0, t.defaultExport(), stringValue("default"))
	case n.Has(ast.Exported) && n.Kind == ast.Declare:
		ast.EachTarget(n.Target(), func(target *ast.Node) { table.add(0, end(target), nameOf(target.Var())) })
	case n.Has(ast.Exported):
		table.add(0, end(n), nameOf(n.Var()))
	}
}
