package obfuscator_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/restore/obfuscator"
	"github.com/jscls/jscls/internal/restore/transform"
	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/restoretest"
)

var presets = []string{"default", "low-obfuscation", "medium-obfuscation", "high-obfuscation"}

func TestEachPresetOfEachRelease(t *testing.T) {
	trial, err := restoretest.NewTrial(restoretest.Libraries[0], newNode(t))
	if err != nil {
		t.Fatal(err)
	}
	for release := 2; release <= 5; release++ {
		for _, preset := range presets {
			restored, ratio, err := trial.Try(builders.Obfuscator(release, preset, 1))
			if err != nil || ratio > 1.2 {
				t.Fatalf("release %d, %s: %.2f × the tokens, %v", release, preset, ratio, err)
			}
			if len(restored.Marked) > 0 {
				t.Errorf("release %d, %s: a function is still marked: %s", release, preset, restored.Marked[0].Warning)
			}
		}
	}
}

const greeting = `exports.greet = function (name) { console.log("Hello, " + name.trim(), "and welcome"); return name.length > 3; };`

func TestAnEffectInADecoderOrAGuardStays(t *testing.T) {
	node := newNode(t)
	for release := 2; release <= 5; release++ {
		source := builders.Must(t, greeting, restoretest.WithoutDeadCode(release, 1))
		for seed := range 10 {
			if err := restoretest.KeepsEffect(node, source, seed); restoretest.IsFailure(err) {
				t.Fatalf("release %d, seed %d: %v", release, seed, err)
			}
		}
	}
}

// withTable has a table that is rotated by one place. Its decoder has a statement more, and some code follows.
func withTable(inDecoder, code string) string {
	return fmt.Sprintf(`function _0x1a2b() { const _0xa11 = ["two", "one"]; _0x1a2b = function () { return _0xa11; }; return _0x1a2b(); }
		function _0x3c4d(_0xb22) { const _0xc33 = _0x1a2b(); %s return _0xc33[_0xb22 - 7]; }
		(function (_0xd44) { const _0xe55 = _0xd44(); _0xe55.push(_0xe55.shift()); })(_0x1a2b);
		%s`, inDecoder, code)
}

func TestStringTables(t *testing.T) {
	const keeps = `if (!_0x3c4d.seen) _0x3c4d.seen = {};`
	for _, c := range []struct{ name, inDecoder, code, want, remains string }{
		{"constants", "", `f(_0x3c4d(7), _0x3c4d(4 * 2));`, `^f\("one", "two"\);$`, ""},
		{"a choice", keeps, `f(_0x3c4d(g ? 7 : 8));`, `^f\(g \? "one" : "two"\);$`, ""},
		{"a comma", keeps, `f(1, _0x3c4d((g(_0x3c4d(8)), 7)));`, `^f\(1, \(g\("two"\), "one"\)\);$`, ""},
		{"one odd call", "", `f(_0x3c4d(7), _0x3c4d(g));`, `\["two", "one"\](?s:.*)shift(?s:.*)f\("one", \w+\(g\)\);$`, "not constant"},
		{"one odd call, with state", keeps, `f(_0x3c4d(7), _0x3c4d(g));`, `f\(\w+\(7\), \w+\(g\)\);$`, "not constant"},
		{"one odd call, which gets the array", `if (_0xb22 === 0) return _0xc33;`, `_0x3c4d(g).reverse(); f(_0x3c4d(7));`, `f\(\w+\(7\)\);$`, "not constant"},
		{"a decoder that counts", `_0xc33.push(_0xc33.shift());`, `f(_0x3c4d(7), _0x3c4d(7));`, `f\(\w+\(7\), \w+\(7\)\);$`, "a table"},
		{"a decoder that never ends", `for (;;) if (_0xb22 < 0) break;`, `f(_0x3c4d(7));`, `f\(\w+\(7\)\);$`, "too many steps"},
		{"a host object", `if (process.env.X) return "other";`, `f(_0x3c4d(7));`, `process\.env\.X(?s:.*)f\(\w+\(7\)\);$`, "a table"},
		{"a replaced built-in", "", `Array.prototype.shift = g; f(_0x3c4d(7));`, `f\(\w+\(7\)\);$`, "replaces the built-in"},
	} {
		restored := mustRestore(t, nil, withTable(c.inDecoder, c.code))
		remains := strings.Join(restored.Restored.Remains, "; ")
		if !regexp.MustCompile(c.want).MatchString(code(restored.Text)) || !strings.Contains(remains, c.remains) || (remains == "") != (c.remains == "") {
			t.Errorf("%s:\n%s", c.name, restored.Text)
		}
	}
}

func table(t *testing.T, step transform.Transform, pairs ...string) {
	t.Helper()
	var cases []restoretest.Case
	for index := 0; index < len(pairs); index += 2 {
		cases = append(cases, restoretest.Case{Before: pairs[index], After: pairs[index+1]})
	}
	seen := transform.Transform{Run: func(c *transform.Context) { c.Obfuscated = true }}
	restoretest.Table(t, []transform.Transform{seen, step}, cases)
}

const same = ""

func TestConstants(t *testing.T) {
	table(t, obfuscator.Constants,
		`f(0x10 * -2 + 40, "ab" + "cd" + x + "e")`, `f(8, "abcd" + x + "e")`,
		`f(x + 1 + 2, x + "a" + "b")`, same,
	)
}

func TestDeadCode(t *testing.T) {
	table(t, obfuscator.DeadCode,
		`if ("aBcDe" === "aBcDe") f(); else g()`, `f()`,
		`if ("aBcDe" === "xYzAb") { var v = g() } f(v)`, `var v; f(v)`,
		`f("aBcDe" !== "aBcDe" ? a : b)`, `f(b)`,
		`if ("aBcDe" === x) f(); else g()`, same,
	)
}

func TestFlattening(t *testing.T) {
	const loop = `const order = %s.split("|"); let i = 0;
		for (;;) { switch (order[i++]) { case "0": a(); continue; case "1": b(); continue; case "2": c(); continue } break }`
	table(t, obfuscator.Flattening,
		fmt.Sprintf(loop, `"2|0|1"`), `c(); a(); b()`,
		fmt.Sprintf(loop, `text`), same,
		fmt.Sprintf(loop, `"2|0|1"`)+`; f(i)`, same,
	)
}

func TestObjects(t *testing.T) {
	table(t, obfuscator.Objects,
		`const o = {}; o.a = 1; o.b = x; f(o)`, `f({ a: 1, b: x })`,
		`const o = {}; o.a = g(o); f(o)`, same,
		`const o = {}; o.__proto__ = x; f(o)`, same,
	)
}

func TestSpelt(t *testing.T) {
	table(t, obfuscator.Spelt,
		`f(String.fromCharCode(115, 101, 99, 114, 101, 116))`, `f("secret")`,
		`f((function (codes) { return String.fromCharCode(...codes) })([107, 101, 121]))`, `f("key")`,
		`f(Buffer.from([104, 105]).toString(), Buffer.from([104, 101, 108, 108, 111]))`, `f("hi", Buffer.from("hello"))`,
		`f(Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d]), Buffer.from([104, 105]).toString("hex"))`, same,
		`f((function (codes) { return String.fromCharCode(g(), ...codes) })([107, 101, 121]))`, same,
		`String.fromCharCode = g; f(String.fromCharCode(107, 101, 121))`, same,
	)
}

func TestAStateMachineStaysAndIsToldOf(t *testing.T) {
	restored := mustRestore(t, nil, `var a = 1, b = 2; while (a + b !== 7) switch (a + b) { case 3: f(); a += 4; break }`)
	if !strings.Contains(restored.Text, "// Not undone: a state machine") || !strings.Contains(restored.Text, "switch (") {
		t.Error(restored.Text)
	}
}

func TestAMinifierAfterTheObfuscator(t *testing.T) {
	trial, err := restoretest.NewTrial(restoretest.Libraries[0], newNode(t))
	if err != nil {
		t.Fatal(err)
	}
	for _, minifier := range []builders.Step{builders.Terser, builders.EsbuildMinify, builders.SWCMinify} {
		if _, ratio, err := trial.Try(builders.Obfuscator(4, "medium-obfuscation", 2), minifier); err != nil || ratio > 1.2 {
			t.Errorf("%s: %.2f × the tokens, %v", minifier, ratio, err)
		}
	}
}

func TestADecoyThatChangesItsOwnProxyObject(t *testing.T) {
	const source = `var _0x1a2b = { aBcDE: "one", xYzAB: "two" };
		exports.run = function () { if (_0x1a2b.aBcDE === _0x1a2b.xYzAB) { _0x1a2b = decoy(); } %s };`
	for more, isDead := range map[string]bool{"": true, `_0x1a2b.xYzAB = "one";`: false, `_0x1a2b = other();`: false, `change(_0x1a2b);`: false} {
		if text := mustRestore(t, nil, fmt.Sprintf(source, more)).Text; strings.Contains(text, "decoy") == isDead {
			t.Errorf("with %q:\n%s", more, text)
		}
	}
}

func TestAProxyObjectThatChangesItselfStays(t *testing.T) {
	const source = `var _0x1a2b = { aBcDE: "one", xYzAB: function () { return this.aBcDE = "two"; } }; _0x1a2b.xYzAB(); f(_0x1a2b.aBcDE);`
	if text := mustRestore(t, nil, source).Text; strings.Contains(text, `f("one")`) {
		t.Error(text)
	}
}
