package evaluate_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/restore/evaluate"
	"github.com/jscls/jscls/internal/testing/restoretest"
)

// fold returns the text of what an expression comes to.
func fold(t *testing.T, expression string) (string, error) {
	t.Helper()
	program := restoretest.Parse(t, "("+expression+");")
	statement := program.Main.Body.First()
	literal, err := evaluate.Expression(statement.Value(), &evaluate.Budget{Steps: 10_000_000})
	if err != nil {
		return "", err
	}
	statement.SetValue(ast.Make(ast.Array, literal))
	return strings.TrimSuffix(strings.TrimSpace(string(printer.Print(program))), ";") + "[0]", nil
}

// disagreements has Node compare each expression with what it is folded to. One that is refused does not count.
func disagreements(t *testing.T, expressions []string) (different string, refused []string) {
	t.Helper()
	var script strings.Builder
	for _, expression := range expressions {
		folded, err := fold(t, expression)
		if err != nil {
			refused = append(refused, expression+": "+err.Error())
			continue
		}
		script.WriteString("same(() => (" + expression + "), " + folded + ");\n")
	}
	command := exec.CommandContext(t.Context(), "node", "-")
	command.Stdin = strings.NewReader(`const same = (f, got) => Object.is(f(), got) || console.log(String(f), "is not", got);` + script.String())
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output), refused
}

func TestOperatorsAgreeWithNode(t *testing.T) {
	values := []string{`0`, `-0`, `-1`, `2.5`, `33`, `4294967297`, `1e21`, `1e-7`, `NaN`, `""`, `" 12 "`, `"0x1f"`, `"1e3"`, `"b"`, `"\ud83d"`,
		`"\uffff"`, `null`, `undefined`, `true`}
	var expressions []string
	for _, left := range values {
		for op := range strings.FieldsSeq(`- + ~ ! void`) {
			expressions = append(expressions, op+" ("+left+")")
		}
		for _, right := range values {
			for op := range strings.FieldsSeq(`+ - * / % | ^ & << >> >>> < > <= >= == != === !== && || ??`) {
				expressions = append(expressions, "("+left+") "+op+" ("+right+")")
			}
		}
	}
	if different, refused := disagreements(t, expressions); different != "" || len(refused) > len(expressions)/5 {
		t.Errorf("%.2000s\n%d of %d are refused", different, len(refused), len(expressions))
	}
}

func TestProgramsAgreeWithNode(t *testing.T) {
	different, refused := disagreements(t, []string{
		`parseInt("  -0x1fz")`, `parseInt("12abc", 16)`, `parseInt("z")`, `parseInt("-0")`, `parseInt("19", 8)`,
		`decodeURIComponent("%e2%82%ac+%41")`, `String.fromCharCode(65 + 65536, 0xd83d, 0xde00)`, `(255).toString(16)`,
		`"héllo".charAt(1.9)`, `"abc".charCodeAt(3)`, `"abcabc".indexOf("c", 3)`, `"abc".indexOf("", 9)`, `"abcdef".slice(-4, -1)`,
		`"ab==".replace(/=+$/, "")`, `"😀".length`, `[1, 2, 3][3]`,
		`(function () { const a = [1, 2]; a.push(a.shift()); return a[0] * 10 + a.length })()`,
		`(function () { try { decodeURIComponent("%ff") } catch (e) { return "caught" } })()`,
		`(function () { let s = ""; outer: for (let i = 0; i < 3; i++) for (let j = 0; ; j++) { if (j > i) continue outer; s += j } return s })()`,
		`(function () { var a = 1, b = a++ + ++a; a *= b; return a })()`,
		`(function () { function P() { this.x = 2 } P.prototype.twice = function () { return this.x * 2 }; return new P().twice() })()`,
	})
	if different != "" || len(refused) > 0 {
		t.Errorf("%s\nrefused: %q", different, refused)
	}
}

// These are where a small evaluator is likely to be wrong, so it may refuse them.
func TestHardCasesAreRightOrRefused(t *testing.T) {
	if different, _ := disagreements(t, []string{
		`(function () { const fs = []; for (var i = 0; i < 2; i++) fs.push(function () { return i }); return fs[0]() })()`,
		`(function () { const fs = []; for (let i = 0; i < 2; i++) fs.push(() => i); return fs[0]() })()`,
		`(function () { const fs = []; for (var i = 0; i < 2; i++) { const j = i; fs.push(() => j) } return fs[0]() })()`,
		`(function () { let s = ""; for (var i = 0; i < 2; i++) { let j; s += j; j = 1 } return s })()`,
		`(function () { try { x; let x = 1; return "read" } catch (e) { return "threw" } })()`,
		`(function () { const x = 1; try { x = 2 } catch (e) { return "threw" } return x })()`,
		`(function () { try { return 1 } finally { return 2 } })()`,
		`(function (a) { arguments[0] = 2; return a })(1)`, `(function (a, a) { return a })(1, 2)`, `(function (a = 3) { return a })()`,
		`(function f() { f = 1; return f === 1 })()`, `(function () { return this === undefined })()`,
		`(function () { { function f() { return 1 } } return f() })()`, `(function () { return f(); function f() { return 1 } })()`,
		`[] + []`, `[1] == 1`, `({}) + ""`, `({ valueOf() { return 2 } }) * 2`, `({ get a() { return 2 } }).a`, `({ __proto__: { a: 1 } }).a`,
		`({}).constructor === undefined`, `[].join === undefined`, `(function (a, b) {}).length`, `(function f() {}).name`, `"ab"[1]`, `"ab"["length"]`,
		`(function () { const a = [1, 2]; a.length = 0; return a[0] })()`, `(function () { const a = []; a[-1] = 1; a["0"] = 2; return a.length })()`,
		`(function () { var a = 0; a ||= 2; a &&= 3; a ??= 4; return a })()`, `1n + 1n === 2n`, "`a${1}`", `"a$b".replace(/\$/, "$&$&")`,
	}); different != "" {
		t.Error(different)
	}
}

func TestWhatIsNotClosedOrDoesNotEndIsRefused(t *testing.T) {
	for expression, want := range map[string]string{
		`process.pid`:                          "",
		`Math.random()`:                        "",
		`(() => {}).constructor("return 1")()`: "",
		`false && fetch("x")`:                  "not closed",
		`(function () { for (;;); })()`:        "too many steps",
		`(function f() { return f() })()`:      "too deep",
		`(function () { for (;;) try { for (;;); } catch (e) {} })()`: "too many steps",
		`(function () { let s = "a"; for (;;) s += s })()`:            "too much memory",
	} {
		if folded, err := fold(t, expression); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %s, %v", expression, folded, err)
		}
	}
}
