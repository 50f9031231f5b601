package express

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/effect"
	"github.com/jscls/jscls/internal/lift/code"
	"github.com/jscls/jscls/internal/lift/draft"
)

// throwers are the functions of V8's runtime that only throw: the error's type and message.
var throwers = map[string][2]string{
	"ThrowIteratorResultNotAnObject":     {"TypeError", "Iterator result is not an object"},
	"ThrowSymbolIteratorInvalid":         {"TypeError", "Result of the Symbol.iterator method is not an object"},
	"ThrowSymbolAsyncIteratorInvalid":    {"TypeError", "Result of the Symbol.asyncIterator method is not an object"},
	"ThrowThrowMethodMissing":            {"TypeError", "The iterator does not provide a 'throw' method."},
	"ThrowUnsupportedSuperError":         {"ReferenceError", "Unsupported reference to 'super'"},
	"ThrowPatternAssignmentNonCoercible": {"TypeError", "Cannot destructure null or undefined"},
	"ThrowCalledNonCallable":             {"TypeError", "The value is not a function"},
}

// errorMakers make an error from the number of a message, whose text the cache lacks.
var errorMakers = map[string]string{
	"NewTypeError": "TypeError", "NewReferenceError": "ReferenceError", "NewSyntaxError": "SyntaxError", "NewError": "Error",
}

func (b *Builder) isObject(n *node, at int32) *node {
	again := *n
	if n.Kind != ast.Identifier || !draft.IsRegister(n.Var()) {
		copied := b.NewTemporary(draft.TestsForObject, at)
		n, again = b.Assign(b.Identifier(copied, at), n, at), *b.Identifier(copied, at)
	}
	return b.Operator(ast.Binary, ast.StrictEqual, at, b.Make(ast.Call, at, b.Builtin(at, "Object"), n), &again)
}

func (b *Builder) buildRuntimeCall(i value, operands []*node) *node {
	in, at := b.At(i), b.Offset(i)
	if thrown, ok := throwers[in.Name]; ok {
		call := b.Make(ast.Call, at, b.Arrow([]*node{b.ThrowNew(thrown[0], thrown[1], at)}, at))
		call.Flags |= draft.OnlyThrows
		return b.JoinExpressions(effects(operands), call)
	}
	if kind, ok := errorMakers[in.Name]; ok {
		message := b.Text("V8's message is not in the cache", at)
		if len(operands) > 1 && operands[1].Kind == ast.String && operands[1].Text() != "" {
			message.SetText(message.Text() + "; it is about " + operands[1].Text())
		}
		return b.JoinExpressions(effects(operands), b.Make(ast.New, at, b.Builtin(at, kind), message))
	}
	switch in.Name {
	case "spread_arguments":
		return b.joinLists(operands, at)
	case "IsJSReceiver":
		return b.isObject(operands[0], at)
	case "GetImportMetaObject":
		return b.Make(ast.ImportMeta, at)
	case "DynamicImportCall":
		n := b.Make(ast.ImportCall, at, operands...)
		n.Op = b.importPhase(i)
		return n
	case "DeleteLookupSlot":
		return b.Operator(ast.Unary, ast.Delete, at, b.Identifier(b.LookUp(i, b.Heap.Constant(b.IR.Constant(in.Args[0]))), at))
	case "AddDisposableValue", "AddAsyncDisposableValue":
		return b.Operator(draft.Using, code.Disposables[in.Name], at, operands[0])
	}
	b.GiveUpAt(i, "V8's runtime function «"+in.Name+"» is called outside the idioms that are known")
	return nil
}

func (b *Builder) importPhase(i value) ast.Op {
	switch phase := b.At(i).B; {
	case phase < 0 || phase >= b.EvaluationPhase:
		return ast.NoOp
	case phase == 0:
		return ast.SourcePhase
	}
	return ast.DeferPhase
}

// effects returns the operands that have to be worked out even if their values are not needed.
func effects(operands []*node) (list []*node) {
	for _, n := range operands {
		if !effect.IsPure(n) {
			list = append(list, n)
		}
	}
	return list
}
