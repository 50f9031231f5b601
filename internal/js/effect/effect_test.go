package effect

import (
	"testing"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/parse"
)

// code parses statements in which a, b and stable are declared.
func code(t *testing.T, source string) []*ast.Node {
	t.Helper()
	program, err := parse.Text("let a, b, stable; "+source, ast.CommonJS)
	if err != nil {
		t.Fatal(err)
	}
	return program.Main.Body.Statements()[3:]
}

func TestWhatMayBeDropped(t *testing.T) {
	for _, source := range []string{
		"a", "[a, { b, c() {} }]", "() => f()", "typeof unknown", "!a && a === b", "a == null", "1 + 'a'", "`${1}`",
		"Object", "a ? /x/ : void 0", "(class { x = f(); })", "if (a) {}",
	} {
		if !IsPure(code(t, source)[0]) {
			t.Errorf("%s is taken to have an effect", source)
		}
	}
	for _, source := range []string{
		"unknown", "a.b", "f()", "new a", "a + 1", "-a", "`${a}`", "[...a]", "({ ...a })", "({ [a]: 1 })", "a == b", "1n + 1", "[] + 1",
		"'x' in a", "a = 1", "a++", "delete a.b", "(class extends a {})", "(class { static x = f(); })", "(class { static {} })",
		"for (;;) {}", "throw 1", "return", "let { c } = a", "typeof a.b", "a`x`",
	} {
		if IsPure(code(t, source)[0]) {
			t.Errorf("%s is taken to be pure", source)
		}
	}
}

func TestWhatMayChangePlaces(t *testing.T) {
	isStable := func(v *ast.Variable) bool { return v.Name == "stable" }
	for source, want := range map[string]bool{
		"1; f()": true, "f(); [stable]": true, "a; b": true, "() => a; f()": true,
		"a; f()": false, "a = 1; a": false, "f(); g()": false, "this; f()": false,
	} {
		if list := code(t, source); MayReorder(list[0], list[1], isStable) != want {
			t.Errorf("%s: want %v", source, want)
		}
	}
}

func TestTypesAndTruth(t *testing.T) {
	for source, want := range map[string]Type{
		"a + ''": String, "a * 2": Number, "a * b": Primitive, "1 + a": Primitive, "a < b": Boolean, "a == b": Boolean, "a in b": Boolean, "+a": Number, "-a": Primitive,
		"a ? 1 : 2": Number, "a || 1": Unknown, "a = []": Object, "void a": Undefined, "(a, 1n)": BigInt,
	} {
		if got := TypeOf(code(t, source)[0].Value()); got != want {
			t.Errorf("%s: got type %d, want %d", source, got, want)
		}
	}
	for source, want := range map[string][2]bool{
		"![]": {false, true}, "!![]": {true, true}, "!0": {true, true}, "''": {false, true}, "null": {false, true}, "!a": {},
	} {
		if isTrue, isKnown := Truth(code(t, source)[0].Value()); [2]bool{isTrue, isKnown} != want {
			t.Errorf("%s: got %v, %v", source, isTrue, isKnown)
		}
	}
}

func TestCompletes(t *testing.T) {
	for source, want := range map[string]bool{
		"if (a) return; else throw 1;": false, "if (a) return;": true, "{ f(); return; }": false, "x: { break x; }": true,
	} {
		if got := Completes(code(t, source)[0]); got != want {
			t.Errorf("%s: got %v", source, got)
		}
	}
}

func TestWhichWritesMayRunCode(t *testing.T) {
	for source, want := range map[string]bool{
		"a = 1": false, "a ||= 1": false, "let c = 1": false, "a += 1": true, "a.b = 1": true, "unknown = 1": true,
	} {
		if got := Of(code(t, source)[0]); got&WritesVariables == 0 || (got&RunsCode != 0) != want {
			t.Errorf("%s: got %b", source, got)
		}
	}
}
