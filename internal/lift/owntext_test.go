//go:build !wine

package lift_test

import (
	"fmt"
	"testing"

	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/roundtrip"
)

func TestOnlyTestsOfAFunctionsTextAreMarked(t *testing.T) {
	node := startNode(t)
	for source, isMarked := range map[string]bool{
		`function f() { while (f.toString().includes("\n")); }`:                                         true,
		`const g = () => 1; log(() => /\n/.test(g));`:                                                   true,
		`log(("" + function () {}).indexOf(" "));`:                                                      true,
		`log(function own() { return String(own).charCodeAt(9); });`:                                    true,
		`function A() { this.f = function () {}; } A.m = function () { r.test(this.f.toString()); };`:   true,
		`function f() {} log(() => "(" + f + ")()", f.toString());`:                                     false,
		`let n = 1; log(() => n.toString().indexOf("."), () => /a/.test(n));`:                           false,
		`log(Object.toString().includes("native"));`:                                                    false,
		`const timer = on(this, function () { timer.stop().then(log); list.push(timer); }); log(timer)`: false,
	} {
		if result := must(node.Through(source, roundtrip.Script)); len(result.Program.Marked) > 0 != isMarked {
			t.Errorf("%s gives\n%s", source, result.Text)
		}
	}
}

func TestSelfDefendingCodeIsMarked(t *testing.T) {
	const source = `function greet(name) { return "Hello, " + name; } console.log(greet("you"));`
	node := startNode(t)
	for version := 2; version <= 5; version++ {
		for _, preset := range []string{"low-obfuscation", "high-obfuscation"} {
			for _, defends := range []bool{true, false} {
				t.Run(fmt.Sprint(version, preset, defends), func(t *testing.T) {
					built := builders.Must(t, source, builders.Obfuscator(version, preset, 1).With(builders.Options{"selfDefending": defends}))
					if result := must(node.Through(built, roundtrip.CommonJS)); len(result.Program.Marked) > 0 != defends {
						t.Error(result.Text)
					}
				})
			}
		}
	}
}
