//go:build !wine

package flow

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/js/parse"
	"github.com/jscls/jscls/internal/testing/nodetest"
)

func analysed(t *testing.T, source string) *Analysis {
	t.Helper()
	program, err := parse.File("app.js", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	a, err := Analyse(t.Context(), []*Unit{{Program: program}}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// shown is all that the global function show may be given first; "?" for what is not known.
func shown(a *Analysis) (texts []string) {
	for c := range a.Calls() {
		if !slices.ContainsFunc(a.Values(c.Callee), func(v *Value) bool { return v.IsGlobal(".show") }) {
			continue
		}
		for _, v := range a.Texts(c.Arg(0)).Defined() {
			if (v.Kind == Text || v.Kind == Literal) && !v.Partial {
				texts = append(texts, v.Text)
			} else {
				texts = append(texts, "?")
			}
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// Each is run with `flag` true and false. The tracker must give just what the runs show.
var exact = []string{
	`let v = "a"; if (flag) v = "b"; show(v)`,
	`let v; if (flag) v = "a"; else v = "b"; show(v)`,
	`if (flag) show("a"); else show("b")`,
	`let v = "a"; v = "b"; show(v)`,
	`let v = "a"; for (let i = 0; i < 2; i++) { show(v); v = "b"; }`,
	`let v = "a", i = 0; do { show(v); v = "b"; } while (++i < 2)`,
	`let v = "a"; const set = () => { v = "b"; }; if (flag) set(); show(v)`,
	`let v = "a"; switch (flag) { case true: v = "b"; default: show(v); }`,
	`let v = "a"; try { if (flag) throw 1; v = "b"; } catch { show("c"); } finally { show(v); }`,
	`let v = flag ? null : "a"; v ??= "b"; show(v)`,
	`show(flag && "a" || "b")`,
	`show(("a", "b"))`,
	"const v = 'a'; show(`${v}:${1}` + 'b'.concat('c', v))",
	`let v = "a"; v += "b"; show(v)`,
	`show(["a", ...["b", "c"]].join("-")); show(["a", "b"].join())`,
	`show(String.fromCharCode(...[104, 105])); show(String(1))`,
	`show(!0); show(!1)`,
	`const same = (v) => v; same("a"); show(same("b"))`,
	`function pick(first, second = "b") { return second; } show(pick("a")); show(pick("a", "c"))`,
	`((first, ...rest) => show(rest[1]))("a", "b", "c")`,
	`(function () { show(arguments[1]); })("a", "b")`,
	`const second = (a, b) => show(b); second(...["a", "b"]); second("c", ...["d"])`,
	`function f(v) { show(this.k + v); } f.call({ k: "a" }, "b"); f.apply({ k: "c" }, ["d"]); f.bind({ k: "e" }, "f")()`,
	`const three = (a, b, c) => show(a + b + c); three.bind(null, "a").bind(null, "b")("c")`,
	`show.bind(null, "a")("b")`,
	`Reflect.apply(show, null, ["a"]); show(Reflect.get({ k: "b", l: "c" }, "k"))`,
	`const make = (v) => () => v; make("a")(); show(make("b")())`,
	`const { k, l: [, second], m = "d", ...rest } = { k: "a", l: ["b", "c"], n: "e" }; show(k); show(second); show(m); show(rest.n)`,
	`show({ ...{ k: "a" }, k: "b" }.k); show({ __proto__: { k: "c" } }.k); show(Object.create({ k: "d" }).k)`,
	`const key = "k"; show({ [key]: "a", l: "b" }[key])`,
	`const o = { get k() { return this.l; }, set m(v) { show(v); }, l: "a" }; show(o.k); o.m = "b"`,
	`const o = Object.assign({}, { k: "a" }); Object.defineProperty(o, "l", { get: () => "b" }); show(o.k + o.l)`,
	`show(Object.defineProperty({}, "l", Object.getOwnPropertyDescriptor({ k: "a", m: "b" }, "k")).l)`,
	`const o = Object.defineProperties({}, { k: { value: "a" } }); show(Object.setPrototypeOf({}, o).k)`,
	`class A { k = "a"; static s = "s"; m() { return this.k; } } class B extends A { m() { return super.m() + B.s; } } show(new B().m())`,
	`class A { constructor(v) { this.v = v; } } class B extends A {} new B("a"); show(new B("b").v)`,
	`class A { static { this.k = "a"; } #p = "b"; m() { return this.#p; } } show(A.k + new A().m())`,
	`function A(v) { this.v = v; } A.prototype.m = function () { return this.v; }; show(Reflect.construct(A, ["a"]).m())`,
	`for (const [k, v] of Object.entries({ a: "1", b: "2" })) show(k + v)`,
	`const o = { a: "1", b: "2" }; for (const k in o) show(k + o[k]); Object.values(o).forEach(show)`,
	`const l = ["a", "b"]; for (let i = 0; i < l.length; i++) show(l[i] + l[i])`,
	`for (var i = 0, l = Object.entries({ a: "1", b: "2" }); i < l.length; i++) { var pair = l[i]; show(pair[0] + pair[1]); }`,
	`["a", "b"].map((v) => v + v).filter(Boolean).forEach((v) => show(v))`,
	`[["a"], "b"].flat().concat(["c"], "d").flatMap((v) => [v]).slice(0).forEach((v) => show(v))`,
	`const l = []; l.push("a"); l.splice(0, 0, "b"); show(l.pop()); show(l.pop())`,
	`const m = new Map([["a", "1"]]); m.set("b", "2"); show(m.get("b")); m.forEach((v, k) => show(k + v)); for (const k of m.keys()) show(k)`,
	`show(Object.fromEntries([["a", "1"], ["b", "2"]]).b); Array.from(new Set(["c"]), (v) => v + v).forEach((v) => show(v))`,
	`function* g() { yield "a"; yield* ["b"]; } for (const v of g()) show(v)`,
	`new Promise((resolve) => resolve("a")).then((v) => v + "b").finally(() => {}).then((v) => show(v))`,
	`(async () => show(await (async () => "a")()))()`,
	"((texts, v) => show(texts[1] + v))`a${'b'}c`",
	`const o = flag ? null : { k: () => "a" }; show(o?.k?.())`,
	`var s = { a: "a" }; s = { a: s.a }; s = { a: s.a }; show(s.a)`,
}

func TestValuesAreThoseOfARun(t *testing.T) {
	var runs [][]string
	nodetest.Run(t, `return input.map((source) => {
		const seen = new Set(), show = (v) => v == null || seen.add(String(v));
		for (const flag of [true, false]) vm.runInNewContext(source, { show, flag }, { microtaskMode: "afterEvaluate" });
		return [...seen].sort();
	})`, exact, &runs)
	for i, source := range exact {
		if got := shown(analysed(t, source)); !slices.Equal(got, runs[i]) || len(got) == 0 {
			t.Errorf("got %q, and a run %q:\n%s", got, runs[i], source)
		}
	}
}

func TestWhatCannotBeKnownIsNotStated(t *testing.T) {
	for _, source := range []string{
		`let n = 1; n++; show(n)`,
		`show(1 + 2)`,
		`show(1n)`,
		`if (flag) globalThis.kept = "a"; show(kept)`,
		`exports.f = (v) => show(v); exports.f("a")`,
		`const f = (v) => show(v); f("a"); require("other")(f)`,
		`const o = {}; require("other")(o); show(o.k)`,
		`const o = { k: "a" }; require("other")(o); show(o.k)`,
		`const l = ["a", "b"]; l.reverse(); show(l.join())`,
		`const l = ["a", "b"]; l.push("c"); show(l.join())`,
		`let v = "a"; while (flag) v += "a"; show(v)`,
		`try { other(); } catch (thrown) { show(thrown); }`,
	} {
		if got := shown(analysed(t, source)); !slices.Contains(got, "?") {
			t.Errorf("got only %q:\n%s", got, source)
		}
	}
}

func TestArgumentsKeepTheirNodesPastCall(t *testing.T) {
	var got []string
	for c := range analysed(t, `show.call("this", "a", "b"); setTimeout(show, "delay", "c"); show.apply(null, ["d"])`).Calls() {
		if c.Parent != nil {
			got = append(got, c.ArgNode(0).Text())
		}
	}
	if slices.Sort(got); !slices.Equal(got, []string{"", "a", "c"}) {
		t.Errorf("got %q", got)
	}
}

// tangles are lines that each build on the one before, in ways that multiply paths, values or frames.
var tangles = map[string]string{
	"one variable":  "s = { a: s.a, b: s };",
	"texts":         "var t%[1]d = t%[2]d + t%[2]d;",
	"spreads":       "var o%[1]d = { ...o%[2]d, ...o%[2]d, a: o%[2]d, b: o%[2]d };",
	"calls":         "function f%[1]d(x) { return f%[2]d(f%[2]d({ x })) || f%[2]d(x); }",
	"one table":     "table[key()] = (x) => table[x.k](x, %[1]d, %[2]d);",
	"lists":         "list = list.map((x) => [x, list]).concat(list);",
	"subclasses":    "class C%[1]d extends C%[2]d { m(x) { return super.m(this.m(new C%[1]d(x))); } }",
	"nested loops":  "{ const next = new Map(map); for (const [k, v] of map) for (const [l] of next) next.set(l, k + v); map = next; }",
	"a shared list": "shared.push({ run(x) { shared.forEach((one) => one.run(x)); } });",
}

func tangled(line string, count int) string {
	var source strings.Builder
	source.WriteString(`var s = { a: 1 }, t0 = "a", o0 = {}, table = {}, list = [1], shared = [], map = new Map([["a", "b"]]); function f0(x) { return x; } class C0 {}` + "\n")
	for i := 1; i <= count; i++ {
		source.WriteString(strings.NewReplacer("%[1]d", fmt.Sprint(i), "%[2]d", fmt.Sprint(i-1)).Replace(line) + "\n")
	}
	return source.String()
}

func TestTanglesEndWithinTheirBudget(t *testing.T) {
	for name, line := range tangles {
		a := analysed(t, tangled(line, 150))
		if a.steps > overtime*a.mostSteps+a.mostSteps/10 {
			t.Errorf("%s takes %d steps of %d", name, a.steps, a.mostSteps)
		}
		t.Log(name, a.steps, a.Exhausted)
	}
}

func TestACancelledAnalysisStops(t *testing.T) {
	program, err := parse.File("app.js", []byte(tangled(tangles["calls"], 10)))
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	resolve := func(*Unit, string) *Unit { cancel(); return nil }
	required, _ := parse.File("main.js", []byte(`require("./a")`))
	_, err = Analyse(ctx, []*Unit{{Program: required}, {Program: program}}, Options{Resolve: resolve})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
