package scope_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/parse"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/js/scope"
)

func analyze(t *testing.T, source string) (*ast.Program, *scope.Analysis) {
	t.Helper()
	program, err := parse.File("a.js", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return program, scope.Analyze(program.Main)
}

func first(analysis *scope.Analysis, name string) *scope.Binding {
	for _, b := range analysis.Bindings {
		if b.Variable.Name == name {
			return b
		}
	}
	return nil
}

// Each x in the source is given the number of its variable, or g if that is the global.
func TestNamesMeanWhatTheLanguageSays(t *testing.T) {
	for source, want := range map[string]string{
		"x; var x; { let x; x; }":                                "1122",
		"x; { let x; }":                                          "g1",
		"function f(x, y = x) { var x; }":                        "111",
		"function f(y = x) { var x; }":                           "g1",
		"x = function x() { x; }; x;":                            "g11g",
		"x; { function x() {} } { function x() {} }":             "111",
		"'use strict'; x; { function x() {} }":                   "g1",
		"let x; { function x() {} x; }":                          "122",
		"function f(x) { { function x() {} } x; }":               "121",
		"x; { async function x() {} }":                           "g1",
		"try { x; } catch (x) { x; } x;":                         "g11g",
		"for (let x of x) { let x; } x;":                         "112g",
		"switch (x) { case x: let x; }":                          "g11",
		"x: for (;;) { x; break x; }":                            "1g1",
		"(class x extends x { y = x; }), x;":                     "111g",
		"import { a as x } from 'a'; export { x as b }; () => x": "111",
	} {
		program, _ := analyze(t, source)
		got, numbers := "", map[*ast.Variable]int{}
		scope.Walk(program.Main, scope.Visitor{Use: func(u scope.Use) {
			switch v := u.Variable(); {
			case v.Name != "x":
			case v.Global:
				got += "g"
			default:
				if numbers[v] == 0 {
					numbers[v] = len(numbers) + 1
				}
				got += fmt.Sprint(numbers[v])
			}
		}})
		if got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}

func TestWhatIsKnownOfAVariable(t *testing.T) {
	for source, want := range map[string]string{
		"const x = 1; f(x, x);":                      "2 reads, 1 writes, constant, is 1",
		"var x; x = 2; () => x;":                     "1 reads, 1 writes, constant, captured, is 2",
		"let x = 1; x++;":                            "1 reads, 2 writes",
		"let [x = 1] = y;":                           "0 reads, 1 writes, constant",
		"for (const x of y) x;":                      "1 reads, 1 writes, constant",
		"function x() {}":                            "0 reads, 1 writes, constant, is function x() {}",
		"const x = 1; () => eval(y);":                "0 reads, 1 writes, exposed, is 1",
		"let x = 1; with (y) x;":                     "1 reads, 1 writes, exposed, is 1",
		"export let x = 1;":                          "0 reads, 1 writes, exposed, is 1",
		"(function (x) { () => arguments; });":       "0 reads, 1 writes, exposed",
		"(function (x) { 'use strict'; arguments })": "0 reads, 1 writes, constant",
		"let x = 1; class A { y = x; }":              "1 reads, 1 writes, constant, captured, is 1",
	} {
		_, analysis := analyze(t, source)
		b := first(analysis, "x")
		facts := []string{fmt.Sprintf("%d reads, %d writes", b.Reads, b.Writes)}
		note := func(holds bool, fact string) {
			if holds {
				facts = append(facts, fact)
			}
		}
		note(b.IsConstant(), "constant")
		note(b.IsExposed(), "exposed")
		note(b.Captured, "captured")
		if b.Value() != nil {
			note(true, "is "+printer.Text(b.Value()))
		}
		if got := strings.Join(facts, ", "); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}

func TestASloppyBlocksFunctionReachesAsFarAsItIsUsed(t *testing.T) {
	for source, want := range map[string]scope.Kind{"{ function x() {} x(); }": scope.Block, "{ function x() {} } x();": scope.Body} {
		if _, analysis := analyze(t, source); first(analysis, "x").Scope.Kind != want {
			t.Errorf("%s: its scope is of kind %d", source, first(analysis, "x").Scope.Kind)
		}
	}
}

// They clash if, with b called a, the program is refused or a use means another variable.
func TestVariablesThatCouldNotShareAName(t *testing.T) {
	for source, want := range map[string]bool{
		"let a, b":                                      true,
		"let a; { let b; }":                             false,
		"let a; { let b; a; }":                          true,
		"{ let a; } { let b; }":                         false,
		"a; { let b; }":                                 false,
		"{ let b; a; }":                                 true,
		"{ let b; { var a; } }":                         true,
		"function f(a) { let b; }":                      true,
		"try {} catch (a) { let b; }":                   true,
		"(function a(b) {})":                            false,
		"(function a(b) { a(); })":                      true,
		"function f() { { function b() {} } a; }":       true,
		"'use strict'; () => { { function b() {} } a }": false,
		"a: { b: { break b; } }":                        true,
		"a: { () => { b: { break b; } } }":              false,
		"let a; b: { a; break b; }":                     false,
	} {
		_, analysis := analyze(t, source)
		if a, b := first(analysis, "a"), first(analysis, "b"); a.WouldClash(b) != want || b.WouldClash(a) != want {
			t.Errorf("%s: they clash: %v", source, !want)
		}
	}
}

func TestWhoElseCanSeeAVariable(t *testing.T) {
	type seen struct{ captured, inWith, exposed bool }
	for source, want := range map[string]seen{
		"function f() { let x; x; }":                      {},
		"function f() { let x; () => x; }":                {captured: true},
		"function f() { let x; with (o) x; }":             {inWith: true, exposed: true},
		"function f() { with (o) { let x; x; } }":         {},
		"function f(x) { () => arguments; }":              {exposed: true},
		"function f(x) { (function () { arguments; }); }": {},
		"function f(x) { 'use strict'; arguments; }":      {},
		"function f() { let x; arguments; }":              {},
		"let x;":                                          {exposed: true},
		"{ let x; }":                                      {},
	} {
		program, err := parse.Text(source, ast.Script)
		if err != nil {
			t.Fatal(err)
		}
		b := first(scope.Analyze(program.Main), "x")
		if got := (seen{b.Captured, b.IsInWith(), b.IsExposed()}); got != want {
			t.Errorf("%s: got %+v", source, got)
		}
	}
}

func TestAScriptsOwnVarsAndFunctionsAreGlobals(t *testing.T) {
	for source, want := range map[string]bool{"var x;": true, "function x() {}": true, "let x;": false, "function f() { var x; }": false} {
		program, err := parse.Text(source, ast.Script)
		if err != nil {
			t.Fatal(err)
		}
		if got := first(scope.Analyze(program.Main), "x").Variable.Global; got != want {
			t.Errorf("%s: got %v", source, got)
		}
	}
}
