package assemble

import (
	"slices"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
)

func (as *assembler) chooseMain() {
	top := as.result.Main
	if as.Heap.Module() != nil && as.Infos[0].Scope != nil {
		as.result.Form, top.Async, top.Generator = ast.Module, false, false
		writer := moduleWriter{as.NewFunction()}
		writer.Open(0)
		writer.addModuleDeclarations(top)
		return
	}
	if wrapper := as.findWrapper(top); wrapper != nil {
		as.result.Form, as.result.Main = ast.CommonJS, wrapper
		wrapper.UseStrict = wrapper.Strict
		return
	}
	as.hideRegisters(top.Body)
}

// findWrapper recognises the function that Node, bytenode or vm.compileFunction puts around a module.
func (as *assembler) findWrapper(top *ast.Function) *ast.Function {
	children := as.Results[0].Children
	if len(children) != 1 || top.Failure != "" {
		return nil
	}
	wrapper, info := as.Functions[children[0]], as.Infos[children[0]]
	names := ast.WrapperParameters
	if info.Syntax == heap.Wrapped {
		names = nil
		for _, name := range info.WrappedParameters {
			names = append(names, name.Text)
		}
	} else if body := top.Body.Statements(); len(body) != 1 || !body[0].Is(ast.Expression) || body[0].Value().Kind != ast.Closure ||
		info.Form != heap.Plain || wrapper.Async || wrapper.Generator || wrapper.Self != nil || as.Cache.Functions[wrapper.Index].Start != int32(len("(function ")) {
		return nil
	}
	for k, param := range wrapper.Params {
		if len(wrapper.Params) != len(names) || param.Kind != ast.Identifier || param.Var().Source == ast.FromCache && param.Var().Name != names[k] {
			return nil
		}
	}
	for k, param := range wrapper.Params {
		param.Var().Name, param.Var().Source, param.Var().Fixed = names[k], ast.FromCache, true
	}
	if len(wrapper.Params) != len(names) {
		return nil
	}
	return wrapper
}

// hideRegisters keeps a script's own temporaries, and the variables of its bare blocks, from becoming globals.
func (as *assembler) hideRegisters(body *node) {
	statements := body.Statements()
	// reach has, for the first statement that mentions a variable, the last that does, plus one.
	first, reach := map[*ast.Variable]int{}, make([]int, len(statements))
	for _, statement := range statements {
		eachDeclared(statement, func(v *ast.Variable) {
			if draft.IsRegister(v) {
				first[v] = len(statements)
			}
		})
	}
	if len(first) == 0 {
		return
	}
	for k, statement := range statements {
		draft.Contains(statement, draft.Everything, func(n *node) bool {
			if from, isOwn := first[n.Var()]; isOwn {
				first[n.Var()], reach[min(from, k)] = min(from, k), k+1
			}
			return false
		})
		if statement.IsOp(ast.Declare, ast.Using) {
			reach[k] = len(statements) // its block's end is when it is disposed of
		}
	}
	var list []*node
	for k := 0; k < len(statements); {
		end := reach[k]
		for next := k; next < end; next++ {
			end = max(end, reach[next])
		}
		switch part := statements[k:max(end, k+1):max(end, k+1)]; {
		case end == 0 || slices.ContainsFunc(part, declaresGlobal):
			list = append(list, part...)
		default:
			list = append(list, as.Block(part))
		}
		k = max(end, k+1)
	}
	body.SetStatements(list)
}

// declaresGlobal reports whether a statement at the top of a script would mean something else in a block.
func declaresGlobal(statement *node) (found bool) {
	eachDeclared(statement, func(v *ast.Variable) { found = found || !draft.IsRegister(v) && statement.Op != ast.Var })
	return found
}

func eachDeclared(statement *node, visit func(*ast.Variable)) {
	switch statement.Kind {
	case ast.Declare:
		ast.EachTarget(statement.Target(), func(target *node) { visit(target.Var()) })
	case ast.DeclareFunction, ast.DeclareClass:
		visit(statement.Var())
	}
}
