package minifier_test

import (
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/js/minified"
	"github.com/jscls/jscls/internal/restore/minifier"
	"github.com/jscls/jscls/internal/restore/transform"
	"github.com/jscls/jscls/internal/testing/restoretest"
)

func table(t *testing.T, step transform.Transform, pairs ...string) {
	t.Helper()
	var cases []restoretest.Case
	for index := 0; index < len(pairs); index += 2 {
		cases = append(cases, restoretest.Case{Before: pairs[index], After: pairs[index+1]})
	}
	restoretest.Table(t, []transform.Transform{step}, cases)
}

const same = ""

func TestLiterals(t *testing.T) {
	table(t, minifier.Literals,
		`f(void 0, !0, !1, !![], 1 / 0, -1 / 0)`, `f(undefined, true, false, true, Infinity, -Infinity)`,
		`while (1) f()`, `for (;;) f()`,
		`f(void g(), ![g()], 2 / 0, !x)`, same,
	)
}

func TestComparisons(t *testing.T) {
	table(t, minifier.Comparisons,
		`f(null == a, 1 < b, "x" !== c())`, `f(a == null, b > 1, c() !== "x")`,
		`f(typeof a < "u", typeof a > "u", "u" > typeof a, "string" == typeof a)`,
		`f(typeof a !== "undefined", typeof a === "undefined", typeof a !== "undefined", typeof a === "string")`,
		`f(a < "u", typeof a < "t", typeof a == b, 1 - a, 1 in a)`, same,
	)
}

func TestStatements(t *testing.T) {
	table(t, minifier.Statements,
		`a(), b && (c(), d()), e === 1 || f()`, `a(); if (b) { c(); d() } if (e !== 1) f()`,
		`a ? b() : c ? d() : e()`, `if (a) b(); else if (c) d(); else e()`,
		`a < b || f()`, `if (!(a < b)) f()`,
		`if (a) b(); else if (c(), d) e()`, `if (a) b(); else { c(); if (d) e() }`,
		`!function () { return a(), void b() }()`, `(function () { a(); b(); return })()`,
		`for (a(), i = 0; i < n; i++) throw b(), c`, `a(); for (i = 0; i < n; i++) { b(); throw c }`,
		`async function* g() { return void f() }`, same,
		`for (i = 0, j = n; i < j; i++, j--) a ?? b()`, same,
	)
}

func TestBranches(t *testing.T) {
	table(t, minifier.Branches,
		`return a ? 1 : b ? 2 : 3`, `if (a) return 1; return b ? 2 : 3`,
		`return !a ? (f(), 1) : 2`, `if (a) return 2; return f(), 1`,
		`return a ? 1 : 2`, same,
	)
}

func TestLeading(t *testing.T) {
	table(t, minifier.Leading,
		`let x; if (!(x = f())) g()`, `let x; x = f(); if (!x) g()`,
		`let x; (x = f()).y = 1`, `let x; x = f(); x.y = 1`,
		`const x = (f(), g()) + 1`, `f(); const x = g() + 1`,
		`let x, y; x = y = f(); if (g() && (x = f())) (0, y.z)(); while (x = f()) g(); (x = y.z)()`, same,
		`if (global = f()) g(); h = typeof (0, missing)`, same,
	)
}

func TestLoops(t *testing.T) {
	table(t, minifier.Loops,
		`for (var a = f(), i = 0; i < a; i++) g()`, `var a = f(); for (var i = 0; i < a; i++) g()`,
		`for (f(); a;) g()`, `f(); while (a) g()`,
		`for (let a = f(); a;) g(() => a)`, same,
	)
}

func TestNegations(t *testing.T) {
	table(t, minifier.Negations,
		`if (!(!a || b !== c)) f(!(a === b))`, `if (a && b === c) f(a !== b)`,
		`f(!(!a || !b), !(a < b), !(a && b))`, same,
	)
}

func TestModuleCalls(t *testing.T) {
	table(t, minifier.ModuleCalls,
		`const x = require("x"), y = interop(require("y")); (0, x.f)((0, y.default)(), (0, exports.g)())`,
		`const x = require("x"), y = interop(require("y")); x.f(y.default(), exports.g())`,
		`const x = { f() { return this } }, y = make(); (0, x.f)((0, y.f)(), (0, eval)("1"))`, same,
	)
}

func TestLines(t *testing.T) {
	got := restoretest.Apply(t, `run("SELECT id, title\n  FROM `+"`notes`"+`\n  WHERE id = ${1}", "one\ntwo")`, minifier.Lines)
	for _, want := range []string{"`SELECT id, title\n  FROM \\`notes\\`\n  WHERE id = \\${1}`", `"one\ntwo"`} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in:\n%s", want, got)
		}
	}
}

func TestOnlyAFunctionWhoseNameIsReadKeepsIt(t *testing.T) {
	allMinified := transform.Transform{Run: func(c *transform.Context) {
		c.Minified = make(minified.Set, len(c.Functions))
		for index := range c.Minified {
			c.Minified[index] = true
		}
	}}
	for _, source := range []string{
		`function Q() {} log(Q.name)`,
		`const Q = () => {}, alias = Q; log(alias?.name)`,
		`class Q { m() { return this.constructor.name } }`,
		`class base { static m() { return this.name } } class Q extends base {}`,
		`function Q() {} function show(given) { log(given.name) } show(Q)`,
		`function Q() {} log([Q].map((each) => each.name))`,
		`function Q() {} for (const each of [Q]) { const { name } = each; log(name) }`,
	} {
		got := restoretest.Apply(t, source+"; function Z($R) { return $R.name } use(Z)", allMinified, minifier.Names)
		if !strings.Contains(got, " Q") || strings.Contains(got, "Z") || strings.Contains(got, "$R") {
			t.Errorf("from %s:\n%s", source, got)
		}
	}
}
