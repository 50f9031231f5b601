package bundle

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/match"
	"github.com/jscls/jscls/internal/js/scope"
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
	w.rewriteDefaults()
	w.rewriteMainTests()
	w.eachUser(w.rewrite)
	w.unwrapNested()
	w.Reanalyze()
	w.inlineThunks()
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
		return ast.NewCall(w.outer("require", from), ast.Clone(row.external))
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
		made = w.load(n.Arg(0), n)
	case w.member(callee) != "":
		made = w.rewriteCall(n, w.member(callee), at)
	case w.member(callee.Object()) == "t" && callee.HasKey("bind") && len(n.Args()) == 3:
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
	case member == "t" && count == 2:
		return w.namespace(first, call.Arg(1), call)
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
		define := ast.NewMember(w.outer("Object", call), "defineProperty")
		descriptor := ast.Make(ast.Object, property("enumerable", ast.NewBoolean(true).From(member)), property("get", member.Value()))
		calls = append(calls, ast.NewCall(define, ast.Clone(call.Arg(0)), member.Key(), descriptor.From(member)))
	}
	if len(calls) == 1 {
		return calls[0]
	}
	return ast.Make(ast.Sequence, calls...).From(call)
}

const namespaceText = `function toNamespace(value) {
	if (value && value.__esModule) { return value; }
	const namespace = Object.create(null);
	Object.defineProperty(namespace, "__esModule", { value: true });
	Object.defineProperty(namespace, Symbol.toStringTag, { value: "Module" });
	Object.defineProperty(namespace, "default", { enumerable: true, value });
	const plain = [Object.prototype, Array.prototype, Function.prototype];
	for (let owner = value; Object(owner) === owner && !plain.includes(owner); owner = Object.getPrototypeOf(owner)) {
		for (const key of Object.getOwnPropertyNames(owner)) {
			if (!(key in namespace)) { Object.defineProperty(namespace, key, { enumerable: true, get: () => value[key] }); }
		}
	}
	return namespace;
}`

// namespace stands for `t(id, 23)`, which is what webpack 5 makes of `import()` of CommonJS.
func (w *webpack) namespace(id, mode, from *ast.Node) *ast.Node {
	const loadMergeAndKeepModules = 23
	if load := w.load(id, from); load != nil && mode.IsNumber(loadMergeAndKeepModules) {
		return ast.NewCall(w.helper(namespaceText, from), load)
	}
	return nil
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

// unwrapNested takes `cw(function (module, exports) { … })`, a CommonJS module among concatenated ones.
func (w *webpack) unwrapNested() {
	w.body.RewriteStatements(func(list []*ast.Node, at ast.Place) []*ast.Node {
		for index, statement := range list {
			call := statement.Value()
			isNested := statement.Is(ast.Declare) && call.Is(ast.Call) && w.member(call.Callee()) == "cw" && isPlainFunction(call.Arg(0))
			if !isNested || at.Parent != nil || !w.isWrittenOnce(statement.Target().Var()) {
				continue
			}
			if f := call.Arg(0).Func(); len(f.Params) <= 2 && f.Self == nil && !usesArguments(f) {
				list[index] = w.definition(w.newModule(f, statement.Target().Var(), parameter(f, 1), parameter(f, 0)), statement)
				w.hasNested = true
			}
		}
		return list
	})
}

var thunkForms = []match.Pattern{
	match.Statements("return $load;"),
	match.Statements("return $_ ? $load : $kept || ($kept = $load);"),
	match.Statements("if ($_) { return $load; } return $kept || ($kept = $load);"),
	match.Statements("if ($_) { return $load; } else { return $kept || ($kept = $load); }"),
}

// inlineThunks replaces the calls of `() => require(id)`, by which concatenated modules reach the others.
func (w *webpack) inlineThunks() {
	loads, dropped := map[*ast.Variable]*ast.Node{}, map[*ast.Variable]bool{}
	for _, b := range w.Scopes().Bindings {
		if !b.Node.Is(ast.Declare) || b.Node.Value() != b.Value() || !isPlainFunction(b.Value()) || b.Variable.Fixed {
			continue
		}
		load, kept := w.thunkOf(b.Value().Func())
		isOdd := func(u scope.Use) bool {
			return u.Access&scope.Reads != 0 && (!u.IsCall() || len(u.Parent.Args()) > 1 || u.Parent.Arg(0) != nil && !u.Parent.Arg(0).Kind.IsLiteral())
		}
		if load != nil && !slices.ContainsFunc(slices.Collect(b.Uses()), isOdd) {
			loads[b.Variable], dropped[b.Variable], dropped[kept] = load, true, true
		}
	}
	delete(dropped, nil)
	if hasMemo := len(dropped) > len(loads); !hasMemo && !w.hasNested {
		return // this release writes none, so they are the author's
	}
	w.eachUser(func(n *ast.Node, _ ast.Place) *ast.Node {
		if load := loads[n.Callee().Var()]; load != nil && n.Is(ast.Call) && n.Callee().Is(ast.Identifier) {
			return ast.Rewrite(ast.Clone(load), ast.Place{}, func(part *ast.Node, _ ast.Place) *ast.Node {
				if part.Is(ast.String) {
					return part
				}
				return part.From(n)
			})
		}
		return n
	})
	w.body.RewriteStatements(func(list []*ast.Node, _ ast.Place) []*ast.Node {
		return slices.DeleteFunc(list, func(s *ast.Node) bool { return s.Is(ast.Declare) && dropped[s.Target().Var()] })
	})
}

func (w *webpack) thunkOf(f *ast.Function) (load *ast.Node, kept *ast.Variable) {
	for index, form := range thunkForms {
		holes := form.MatchList(f.Body.Statements())
		if holes == nil {
			continue
		}
		load = holes.Node("load")
		if isLoad := load.Is(ast.Call) && w.byLoader[load.Callee().Var()] != nil || w.requiredName(load) != nil; !isLoad {
			continue
		}
		if index == 0 {
			return load, nil
		}
		// Only a module of Node's own is sure to give the same exports each time.
		if b := w.Scopes().Of(holes.Node("kept").Var()); b != nil && b.Reads == 1 && b.Writes == 1 && w.requiredName(load) != nil {
			return load, b.Variable
		}
	}
	return nil, nil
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
