package check

import (
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/parse"
)

func TestBrokenTreesAreTold(t *testing.T) {
	const source = "{ let a = f(1); a; } async function g() { await 1; }"
	for want, damage := range map[string]func(body, block *ast.Node){
		"in the tree twice":     func(_, block *ast.Node) { block.Append(block.Statements()[1]) },
		"outside the scope":     func(body, block *ast.Node) { body.Append(ast.Clone(block.Statements()[1])) },
		"nothing declares":      func(_, block *ast.Node) { block.SetStatements(block.Statements()[1:]) },
		"declared again":        func(_, block *ast.Node) { block.Append(ast.Clone(block.First())) },
		"a part is missing":     func(_, block *ast.Node) { block.First().Value().SetCallee(nil) },
		"stands where it":       func(_, block *ast.Node) { block.Append(ast.NewNumber(1)) },
		"its own kind or flag":  func(_, block *ast.Node) { block.With(ast.FirstPrivateFlag) },
		"is not async":          func(body, _ *ast.Node) { body.Statements()[1].Func().Async = false },
		"two variables stand":   func(body, _ *ast.Node) { body.Append(ast.NewStatement(ast.NewIdentifier(ast.NewGlobal("f")))) },
		"origin is no function": func(_, block *ast.Node) { block.At(ast.Origin{Function: 9}) },
	} {
		parsed, err := parse.Text(source, ast.CommonJS)
		if err != nil {
			t.Fatal(err)
		}
		program := parsed.Clone()
		damage(program.Main.Body, program.Main.Body.First())
		if err := Program(program); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if err := Program(parsed); err != nil {
			t.Errorf("damage to a clone reached the original: %v", err)
		}
	}
}
