//go:build !wine

package lift_test

import (
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/lift"
	"github.com/jscls/jscls/internal/testing/roundtrip"
)

func TestEveryKindOfFunctionCanBeMarked(t *testing.T) {
	const source = `function empty() {} log(empty, () => 1, class { a = 1; b = 2; static { log(); } m() {} constructor() {} });`
	node := startNode(t)
	for function := range must(node.Through(source, roundtrip.CommonJS)).Program.Functions {
		program := &lift.Program{Program: must(node.Through(source, roundtrip.CommonJS)).Program.Program}
		program.Mark(function, "a */ reason\nthrow")
		text := string(printer.Print(program.Program))
		if strings.Count(text, "// May be wrong: a */ reason") != 1 || len(program.Marked()) == 0 {
			t.Errorf("function %d is not marked once in\n%s", function, text)
		}
		if _, err := node.Compile(text, roundtrip.CommonJS); err != nil {
			t.Errorf("%v in\n%s", err, text)
		}
	}
}

func TestOnlyChosenFunctionsArePlain(t *testing.T) {
	const source = `function f(a) { switch (a) { case 1: log(1); break; case 2: log(2); } }
		function g(a) { switch (a) { case 3: log(1); break; case 4: log(2); } }`
	result := must(startNode(t).Through(source, roundtrip.Script))
	program := must(lift.Cache(t.Context(), result.Heap, lift.Options{Plain: []int{1}}))
	if text := string(printer.Print(program.Program)); strings.Contains(text, "case 1") || !strings.Contains(text, "case 3") {
		t.Error(text)
	}
}
