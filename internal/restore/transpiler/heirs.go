package transpiler

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

// A class cannot be called, and an ES5 heir calls its base. So a constructor stays a function if one that
// may inherit from it does.

// callSite is the call that runs a function expression at once, and the variable that keeps its result.
type callSite struct {
	call   *ast.Node
	holder *ast.Variable
}

func (j *job) siteOf(f *ast.Function) callSite {
	if j.sites == nil {
		j.sites = map[*ast.Function]callSite{}
		j.Main.Walk(func(n *ast.Node) bool {
			holder, value := assignedVariable(n)
			if value = lastAssigned(value); holder == nil {
				value = n
			}
			if f := value.Callee().Func(); value.Is(ast.Call) && f != nil && j.sites[f].call == nil {
				j.sites[f] = callSite{value, holder}
			}
			return true
		})
	}
	return j.sites[f]
}

func (j *job) isCalledAtOnce(f *ast.Function) bool { return j.siteOf(f).call != nil }

func (j *job) holderOfResult(f *ast.Function) *ast.Variable { return j.siteOf(f).holder }

// isUsedAsFunction reports whether the program calls a variable, or treats it as only a function can be.
func (j *job) isUsedAsFunction(v *ast.Variable) bool {
	b := j.Scopes().Of(v)
	if b == nil {
		return false
	}
	if j.rewired == nil {
		j.rewired = map[*ast.Variable]bool{}
		j.Main.Walk(func(n *ast.Node) bool {
			if isMember(n.Target(), "prototype") {
				j.rewired[n.Target().Object().Var()] = true
			}
			// A function that is constructed, or has a prototype, cannot be a method.
			if holder := n.Callee(); n.Is(ast.New) || isMember(n, "prototype") {
				if holder == nil {
					holder = n.Object()
				}
				if holder.Is(ast.Member) {
					j.rewired[holder.Object().Var()] = true
				}
			}
			return true
		})
	}
	for u := range b.Uses() {
		if u.IsCall() || isMember(u.Parent, "call") || isMember(u.Parent, "apply") {
			return true
		}
	}
	return j.rewired[v]
}

// mayBeExported reports whether a variable of the top level has a use but to construct, test or extend it, or for a member.
func (j *job) mayBeExported(holder *ast.Variable) bool {
	b := j.Scopes().Of(holder)
	if b == nil || holder.Fixed {
		return true
	}
	if b.Scope != nil && b.Scope.Function != j.Main {
		return false // a bundle's module, whose heirs are in sight
	}
	for u := range b.Uses() {
		isBase := u.Parent.Is(ast.Call) && u.Parent.Callee().Is(ast.Closure)
		isKeptHere := isBase || u.Parent.Callee() == u.Node || u.Parent.Object() == u.Node || u.Parent.IsOp(ast.Binary, ast.InstanceOf)
		if u.Access&scope.Reads != 0 && !isKeptHere {
			return true
		}
	}
	return false
}

// givenAs looks through the parameter of a function that is called at once.
func (j *job) givenAs(n *ast.Node) *ast.Node {
	if b := j.local(n.Var()); n.Is(ast.Identifier) && b.IsConstant() && b.Keyword == scope.Parameter {
		if index := slices.Index(b.Scope.Function.Params, b.Node); index >= 0 && j.isCalledAtOnce(b.Scope.Function) {
			return j.siteOf(b.Scope.Function).call.Arg(index)
		}
	}
	return n
}

// mayInherit reports whether a call may make its first argument an heir that calls the second. The helpers of Babel
// and swc construct it instead.
func (j *job) mayInherit(call *ast.Node) bool {
	if !call.Is(ast.Call) || len(call.Args()) != 2 || !j.valueOf(call.Arg(0)).SpellsFunction() || !call.Arg(0).Is(ast.Identifier) {
		return false
	}
	if known := j.helperOf(call.Callee()); known.Role != "" {
		return known.Role == helper.Extends && known.Tools == "tsc"
	}
	name := call.Callee().Key().Text()
	if v := call.Callee().Var(); v != nil {
		name = v.Name
	}
	return strings.Contains(name, "inherits") || strings.Contains(name, "extend") || j.givenAs(call.Arg(1)) != call.Arg(1)
}

// inheritedBy returns B for `F.prototype = Object.create(B.prototype)` and `Object.setPrototypeOf(F.prototype, B.prototype)`.
func inheritedBy(n *ast.Node) *ast.Node {
	own, value := assigned(n)
	inherited := value.Arg(0)
	if receiverOf(n, "setPrototypeOf").IsGlobal("Object") {
		own, inherited = n.Arg(0), n.Arg(1)
	} else if !n.Is(ast.Assign) || !receiverOf(value, "create").IsGlobal("Object") {
		return nil
	}
	if !isMember(own, "prototype") || !isMember(inherited, "prototype") {
		return nil
	}
	return inherited.Object()
}

// isFromHost reports whether a base is one of the language's, Node's or Electron's.
func (j *job) isFromHost(base *ast.Node) bool {
	for base.Is(ast.Member) {
		base = base.Object()
	}
	b := j.Scopes().Of(base.Var())
	return base.Is(ast.Identifier) && b != nil && b.Variable.Global && b.Writes == 0 || loadsHostModule(j.valueOf(base))
}

// withoutCalledBases leaves out the drafts that a function would still call. inherited are the bases of all that may be heirs.
func (j *job) withoutCalledBases(drafts []*draft, inherited []*ast.Node) []*draft {
	byHolder, isTaken, stays := map[*ast.Variable]*draft{}, map[*ast.Node]bool{}, map[*draft]bool{}
	var bases []*ast.Node
	keep := func(d *draft) {
		if !stays[d] && d.base != nil {
			bases = append(bases, d.base)
		}
		stays[d] = true
	}
	for _, d := range drafts {
		byHolder[d.holder], byHolder[d.names[0]], isTaken[d.base] = d, d, true
		if d.isExposed || d.holder != nil && j.isUsedAsFunction(d.holder) {
			keep(d)
		}
	}
	for _, base := range inherited {
		if !isTaken[base] {
			bases = append(bases, base)
		}
	}
	for index := 0; index < len(bases); index++ {
		switch base := j.givenAs(bases[index]); {
		case base.Is(ast.Identifier) && byHolder[base.Var()] != nil:
			keep(byHolder[base.Var()])
		case !j.isFromHost(base) && !j.isOwnFunction(base):
			return nil
		}
	}
	return slices.DeleteFunc(drafts, func(d *draft) bool { return stays[d] })
}

// isOwnFunction reports whether a variable plainly has a function of its own, which is then no draft's.
func (j *job) isOwnFunction(n *ast.Node) bool {
	value := j.valueOf(n)
	list := value.Callee().Func()
	if value.Is(ast.Call) && list != nil && list.Body != nil {
		value = j.valueOf(returned(last(list.Body.Statements())))
	}
	return value.SpellsFunction()
}
