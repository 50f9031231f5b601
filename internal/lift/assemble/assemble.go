// Package assemble puts the lifted functions into one tree.
//
// It needs the unit.Result of every function. It leaves a program in which classes have their fields,
// a function that was given up throws, and the names that the program depends on are fixed.
package assemble

import (
	"slices"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/owntext"
	"github.com/jscls/jscls/internal/lift/unit"
)

type node = ast.Node

type assembler struct {
	*unit.Program
	draft.Arena
	result  *ast.Program
	givenUp []*ast.Function

	declaredPrivate   map[*ast.Variable]*node // by which class
	strayPrivateNames int
}

// Program returns the tree, and those of its functions whose bodies only throw.
func Program(p *unit.Program) (tree *ast.Program, givenUp []*ast.Function) {
	as := assembler{Program: p, result: &ast.Program{Functions: make([]*ast.Function, len(p.Functions)), Main: p.Functions[0]}}
	order := as.link()
	for _, index := range slices.Backward(order) {
		as.finishFunction(index)
	}
	as.mendDirectives(order)
	if slices.ContainsFunc(order, func(index int) bool { return as.Results[index].UsesPrivateNames }) {
		as.declarePrivateNames(as.result.Main.Body, nil)
	}
	as.fixNames(order)
	owntext.Mark(p, order)
	as.chooseMain()
	slices.SortFunc(as.givenUp, func(x, y *ast.Function) int { return x.Index - y.Index })
	as.result.Header = as.header(order)
	return as.result, as.givenUp
}

// maxFunctionDepth is about where V8's own parser runs out of stack.
const maxFunctionDepth = 1000

// link gives each function its parent, and returns those that the top level leads to, outermost first.
func (as *assembler) link() (order []int) {
	children := make([][]int, len(as.Functions))
	for index, f := range as.Cache.Functions {
		if f.Parent >= 0 {
			children[f.Parent] = append(children[f.Parent], index)
		}
	}
	if form := as.Infos[0].Form; form != heap.Script && form != heap.ModuleForm {
		as.Infos[0].Form, as.Infos[0].DefaultConstructor, as.Results[0] = heap.Script, false, unit.Result{Failure: "the first function is not the top level"}
	}
	order, depths := []int{0}, make([]int, len(as.Functions))
	for k := 0; k < len(order); k++ {
		index := order[k]
		f, u := as.Functions[index], &as.Results[index]
		if depths[index] > maxFunctionDepth {
			*u, children[index] = unit.Result{Failure: "it is nested too deeply in other functions"}, nil
		}
		if u.Failure != "" {
			u.Children = slices.DeleteFunc(children[index], func(child int) bool { return child == 0 })
			as.givenUp = append(as.givenUp, f)
		}
		as.result.Functions[index] = f
		for _, child := range u.Children {
			as.Functions[child].Parent, depths[child] = f, depths[index]+1
			order = append(order, child)
		}
	}
	return order
}

// finishFunction runs after it has run for the functions inside.
func (as *assembler) finishFunction(index int) {
	f, u, info := as.Functions[index], &as.Results[index], as.Infos[index]
	as.Enter(index)
	f.Params, f.Body, f.Failure, f.Warning = u.Params, u.Body, u.Failure, u.Warning
	if u.Failure != "" && info.Form != heap.MemberInitializer && info.Form != heap.StaticInitializer {
		f.Params, f.Body = as.unknownParameters(index, info), as.failedBody(index, u.Failure)
	}
	isInClass := info.Form == heap.Constructor || info.Form == heap.MemberInitializer || info.Form == heap.StaticInitializer
	f.UseStrict = f.Strict && !isInClass && info.Form != heap.ModuleForm && (f.Parent == nil || !f.Parent.Strict)
	for _, own := range u.Scopes {
		if own.Scope != nil {
			variables := as.SharedVariables(own.Scope)
			for _, v := range variables.Slots {
				if v != nil {
					v.Key.Function, v.Key.Offset = int32(index), own.Created
				}
			}
			for _, v := range variables.Cells {
				v.Key.Function = int32(index)
			}
		}
	}
	for _, class := range u.Classes {
		as.finishClass(class)
		dropDirectives(class.Node)
	}
	for _, r := range u.Renamed {
		rename(r.In, r.SameAs)
	}
	for _, declaration := range u.DeclaredClasses {
		declareClass(declaration)
	}
}
