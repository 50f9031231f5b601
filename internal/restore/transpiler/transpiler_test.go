package transpiler_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/parse"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/restoretest"
)

// asTSCModule makes hand-written ES5 look as if tsc had been at work around it.
const asTSCModule = `"use strict"; Object.defineProperty(exports, "__esModule", { value: true }); exports.unused = void 0;`

// Each program has a shape that a transpiler writes too, and would behave differently if it were taken for that.
func TestLookAlikesKeepTheirBehaviour(t *testing.T) {
	const base = `var Base = (function () { function Base() { this.a = 1; } Base.prototype.m = function () { return 2; }; return Base; })();`
	node := newNode(t)
	for name, source := range map[string]string{
		"a base that is called": base + `function Heir() { Base.call(this); } log(new Heir().a);`,
		"a base of an unknown helper's heir": base + `function link(d, b) { d.prototype = Object.create(b.prototype); }
			var Heir = (function (_super) { link(Heir, _super); function Heir() { return _super.call(this) || this; } return Heir; })(Base);
			log(new Heir().a, new Heir().m());`,
		"a base that is an export": base + `exports.Base = Base; function Heir() { exports.Base.call(this); }
			require("util").inherits(Heir, exports.Base); log(new Heir().a);`,
		"a base of a hand-written heir": base + `exports.Base = Base; function Heir() { exports.Base.call(this); }
			Heir.prototype = Object.create(exports.Base.prototype); log(new Heir().a);`,
		"a constructor that needs no new": `var P = (function () { function P() { if (!(this instanceof P)) return new P(); this.a = 1; }
			P.prototype.m = function () {}; return P; })(); log([P].map(function (f) { return f(); })[0].a);`,
		"a static function that is constructed": `var P = (function () { function P() {} P.Inner = function () { this.a = 1; }; return P; })();
			log(new P.Inner().a);`,
		"a prototype that is replaced":  `var P = (function () { function P() {} P.prototype = { m: 1 }; return P; })(); log(new P().m);`,
		"apply with no array":           `function f(g, a) { return g.apply(void 0, a); } f(log); f(log, { length: 1, 0: 5 });`,
		"indexes of no array":           `function f(g) { var _a = g(), x = _a[0], y = _a[1]; log(x, y); log(y, x); } f(function () { return { 0: 1 }; });`,
		"a copy of __proto__":           `log(Object.assign({}, JSON.parse('{"__proto__": {"a": 1}}')).a);`,
		"concat of two values":          `log("".concat(boxed(1), log(2)));`,
		"a closure that is constructed": `function f() { var _this = this; var C = function () { log(_this.a); }; new C(); new C(); } f.call({ a: 1 });`,
		"a closure with its own this":   `function f() { var _this = this; return { a: 2, m: function () { log(_this.a, this.a); } }; } f.call({ a: 1 }).m();`,
		"an enum in two parts": `var E; (function (E) { E[E.A = 0] = "A"; })(E || (E = {})); log(E.A);
			(function (E) { E[E.B = 1] = "B"; })(E || (E = {})); log(E);`,
		"a default that reads a local": `function f(a) { if (a === void 0) a = g; function g() { return b; } var b = 3; return a(); } log(f());`,
		"an element that changes":      `function f(x) { for (var _i = 0, x_1 = x; _i < x_1.length; _i++) { x[0] = 9; log(x_1[_i]); } } f([1, 2]);`,
	} {
		t.Run(name, func(t *testing.T) {
			source = asTSCModule + source
			restored, err := restoretest.Through(node, source)
			if err != nil {
				t.Fatal(err)
			}
			if err := restoretest.BehavesAsOneOf(node, restored.Text, source); err != nil {
				t.Errorf("%v\n%s", err, restored.Text)
			}
		})
	}
}

const usesHelpers = `import path from "path";
export class Store extends Error {
	#count = 0;
	limit = 3;
	async add(...items) { for (const [key, value] of items) this.#count += await path.join(key, ...value); return { ...this, more: 1 }; }
}`

// Each block of the helpers, and of the loop's own lowering, is given an effect in turn.
func TestAnEffectInAHelperStaysInTheText(t *testing.T) {
	for _, transpiler := range restoretest.Transpilers {
		built, edits := builders.Must(t, usesHelpers, transpiler), 0
		for seed := 0; ; seed += 7 {
			edited, isEdited := withEffect(t, built, seed)
			if !isEdited {
				break
			}
			restored, err := restoretest.Through(nil, edited)
			if edits++; err != nil {
				t.Fatalf("%v, block %d: %v", transpiler, seed, err)
			}
			if !effect.MatchString(restored.Text) {
				t.Errorf("%v, block %d: the effect is gone from:\n%s", transpiler, seed, edited)
			}
		}
		if edits < 3 {
			t.Errorf("%v: only %d edits", transpiler, edits)
		}
	}
}

// The effect has only words that helpers have too, so that it is the digest which tells.
var effect = regexp.MustCompile(`Object\.prototype\.value = 7\b`)

func withEffect(t *testing.T, source string, block int) (edited string, isEdited bool) {
	program, err := parse.Text(source, ast.CommonJS)
	if err != nil {
		t.Fatal(err)
	}
	program.Main.RewriteStatements(func(list []*ast.Node, at ast.Place) []*ast.Node {
		if block--; block != -1 {
			return list
		}
		isEdited = true
		return append([]*ast.Node{restoretest.Parse(t, `Object.prototype.value = 7;`).Main.Body.First()}, list...)
	})
	return string(printer.Print(program)), isEdited
}

func TestARestReadsNoKeyTwice(t *testing.T) {
	const source = `const { a, z = log(0), ...others } = spy; log(a, z, others.b);`
	if err := restoretest.TryLowered(newNode(t), source, builders.TSC("es5"), builders.Terser); err != nil {
		t.Error(err)
	}
}

func TestAnEndlessLoopBesideAHelperIsNoInlinedOne(t *testing.T) {
	const source = `var t = this && this.__importDefault || function (e) { return e && e.__esModule ? e : { default: e } };
		exports.f = function (e, n, r) { for (;;) e(t(n), r) }, exports.g = function (e, n, r) { return function (o, i) { return e + n + r + o + i } };`
	if _, err := restoretest.Through(newNode(t), source); err != nil {
		t.Error(err)
	}
}

func TestHelpersGoAndTheHeaderSaysSo(t *testing.T) {
	node := newNode(t)
	for _, chain := range [][]builders.Step{
		{builders.TSC("es5").With(builders.Options{"downlevelIteration": true})},
		{builders.Babel("es5"), builders.EsbuildMinify.With(builders.Options{"target": "es2015"})},
		{builders.SWC("es2015"), builders.Obfuscator(4, "default", 1)},
		{builders.TSC("es2015"), builders.Terser, builders.Obfuscator(5, "medium-obfuscation", 2)},
	} {
		restored, err := restoretest.Through(node, builders.Must(t, usesHelpers, chain...))
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range []string{"Built with a transpiler", "extends Error", "async add(...", "+= await", "...this"} {
			if !strings.Contains(restored.Text, want) {
				t.Errorf("%v: there is no %q in:\n%s", chain, want, restored.Text)
			}
		}
		if strings.Contains(restored.Text, "Symbol") || len(restored.Restored.Remains) > 0 {
			t.Errorf("%v: a helper is left in:\n%s", chain, restored.Text)
		}
	}
}

func TestEveryStatementLeadsToItsBytecode(t *testing.T) {
	node := newNode(t)
	for index, construct := range restoretest.Constructs() {
		transpiler := restoretest.Transpilers[index%len(restoretest.Transpilers)]
		if transpiler.Tool == "babel" {
			transpiler = builders.SWC("es5")
		}
		restored, err := restoretest.Through(node, builders.Must(t, construct.Source, transpiler))
		if err != nil {
			t.Fatal(err)
		}
		restored.Main.Walk(func(n *ast.Node) bool {
			doesWork := n.Is(ast.Call) || n.Is(ast.New) || n.Is(ast.Await) || n.Is(ast.Yield) || n.Is(ast.Member) ||
				n.Kind.IsStatement() && !n.Is(ast.Block) && !n.Is(ast.Case) && n.Func() == nil && (!n.Is(ast.Declare) || n.Value() != nil)
			if doesWork && !n.Origin.IsKnown() {
				t.Errorf("%s, %v: no origin for %s", construct.Name, transpiler, printer.Text(n))
			}
			return true
		})
	}
}
