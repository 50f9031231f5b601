package express

import (
	"slices"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/code"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/unit"
)

func (b *Builder) buildCall(i value, operands []*node) *node {
	in, at := b.At(i), b.Offset(i)
	if in.Op == code.SuperCall {
		operands = append([]*node{b.Make(ast.Super, at)}, operands...)
	}
	if in.A == code.GivenReceiver && in.Op == code.Apply {
		list := b.Make(ast.Array, at, b.argumentsOf(in.Mode, operands[1:])[1:]...)
		return b.Make(ast.Call, at, b.Builtin(at, "Reflect", "apply"), operands[0], operands[1], list)
	}
	n := b.Make(ast.Call, at)
	if n.SetParts(b.argumentsOf(in.Mode, operands)); in.Op == code.New {
		n.Kind = ast.New
	}
	if in.Op != code.Apply {
		return n
	}
	b.Optional(n)
	callee := n.Callee()
	isName := callee.Kind == ast.Identifier && !draft.IsRegister(callee.Var())
	isReference := callee.Kind == ast.Member || callee.Kind == ast.Chain && callee.Operand().Kind == ast.Member
	switch {
	case in.A == code.DirectEval:
		b.Result.Evals = append(b.Result.Evals, b.ScopeAt(i))
		if callee.Kind != ast.Identifier {
			b.GiveUpAt(i, "the call of eval is split")
		}
	case in.A == code.MethodReceiver:
		isLookup := callee.Kind == ast.Identifier && b.Root(in.Args[0]).Op == ir.LoadLookup && callee.Var().Key.Kind != ast.Temporary
		if !isReference && !isLookup {
			b.RetryPlain(i)
		}
	case isReference || isName && (callee.Var().Name == "eval" && !n.Has(ast.Optional) || b.isLookupInWith(in.Args[0])):
		n.SetCallee(b.Unbound(callee))
	}
	if len(n.Parts()) > 1 && n.Args()[0].Kind == ast.Template && n.Args()[0].Has(draft.AwaitsTag) {
		return b.tagged(n)
	}
	return n
}

// argumentsOf spells out the arguments that follow a callee.
func (b *Builder) argumentsOf(mode ir.Mode, operands []*node) []*node {
	end := len(operands) - 1
	switch {
	case mode == code.Listed && operands[end].Kind == ast.Array && !slices.ContainsFunc(operands[end].Elements(), isHole):
		return append(operands[:end:end], operands[end].Elements()...)
	case mode == code.Listed || mode == ir.Spread:
		operands[end] = b.Make(ast.Spread, operands[end].Origin.Offset, operands[end])
	case mode == ir.Forward:
		unit.GiveUp("it passes on its arguments as only a default constructor does")
	}
	return operands
}

func isHole(n *node) bool { return n.Kind == ast.Hole }

func (b *Builder) tagged(call *node) *node {
	template, substitutions := call.Args()[0], call.Args()[1:]
	if len(template.Elements()) != len(substitutions)+1 {
		unit.GiveUp("a template's strings do not fit its substitutions")
	}
	parts := template.Elements()[:1:1]
	for k, substitution := range substitutions {
		parts = append(parts, substitution, template.Elements()[k+1])
	}
	template.SetElements(parts)
	template.Flags = 0
	return b.Make(ast.TaggedTemplate, call.Origin.Offset, call.Callee(), template)
}

// joinLists makes one array of the parts in which the oldest versions gather spread arguments.
func (b *Builder) joinLists(parts []*node, at int32) *node {
	whole := b.Make(ast.Array, at)
	for _, part := range parts {
		if part.Kind == ast.Array {
			whole.Append(part.Parts()...)
		} else {
			whole.Append(b.Make(ast.Spread, at, part))
		}
	}
	return whole
}
