package decompile

import (
	"slices"

	"github.com/jscls/jscls/internal/heap"
	"github.com/jscls/jscls/internal/jsast"
)

// grammar checks that a finished function is one that JavaScript allows. Forged bytecode can
// pass for an idiom in the wrong place, and is given up here rather than printed.
type grammar struct {
	*builder
	mayAwait, mayYield, mayReturn bool
	inLoop, inBreakable           bool
	named                         []*jsast.Variable // the labels around
}

func (b *builder) checkGrammar() {
	g := grammar{builder: b}
	parent := b.cache.Functions[b.index].Parent
	g.require(b.info.Strict || parent < 0 || !b.infos[parent].Strict, "it is sloppy inside strict code")
	for k, param := range b.result.params {
		g.element(param, k == len(b.result.params)-1, true)
	}
	count, isRest := len(b.result.params), last(b.result.params).Is(jsast.Spread)
	g.require(b.info.Form != heap.Getter || count == 0, "a getter has parameters")
	g.require(b.info.Form != heap.Setter || count == 1 && !isRest, "a setter has not one parameter")
	for _, field := range b.result.fields {
		g.optional(field.node.Kids[1])
	}
	isTop := b.info.Form == heap.Script || b.info.Form == heap.ModuleForm
	g.mayAwait, g.mayYield, g.mayReturn = b.info.Async && !isTop || b.info.Form == heap.ModuleForm, b.info.Generator && !isTop, !isTop
	g.block(b.result.body)
}

func (g *grammar) require(condition bool, fault string) {
	if !condition {
		g.giveUp("%s, which JavaScript does not allow", fault)
	}
}

func (g *grammar) block(n *node) {
	if n != nil {
		for _, statement := range n.Kids {
			g.statement(statement)
		}
	}
}

func (g *grammar) statement(n *node) {
	switch n.Kind {
	case jsast.Block:
		g.block(n)
	case jsast.Expression, jsast.Throw:
		g.expression(n.Kids[0])
	case jsast.Return:
		g.require(g.mayReturn, "it returns from no function")
		g.optional(n.Kids[0])
	case jsast.Declare:
		g.require(n.Kids[1] != nil || n.Op <= jsast.Let && !isPattern(n.Kids[0]), "a declaration lacks its value")
		g.target(n.Kids[0], true)
		g.optional(n.Kids[1])
	case jsast.DeclareFunction:
		g.require(n.Var != nil && !n.Func.Arrow && g.infos[n.Func.Index].Form == heap.Plain, "a method or an arrow is declared as a function")
	case jsast.If, jsast.With:
		g.require(n.Kind == jsast.If || !g.info.Strict, "it is strict and has a `with` statement")
		g.expression(n.Kids[0])
		g.block(n.Kids[1])
		if otherwise := n.Kid(2); otherwise != nil {
			g.statement(otherwise)
		}
	case jsast.Try:
		if g.block(n.Kids[0]); n.Kids[1] != nil {
			g.target(n.Kids[1], true)
		}
		g.block(n.Kids[2])
		g.block(n.Kids[3])
	case jsast.For, jsast.DoWhile, jsast.ForIn, jsast.ForOf, jsast.Switch:
		g.breakable(n)
	case jsast.Labelled:
		g.named = append(g.named, n.Var)
		g.statement(n.Kids[0])
		g.named = g.named[:len(g.named)-1]
	case jsast.Break, jsast.Continue:
		isInside := g.inLoop || n.Kind == jsast.Break && (g.inBreakable || n.Var != nil)
		g.require(isInside && (n.Var == nil || slices.Contains(g.named, n.Var)), "a jump leaves a statement that is not around it")
	default:
		g.require(n.Kind == jsast.Debugger || n.Kind == jsast.Comment, "a part of an idiom stands for a statement")
	}
}

func (g *grammar) breakable(n *node) {
	inLoop, inBreakable := g.inLoop, g.inBreakable
	g.inLoop, g.inBreakable = inLoop || isLoop(n), true
	g.require(!n.Has(jsast.Awaited) || g.mayAwait, "it awaits and is not async")
	for k, kid := range n.Kids {
		switch {
		case kid == nil:
		case k == 0 && (n.Kind == jsast.ForIn || n.Kind == jsast.ForOf):
			if kid.Kind == jsast.Declare {
				g.target(kid.Kids[0], true)
			} else {
				g.target(kid, false)
			}
		case kid.Kind == jsast.Case:
			g.optional(kid.Kids[0])
			g.block(kid.Kids[1])
		case kid.Kind.IsStatement():
			g.statement(kid)
		default:
			g.expression(kid)
		}
	}
	g.inLoop, g.inBreakable = inLoop, inBreakable
}

// element checks a parameter or a part of a pattern.
func (g *grammar) element(n *node, isLast, declares bool) {
	switch {
	case n.Kind == jsast.Default:
		g.target(n.Kids[0], declares)
		g.expression(n.Kids[1])
	case n.Kind == jsast.Spread && isLast:
		g.target(n.Kids[0], declares)
	default:
		g.target(n, declares)
	}
}

func (g *grammar) target(n *node, declares bool) {
	switch n.Kind {
	case jsast.ArrayPattern, jsast.ObjectPattern:
		for k, kid := range n.Kids {
			if kid.Kind == jsast.Property {
				g.expression(kid.Kids[0])
				g.element(kid.Kids[1], false, declares)
			} else if kid.Kind != jsast.Hole {
				g.require(n.Kind == jsast.ArrayPattern || !isPattern(kid.Kid(0)), "the rest of an object is a pattern")
				g.element(kid, k == len(n.Kids)-1, declares)
			}
		}
	case jsast.Identifier:
		g.require(n.Var != nil && (!g.info.Strict || n.Var.Name != "eval" && n.Var.Name != "arguments"), "strict code assigns to eval or arguments")
	default:
		g.require(n.Kind == jsast.Member && !declares && !hasOptionalLink(n), "it assigns to what is no variable or property")
		g.expression(n)
	}
}

func hasOptionalLink(n *node) bool {
	for ; (n.Kind == jsast.Member || n.Kind == jsast.Call) && !n.Has(jsast.Optional); n = n.Kids[0] {
	}
	return n.Has(jsast.Optional)
}

func (g *grammar) optional(n *node) {
	if n != nil {
		g.expression(n)
	}
}

func (g *grammar) expression(n *node) {
	kids := n.Kids
	switch n.Kind {
	case jsast.Identifier:
		g.require(n.Var != nil, "a variable has no name")
	case jsast.Assign, jsast.Update:
		g.require(n.Op == jsast.NoOp || !isPattern(kids[0]), "an operator assigns to a pattern")
		g.target(kids[0], false)
		kids = kids[1:]
	case jsast.Await:
		g.require(g.mayAwait, "it awaits and is not async")
	case jsast.Yield:
		g.require(g.mayYield, "it yields and is no generator")
	case jsast.ImportMeta:
		g.require(g.infos[0].Form == heap.ModuleForm, "it uses import.meta outside a module")
	case jsast.NewTarget:
		form := g.infos[g.owner()].Form
		g.require(form != heap.Script && form != heap.ModuleForm, "it uses new.target outside a function")
	case jsast.Member, jsast.Call:
		if kids[0].Kind == jsast.Super {
			info := g.infos[g.owner()]
			g.require(info.Derived || n.Kind == jsast.Member && info.Form >= heap.Method && info.Form <= heap.StaticInitializer,
				"it uses `super` outside a method or a derived constructor")
			kids = kids[1:]
		} else if n.Kind == jsast.Member && kids[1].Kind == jsast.PrivateName {
			kids = kids[:1]
		}
	case jsast.Binary:
		if n.Op == jsast.In && kids[0].Kind == jsast.PrivateName {
			kids = kids[1:]
		}
	case jsast.Unary:
		isBinding := kids[0].Kind == jsast.Identifier && g.info.Strict || kids[0].Kind == jsast.Member && kids[0].Kids[1].Kind == jsast.PrivateName
		g.require(n.Op != jsast.Delete || !isBinding, "it deletes a private member, or a variable in strict code")
	case jsast.Closure:
		g.closure(n.Func)
	case jsast.Class:
		g.optional(kids[0])
		for _, computed := range kids[1:] {
			g.expression(computed.Kids[0])
		}
		return
	case jsast.Object:
		g.members(n)
		return
	case jsast.PrivateName, jsast.Super, jsast.Hole, jsast.Spread, jsast.Property:
		g.require(false, "a part of an expression stands alone")
	default:
		g.require(n.Kind < jsast.ArrayPattern, "a part of an idiom stands for an expression")
	}
	for _, kid := range kids {
		isListed := n.Kind == jsast.Array || (n.Kind == jsast.Call || n.Kind == jsast.New) && kid != n.Kids[0]
		switch {
		case kid == nil && n.Kind == jsast.Yield, n.Kind == jsast.Array && kid.Kind == jsast.Hole:
		case isListed && kid.Kind == jsast.Spread:
			g.expression(kid.Kids[0])
		default:
			g.expression(kid)
		}
	}
}

// owner is the function whose `super` and new.target are meant.
func (g *grammar) owner() int {
	owner := g.index
	for g.infos[owner].Form == heap.Arrow && g.cache.Functions[owner].Parent >= 0 {
		owner = int(g.cache.Functions[owner].Parent)
	}
	return owner
}

// closure goes into the arrows and static blocks that were made of this function's own code.
func (g *grammar) closure(f *jsast.Function) {
	if f.Index == g.index {
		inner := grammar{builder: g.builder, mayReturn: f.Arrow}
		inner.block(f.Body)
		return
	}
	form := g.infos[f.Index].Form
	g.require(form == heap.Plain || form == heap.Arrow || form == heap.UnknownForm, "a method stands outside any object")
}

func (g *grammar) members(object *node) {
	prototypes := 0
	for _, member := range object.Kids {
		g.expression(member.Kids[0])
		switch {
		case member.Kind == jsast.Spread:
		case member.Op == jsast.Init:
			if g.expression(member.Kids[1]); !member.Has(jsast.Computed) && member.Kids[0].Text == "__proto__" {
				prototypes++
			}
		default:
			form := g.infos[member.Kids[1].Func.Index].Form
			g.require(form == heap.UnknownForm || form != heap.Arrow && methodKinds[form] == member.Op, "a method or accessor is of another kind of function")
		}
	}
	g.require(prototypes < 2, "an object is given two prototypes")
}
