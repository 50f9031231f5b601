package lift

import (
	"slices"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
)

func (b *builder) buildCall(i value, operands []*node) *node {
	in, at := b.at(i), b.offset(i)
	if in.Op == opSuperCall {
		operands = append([]*node{b.make(ast.Super, at)}, operands...)
		b.thisUntil = b.facts[i].horizon
	}
	if in.A == givenReceiver && in.Op == opApply {
		list := b.make(ast.Array, at, b.argumentsOf(in.Mode, operands[1:])[1:]...)
		return b.make(ast.Call, at, b.builtin(at, "Reflect", "apply"), operands[0], operands[1], list)
	}
	n := b.make(ast.Call, at)
	if n.SetParts(b.argumentsOf(in.Mode, operands)); in.Op == opNew {
		n.Kind = ast.New
	}
	if in.Op != opApply {
		return n
	}
	b.optional(n)
	callee := n.Callee()
	isReference := callee.Kind == ast.Member || callee.Kind == ast.Chain && callee.Operand().Kind == ast.Member
	switch {
	case in.A == directEval:
		b.result.evals = append(b.result.evals, b.scopeAt(i))
		if callee.Kind != ast.Identifier {
			b.giveUpAt(i, "the call of eval is split")
		}
	case in.A == methodReceiver:
		isLookup := callee.Kind == ast.Identifier && b.root(in.Args[0]).Op == ir.LoadLookup && callee.Var().Key.Kind != ast.Temporary
		if !isReference && !isLookup {
			b.retryPlain(i)
		}
	case isReference || callee.Kind == ast.Identifier && !isRegister(callee.Var()) && (callee.Var().Name == "eval" && !n.Has(ast.Optional) || b.isLookupInWith(in.Args[0])):
		n.SetCallee(b.unbound(callee))
	}
	if len(n.Parts()) > 1 && n.Args()[0].Kind == ast.Template && n.Args()[0].Has(awaitsTag) {
		return b.tagged(n)
	}
	return n
}

// argumentsOf spells out the arguments that follow a callee.
func (b *builder) argumentsOf(mode ir.Mode, operands []*node) []*node {
	end := len(operands) - 1
	switch {
	case mode == listed && operands[end].Kind == ast.Array && !slices.ContainsFunc(operands[end].Elements(), isHole):
		return append(operands[:end:end], operands[end].Elements()...)
	case mode == listed || mode == ir.Spread:
		operands[end] = b.make(ast.Spread, operands[end].Origin.Offset, operands[end])
	case mode == ir.Forward:
		b.giveUp("it passes on its arguments as only a default constructor does")
	}
	return operands
}

func isHole(n *node) bool { return n.Kind == ast.Hole }

func (b *builder) tagged(call *node) *node {
	template, substitutions := call.Args()[0], call.Args()[1:]
	if len(template.Elements()) != len(substitutions)+1 {
		b.giveUp("a template's strings do not fit its substitutions")
	}
	parts := template.Elements()[:1:1]
	for k, substitution := range substitutions {
		parts = append(parts, substitution, template.Elements()[k+1])
	}
	template.SetElements(parts)
	template.Flags = 0
	return b.make(ast.TaggedTemplate, call.Origin.Offset, call.Callee(), template)
}
