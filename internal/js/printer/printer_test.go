package printer

import (
	"math"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/js/ast"
)

func node(kind ast.Kind, kids ...*ast.Node) *ast.Node { return ast.Make(kind, kids...) }

func operation(kind ast.Kind, op ast.Op, kids ...*ast.Node) *ast.Node {
	return ast.Operation(kind, op, kids...)
}

func flagged(n *ast.Node, flags ast.Flags) *ast.Node {
	n.Flags |= flags
	return n
}

func name(text string) *ast.Node {
	return ast.NewIdentifier(&ast.Variable{Name: text})
}
func text(text string) *ast.Node            { return ast.NewString(text) }
func number(value float64) *ast.Node        { return ast.NewNumber(value) }
func dot(n *ast.Node, key string) *ast.Node { return node(ast.Member, n, text(key)) }
func do(n *ast.Node) *ast.Node              { return node(ast.Expression, n) }

func arrow(body ...*ast.Node) *ast.Node {
	return ast.NewClosure(&ast.Function{Arrow: true, Params: []*ast.Node{name("x")}, Body: node(ast.Block, body...)})
}

func programOf(statements ...*ast.Node) *ast.Program {
	return &ast.Program{Main: &ast.Function{Body: node(ast.Block, statements...)}}
}

func TestBracketsAndEscapes(t *testing.T) {
	a, b, c := name("a"), name("b"), name("c")
	unfinished := node(ast.FirstPrivateKind, ast.NewIdentifier(&ast.Variable{Key: ast.Key{Kind: ast.Register, Index: 3}}), a)
	unfinished.SetText("jump")
	optional := func() *ast.Node { return node(ast.Chain, flagged(dot(a, "b"), ast.Optional)) }
	for want, n := range map[string]*ast.Node{
		"(a?.b).c":                    dot(optional(), "c"),
		"(a?.b)()":                    node(ast.Call, optional()),
		"new (a())()":                 node(ast.New, node(ast.Call, a)),
		"new (a().b)()":               node(ast.New, dot(node(ast.Call, a), "b")),
		"-(-a)":                       operation(ast.Unary, ast.Negate, operation(ast.Unary, ast.Negate, a)),
		"-(-1)":                       operation(ast.Unary, ast.Negate, number(-1)),
		"(-1) ** 2":                   operation(ast.Binary, ast.Power, number(-1), number(2)),
		"(a ** b) ** c":               operation(ast.Binary, ast.Power, operation(ast.Binary, ast.Power, a, b), c),
		"a ?? (b || c)":               operation(ast.Binary, ast.Coalesce, a, operation(ast.Binary, ast.Or, b, c)),
		"a + (b + c)":                 operation(ast.Binary, ast.Add, a, operation(ast.Binary, ast.Add, b, c)),
		"a - b + c":                   operation(ast.Binary, ast.Add, operation(ast.Binary, ast.Subtract, a, b), c),
		"for ((a in b); ;) {}":        node(ast.For, operation(ast.Binary, ast.In, a, b), nil, nil, node(ast.Block)),
		"for ((async) of a) {}":       node(ast.ForOf, name("async"), a, node(ast.Block)),
		"({}).a;":                     do(dot(node(ast.Object), "a")),
		"({ a } = b);":                do(node(ast.Assign, node(ast.ObjectPattern, operation(ast.Property, ast.Init, text("a"), a)), b)),
		"(let)[0];":                   do(node(ast.Member, name("let"), number(0))),
		`("use strict");`:             do(text("use strict")),
		"(1).a":                       dot(number(1), "a"),
		"-0":                          number(math.Copysign(0, -1)),
		"1e21":                        number(1e21),
		"1.5e-7":                      number(1.5e-7),
		"(0, a.b)()":                  node(ast.Call, node(ast.Sequence, number(0), dot(a, "b"))),
		"(x) => ({})":                 arrow(node(ast.Return, node(ast.Object))),
		"[a, ,]":                      node(ast.Array, a, node(ast.Hole)),
		"{ __proto__: __proto__ }":    node(ast.Object, operation(ast.Property, ast.Init, text("__proto__"), name("__proto__"))),
		`a["b c"]`:                    dot(a, "b c"),
		`'"\n\u2028\ud800\x1b'`:       text("\"\n\u2028\xed\xa0\x80\x1b"),
		"`\\`\\${${a}\\\\`":           node(ast.Template, text("`${"), a, text(`\`)),
		"a$3b$b":                      name("a;b"),
		"$if$":                        name("if"),
		"// a\n// b\\u2028c":          ast.NewComment("a\nb\u2028c"),
		`/[/]\//g`:                    node(ast.RegExp, text(`[/]\/`), text("g")),
		`new RegExp("a/;b")`:          node(ast.RegExp, text("a/;b"), text("")),
		`new RegExp("(", "gg")`:       node(ast.RegExp, text("("), text("gg")),
		"%jump(r3, a)":                unfinished,
		"a((x) => {\n  debugger;\n})": node(ast.Call, a, arrow(node(ast.Debugger))),
	} {
		if got := Text(n); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestLiteralsWhoseNamesAreTaken(t *testing.T) {
	local := func(text string) *ast.Node {
		return operation(ast.Declare, ast.Var, ast.NewIdentifier(&ast.Variable{Name: text, Key: ast.Key{Kind: ast.Slot}}))
	}
	program := programOf(local("undefined"), local("NaN"), local("Infinity"),
		do(node(ast.Array, node(ast.Undefined), number(math.NaN()), number(math.Inf(-1)))))
	if got := string(Print(program)); !strings.HasSuffix(got, "[void 0, (0 / 0), -1e999];\n") {
		t.Error(got)
	}
}

func TestLongLinesAreBroken(t *testing.T) {
	long := func(prefix string) *ast.Node { return name(prefix + "WithAVeryLongNameIndeed") }
	then := func(n *ast.Node, key string) *ast.Node {
		return node(ast.Call, dot(n, key), arrow(node(ast.Return, name("x"))))
	}
	condition := func() *ast.Node {
		return operation(ast.Binary, ast.And, operation(ast.Binary, ast.And, long("first"), long("second")), long("third"))
	}
	got := string(Print(programOf(
		do(node(ast.Call, name("f"), long("first"), long("second"), long("third"))),
		do(node(ast.Call, name("f"), long("first"), node(ast.Object, operation(ast.Property, ast.Init, text("a"), long("second")), node(ast.Spread, long("third"))))),
		do(then(then(then(name("items"), "map"), "filter"), "forEach")),
		do(node(ast.Call, dot(name("items"), "map"), arrow(node(ast.Return, node(ast.Call, long("first"), long("second"), name("anotherOne")))))),
		node(ast.If, condition(), node(ast.Block, node(ast.Return, condition()))),
		operation(ast.Declare, ast.Const, name("value"), node(ast.Conditional, long("first"), long("second"), long("third"))),
	)))
	const want = `f(
  firstWithAVeryLongNameIndeed,
  secondWithAVeryLongNameIndeed,
  thirdWithAVeryLongNameIndeed,
);
f(firstWithAVeryLongNameIndeed, {
  a: secondWithAVeryLongNameIndeed,
  ...thirdWithAVeryLongNameIndeed,
});
items
  .map((x) => x)
  .filter((x) => x)
  .forEach((x) => x);
items.map((x) =>
  firstWithAVeryLongNameIndeed(secondWithAVeryLongNameIndeed, anotherOne),
);
if (
  firstWithAVeryLongNameIndeed &&
  secondWithAVeryLongNameIndeed &&
  thirdWithAVeryLongNameIndeed
) {
  return (
    firstWithAVeryLongNameIndeed &&
    secondWithAVeryLongNameIndeed &&
    thirdWithAVeryLongNameIndeed
  );
}

const value = firstWithAVeryLongNameIndeed
  ? secondWithAVeryLongNameIndeed
  : thirdWithAVeryLongNameIndeed;
`
	if got != want {
		t.Error(got)
	}
}

func TestTokensAndSpansLeadBackToTheTree(t *testing.T) {
	a := name("a")
	member := dot(a, "b")
	inner := do(node(ast.Call, member, node(ast.Object, operation(ast.Property, ast.Init, text("a"), a))))
	callback := arrow(inner)
	program := programOf(operation(ast.Declare, ast.Let, a, callback))
	out := New(program).Program(Options{
		Tokens: true, ExpressionSpans: true,
		FunctionComment:  func(f *ast.Function) string { return map[*ast.Function]string{callback.Func(): "outer"}[f] },
		StatementComment: func(n *ast.Node, _ *ast.Function) string { return map[*ast.Node]string{inner: "inner"}[n] },
	})
	if want := "// ✎ outer\nlet a = (x) => {\n  // ✎ inner\n  a.b({ a });\n};\n"; string(out.Text) != want {
		t.Fatalf("%s", out.Text)
	}
	var uses []Token
	for _, token := range out.Tokens {
		if token.Var == a.Var() && string(out.Text[token.Start:token.End]) == "a" {
			uses = append(uses, token)
		}
	}
	if len(uses) != 3 || uses[0].Role != Declares || uses[0].Func != program.Main || uses[1].Func != callback.Func() || !uses[2].Shorthand {
		t.Errorf("the uses of a: %+v", uses)
	}
	texts := map[*ast.Node]string{}
	for _, span := range out.Spans {
		texts[span.Node] = string(out.Text[span.Start:span.End])
	}
	if texts[member] != "a.b" || texts[inner] != "a.b({ a });" || !strings.HasPrefix(texts[callback], "(x) => {") {
		t.Errorf("the spans: %v", texts)
	}
}
