package bundle

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

// rewriteUses says in plain JavaScript what the modules ask of the runtime. What it does not know stays.
func (w *webpack) rewriteUses() {
	w.eachUser(func(n *ast.Node, _ ast.Place) *ast.Node {
		if n.Is(ast.Identifier) && w.aliases[n.Var()] {
			n.SetVar(w.require)
		}
		if n.Callee().IsVariable(w.require) && n.Arg(0).IsOp(ast.Assign, ast.NoOp) && w.member(n.Arg(0).Target()) == "s" {
			n.SetArgs([]*ast.Node{n.Arg(0).Value()})
			if id, _ := idOf(n.Arg(0)); w.byID[id] != nil {
				w.entry = w.byID[id].module
			}
		}
		return n
	})
	w.Reanalyze()
	w.inlineLazyDefaults()
	w.rewriteDefaults()
	w.rewriteMainTests()
	w.eachUser(w.rewrite)
	w.unwrapNested()
	w.Reanalyze()
	w.inlineThunks()
	w.spellJSON()
	w.body.RewriteStatements(func(list []*ast.Node, at ast.Place) []*ast.Node {
		if list = tidy(list); at.Parent == nil {
			return sinkNamespaces(list)
		}
		return list
	})
}

func (w *webpack) eachUser(change func(*ast.Node, ast.Place) *ast.Node) {
	list := w.body.Body.Statements()
	for index, statement := range list {
		if !w.runtime[statement] {
			list[index] = ast.Rewrite(statement, ast.Place{Parent: w.body.Body, Part: ast.StatementsPart, In: w.body}, change)
		}
	}
}

// member returns `key` for `require.key`, if that is webpack's own.
func (w *webpack) member(n *ast.Node) string {
	if key := n.Key().Text(); n.Is(ast.Member) && n.Object().IsVariable(w.require) && !w.unknown[key] {
		return key
	}
	return ""
}

// load returns what stands for `require(id)`, or nil.
func (w *webpack) load(id *ast.Node, from *ast.Node) *ast.Node {
	text, isID := idOf(id)
	switch row := w.byID[text]; {
	case !isID || row == nil:
		return nil
	case row.module != nil:
		return ast.NewCall(use(row.module.Loader, from))
	case row.external != nil:
		return ast.NewCall(w.outer("require", from), copyAt(row.external, from))
	}
	return nil
}

func (w *webpack) expression(text string, from *ast.Node, holes map[string]*ast.Node) *ast.Node {
	return w.build("("+text+")", holes, from).Value()
}

func (w *webpack) rewrite(n *ast.Node, at ast.Place) *ast.Node {
	var made *ast.Node
	switch callee := n.Callee(); {
	case n.Is(ast.Member) && at.Part != ast.TargetPart:
		made = w.rewriteMember(n, at)
	case !n.Is(ast.Call):
	case callee.IsVariable(w.require) && len(n.Args()) == 1:
		made = cmp.Or(w.load(n.Arg(0), n), w.missingModule(n.Arg(0)))
	case callee.Is(ast.Call) && callee.Callee().IsGlobal("Object") && len(callee.Args()) == 1 && callee.Arg(0).Is(ast.Member):
		// This is how webpack 4 calls an import without a receiver.
		n.SetCallee(withoutReceiver(callee.Arg(0), ast.Place{Parent: n, Part: ast.CalleePart}))
	case w.member(callee) != "":
		made = w.rewriteCall(n, w.member(callee), at)
	case w.member(callee.Object()) == "t" && callee.HasKey("bind") && len(n.Args()) == 3 && n.Arg(1).Kind.IsLiteral():
		if namespace := w.namespace(n.Arg(1), n.Arg(2), n); namespace != nil {
			made = arrow(namespace, at.In)
		}
	}
	if made == nil {
		return n
	}
	return made
}

func (w *webpack) rewriteMember(n *ast.Node, at ast.Place) *ast.Node {
	switch {
	case w.member(n) == "g":
		return w.outer("globalThis", n)
	case w.member(n) == "ab":
		return w.expression(`__dirname + "/"`, n, nil)
	case w.isMainModule(n):
		return w.expression("require.main", n, nil)
	case w.member(n.Object()) == "c" && w.isOuter(n.Key(), "__filename") && at.Parent.IsOp(ast.Unary, ast.Delete):
		// The cache has ids, and so never had this key.
		return w.expression("({})[__filename]", n, nil)
	}
	return nil
}

func (w *webpack) isMainModule(n *ast.Node) bool {
	return n.Is(ast.Member) && w.member(n.Object()) == "c" && w.member(n.Key()) == "s"
}

// rewriteMainTests answers `require.main === module`, for which webpack compares with its entry.
func (w *webpack) rewriteMainTests() {
	owners := map[*ast.Variable]*Module{}
	for _, m := range w.wrapped {
		owners[m.Module] = m
	}
	w.eachUser(func(n *ast.Node, _ ast.Place) *ast.Node {
		if !n.Is(ast.Binary) || n.Op < ast.Equal || n.Op > ast.StrictNotEqual {
			return n
		}
		main, other := n.Left(), n.Right()
		if w.isMainModule(other) {
			main, other = other, main
		}
		if m := owners[other.Var()]; m != nil && w.isMainModule(main) {
			return ast.NewBoolean((m == w.entry) == (n.Op == ast.Equal || n.Op == ast.StrictEqual)).From(n)
		}
		return n
	})
}

func (w *webpack) rewriteCall(call *ast.Node, member string, at ast.Place) *ast.Node {
	first, count := call.Arg(0), len(call.Args())
	holes := map[string]*ast.Node{"first": first}
	isStatement := at.Parent.Is(ast.Expression) || at.Parent.Is(ast.Sequence) && at.Parent.Elements()[len(at.Parent.Elements())-1] != call
	switch {
	case member == "bind" && count == 2:
		if load := w.load(call.Arg(1), call); load != nil {
			return arrow(load, at.In)
		}
	case member == "t" && (count == 1 || count == 2):
		return w.namespace(first, call.Arg(1), call)
	case member == "n" && count == 1:
		return ast.NewCall(w.helper(defaultGetterText, call), first)
	case member == "o" && count == 2:
		made := w.expression("Object.prototype.hasOwnProperty.call()", call, nil)
		made.SetArgs(call.Args())
		return made
	case !first.Is(ast.Identifier):
	case member == "nmd" && count == 1, member == "hmd" && count == 1:
		return first
	case !isStatement:
	case member == "r" && count == 1:
		return w.expression(`Object.defineProperty(first, "__esModule", { value: true }),
			Object.defineProperty(first, Symbol.toStringTag, { value: "Module" })`, call, holes)
	case member == "dn" && count == 1:
		return ast.NewCall(w.helper(nameDefaultText, call), first)
	case member == "d":
		return w.defineGetters(call)
	}
	return nil
}

const nameDefaultText = `function nameDefaultExport(value) {
	const descriptor = Object.getOwnPropertyDescriptor(value, "name");
	if (!descriptor || !descriptor.writable && descriptor.configurable) {
		Object.defineProperty(value, "name", { value: "default", configurable: true });
	}
}`

const defineGettersText = `function defineGetters(target, getters) {
	for (const key of Object.keys(getters)) {
		if (!Object.prototype.hasOwnProperty.call(target, key)) {
			Object.defineProperty(target, key, { enumerable: true, get: getters[key] });
		}
	}
}`

// defineGetters takes `d(exports, { a: getter })` and webpack 4's `d(exports, "a", getter)`.
func (w *webpack) defineGetters(call *ast.Node) *ast.Node {
	getters := call.Arg(1)
	switch count := len(call.Args()); {
	case count == 2 && getters.Is(ast.Array):
		return w.defineListed(call)
	case count == 3 && getters.Is(ast.String):
		getters = ast.Make(ast.Object, property(getters.Text(), call.Arg(2))).From(call)
		getters.First().SetKey(call.Arg(1))
	case count == 3:
		getters = ast.Make(ast.Object, ast.Operation(ast.Property, ast.Init, getters, call.Arg(2)).With(ast.Computed)).From(call)
	case count != 2 || !getters.Is(ast.Object) && !getters.Is(ast.Identifier):
		return nil
	}
	isOdd := func(member *ast.Node) bool {
		return member.Op != ast.Init && member.Op != ast.Method || member.Has(ast.Computed) || !member.Value().Is(ast.Closure)
	}
	if len(getters.Members()) == 0 || slices.ContainsFunc(getters.Members(), isOdd) {
		return ast.NewCall(w.helper(defineGettersText, call), call.Arg(0), getters)
	}
	var calls []*ast.Node
	for _, member := range getters.Members() {
		member.Value().Func().Name = ""
		calls = append(calls, w.defineExport(call, member.Key(), property("get", member.Value())))
	}
	return inSequence(calls, call)
}

// defineListed takes `d(exports, ["a", getter, "b", 0, value])`.
func (w *webpack) defineListed(call *ast.Node) *ast.Node {
	var calls []*ast.Node
	for rest := call.Arg(1).Elements(); len(rest) > 0; {
		switch {
		case len(rest) >= 2 && rest[0].Is(ast.String) && rest[1].Is(ast.Closure):
			calls, rest = append(calls, w.defineExport(call, rest[0], property("get", rest[1]))), rest[2:]
		case len(rest) >= 3 && rest[0].Is(ast.String) && rest[1].IsNumber(0) && !mentions(rest[2], call.Arg(0).Var()):
			calls, rest = append(calls, w.defineExport(call, rest[0], property("value", rest[2]))), rest[3:]
		default:
			return nil
		}
	}
	return inSequence(calls, call)
}

func (w *webpack) defineExport(call, key, content *ast.Node) *ast.Node {
	define := ast.NewMember(w.outer("Object", call), "defineProperty")
	descriptor := ast.Make(ast.Object, property("enumerable", ast.NewBoolean(true).From(content)), content).From(content)
	return ast.NewCall(define, ast.Clone(call.Arg(0)), key, descriptor)
}

func inSequence(list []*ast.Node, from *ast.Node) *ast.Node {
	switch len(list) {
	case 0:
		return nil
	case 1:
		return list[0]
	}
	return ast.Make(ast.Sequence, list...).From(from)
}

// tidy makes statements of the sequences that rewrite made, and drops `module = module`.
func tidy(list []*ast.Node) []*ast.Node {
	isUntidy := func(statement *ast.Node) bool {
		value := statement.Value()
		isIdle := value.IsOp(ast.Assign, ast.NoOp) && value.Value().Is(ast.Identifier) && value.Target().IsVariable(value.Value().Var()) &&
			value.Value().Var().Name == "module"
		return statement.Is(ast.Expression) && (value.Is(ast.Sequence) || isIdle)
	}
	if !slices.ContainsFunc(list, isUntidy) {
		return list
	}
	var tidied []*ast.Node
	for _, statement := range list {
		if !isUntidy(statement) {
			tidied = append(tidied, statement)
			continue
		}
		for _, element := range statement.Value().Elements() {
			tidied = append(tidied, tidy([]*ast.Node{ast.NewStatement(element)})...)
		}
	}
	return tidied
}
