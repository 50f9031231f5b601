//go:build !wine

package diff_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/app/diff"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/testing/apptest"
	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/nodetest"
	"github.com/jscls/jscls/internal/verify"
)

// nearTwins differ in one flag of one node, or in a function's heading.
var nearTwins = [][2]string{
	{`exports.f = (o) => o.n++`, `exports.f = (o) => ++o.n`},
	{`exports.f = class { run() {} }`, `exports.f = class { static run() {} }`},
	{`exports.f = (o) => o?.a.b`, `exports.f = (o) => o?.a?.b`},
	{`exports.f = (o) => o?.a()`, `exports.f = (o) => o?.a?.()`},
	{`exports.f = function* (o) { yield o; }`, `exports.f = function* (o) { yield* o; }`},
	{`exports.f = async (o) => { for (const a of o) g(a); }`, `exports.f = async (o) => { for await (const a of o) g(a); }`},
	{`exports.f = function (o) { g(o); }`, `exports.f = function* (o) { g(o); }`},
	{`exports.f = function (o) { g(o); }`, `exports.f = (o) => { g(o); }`},
	{`exports.f = (o) => g(o)`, `exports.f = (o, p) => g(o)`},
	{`exports.f = () => g(1n)`, `exports.f = () => g(2n)`},
	{`exports.f = () => g(/a/g)`, `exports.f = () => g(/a/i)`},
	{`exports.f = (o) => g(o(), 1)`, `exports.f = (o) => g(o(1))`},
	{`exports.f = (o) => ({ __proto__: o })`, `exports.f = (o) => ({ ["__proto__"]: o })`},
	{"// module\nconst a = g(); export { a };", "// module\nconst a = g(); export { a as b };"},
	{"// module\nexport default function () { g(1); }", "// module\nexport default function () { g(2); }"},
	{"// module\nfunction a() {} g(a);", "// module\nexport function a() {} g(a);"},
}

func TestNearTwinsDiffer(t *testing.T) {
	var sources []string
	for _, twins := range nearTwins {
		sources = append(sources, twins[:]...)
	}
	caches := nodetest.Compile(t, sources...)
	script := func(i int) diff.Side { return diff.SideOf(apptest.Script(t, "app.js", sources[i])) }
	for i := 0; i < len(sources); i += 2 {
		for _, changes := range [][]diff.Change{
			diff.Caches(t.Context(), side(t, caches[i]), side(t, caches[i+1])), diff.Caches(t.Context(), script(i), script(i+1)),
		} {
			if !slices.ContainsFunc(changes, func(c diff.Change) bool { return c.Before != c.After }) {
				t.Errorf("%q gives %+v", sources[i:i+2], changes)
			}
		}
	}
}

func kindsAndNames(changes []diff.Change) (all []string) {
	for _, change := range changes {
		all = append(all, change.Kind+" "+change.Name)
	}
	return all
}

func TestAFunctionInDoubtIsNeverUnchanged(t *testing.T) {
	caches := nodetest.Compile(t, store, "\n"+store)
	for name, doubt := range map[string]func(*verify.Verdict, *ast.Function) []*ast.Function{
		"unverified": func(v *verify.Verdict, _ *ast.Function) []*ast.Function { v.Status = verify.Unverified; return nil },
		"differing": func(v *verify.Verdict, f *ast.Function) []*ast.Function {
			v.Status = verify.Differs
			return []*ast.Function{f}
		},
	} {
		code := apptest.Cache(t, "app.jsc", caches[0])
		save := slices.IndexFunc(code.Program.Functions, func(f *ast.Function) bool { return f != nil && f.Name == "save" })
		code.Program.Marked = doubt(&code.Program.Verdicts[save], code.Program.Functions[save])
		doubted, sure := diff.SideOf(code), side(t, caches[1])
		got := kindsAndNames(slices.Concat(diff.Caches(t.Context(), doubted, sure), diff.Caches(t.Context(), sure, doubted)))
		if !slices.Equal(got, []string{"unknown save", "unknown save"}) {
			t.Errorf("an %s function gives %q", name, got)
		}
	}
}

func TestWhatIsInsideAFunctionThatWasGivenUpIsNotRemoved(t *testing.T) {
	caches := nodetest.Compile(t, store, "\n"+store)
	code := apptest.Cache(t, "app.jsc", caches[0])
	watch := code.Program.Functions[slices.IndexFunc(code.Program.Functions, func(f *ast.Function) bool { return f != nil && f.Name == "watch" })]
	watch.Failure, watch.Body, code.Program.GivenUp = "a test", ast.Make(ast.Block), []*ast.Function{watch}
	if got := kindsAndNames(diff.Caches(t.Context(), side(t, caches[1]), diff.SideOf(code))); !slices.Equal(got, []string{"unknown watch"}) {
		t.Errorf("got %q", got)
	}
}

func TestObfuscatorSeedsDifferInNothing(t *testing.T) {
	for _, preset := range []string{"default", "medium-obfuscation", "high-obfuscation"} {
		t.Run(preset, func(t *testing.T) {
			obfuscated := func(source string, seed int) string {
				return builders.Must(t, source, builders.Obfuscator(4, preset, seed))
			}
			caches := nodetest.Compile(t, obfuscated(store, 1), obfuscated(store, 2), obfuscated(edited(`"utf8"`, `"latin1"`), 3))
			first := side(t, caches[0])
			if changes := diff.Caches(t.Context(), first, side(t, caches[1])); changes != nil {
				t.Errorf("two seeds give %+v", changes)
			}
			changes := diff.Caches(t.Context(), first, side(t, caches[2]))
			if len(changes) != 1 || changes[0].Name != "load" || !strings.Contains(changes[0].After, "latin1") {
				t.Errorf("an edit gives %+v", changes)
			}
		})
	}
}
