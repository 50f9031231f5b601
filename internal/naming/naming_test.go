package naming

import (
	"slices"
	"testing"

	"github.com/jscls/jscls/internal/jsast"
)

// The names that real programs get are tested through the decompiler. These trees are ones
// that it seldom makes.

func node(kind jsast.Kind, kids ...*jsast.Node) *jsast.Node {
	return &jsast.Node{Kind: kind, Kids: kids}
}

func variable(name string, kind jsast.KeyKind) *jsast.Node {
	return &jsast.Node{Var: &jsast.Variable{Name: name, Key: jsast.Key{Kind: kind}, Fixed: kind == jsast.Global}}
}

func local(name string) *jsast.Node  { return variable(name, jsast.Register) }
func global(name string) *jsast.Node { return variable(name, jsast.Global) }
func text(text string) *jsast.Node   { return &jsast.Node{Kind: jsast.String, Text: text} }

func dot(object *jsast.Node, key string) *jsast.Node { return node(jsast.Member, object, text(key)) }

func declare(op jsast.Op, kids ...*jsast.Node) *jsast.Node {
	return &jsast.Node{Kind: jsast.Declare, Op: op, Kids: kids}
}

func call(kids ...*jsast.Node) *jsast.Node { return node(jsast.Expression, node(jsast.Call, kids...)) }

func closure(index int, name string) *jsast.Node {
	return &jsast.Node{Kind: jsast.Closure, Func: &jsast.Function{Index: index, Name: name, Body: node(jsast.Block)}}
}

func programOf(statements ...*jsast.Node) *jsast.Program {
	return &jsast.Program{Main: &jsast.Function{Body: node(jsast.Block, statements...)}, Functions: make([]*jsast.Function, 4)}
}

func TestEveryNameResolvesToItsOwnVariable(t *testing.T) {
	outer, o := local("x"), global("o")
	for want, statements := range map[string][]*jsast.Node{
		"let name2 = o.name;\nname();\n":            {declare(jsast.Let, local(""), dot(o, "name")), call(global("name"))},
		"let x2;\nx();\n":                           {declare(jsast.Let, local("x")), call(global("x"))},
		"let x;\nlet x2;\n":                         {declare(jsast.Let, local("x")), declare(jsast.Let, local("x"))},
		"let x;\n{\n  let x2;\n  x();\n}\n":         {declare(jsast.Let, outer), node(jsast.Block, declare(jsast.Let, local("x")), call(outer))},
		"let x;\n{\n  let x;\n}\n":                  {declare(jsast.Let, local("x")), node(jsast.Block, declare(jsast.Let, local("x")))},
		"{\n  let x2;\n  var x;\n}\n":               {node(jsast.Block, declare(jsast.Let, local("x")), declare(jsast.Var, local("x")))},
		"let className = o.class;\n":                {declare(jsast.Let, local(""), dot(o, "class"))},
		"let aB;\n":                                 {declare(jsast.Let, local("a;b"))},
		"let key_$ = o.key;\neval();\n":             {declare(jsast.Let, local(""), dot(o, "key")), call(global("eval"))},
		"let fn = (0, function () {});\n":           {declare(jsast.Let, local(""), closure(1, ""))},
		"let f = function () {};\n":                 {declare(jsast.Let, local(""), closure(1, "f"))},
		"o({ f: function () {} }.f);\n":             {call(o, closure(1, "f"))},
		"var f2 = { f: function () {} }.f;\nf();\n": {call(global("f")), {Kind: jsast.DeclareFunction, Var: local("f").Var, Func: closure(1, "f").Func}},
	} {
		program := programOf(statements...)
		Assign(program)
		if got := string(jsast.Print(program)); got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}

func TestLabels(t *testing.T) {
	assign := func(target, value *jsast.Node) *jsast.Node {
		return node(jsast.Expression, node(jsast.Assign, target, value))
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
