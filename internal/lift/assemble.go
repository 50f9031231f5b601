package lift

import (
	"slices"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

// maxFunctionDepth is about where V8's own parser runs out of stack.
const maxFunctionDepth = 1000

// assemble puts the functions into one tree, from the top level down.
func (p *program) assemble() *Program {
	result := &Program{Program: &ast.Program{Functions: make([]*ast.Function, len(p.functions)), Main: p.functions[0]}}
	children := make([][]int, len(p.functions))
	for index, f := range p.cache.Functions {
		if f.Parent >= 0 {
			children[f.Parent] = append(children[f.Parent], index)
		}
	}
	if form := p.infos[0].Form; form != heap.Script && form != heap.ModuleForm {
		p.infos[0].Form, p.infos[0].DefaultConstructor, p.units[0].outcome = heap.Script, false, outcome{failure: "the first function is not the top level"}
	}
	order, depths := []int{0}, make([]int, len(p.functions))
	for k := 0; k < len(order); k++ {
		index := order[k]
		f, u := p.functions[index], &p.units[index]
		if depths[index] > maxFunctionDepth {
			u.outcome, children[index] = outcome{failure: "it is nested too deeply in other functions"}, nil
		}
		if u.failure != "" {
			u.children = slices.DeleteFunc(children[index], func(child int) bool { return child == 0 })
			result.GivenUp = append(result.GivenUp, f)
		}
		result.Functions[index] = f
		for _, child := range u.children {
			p.functions[child].Parent, depths[child] = f, depths[index]+1
			order = append(order, child)
		}
	}
	for _, index := range slices.Backward(order) {
		p.finishFunction(index)
	}
	p.mendDirectives(result, order)
	if slices.ContainsFunc(order, func(index int) bool { return p.units[index].usesPrivateNames }) {
		p.declarePrivateNames(result.Main.Body, nil)
	}
	p.fixNames(order)
	p.markTextUses(order)
	p.chooseMain(result)
	slices.SortFunc(result.GivenUp, func(x, y *ast.Function) int { return x.Index - y.Index })
	result.Header = p.header(result, order)
	return result
}

// finishFunction runs after it has run for the functions inside.
func (p *program) finishFunction(index int) {
	f, u, info := p.functions[index], &p.units[index], p.infos[index]
	p.arena.function = int32(index)
	f.Params, f.Body, f.Failure, f.Warning = u.params, u.body, u.failure, u.warning
	if u.failure != "" && info.Form != heap.MemberInitializer && info.Form != heap.StaticInitializer {
		f.Params, f.Body = p.unknownParameters(index, info), p.failedBody(index, u.failure)
	}
	isInClass := info.Form == heap.Constructor || info.Form == heap.MemberInitializer || info.Form == heap.StaticInitializer
	f.UseStrict = f.Strict && !isInClass && info.Form != heap.ModuleForm && (f.Parent == nil || !f.Parent.Strict)
	for _, own := range u.scopes {
		if own.scope != nil {
			variables := p.sharedVariables(own.scope)
			for _, v := range variables.slots {
				if v != nil {
					v.Key.Function, v.Key.Offset = int32(index), own.created
				}
			}
			for _, v := range variables.cells {
				v.Key.Function = int32(index)
			}
		}
	}
	for _, class := range u.classes {
		p.finishClass(class)
		dropDirectives(class.node)
	}
	for _, r := range u.renamed {
		rename(r.in, r.sameAs)
	}
	for _, declaration := range u.declaredClasses {
		declareClass(declaration)
	}
}

// dropDirectives leaves it to the class to make all in it strict.
func dropDirectives(class *node) {
	ast.Walk(class, func(n *node) bool {
		if n.Kind == ast.Closure {
			n.Func().UseStrict = false
		}
		return n.Kind != ast.Closure && (n.Kind != ast.Class || n == class)
	})
}

func rename(in *node, sameAs map[*ast.Variable]*ast.Variable) {
	ast.Walk(in, func(n *node) bool {
		if to := sameAs[n.Var()]; to != nil {
			n.SetVar(to)
		}
		return true
	})
}

// declareClass makes `class A {}` of `let A = class A {}`, unless the class uses the outer A.
func declareClass(declaration *node) {
	target, class := declaration.Target(), declaration.Value()
	isGuessed := target.Kind == ast.Identifier && isRegister(target.Var())
	if target.Kind != ast.Identifier || target.Var().Name != class.Func().Name || target.Var().Name == "" || declaration.Op != ast.Let && (!isGuessed || declaration.Op != ast.Const) {
		return
	}
	usesOuter := false
	ast.Walk(class, func(n *node) bool {
		usesOuter = usesOuter || n.Var() == target.Var()
		return !usesOuter
	})
	if usesOuter {
		return
	}
	if class.Var() != nil {
		rename(class, map[*ast.Variable]*ast.Variable{class.Var(): target.Var()})
	}
	*declaration = *class
	declaration.Kind = ast.DeclareClass
	declaration.SetVar(target.Var())
}

// fixNames marks the variables that the program finds by name as it runs.
func (p *program) fixNames(order []int) {
	seen, isHidden := map[*heap.Scope]bool{}, map[*ast.Function]bool{}
	for _, index := range order {
		for _, v := range p.units[index].fixed {
			v.Fixed = true
		}
		if len(p.units[index].evals) > 0 {
			for f := p.functions[index]; f != nil && !isHidden[f]; f = f.Parent {
				isHidden[f] = true
				p.hideFromEval(f)
			}
		}
		for _, scope := range p.units[index].evals {
			for ; scope != nil && !seen[scope]; scope = scope.Outer {
				seen[scope] = true
				for _, v := range p.sharedVariables(scope).byName() {
					v.Fixed = v.Name != ""
				}
			}
		}
	}
}

// hideFromEval takes the names from a function's registers. V8 keeps all that an eval can see in
// contexts, so these are of blocks that it was outside of, and that may have been merged since.
func (p *program) hideFromEval(f *ast.Function) {
	hide := func(n *node) bool {
		if v := n.Var(); v != nil && v.Key.Kind == ast.Register && v.Source != ast.MadeUp && !v.Fixed {
			v.Name, v.Source, v.ReadOnly = v.Name+"_$", ast.MadeUp, 0
			v.Reason = "the cache's name for it, which an eval here must not see"
		}
		return !n.SpellsFunction() || n.Func().Index == f.Index
	}
	f.Walk(hide)
	for _, field := range p.units[f.Index].fields {
		ast.Walk(field.node, hide)
	}
}

func (p *program) chooseMain(result *Program) {
	top := result.Main
	if p.heap.Module() != nil && p.infos[0].Scope != nil {
		result.Form, top.Async, top.Generator = ast.Module, false, false
		p.addModuleDeclarations(top)
		return
	}
	if wrapper := p.findWrapper(top); wrapper != nil {
		result.Form, result.Main = ast.CommonJS, wrapper
		wrapper.UseStrict = wrapper.Strict
		return
	}
	p.hideRegisters(top.Body)
}

// findWrapper recognises the function that Node, bytenode or vm.compileFunction puts around a module.
func (p *program) findWrapper(top *ast.Function) *ast.Function {
	children := p.units[0].children
	if len(children) != 1 || top.Failure != "" {
		return nil
	}
	wrapper, info := p.functions[children[0]], p.infos[children[0]]
	names := ast.WrapperParameters
	if info.Syntax == heap.Wrapped {
		names = nil
		for _, name := range info.WrappedParameters {
			names = append(names, name.Text)
		}
	} else if body := top.Body.Statements(); len(body) != 1 || !body[0].Is(ast.Expression) || body[0].Value().Kind != ast.Closure ||
		info.Form != heap.Plain || wrapper.Async || wrapper.Generator || wrapper.Self != nil || p.cache.Functions[wrapper.Index].Start != int32(len("(function ")) {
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
func (p *program) hideRegisters(body *node) {
	statements := body.Statements()
	// reach has, for the first statement that mentions a variable, the last that does, plus one.
	first, reach := map[*ast.Variable]int{}, make([]int, len(statements))
	for _, statement := range statements {
		eachDeclared(statement, func(v *ast.Variable) {
			if isRegister(v) {
				first[v] = len(statements)
			}
		})
	}
	if len(first) == 0 {
		return
	}
	for k, statement := range statements {
		contains(statement, everything, func(n *node) bool {
			if from, isOwn := first[n.Var()]; isOwn {
				first[n.Var()], reach[min(from, k)] = min(from, k), k+1
			}
			return false
		})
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
			list = append(list, p.block(part))
		}
		k = max(end, k+1)
	}
	body.SetStatements(list)
}

// declaresGlobal reports whether a statement at the top of a script would mean something else in a block.
func declaresGlobal(statement *node) (found bool) {
	eachDeclared(statement, func(v *ast.Variable) { found = found || !isRegister(v) && statement.Op != ast.Var })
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
