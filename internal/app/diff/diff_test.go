//go:build !wine

package diff_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/app/diff"
	"github.com/jscls/jscls/internal/testing/apptest"
	"github.com/jscls/jscls/internal/testing/nodetest"
)

func side(t *testing.T, data []byte) diff.Side {
	t.Helper()
	return diff.SideOf(apptest.Cache(t, "app.jsc", data))
}

const store = `
	const fs = require("fs"), limit = 10, floor = 1;
	function load(path) { return fs.readFileSync(path, "utf8").slice(floor, limit); }
	function save(path, text) { fs.writeFileSync(path, text.slice(0, limit)); }
	function watch(paths) { return paths.map((path) => fs.watch(path, () => load(path))).filter((watcher) => watcher.ok); }
	class Store { get size() { return floor; } set size(n) { save("size", n); } static of(x) { return new Store(x); } }
	module.exports = { load, save, watch, Store };`

func edited(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(store) }

const minified = `
	const e = require("fs"), t = 10, n = 1;
	function r(i) { return e.readFileSync(i, "utf8").slice(n, t); }
	function o(i, s) { e.writeFileSync(i, s.slice(0, t)); }
	function c(i) { return i.map((s) => e.watch(s, () => r(s))).filter((s) => s.ok); }
	class a { get size() { return n; } set size(i) { o("size", i); } static of(i) { return new a(i); } }
	module.exports = { load: r, save: o, watch: c, Store: a };`

func named(read, class string) string {
	return "class " + class + " { describe() { return " + read + "; } }\n\nconsole.log(new " + class + "().describe());"
}

var cases = []struct {
	name, old, new string
	want           []string
	lines          int // that are added or removed, if not 0
}{
	{"comments and layout", store, "// Hello\n\n" + edited(";", ";\n\n"), nil, 0},
	{"minified names", store, minified, nil, 0},
	{"names that change places", minified, strings.NewReplacer("t = 10, n = 1", "n = 10, t = 1", "(n, t)", "(t, n)", "(0, t)", "(0, n)", "return n;", "return t;").Replace(minified), nil, 0},
	{"a declaration moves", store, edited(`function save(path, text) { fs.writeFileSync(path, text.slice(0, limit)); }`, "", "class Store", `function save(path, text) { fs.writeFileSync(path, text.slice(0, limit)); } class Store`), nil, 0},
	{"a literal", store, edited("slice(0,", "slice(2,"), []string{"changed save"}, 2},
	{"a literal among minified names", store, strings.Replace(minified, "slice(0,", "slice(2,", 1), []string{"changed (its made-up name)"}, 2},
	{"another variable", store, edited("text.slice(0, limit)", "text.slice(0, floor)"), []string{"changed save"}, 2},
	{"another minified variable", minified, strings.Replace(minified, "(0, t)", "(0, n)", 1), []string{"changed (its made-up name)"}, 2},
	{"another minified function", minified, strings.Replace(minified, "() => r(s)", "() => o(s)", 1), []string{"changed watch() callback"}, 2},
	{"parameters change places", store, edited("save(path, text) {", "save(text, path) {"), []string{"changed save"}, 0},
	{"two values change places", store, edited("limit = 10, floor = 1", "limit = 1, floor = 10"), []string{"changed (top level)"}, 4},
	{"a setter", store, edited(`save("size"`, `save("count"`), []string{"changed set size"}, 2},
	{"async", store, edited("function load", "async function load"), []string{"changed load"}, 2},
	{"a global", store, edited("return floor", "return Math"), []string{"changed get size"}, 2},
	{"minus zero", store, edited("slice(0,", "slice(-0,"), []string{"changed save"}, 2},
	{"the end of a long string", `exports.f = function f() { return "` + strings.Repeat("x", 9000) + `a"; }`, `exports.f = function f() { return "` + strings.Repeat("x", 9000) + `b"; }`, []string{"changed f"}, 2},
	{"texts that only some V8s join", `exports.f = (x) => ["a" + "b", x + "c" + ("d" + "e") + x]`, `exports.f = (x) => ["ab", x + "cde" + x]`, nil, 0},
	{"brackets in a sum", `exports.f = (x) => x + x + "c"`, `exports.f = (x) => x + (x + "c")`, []string{"changed exports.f"}, 2},
	{"strictness", store, `"use strict";` + store, []string{"changed (top level)"}, 0},
	{"an added function", store, edited("function save", "function remove(path) { fs.rm(path, () => 0); } function save") + "module.exports.remove = remove;",
		[]string{"added remove", "added rm() callback", "changed (top level)"}, 4},
	{"one function for another", store + "function spare() { return 1; } exports.x = spare;", store + "function fresh() { return [2]; } exports.x = fresh;",
		[]string{"added fresh", "removed spare", "changed (top level)"}, 0},
	{"callbacks change places", `exports.p = f().then(() => 1, () => 2)`, `exports.p = f().then(() => 2, () => 1)`, []string{"changed then() callback", "changed then() callback"}, 4},
	{"a declaration moves inwards", `function helper() {} exports.f = function user() { return helper; }`, `exports.f = function user() { function helper() {} return helper; }`, []string{"changed helper"}, 0},
	{"rewritten methods change places", `exports.o = { a: () => 1, b: (x) => [x] }; exports.p = {}; exports.p.a = () => 2; exports.p.b = (x) => x.y;`,
		`exports.o = { b: () => g(2), a: (x) => ({ x }) }; exports.p = {}; exports.p.b = () => h; exports.p.a = (x) => !x;`,
		[]string{"changed (top level)", "changed b", "changed a", "changed exports.p.b", "changed exports.p.a"}, 0},
	{"edited callbacks change places", `g((x) => x.one.two.three.four(1), (x) => [x, "a", "b", "c", "d", 1]);`,
		`h(); g([(x) => [x, "a", "b", "c", "d", 2]], [(x) => x.one.two.three.four(2)]);`,
		[]string{"changed (top level)", "changed (anonymous)", "changed (anonymous)"}, 0},
	{"a function's name for itself", `g(function again(n) { return again(n); });`, `g(function (n) { return again(n); });`, []string{"changed g() callback"}, 2},
	{"a class whose name is read", named("this.constructor.name", "Invoice"), named("this.constructor.name", "Receipt"), []string{"changed (top level)"}, 4},
	{"a short name that is read", named("this.constructor.name", "A"), named("this.constructor.name", "B"), []string{"changed (top level)"}, 4},
	{"a class whose name is not read", named("this.name", "Invoice"), named("this.name", "Receipt"), nil, 0},
	{"a class whose base may read its name", `exports.a = class Invoice extends require("orm") {};`, `exports.a = class Receipt extends require("orm") {};`, []string{"changed (top level)"}, 2},
	{"a function whose name is read", `function save() {} on([save][0].name);`, `function keep() {} on([keep][0].name);`, []string{"changed keep"}, 2},
	{"short names that change places",
		`class a{}class b{}class c{}a.create=()=>new a("array");b.create=()=>new b("tuple",1,2);exports.f=()=>[a,b,c];`,
		`class b{}class c{}class a{}b.create=()=>new b("array");c.create=()=>new c("tuple",1,2);exports.f=()=>[b,c,a];g();`,
		[]string{"changed (top level)"}, 1},
}

func TestChanges(t *testing.T) {
	var sources []string
	for _, c := range cases {
		sources = append(sources, c.old, c.new)
	}
	caches := nodetest.Compile(t, sources...)
	for i, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			var text string
			for _, change := range diff.Caches(t.Context(), side(t, caches[2*i]), side(t, caches[2*i+1])) {
				if strings.HasPrefix(change.After, "function "+change.Name+"(") && !strings.Contains(c.new, "function "+change.Name+"(") {
					change.Name = "(its made-up name)"
				}
				got, text = append(got, change.Kind+" "+change.Name), text+change.Unified("old", "new")
			}
			lines := strings.Count(text, "\n+") + strings.Count(text, "\n-") - strings.Count(text, "\n+++") - strings.Count(text, "\n---")
			if c.old == c.new || !slices.Equal(got, c.want) || c.lines > 0 && lines != c.lines {
				t.Errorf("got %q and %d lines, want %q and %d:\n%s", got, lines, c.want, c.lines, text)
			}
		})
	}
}
