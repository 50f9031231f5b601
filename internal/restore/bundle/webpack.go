package bundle

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
)

var webpackWords = vocabularyOf(`exports id loaded i l call code MODULE_NOT_FOUND Error ' error m c d r t n o p s g a u
	nmd hmd dn cw ab / __dirname Object Symbol defineProperty defineProperties enumerable configurable writable get set
	value toStringTag Module __esModule default undefined object string function prototype hasOwnProperty create bind
	paths children name getOwnPropertyDescriptor globalThis window Function getPrototypeOf __proto__ then indexOf
	getOwnPropertyNames forEach Array isArray length`, "Cannot find module '", "return this",
	"ES Modules may not assign module.exports or exports.*, Use ESM export syntax, instead: ")

// webpack is one bundle of webpack 4 or 5, or of ncc.
type webpack struct {
	*Draft
	body *ast.Function
	// require is __webpack_require__, and aliases are the parameters that get it.
	require *ast.Variable
	aliases map[*ast.Variable]bool
	loading *ast.Function // the text of require
	table   *ast.Node     // the Declare of the modules
	rows    []*webpackRow
	byID    map[string]*webpackRow
	// runtime has the statements that do nothing but make require, and unknown its members that others set.
	runtime map[*ast.Node]bool
	unknown map[string]bool
	entry   *Module
	// hasNested says that CommonJS modules are among the concatenated ones.
	hasNested bool
	// polyfills are the rows that only make webpack's `module` like Node's, and of which a use is gone.
	polyfills map[*webpackRow]bool
}

// webpackRow is `id: function (module, exports, require) { … }`.
type webpackRow struct {
	id       string
	wrapper  *ast.Node
	module   *Module   // nil if it is external, or has to stay in the table
	external *ast.Node // the name, if it only requires what the bundle lacks
}

func (d *Draft) unwrapWebpack(body *ast.Function) bool {
	w := &webpack{Draft: d, body: body, byID: map[string]*webpackRow{}, polyfills: map[*webpackRow]bool{}}
	if !w.findRuntime() {
		return false
	}
	w.aliases = map[*ast.Variable]bool{w.require: true}
	d.hasPathsList = ast.Contains(body.Body, func(n *ast.Node) bool { return w.assignedMember(n) == "nmd" })
	for _, row := range w.rows {
		w.byID[row.id] = row
	}
	for _, row := range w.rows {
		w.openRow(row)
	}
	w.dropPolyfills()
	var definitions []*ast.Node
	for _, row := range w.rows {
		if row.module != nil {
			definitions = append(definitions, d.definition(row.module, row.wrapper))
		}
	}
	list := body.Body.Statements()
	body.Body.SetStatements(slices.Insert(list, slices.Index(list, w.table), definitions...))
	w.table.SetValue(nil)
	w.rewriteUses()
	w.removeOrKeepRuntime()
	d.tool = "webpack"
	return true
}

// tableIn returns `table` if a function calls `table[itsParameter]`, as webpack's require does.
func tableIn(f *ast.Function) (table *ast.Variable) {
	if len(f.Params) != 1 {
		return nil
	}
	walkOwn(f.Body, false, func(n *ast.Node) {
		callee := n.Callee()
		if callee.HasKey("call") {
			callee = callee.Object()
		}
		passesExports := slices.ContainsFunc(n.Args(), func(arg *ast.Node) bool { return arg.HasKey("exports") })
		if n.Is(ast.Call) && passesExports && callee.Is(ast.Member) && callee.Key().IsVariable(parameter(f, 0)) {
			table = callee.Object().Var()
		}
	})
	return table
}

// findRuntime changes the tree only if it succeeds.
func (w *webpack) findRuntime() bool {
	for index, statement := range w.body.Body.Statements() {
		v, function := declaredFunction(statement)
		call := immediateCall(statement)
		if v == nil && call != nil { // a minifier has moved it to its only call from outside
			v, function = call.Callee().Func().Self, call.Callee()
		}
		if v == nil || tableIn(function.Func()) == nil || !w.isWrittenOnce(v) {
			continue
		}
		table := w.Scopes().Of(tableIn(function.Func()))
		isOurs := func(v *ast.Variable) bool { return v == table.Variable || w.isCache(v) }
		if table.Writes != 1 || !webpackWords.covers(function, isOurs) || !w.findTable(table) {
			continue
		}
		w.require, w.loading = v, function.Func()
		if function == call.Callee() {
			list := w.body.Body.Statements()
			w.loading.Self = nil
			statement = ast.Make(ast.DeclareFunction).Named(v).Holding(w.loading).From(function)
			call.SetCallee(use(v, function))
			w.body.Body.SetStatements(slices.Insert(list, min(index, slices.Index(list, w.table))+1, statement))
		}
		w.classifyStatements(statement)
		return true
	}
	return false
}

func (w *webpack) isCache(v *ast.Variable) bool {
	value := w.Scopes().Of(v).Value()
	return value.Is(ast.Object) && len(value.Members()) == 0
}

// findTable makes a declaration of the table if it is an argument, as in webpack 4.
func (w *webpack) findTable(table *scope.Binding) bool {
	if slices.Contains(w.body.Body.Statements(), table.Node) {
		w.table, w.rows = table.Node, webpackRows(table.Node.Value())
		return w.rows != nil || w.isCache(table.Variable)
	}
	if len(w.body.Params) != 1 || parameter(w.body, 0) != table.Variable || usesArguments(w.body) {
		return false
	}
	for _, outer := range w.spine {
		for _, statement := range outer.Body.Statements() {
			call := immediateCall(statement)
			if call.Callee().Func() != w.body || len(call.Args()) != 1 || w.body.Strict != outer.Strict {
				continue
			}
			if w.rows = webpackRows(call.Arg(0)); w.rows != nil {
				w.table = declare(ast.Var, table.Variable, call.Arg(0))
				call.SetArgs(nil)
				w.body.Params = nil
				w.body.Body.SetStatements(slices.Insert(w.body.Body.Statements(), 0, w.table))
				return true
			}
		}
	}
	return false
}

// webpackRows reads an object, an array, or `Array(firstID).concat([…])`.
func webpackRows(table *ast.Node) (rows []*webpackRow) {
	first := 0
	if gap := table.Callee().Object(); table.Callee().HasKey("concat") && gap.Callee().IsGlobal("Array") {
		first, table = int(gap.Arg(0).Num()), table.Arg(0)
	}
	switch {
	case table.Is(ast.Array):
		for index, element := range table.Elements() {
			if !element.Is(ast.Hole) {
				rows = append(rows, &webpackRow{id: ast.NumberText(float64(first + index)), wrapper: element})
			}
		}
	case table.Is(ast.Object):
		for _, member := range table.Members() {
			id, isKnown := member.KeyName()
			if !isKnown || member.Op != ast.Init && member.Op != ast.Method {
				return nil
			}
			rows = append(rows, &webpackRow{id: id, wrapper: member.Value()})
		}
	}
	// Somebody may have patched the bundle, with `new Function(…)` for a module. That stays in the table.
	others := 0
	for _, row := range rows {
		if row.wrapper.Is(ast.Closure) {
			continue
		}
		if others++; !row.wrapper.Is(ast.New) || usesFrame(row.wrapper) || 2*others > len(rows) {
			return nil
		}
	}
	return rows
}

// assignedMember returns `key` for `require.key = …`, but not for the entry's id.
func (w *webpack) assignedMember(n *ast.Node) string {
	if n.Is(ast.Assign) && n.Target().Object().IsVariable(w.require) && !n.Target().HasKey("s") {
		return n.Target().Key().Text()
	}
	return ""
}

func (w *webpack) classifyStatements(declaration *ast.Node) {
	w.runtime, w.unknown = map[*ast.Node]bool{declaration: true, w.table: true}, map[string]bool{}
	state := freeVariables(declaration)
	isState := func(v *ast.Variable) bool { return state[v] && !v.Global || v == w.require }
	for _, statement := range w.body.Body.Statements() {
		if w.runtime[statement] {
			continue
		}
		var members []string
		loads := false
		ast.Walk(statement, func(n *ast.Node) bool {
			if member := w.assignedMember(n); member != "" {
				members = append(members, member)
			}
			loads = loads || n.Callee().IsVariable(w.require) && !n.Arg(0).Is(ast.Identifier)
			return true
		})
		isCache := statement.Is(ast.Declare) && isState(statement.Target().Var())
		if isCache || len(members) > 0 && !loads && !statement.Is(ast.Declare) && webpackWords.covers(statement, isState) {
			w.runtime[statement] = true
			continue
		}
		for _, member := range members {
			w.unknown[member] = true
		}
	}
}

// openRow makes a module of a row, unless its text depends on how webpack calls it.
func (w *webpack) openRow(row *webpackRow) {
	f := row.wrapper.Func()
	if !isPlainFunction(row.wrapper) || len(f.Params) > 3 || f.Self != nil {
		return
	}
	w.resolveEvals(f)
	module, require := parameter(f, 0), parameter(f, 2)
	if row.external = w.externalIn(f); row.external != nil {
		return
	}
	needsWebpack := ast.Contains(f.Body, func(n *ast.Node) bool {
		return readsID(n, module) || scope.IsDirectEval(n) && namesWebpack(n, f)
	})
	if needsWebpack || usesArguments(f) || require != nil && !w.isWrittenOnce(require) || !w.openInjection(f) {
		return
	}
	row.module = w.newModule(f, nil, parameter(f, 1), module)
	row.module.setTruePath(row.id)
	if require != nil {
		w.aliases[require] = true
	}
}

func readsID(n *ast.Node, module *ast.Variable) bool {
	return n.Is(ast.Member) && n.Object().IsVariable(module) && (n.HasKey("id") || n.HasKey("i"))
}

// exportsOf returns the assignment, if a wrapper's whole text is `module.exports = …`.
func exportsOf(f *ast.Function, module *ast.Variable) *ast.Node {
	list := f.Body.Statements()
	if len(list) != 1 || !list[0].Is(ast.Expression) || !list[0].Value().IsOp(ast.Assign, ast.NoOp) {
		return nil
	}
	if target := list[0].Value().Target(); !target.HasKey("exports") || !target.Object().IsVariable(module) {
		return nil
	}
	return list[0].Value()
}

// externalIn returns the name, if a wrapper only requires what the bundle lacks.
func (w *webpack) externalIn(f *ast.Function) *ast.Node {
	return w.requiredName(exportsOf(f, parameter(f, 0)).Value())
}

// namesWebpack reports whether the text of an eval may use the module's require, as with `devtool: "eval"`.
func namesWebpack(eval *ast.Node, in *ast.Function) bool {
	return len(in.Params) == 3 && eval.Arg(0).Is(ast.String)
}

// removeOrKeepRuntime keeps the runtime for what still uses it: a computed id, a chunk, or a module in the table.
func (w *webpack) removeOrKeepRuntime() {
	state := map[*ast.Variable]bool{w.require: true}
	for statement := range w.runtime {
		if statement.Is(ast.Declare) {
			state[statement.Target().Var()] = true
		}
	}
	list := w.body.Body.Statements()
	isNeeded := slices.ContainsFunc(list, func(statement *ast.Node) bool {
		return !w.runtime[statement] && ast.Contains(statement, func(n *ast.Node) bool { return state[n.Var()] })
	})
	if !isNeeded && !slices.ContainsFunc(w.rows, func(row *webpackRow) bool { return row.module == nil && row.external == nil }) {
		w.body.Body.SetStatements(slices.DeleteFunc(list, func(statement *ast.Node) bool { return w.runtime[statement] }))
		return
	}
	loaders := ast.Make(ast.Object).From(w.table)
	for _, row := range w.rows {
		if row.module != nil {
			loaders.Append(property(row.id, use(row.module.Loader, row.wrapper)))
		}
	}
	rows := slices.DeleteFunc(w.rows, func(row *webpackRow) bool { return row.module != nil })
	hoisted, table := w.hoistRows(rows, w.table)
	w.table.SetValue(table)
	v := &ast.Variable{Name: "loaders", Reason: "it stands in for the bundler's table"}
	holes := map[string]*ast.Node{"loaders": use(v, w.table), "id": use(parameter(w.loading, 0), w.table)}
	shortcut := w.build("if (Object.prototype.hasOwnProperty.call(loaders, id)) { return loaders[id](); }", holes, w.table)
	w.loading.Body.SetStatements(slices.Insert(w.loading.Body.Statements(), 0, shortcut))
	declaration := declare(ast.Var, v, loaders)
	w.runtime[declaration] = true
	w.body.Body.SetStatements(slices.Insert(list, slices.Index(list, w.table), append(hoisted, declaration)...))
	runtime := &Module{Path: "webpack-runtime.js"}
	for _, statement := range w.body.Body.Statements() {
		if w.runtime[statement] || ast.Contains(statement, func(n *ast.Node) bool { return w.assignedMember(n) != "" }) {
			w.Give(statement, runtime)
		}
	}
}

// hoistRows declares each wrapper as it is, as a module of its own, and returns the table of those.
func (d *Draft) hoistRows(rows []*webpackRow, from *ast.Node) (declarations []*ast.Node, table *ast.Node) {
	table = ast.Make(ast.Object).From(from)
	for _, row := range rows {
		value := row.wrapper
		if f := value.Func(); f != nil {
			f.Name = ""
		}
		if row.external == nil {
			v, m := &ast.Variable{}, &Module{}
			m.setTruePath(row.id)
			declarations = append(declarations, declare(ast.Const, v, row.wrapper))
			d.Give(declarations[len(declarations)-1], m)
			value = use(v, row.wrapper)
		}
		table.Append(property(row.id, value))
	}
	return declarations, table
}

// unwrapChunk splits a file that webpack loads later. Its modules keep their wrappers, since
// the runtime of the main file calls them.
func (d *Draft) unwrapChunk(body *ast.Function) bool {
	setsExport := func(key string) func(*ast.Node) bool {
		return func(statement *ast.Node) bool {
			target := statement.Value().Target()
			return statement.Is(ast.Expression) && target.HasKey(key) && d.isOuter(target.Object(), "exports")
		}
	}
	list := body.Body.Statements()
	index := slices.IndexFunc(list, setsExport("modules"))
	if index < 0 || !slices.ContainsFunc(list, setsExport("ids")) {
		return false
	}
	assignment := list[index].Value()
	rows := webpackRows(assignment.Value())
	if rows == nil {
		return false
	}
	declarations, table := d.hoistRows(rows, assignment)
	assignment.SetValue(table)
	body.Body.SetStatements(slices.Insert(list, index, declarations...))
	d.tool = "webpack"
	return true
}
