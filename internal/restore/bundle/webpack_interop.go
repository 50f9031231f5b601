package bundle

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
)

// The bits of the second argument of `require.t`.
const (
	loadsFirst = 1 << iota
	mergesKeys
	keepsModules
	givesAsItIs
)

const namespaceText = `function NAME(value) {
	KEEP
	const namespace = Object.create(null);
	Object.defineProperty(namespace, "__esModule", { value: true });
	Object.defineProperty(namespace, Symbol.toStringTag, { value: "Module" });
	Object.defineProperty(namespace, "default", { enumerable: true, value });
	MERGE
	return namespace;
}`

const mergeText = `const plain = [Object.prototype, Array.prototype, Function.prototype];
	for (let owner = value; Object(owner) === owner && !plain.includes(owner); owner = Object.getPrototypeOf(owner)) {
		for (const key of Object.getOwnPropertyNames(owner)) {
			if (!(key in namespace)) { Object.defineProperty(namespace, key, { enumerable: true, get: () => value[key] }); }
		}
	}`

// namespace stands for `t(value, mode)`, which makes an ES module's namespace of other exports. mode may be nil.
func (w *webpack) namespace(value, mode, from *ast.Node) *ast.Node {
	if mode != nil && !mode.Is(ast.Number) {
		return nil
	}
	bits := int(mode.Num())
	if bits&loadsFirst != 0 {
		value = w.load(value, from)
	}
	if value == nil || bits&givesAsItIs != 0 {
		return value
	}
	name, keep, merge := "toNamespace", "if (value && value.__esModule) { return value; }", mergeText
	if bits&keepsModules == 0 {
		name, keep = "newNamespace", ""
	}
	if bits&mergesKeys == 0 {
		name, merge = name+"OfDefault", ""
	}
	text := strings.NewReplacer("NAME", name, "KEEP", keep, "MERGE", merge).Replace(namespaceText)
	return ast.NewCall(w.helper(text, from), value)
}

func arrow(result *ast.Node, in *ast.Function) *ast.Node {
	body := ast.Make(ast.Block, ast.Make(ast.Return, result).From(result)).From(result)
	return ast.NewClosure(&ast.Function{Index: in.Index, Parent: in, Arrow: true, Strict: in.Strict, Body: body}).From(result)
}

const interopText = `function _interopRequireDefault(value) { return value && value.__esModule ? value : { default: value }; }`

// rewriteDefaults takes `getter = n(exports)`, which is read as `getter()` or `getter.a`.
func (w *webpack) rewriteDefaults() {
	isGetter := func(n *ast.Node) bool { return n.Is(ast.Call) && w.member(n.Callee()) == "n" && len(n.Args()) == 1 }
	reads := func(n, getter *ast.Node) bool {
		return n.Is(ast.Call) && n.Callee() == getter && len(n.Args()) == 0 || n.Is(ast.Member) && n.Object() == getter && n.HasKey("a")
	}
	readers := map[*ast.Node]bool{}
	for _, b := range w.Scopes().Bindings {
		if !isGetter(b.Value()) {
			continue
		}
		uses := slices.DeleteFunc(slices.Collect(b.Uses()), func(u scope.Use) bool { return u.Access&scope.Reads == 0 })
		if !slices.ContainsFunc(uses, func(u scope.Use) bool { return !reads(u.Parent, u.Node) }) {
			b.Value().SetCallee(w.helper(interopText, b.Value()))
			for _, u := range uses {
				readers[u.Parent] = true
			}
		}
	}
	w.eachUser(func(n *ast.Node, at ast.Place) *ast.Node {
		if head := n.Head(); isGetter(head) && reads(n, head) {
			head.SetCallee(w.helper(interopText, head))
		} else if !readers[n] {
			return n
		}
		return withoutReceiver(ast.NewMember(n.Head(), "default").From(n), at)
	})
}

const defaultGetterText = `function defaultGetter(value) {
	const getter = value && value.__esModule ? () => value.default : () => value;
	return Object.defineProperty(getter, "a", { enumerable: true, get: getter });
}`
