package names

import (
	"slices"
	"testing"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
)

// The names that real programs get are tested through the decompiler. These trees are ones
// that it seldom makes.

func node(kind ast.Kind, kids ...*ast.Node) *ast.Node {
	return ast.Make(kind, kids...)
}

func variable(name string, kind ast.KeyKind) *ast.Node {
	return ast.NewIdentifier(&ast.Variable{Name: name, Key: ast.Key{Kind: kind}, Global: kind == ast.NoKey, Fixed: kind == ast.NoKey})
}

func local(name string) *ast.Node  { return variable(name, ast.Register) }
func global(name string) *ast.Node { return variable(name, ast.NoKey) }
func text(text string) *ast.Node   { return ast.NewString(text) }

func dot(object *ast.Node, key string) *ast.Node { return node(ast.Member, object, text(key)) }

func declare(op ast.Op, kids ...*ast.Node) *ast.Node {
	return ast.Operation(ast.Declare, op, kids...)
}

func call(kids ...*ast.Node) *ast.Node { return node(ast.Expression, node(ast.Call, kids...)) }

func closure(index int, name string) *ast.Node {
	return ast.NewClosure(&ast.Function{Index: index, Name: name, Body: node(ast.Block)})
}

func programOf(statements ...*ast.Node) *ast.Program {
	return &ast.Program{Main: &ast.Function{Body: node(ast.Block, statements...)}, Functions: make([]*ast.Function, 4)}
}

func TestEveryNameResolvesToItsOwnVariable(t *testing.T) {
	outer, o := local("x"), global("o")
	for want, statements := range map[string][]*ast.Node{
		"let x2;\nx();\n":                           {declare(ast.Let, local("x")), call(global("x"))},
		"let x;\nlet x2;\n":                         {declare(ast.Let, local("x")), declare(ast.Let, local("x"))},
		"let x;\n{\n  let x2;\n  x();\n}\n":         {declare(ast.Let, outer), node(ast.Block, declare(ast.Let, local("x")), call(outer))},
		"let x;\n{\n  let x;\n}\n":                  {declare(ast.Let, local("x")), node(ast.Block, declare(ast.Let, local("x")))},
		"{\n  let x2;\n  var x;\n}\n":               {node(ast.Block, declare(ast.Let, local("x")), declare(ast.Var, local("x")))},
		"let aB;\n":                                 {declare(ast.Let, local("a;b"))},
		"let key_$ = o.key;\neval();\n":             {declare(ast.Let, local(""), dot(o, "key")), call(global("eval"))},
		"let fn = (0, function () {});\n":           {declare(ast.Let, local(""), closure(1, ""))},
		"let f = function () {};\n":                 {declare(ast.Let, local(""), closure(1, "f"))},
		"o({ f: function () {} }.f);\n":             {call(o, closure(1, "f"))},
		"var f2 = { f: function () {} }.f;\nf();\n": {call(global("f")), node(ast.DeclareFunction).Named(local("f").Var()).Holding(closure(1, "f").Func())},
	} {
		program := programOf(statements...)
		Assign(program, Decompiled)
		if got := string(printer.Print(program)); got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}

func TestLabels(t *testing.T) {
	assign := func(target, value *ast.Node) *ast.Node {
		return node(ast.Expression, node(ast.Assign, target, value))
	}
	got := Labels(programOf(
		assign(dot(dot(global("module"), "exports"), "login"), closure(1, "")),
		assign(dot(dot(global("Command"), "prototype"), "parse"), closure(2, "")),
		call(dot(global("ipcMain"), "handle"), text("window:close"), closure(3, "")),
	))
	if want := []string{"", "exports.login", "Command.parse", `handle("window:close") callback`}; !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}
