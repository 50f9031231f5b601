// Package grammar is the last stage of lifting one function. It gives up a unit.Result that JavaScript does
// not allow, since forged bytecode can pass for an idiom in the wrong place.
package grammar

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/unit"
)

type grammar struct {
	*unit.Function
	mayAwait, mayYield, mayReturn bool
	inLoop, inBreakable           bool
	named                         []*ast.Variable // the labels around
}

// Check goes through a finished function.
func Check(fn *unit.Function) {
	g := grammar{Function: fn}
	parent := g.Cache.Functions[g.Index].Parent
	g.require(g.Info.Strict || parent < 0 || !g.Infos[parent].Strict, "it is sloppy inside strict code")
	for k, param := range g.Result.Params {
		g.element(param, k == len(g.Result.Params)-1, true)
	}
	count, isRest := len(g.Result.Params), draft.Last(g.Result.Params).Is(ast.Spread)
	g.require(g.Info.Form != heap.Getter || count == 0, "a getter has parameters")
	g.require(g.Info.Form != heap.Setter || count == 1 && !isRest, "a setter has not one parameter")
	for _, field := range g.Result.Fields {
		g.optional(field.Node.Value())
	}
	isTop := g.Info.Form == heap.Script || g.Info.Form == heap.ModuleForm
	g.mayAwait, g.mayYield, g.mayReturn = g.Info.Async && !isTop || g.Info.Form == heap.ModuleForm, g.Info.Generator && !isTop, !isTop
	g.block(g.Result.Body)
}

func (g *grammar) require(condition bool, fault string) {
	if !condition {
		unit.GiveUp("%s, which JavaScript does not allow", fault)
	}
}

func (g *grammar) block(n *ast.Node) {
	if n != nil {
		for _, statement := range n.Statements() {
			g.statement(statement)
		}
	}
}

func (g *grammar) statement(n *ast.Node) {
	switch n.Kind {
	case ast.Block:
		g.block(n)
	case ast.Expression, ast.Throw:
		g.expression(n.Value())
	case ast.Return:
		g.require(g.mayReturn, "it returns from no function")
		g.optional(n.Value())
	case ast.Declare:
		g.require(n.Value() != nil || n.Op <= ast.Let && !draft.IsPattern(n.Target()), "a declaration lacks its value")
		g.target(n.Target(), true)
		g.optional(n.Value())
	case ast.DeclareFunction:
		g.require(n.Var() != nil && !n.Func().Arrow && g.Infos[n.Func().Index].Form == heap.Plain, "a method or an arrow is declared as a function")
	case ast.If, ast.With:
		g.require(n.Kind == ast.If || !g.Info.Strict, "it is strict and has a `with` statement")
		g.expression(n.First())
		g.block(cmp.Or(n.Then(), n.Body()))
		if otherwise := n.Else(); otherwise != nil {
			g.statement(otherwise)
		}
	case ast.Try:
		if g.block(n.Body()); n.CatchParam() != nil {
			g.target(n.CatchParam(), true)
		}
		g.block(n.Catch())
		g.block(n.Finally())
	case ast.For, ast.DoWhile, ast.ForIn, ast.ForOf, ast.Switch:
		g.breakable(n)
	case ast.Labelled:
		g.named = append(g.named, n.Var())
		g.statement(n.Body())
		g.named = g.named[:len(g.named)-1]
	case ast.Break, ast.Continue:
		isInside := g.inLoop || n.Kind == ast.Break && (g.inBreakable || n.Var() != nil)
		g.require(isInside && (n.Var() == nil || slices.Contains(g.named, n.Var())), "a jump leaves a statement that is not around it")
	default:
		g.require(n.Kind == ast.Debugger || n.Kind == ast.Comment, "a part of an idiom stands for a statement")
	}
}

func (g *grammar) breakable(n *ast.Node) {
	inLoop, inBreakable := g.inLoop, g.inBreakable
	g.inLoop, g.inBreakable = inLoop || n.Kind.IsLoop(), true
	g.require(!n.Has(ast.Awaited) || g.mayAwait, "it awaits and is not async")
	for k, kid := range n.Parts() {
		switch {
		case kid == nil:
		case k == 0 && (n.Kind == ast.ForIn || n.Kind == ast.ForOf):
			if kid.Kind == ast.Declare {
				g.target(kid.Target(), true)
			} else {
				g.target(kid, false)
			}
		case kid.Kind == ast.Case:
			g.optional(kid.Test())
			g.block(kid.Body())
		case kid.Kind.IsStatement():
			g.statement(kid)
		default:
			g.expression(kid)
		}
	}
	g.inLoop, g.inBreakable = inLoop, inBreakable
}

// element checks a parameter or a part of a pattern.
func (g *grammar) element(n *ast.Node, isLast, declares bool) {
	switch {
	case n.Kind == ast.Default:
		g.target(n.Target(), declares)
		g.expression(n.Value())
	case n.Kind == ast.Spread && isLast:
		g.target(n.Operand(), declares)
	default:
		g.target(n, declares)
	}
}

func (g *grammar) target(n *ast.Node, declares bool) {
	switch n.Kind {
	case ast.ArrayPattern, ast.ObjectPattern:
		for k, kid := range n.Parts() {
			if kid.Kind == ast.Property {
				g.expression(kid.Key())
				g.element(kid.Value(), false, declares)
			} else if kid.Kind != ast.Hole {
				g.require(n.Kind == ast.ArrayPattern || !draft.IsPattern(kid.Operand()), "the rest of an object is a pattern")
				g.element(kid, k == len(n.Parts())-1, declares)
			}
		}
	case ast.Identifier:
		g.require(n.Var() != nil && (!g.Info.Strict || n.Var().Name != "eval" && n.Var().Name != "arguments"), "strict code assigns to eval or arguments")
	default:
		g.require(n.Kind == ast.Member && !declares && !hasOptionalLink(n), "it assigns to what is no variable or property")
		g.expression(n)
	}
}

func hasOptionalLink(n *ast.Node) bool {
	for ; (n.Kind == ast.Member || n.Kind == ast.Call) && !n.Has(ast.Optional); n = n.Head() {
	}
	return n.Has(ast.Optional)
}

func (g *grammar) optional(n *ast.Node) {
	if n != nil {
		g.expression(n)
	}
}

func (g *grammar) expression(n *ast.Node) {
	kids := n.Parts()
	switch n.Kind {
	case ast.Identifier:
		g.require(n.Var() != nil, "a variable has no name")
	case ast.Assign, ast.Update:
		g.require(n.Op == ast.NoOp || !draft.IsPattern(kids[0]), "an operator assigns to a pattern")
		g.target(kids[0], false)
		kids = kids[1:]
	case ast.Await:
		g.require(g.mayAwait, "it awaits and is not async")
	case ast.Yield:
		g.require(g.mayYield, "it yields and is no generator")
	case ast.ImportMeta:
		g.require(g.Infos[0].Form == heap.ModuleForm, "it uses import.meta outside a module")
	case ast.NewTarget:
		form := g.Infos[g.owner()].Form
		g.require(form != heap.Script && form != heap.ModuleForm, "it uses new.target outside a function")
	case ast.Member, ast.Call:
		if kids[0].Kind == ast.Super {
			info := g.Infos[g.owner()]
			g.require(info.Derived || n.Kind == ast.Member && info.Form >= heap.Method && info.Form <= heap.StaticInitializer,
				"it uses `super` outside a method or a derived constructor")
			kids = kids[1:]
		} else if n.Kind == ast.Member && kids[1].Kind == ast.PrivateName {
			kids = kids[:1]
		}
	case ast.Binary:
		if n.Op == ast.In && kids[0].Kind == ast.PrivateName {
			kids = kids[1:]
		}
	case ast.Unary:
		isBinding := kids[0].Kind == ast.Identifier && g.Info.Strict || kids[0].Kind == ast.Member && kids[0].Key().Kind == ast.PrivateName
		g.require(n.Op != ast.Delete || !isBinding, "it deletes a private member, or a variable in strict code")
	case ast.Closure:
		g.closure(n.Func())
	case ast.Class:
		g.optional(kids[0])
		for _, computed := range kids[1:] {
			g.expression(computed.Key())
		}
		return
	case ast.Object:
		g.members(n)
		return
	case ast.PrivateName, ast.Super, ast.Hole, ast.Spread, ast.Property:
		g.require(false, "a part of an expression stands alone")
	default:
		g.require(n.Kind < ast.ArrayPattern, "a part of an idiom stands for an expression")
	}
	for _, kid := range kids {
		isListed := n.Kind == ast.Array || (n.Kind == ast.Call || n.Kind == ast.New) && kid != n.Callee()
		switch {
		case kid == nil && n.Kind == ast.Yield, n.Kind == ast.Array && kid.Kind == ast.Hole:
		case isListed && kid.Kind == ast.Spread:
			g.expression(kid.Operand())
		default:
			g.expression(kid)
		}
	}
}

// owner is the function whose `super` and new.target are meant.
func (g *grammar) owner() int {
	owner := g.Index
	for g.Infos[owner].Form == heap.Arrow && g.Cache.Functions[owner].Parent >= 0 {
		owner = int(g.Cache.Functions[owner].Parent)
	}
	return owner
}

// closure goes into the arrows and static blocks that were made of this function's own code.
func (g *grammar) closure(f *ast.Function) {
	if f.Index == g.Index {
		inner := grammar{Function: g.Function, mayReturn: f.Arrow}
		inner.block(f.Body)
		return
	}
	form := g.Infos[f.Index].Form
	g.require(form == heap.Plain || form == heap.Arrow || form == heap.UnknownForm, "a method stands outside any object")
}

func (g *grammar) members(object *ast.Node) {
	prototypes := 0
	for _, member := range object.Members() {
		g.expression(member.First())
		switch {
		case member.Kind == ast.Spread:
		case member.Op == ast.Init:
			if g.expression(member.Value()); !member.Has(ast.Computed) && member.Key().Text() == "__proto__" {
				prototypes++
			}
		default:
			form := g.Infos[member.Value().Func().Index].Form
			g.require(form == heap.UnknownForm || form != heap.Arrow && unit.MethodKinds[form] == member.Op, "a method or accessor is of another kind of function")
		}
	}
	g.require(prototypes < 2, "an object is given two prototypes")
}
