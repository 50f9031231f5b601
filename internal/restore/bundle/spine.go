package bundle

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
)

// maxSpine is more functions than any bundler's output is wrapped in, with a UMD header.
const maxSpine = 8

// findSpine goes into the function that is called at once and holds most of the code, again and again. A
// smaller one is part of a module, even if it is a bundle that some package ships.
func (d *Draft) findSpine() {
	d.spine = []*ast.Function{d.Main}
	for next := 0; next < len(d.spine) && len(d.spine) < maxSpine; next++ {
		var largest *ast.Node
		most, total := 0, 0
		if !slices.ContainsFunc(d.spine[next].Body.Statements(), func(s *ast.Node) bool { return immediateCall(s) != nil }) {
			continue
		}
		for _, statement := range d.spine[next].Body.Statements() {
			if d.definedBy(statement) != nil || d.isHelper(statement) {
				continue
			}
			size := countNodes(statement)
			if total += size; size > most {
				largest, most = statement, size
			}
		}
		if call := immediateCall(largest); call != nil && 2*most > total {
			for _, part := range call.Parts() {
				if isPlainFunction(part) {
					d.spine = append(d.spine, part.Func())
				}
			}
		}
	}
}

func (d *Draft) holdsSpine(statement *ast.Node) bool {
	call := immediateCall(statement)
	return call != nil && slices.Contains(d.spine, call.Callee().Func())
}

func countNodes(code *ast.Node) (count int) {
	ast.Walk(code, func(*ast.Node) bool {
		count++
		return true
	})
	return count
}

// valueOf gives the expression that a statement evaluates last, without what only takes its value.
func valueOf(statement *ast.Node) *ast.Node {
	value := statement.Value()
	for {
		switch {
		case value.Is(ast.Unary):
			value = value.Operand()
		case value.IsOp(ast.Assign, ast.NoOp):
			value = value.Value()
		default:
			return value
		}
	}
}

// immediateCall returns the call of a function on the spot that a statement consists of, or nil.
func immediateCall(statement *ast.Node) *ast.Node {
	if call := valueOf(statement); call.Is(ast.Call) && isPlainFunction(call.Callee()) {
		return call
	}
	return nil
}

// flatten puts the statements of the bundler's own functions in place of their calls.
func (d *Draft) flatten(outer *ast.Function) {
	if d.isGlobal(outer) {
		// Their variables would become globals.
		for _, body := range d.spine[1:] {
			d.flatten(body)
		}
		return
	}
	d.findSpine()
	for range maxSpine {
		list := outer.Body.Statements()
		index := slices.IndexFunc(list, func(s *ast.Node) bool { return d.holdsSpine(s) && canFlatten(s, outer) })
		if index < 0 {
			return
		}
		inner := immediateCall(list[index]).Callee().Func()
		if d.flattened[inner.Index] = true; inner.Strict && !outer.Strict {
			outer.Strict, outer.UseStrict = true, true
		}
		if d.home == inner {
			d.home = outer
		}
		outer.Body.SetStatements(slices.Concat(list[:index], flattened(list[index]), list[index+1:]))
		d.findSpine()
	}
}

func canFlatten(statement *ast.Node, outer *ast.Function) bool {
	call := immediateCall(statement)
	inner := call.Callee().Func()
	list, returns := inner.Body.Statements(), countReturns(inner.Body)
	endsInReturn := returns == 1 && list[len(list)-1].Is(ast.Return) && list[len(list)-1].Value() != nil
	isValueUnused := statement.Is(ast.Expression) && !statement.Value().Is(ast.Assign)
	takesValue := statement.Is(ast.Expression) && statement.Value().Value() == call
	switch {
	case len(call.Args()) > 0 || len(inner.Params) > 0 || inner.Self != nil || !inner.Arrow && usesFrame(inner.Body):
		return false
	case inner.Strict != outer.Strict && len(outer.Body.Statements()) > 1:
		return false
	case ast.Contains(inner.Body, scope.IsDirectEval):
		return false
	}
	return isValueUnused && returns == 0 || endsInReturn && (isValueUnused || takesValue)
}

func flattened(statement *ast.Node) []*ast.Node {
	list := immediateCall(statement).Callee().Func().Body.Statements()
	if len(list) == 0 || !list[len(list)-1].Is(ast.Return) {
		return list
	}
	result := list[len(list)-1].Value()
	if assignment := statement.Value(); assignment.Is(ast.Assign) {
		assignment.SetValue(result)
		result = assignment
	}
	return append(list[:len(list)-1], ast.NewStatement(result))
}
