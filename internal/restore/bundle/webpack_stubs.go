package bundle

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/match"
	"github.com/jscls/jscls/internal/js/parse"
	"github.com/jscls/jscls/internal/js/scope"
)

// This file has what webpack writes in a module's text in place of something else.

var missingForms = []match.Pattern{
	match.Statements(`const error = $made; error.code = "MODULE_NOT_FOUND"; throw error;`),
	match.Statements(`let error = $made; error.code = "MODULE_NOT_FOUND"; throw error;`),
	match.Statements(`var error = $made; error.code = "MODULE_NOT_FOUND"; throw error;`),
}

const missingModuleText = `function missingModule(name) {
	throw Object.assign(new Error("Cannot find module '" + name + "'"), { code: "MODULE_NOT_FOUND" });
}`

// missingModule stands for the id that throws, which webpack writes for a module that it did not find.
func (w *webpack) missingModule(id *ast.Node) *ast.Node {
	if id.IsOp(ast.Unary, ast.Not) {
		id = id.Operand()
	} else if id.Callee().IsGlobal("Object") && len(id.Args()) == 1 {
		id = id.Arg(0)
	}
	if !id.Is(ast.Call) || !isPlainFunction(id.Callee()) || len(id.Args()) > 0 {
		return nil
	}
	for _, form := range missingForms {
		holes := form.MatchList(id.Callee().Func().Body.Statements())
		if holes == nil {
			continue
		}
		made := holes.Node("made")
		name, hasStart := strings.CutPrefix(made.Arg(0).Text(), "Cannot find module '")
		name, hasEnd := strings.CutSuffix(name, "'")
		if made.Callee().IsGlobal("Error") && len(made.Args()) == 1 && hasStart && hasEnd {
			return ast.NewCall(w.helper(missingModuleText, id), ast.NewString(name).From(made.Arg(0)))
		}
	}
	return nil
}

// spellJSON writes a JSON file as the literal that it is, where webpack has V8 parse it.
func (w *webpack) spellJSON() {
	for _, m := range w.wrapped {
		if assignment := exportsOf(m.In, m.Module); assignment != nil {
			assignment.SetValue(literalOfJSON(assignment.Value()))
		}
	}
	for _, statement := range w.body.Body.Statements() {
		if statement.Is(ast.Declare) && statement.Value() != nil {
			statement.SetValue(literalOfJSON(statement.Value()))
		}
	}
}

var parsedJSON = match.Expression("JSON.parse($text)")

// literalOfJSON returns the node itself unless that parses a constant.
func literalOfJSON(n *ast.Node) *ast.Node {
	holes := parsedJSON.Match(n)
	if holes == nil || !holes.Node("text").Is(ast.String) {
		return n
	}
	text := holes.Node("text").Text()
	if !utf8.ValidString(text) || !json.Valid([]byte(text)) {
		return n
	}
	parsed, err := parse.Text("("+text+")", ast.Script)
	if err != nil {
		return n
	}
	// A literal takes this key for the prototype.
	literal := parsed.Main.Body.First().Value()
	if ast.Contains(literal, func(part *ast.Node) bool { return part.HasKey("__proto__") }) {
		return n
	}
	return ast.Rewrite(literal, ast.Place{}, func(part *ast.Node, _ ast.Place) *ast.Node { return part.From(holes.Node("text")) })
}

var (
	injection     = match.Statements("$function.call(this, $$values);")
	polyfillWords = vocabularyOf("exports webpackPolyfill deprecate paths children Object create defineProperty enumerable get loaded l id i")
)

// openInjection undoes `(function (module) { … }).call(this, require(polyfill)(module))` as a module's whole text,
// by which webpack 4 gives it variables. It reports false if the module depends on what the polyfill adds.
func (w *webpack) openInjection(f *ast.Function) (canLeave bool) {
	holes := injection.MatchList(f.Body.Statements())
	if holes == nil || !holes.Node("function").Is(ast.Closure) || !isPlainFunction(holes.Node("function")) {
		return true
	}
	inner, values, module := holes.Node("function").Func(), slices.Clone(holes.List("values")), parameter(f, 0)
	at := slices.IndexFunc(values, func(value *ast.Node) bool { return w.polyfillIn(value, f) != nil })
	isSimple := len(inner.Params) == len(values) && inner.Self == nil && !usesArguments(inner) && !ast.Contains(inner.Body, scope.IsDirectEval)
	if at < 0 || !isSimple {
		return at < 0
	}
	own := parameter(inner, at)
	if mentions(inner.Body, module) || ast.Contains(inner.Body, func(n *ast.Node) bool { return readsID(n, own) }) {
		return false
	}
	w.polyfills[w.polyfillIn(values[at], f)] = true
	w.hasPathsList = true
	ast.Walk(inner.Body, func(n *ast.Node) bool {
		if n.IsVariable(own) {
			n.SetVar(module)
		}
		return true
	})
	call := f.Body.First().Value()
	if inner.Params = slices.Delete(inner.Params, at, at+1); len(inner.Params) > 0 {
		call.SetArgs(slices.Delete(call.Args(), at+1, at+2))
		return true
	}
	if f.Body, w.flattened[inner.Index] = inner.Body, true; inner.Strict && !f.Strict {
		f.Strict, f.UseStrict = true, true
	}
	return true
}

// polyfillIn returns the row in `require(id)(module)`, if that is one of webpack 4's for `module`.
func (w *webpack) polyfillIn(value *ast.Node, in *ast.Function) *webpackRow {
	load := value.Callee()
	id, isID := idOf(load.Arg(0))
	row := w.byID[id]
	if !isID || row == nil || !load.Callee().IsVariable(parameter(in, 2)) || !value.Arg(0).IsVariable(parameter(in, 0)) {
		return nil
	}
	isMarked := ast.Contains(row.wrapper, func(n *ast.Node) bool { return n.IsString("webpackPolyfill") })
	if !isMarked || !polyfillWords.covers(row.wrapper, usesNothing) {
		return nil
	}
	return row
}

// dropPolyfills removes those that nothing requires any more.
func (w *webpack) dropPolyfills() {
	if len(w.polyfills) == 0 {
		return
	}
	requires := map[*ast.Variable]bool{w.require: true}
	for _, row := range w.rows {
		if f := row.wrapper.Func(); f != nil {
			requires[parameter(f, 2)] = true
		}
	}
	w.body.Walk(func(n *ast.Node) bool {
		if id, isID := idOf(n.Arg(0)); isID && n.Callee().Is(ast.Identifier) && requires[n.Callee().Var()] {
			delete(w.polyfills, w.byID[id])
		}
		return true
	})
	for row := range w.polyfills {
		w.wrapped = slices.DeleteFunc(w.wrapped, func(m *Module) bool { return m == row.module })
		delete(w.byID, row.id)
	}
	w.rows = slices.DeleteFunc(w.rows, func(row *webpackRow) bool { return w.polyfills[row] })
}
