package match

import (
	"testing"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/parse"
	"github.com/jscls/jscls/internal/js/printer"
)

func statements(t *testing.T, source string) []*ast.Node {
	t.Helper()
	program, err := parse.File("a.js", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return program.Main.Body.Statements()
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		pattern, source string
		matches         bool
	}{
		{"$a === null || $a === undefined", "x.y === null || x.y === void 0", true},
		{"$a === null || $a === undefined", "x.y === null || x.z === void 0", false},
		{"Object.keys($a)", "Object.keys(x)", true},
		{"Object.keys($a)", "let Object; Object.keys(x)", false},
		{"$a.b", "x?.b", false},
		{"$a++", "++x", false},
		{"$f(1, $$rest, 2)", "f(1, 2)", true},
		{"$f(1, $$rest, 1)", "f(1)", false},
		{"$f(0)", "f(-0)", false},
		{"(function (a, b) { return a + b; })", "(function sum(x, y) { return x + y; })", true},
		{"(function (a, b) { return a + b; })", "(function (x, y) { return y + x; })", false},
		{"(function (a, b) { return a + b; })", "(function (x, y) { return x + x; })", false},
		{"(function (a, b) { return a + b; })", "(async function (x, y) { return x + y; })", false},
		{"function $f() { $$_; return $f; }", "function g() { h(); return g; }", true},
		{"function $f() { $$_; return $f; }", "function g() { return h; }", false},
		{"if ($a) $b;", "if (x) return;", true},
		{"if ($a) $b;", "if (x) y(); else z();", false},
		{"({ a: $_, ...$$rest })", "({ a: 1, b() {} })", true},
	} {
		list := statements(t, c.source)
		if got := Statements(c.pattern).Match(list[len(list)-1]) != nil; got != c.matches {
			t.Errorf("%s against %s: got %v", c.pattern, c.source, got)
		}
	}
}

func TestBuildFillsHolesAndCopiesThoseThatRepeat(t *testing.T) {
	n := statements(t, "0; f.call(a.b, 1, 2)")[1].Value()
	built := Expression("$f($this, $this, $$args)").Build(Expression("$f.call($this, $$args)").Match(n), n)
	if got := printer.Text(built); got != "f(a.b, a.b, 1, 2)" || built.Origin != n.Origin || built.Arg(0) == built.Arg(1) {
		t.Errorf("got %s at %v", got, built.Origin)
	}
}

func TestEqualLetsOnlyOwnVariablesDiffer(t *testing.T) {
	for source, want := range map[string]bool{
		"let c; (a) => a + c; (b) => b + c;":    true,
		"let c, d; (a) => a + c; (a) => a + d;": false,
		"(a, b) => a; (a, b) => b;":             false,
		"() => 1; () => { 'use strict'; 1 };":   false,
	} {
		list := statements(t, source)
		if got := Equal(list[len(list)-2], list[len(list)-1]); got != want {
			t.Errorf("%s: got %v", source, got)
		}
	}
}
