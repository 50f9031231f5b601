package explore

import (
	"context"
	"slices"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/xref"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/view/listing"
)

// methodIndex ties property names to the functions that are defined under them, from the bytecode alone.
type methodIndex struct {
	byName map[decode.Value][]int32
	nameOf map[int32]decode.Value
}

func (d *Document) indexMethods() methodIndex {
	x := methodIndex{map[decode.Value][]int32{}, map[int32]decode.Value{}}
	add := func(name decode.Value, function int32) {
		if _, known := x.nameOf[function]; !known && (name.Kind == decode.ReadOnlyHeap || d.IsString(name)) {
			x.byName[name], x.nameOf[function] = append(x.byName[name], function), name
		}
	}
	isParent := make([]bool, len(d.Functions))
	for i := range d.Functions {
		f := &d.Functions[i]
		if f.Parent >= 0 {
			isParent[f.Parent] = true
		}
		if strings.Contains(d.FunctionKind(f), "Method") {
			add(f.Name, int32(i))
		}
	}
	var code decode.Code
	for parent := range d.Functions {
		if !isParent[parent] {
			continue
		}
		d.Disassemble(parent, &code)
		created := -1
		for i := range code.Instructions {
			constant := xref.FirstConstant(&code, i)
			if op := code.Opcode(&code.Instructions[i]); created >= 0 && op.Reads {
				add(constant, int32(created))
			}
			created = d.FunctionOf(constant)
		}
	}
	return x
}

func (q *query) operation(function, instruction int) (operation, variant string) {
	code := q.r.Code(function)
	meaning, _ := code.Opcode(&code.Instructions[instruction]).Meaning()
	return meaning.Operation, meaning.Variant
}

// methodsLoaded returns the functions of that name which the property that a line reads may be.
func (q codeView) methodsLoaded(ctx context.Context, name decode.Value, line int) (functions []int) {
	function := q.functionOn(line)
	instruction := line - q.listing.FunctionLine(function) - 1
	if function < 0 || instruction < 0 || instruction >= len(q.r.Code(function).Instructions) {
		return nil
	}
	named := q.methods().byName[name]
	if operation, _ := q.operation(function, instruction); len(named) == 0 || operation != "get" && operation != "get_super" {
		return nil
	}
	x, err := q.decompile(ctx)
	if err != nil {
		return nil
	}
	values, err := q.values(ctx, x)
	if err != nil {
		return nil
	}
	for _, f := range values.loaded[ast.Origin{Function: int32(function), Offset: q.r.Code(function).Instructions[instruction].Offset}] {
		if slices.Contains(named, int32(f.Index)) {
			functions = append(functions, f.Index)
		}
	}
	return functions
}

// firstStore returns the instruction that gives a captured variable its first value, which is not the mark of having none.
func (q codeView) firstStore(variable listing.Subject) (target, bool) {
	const mostLookedAt = 200
	sites := q.index.Variable(variable.A, variable.B)
	for _, site := range sites[:min(len(sites), mostLookedAt)] {
		function, i := int(site.Function), int(site.Instruction)
		if operation, _ := q.operation(function, i); i == 0 || operation != "store_slot" && operation != "store_cell" {
			continue
		}
		if operation, variant := q.operation(function, i-1); operation != "constant" || variant != "hole" {
			return q.instructionTarget(q.id, site, variable), true
		}
	}
	return target{}, false
}
