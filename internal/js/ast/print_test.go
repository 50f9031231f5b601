package ast

import (
	"math"
	"strings"
	"testing"
)

func node(kind Kind, kids ...*Node) *Node { return &Node{Kind: kind, Kids: kids} }

func operation(kind Kind, op Op, kids ...*Node) *Node { return &Node{Kind: kind, Op: op, Kids: kids} }

func flagged(n *Node, flags Flags) *Node {
	n.Flags |= flags
	return n
}

func name(text string) *Node        { return &Node{Kind: Identifier, Var: &Variable{Name: text}} }
func text(text string) *Node        { return &Node{Kind: String, Text: text} }
func number(value float64) *Node    { return &Node{Kind: Number, Num: value} }
func dot(n *Node, key string) *Node { return node(Member, n, text(key)) }
func do(n *Node) *Node              { return node(Expression, n) }

func arrow(body ...*Node) *Node {
	return &Node{Kind: Closure, Func: &Function{Arrow: true, Params: []*Node{name("x")}, Body: node(Block, body...)}}
}

func programOf(statements ...*Node) *Program {
	return &Program{Main: &Function{Body: node(Block, statements...)}}
}

func TestBracketsAndEscapes(t *testing.T) {
	a, b, c := name("a"), name("b"), name("c")
	optional := func() *Node { return node(Chain, flagged(dot(a, "b"), Optional)) }
	for want, n := range map[string]*Node{
		"(a?.b).c":                    dot(optional(), "c"),
		"(a?.b)()":                    node(Call, optional()),
		"new (a())()":                 node(New, node(Call, a)),
		"new (a().b)()":               node(New, dot(node(Call, a), "b")),
		"-(-a)":                       operation(Unary, Negate, operation(Unary, Negate, a)),
		"-(-1)":                       operation(Unary, Negate, number(-1)),
		"(-1) ** 2":                   operation(Binary, Power, number(-1), number(2)),
		"(a ** b) ** c":               operation(Binary, Power, operation(Binary, Power, a, b), c),
		"a ?? (b || c)":               operation(Binary, Coalesce, a, operation(Binary, Or, b, c)),
		"a + (b + c)":                 operation(Binary, Add, a, operation(Binary, Add, b, c)),
		"a - b + c":                   operation(Binary, Add, operation(Binary, Subtract, a, b), c),
		"for ((a in b); ;) {}":        node(For, operation(Binary, In, a, b), nil, nil, node(Block)),
		"for ((async) of a) {}":       node(ForOf, name("async"), a, node(Block)),
		"({}).a;":                     do(dot(node(Object), "a")),
		"({ a } = b);":                do(node(Assign, node(ObjectPattern, operation(Property, Init, text("a"), a)), b)),
		"(let)[0];":                   do(node(Member, name("let"), number(0))),
		`("use strict");`:             do(text("use strict")),
		"(1).a":                       dot(number(1), "a"),
		"-0":                          number(math.Copysign(0, -1)),
		"1e21":                        number(1e21),
		"1.5e-7":                      number(1.5e-7),
		"(0, a.b)()":                  node(Call, node(Sequence, number(0), dot(a, "b"))),
		"(x) => ({})":                 arrow(node(Return, node(Object))),
		"[a, ,]":                      node(Array, a, node(Hole)),
		"{ __proto__: __proto__ }":    node(Object, operation(Property, Init, text("__proto__"), name("__proto__"))),
		`a["b c"]`:                    dot(a, "b c"),
		`'"\n\u2028\ud800\x1b'`:       text("\"\n\u2028\xed\xa0\x80\x1b"),
		"`\\`\\${${a}\\\\`":           node(Template, text("`${"), a, text(`\`)),
		"a$3b$b":                      name("a;b"),
		"$if$":                        name("if"),
		"// a\n// b\\u2028c":          {Kind: Comment, Text: "a\nb\u2028c"},
		`/[/]\//g`:                    node(RegExp, text(`[/]\/`), text("g")),
		`new RegExp("a/;b")`:          node(RegExp, text("a/;b"), text("")),
		`new RegExp("(", "gg")`:       node(RegExp, text("("), text("gg")),
		"%jump(r3, a)":                {Kind: FirstPrivateKind, Text: "jump", Kids: []*Node{{Var: &Variable{Key: Key{Kind: Register, Index: 3}}}, a}},
		"a((x) => {\n  debugger;\n})": node(Call, a, arrow(node(Debugger))),
	} {
		if got := n.String(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestLiteralsWhoseNamesAreTaken(t *testing.T) {
	local := func(text string) *Node {
		return operation(Declare, Var, &Node{Var: &Variable{Name: text, Key: Key{Kind: Slot}}})
	}
	program := programOf(local("undefined"), local("NaN"), local("Infinity"),
		do(node(Array, node(Undefined), number(math.NaN()), number(math.Inf(-1)))))
	if got := string(Print(program)); !strings.HasSuffix(got, "[void 0, (0 / 0), -1e999];\n") {
		t.Error(got)
	}
}

func TestLongLinesAreBroken(t *testing.T) {
	long := func(prefix string) *Node { return name(prefix + "WithAVeryLongNameIndeed") }
	then := func(n *Node, key string) *Node { return node(Call, dot(n, key), arrow(node(Return, name("x")))) }
	condition := func() *Node {
		return operation(Binary, And, operation(Binary, And, long("first"), long("second")), long("third"))
	}
	got := string(Print(programOf(
		do(node(Call, name("f"), long("first"), long("second"), long("third"))),
		do(node(Call, name("f"), long("first"), node(Object, operation(Property, Init, text("a"), long("second")), node(Spread, long("third"))))),
		do(then(then(then(name("items"), "map"), "filter"), "forEach")),
		do(node(Call, dot(name("items"), "map"), arrow(node(Return, node(Call, long("first"), long("second"), name("anotherOne")))))),
		node(If, condition(), node(Block, node(Return, condition()))),
		operation(Declare, Const, name("value"), node(Conditional, long("first"), long("second"), long("third"))),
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
	inner := do(node(Call, member, node(Object, operation(Property, Init, text("a"), a))))
	callback := arrow(inner)
	program := programOf(operation(Declare, Let, a, callback))
	out := NewPrinter(program).Program(Options{
		Tokens: true, ExpressionSpans: true,
		FunctionComment:  func(f *Function) string { return map[*Function]string{callback.Func: "outer"}[f] },
		StatementComment: func(n *Node, _ *Function) string { return map[*Node]string{inner: "inner"}[n] },
	})
	if want := "// ✎ outer\nlet a = (x) => {\n  // ✎ inner\n  a.b({ a });\n};\n"; string(out.Text) != want {
		t.Fatalf("%s", out.Text)
	}
	var uses []Token
	for _, token := range out.Tokens {
		if token.Var == a.Var && string(out.Text[token.Start:token.End]) == "a" {
			uses = append(uses, token)
		}
	}
	if len(uses) != 3 || uses[0].Role != Declares || uses[0].Func != program.Main || uses[1].Func != callback.Func || !uses[2].Shorthand {
		t.Errorf("the uses of a: %+v", uses)
	}
	texts := map[*Node]string{}
	for _, span := range out.Spans {
		texts[span.Node] = string(out.Text[span.Start:span.End])
	}
	if texts[member] != "a.b" || texts[inner] != "a.b({ a });" || !strings.HasPrefix(texts[callback], "(x) => {") {
		t.Errorf("the spans: %v", texts)
	}
}
