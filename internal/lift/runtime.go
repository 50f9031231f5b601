package lift

import (
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/effect"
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

// builtin names a global, or a property of one.
func (b *builder) builtin(at int32, global string, properties ...string) *node {
	n := b.identifier(b.global(global), at)
	for _, property := range properties {
		n = b.member(n, b.text(property, at), at)
	}
	return n
}

func (b *builder) failure(kind, message string, at int32) *node {
	return b.make(ast.Throw, at, b.make(ast.New, at, b.builtin(at, kind), b.text(message, at)))
}

func (b *builder) isObject(n *node, at int32) *node {
	again := *n
	if n.Kind != ast.Identifier || !isRegister(n.Var()) {
		copied := b.newTemporary(b.now, 1)
		n, again = b.assign(b.identifier(copied, at), n, at), *b.identifier(copied, at)
	}
	return b.operator(ast.Binary, ast.StrictEqual, at, b.make(ast.Call, at, b.builtin(at, "Object"), n), &again)
}

func (b *builder) buildRuntimeStatement(i, start value) bool {
	in := b.at(i)
	switch in.Name {
	case "DeclareGlobals", "DeclareGlobalsForInterpreter", "DeclareModuleExports":
		for _, declaration := range b.heap.Declarations(b.code.Constant(in.A)) {
			b.buildDeclaration(declaration, i, start)
		}
		return true
	}
	return false
}

func (b *builder) buildDeclaration(declaration heap.Declaration, i, start value) {
	var v *ast.Variable
	if b.info.Form == heap.ModuleForm {
		v = b.variablesOf(b.info.Scope).cells[declaration.Cell]
	} else {
		v = b.globalNamed(declaration.Name)
		if l := b.local(v); !l.isOwn {
			l.isOwn, l.keyword, b.declared = true, ast.Var, append(b.declared, v)
		}
	}
	if v == nil {
		b.giveUpAt(i, "an export is declared that the module lacks")
	}
	if declaration.Function >= 0 {
		b.pushStatement(b.declareFunction(v, b.closure(declaration.Function, b.offset(i))), start)
	}
}

func (b *builder) buildRuntimeCall(i value, operands []*node) *node {
	in, at := b.at(i), b.offset(i)
	if thrown, ok := throwers[in.Name]; ok {
		call := b.make(ast.Call, at, b.arrow([]*node{b.failure(thrown[0], thrown[1], at)}, at))
		call.Flags |= onlyThrows
		return b.joinExpressions(effects(operands), call)
	}
	if kind, ok := errorMakers[in.Name]; ok {
		message := b.text("V8's message is not in the cache", at)
		if len(operands) > 1 && operands[1].Kind == ast.String && operands[1].Text() != "" {
			message.SetText(message.Text() + "; it is about " + operands[1].Text())
		}
		return b.joinExpressions(effects(operands), b.make(ast.New, at, b.builtin(at, kind), message))
	}
	switch in.Name {
	case "spread_arguments":
		return b.joinLists(operands, at)
	case "IsJSReceiver":
		return b.isObject(operands[0], at)
	case "GetImportMetaObject":
		return b.make(ast.ImportMeta, at)
	case "DynamicImportCall":
		n := b.make(ast.ImportCall, at, operands...)
		n.Op = b.importPhase(i)
		return n
	case "DeleteLookupSlot":
		return b.operator(ast.Unary, ast.Delete, at, b.identifier(b.lookUp(i, b.heap.Constant(b.f.Constant(in.Args[0]))), at))
	case "AddDisposableValue", "AddAsyncDisposableValue":
		return b.operator(kindUsing, disposables[in.Name], at, operands[0])
	}
	b.giveUpAt(i, "V8's runtime function «"+in.Name+"» is called outside the idioms that are known")
	return nil
}

func (b *builder) importPhase(i value) ast.Op {
	switch phase := b.at(i).B; {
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

// arrow makes a function that the cache does not have, for statements where only an expression can stand.
func (b *builder) arrow(statements []*node, at int32) *node {
	n := b.make(ast.Closure, at)
	n.SetFunc(&ast.Function{Index: b.index, Parent: b.functions[b.index], Arrow: true, Strict: b.info.Strict, Body: b.block(statements)})
	return n
}

// findNamespaceImport leaves it to the import declaration to set the variable, whose value stays as a leaf.
func (b *builder) findNamespaceImport(i value) {
	request, _ := b.f.Integer(b.at(i).Args[0])
	if module := b.heap.Module(); b.index != 0 || module == nil || uint(request) >= uint(len(module.Requests)) {
		b.giveUpAt(i, "it takes the namespace of a module that is not imported")
	}
	v := &ast.Variable{Key: ast.Key{Kind: ast.Register, Function: int32(b.index), Index: int32(b.at(i + 1).Dest), Offset: b.offset(i + 1)}}
	if store := b.next(i + 1); store < b.f.Length && (b.at(store).Op == ir.StoreSlot || b.at(store).Op == ir.StoreCell) && b.same(b.at(store).Args[1], i) {
		v = b.slotVariable(b.at(store))
		b.erase(store)
	}
	b.local(v).isDeclared = true
	b.become(i, opNamespace).A = int32(len(b.result.namespaces))
	b.result.namespaces = append(b.result.namespaces, namespace{int(request), v})
}
