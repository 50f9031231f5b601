//go:build !wine

package lift_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/parse"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/testing/nodetest"
	"github.com/jscls/jscls/internal/testing/oracle"
	"github.com/jscls/jscls/internal/testing/roundtrip"
)

const testdata = "../../testdata"

func startNode(t testing.TB) *roundtrip.Node {
	node := roundtrip.NewNode("node", "node")
	t.Cleanup(node.Close)
	return node
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// imports are the modules that testdata/programs/module.mjs names.
var imports = map[string]string{
	"storage":     `export default "fallback"; export const readFile = (name) => log("read", name) && 0, writeFile = log;`,
	"paths":       `export const join = log;`,
	"side-effect": `log("side effect");`,
	"everything":  `export const all = 1;`,
	"tools":       `export const tool = 2;`,
	"helpers":     `export const helper = 3, other = 4;`,
	"plugin":      `export default 5;`,
}

func TestFixturesOfEveryBuildBehaveLikeTheirSources(t *testing.T) {
	node := startNode(t)
	tried := map[string]error{} // most builds give the same text
	for _, fixture := range must(oracle.Fixtures()) {
		t.Run(fixture.Build.Name+"/"+fixture.Name, func(t *testing.T) {
			cache := must(load.Open(context.Background(), load.Request{Path: fixture.Path}))
			result, err := roundtrip.DecompileLoaded(cache)
			if err != nil {
				t.Fatal(err)
			}
			form := map[oracle.Mode]roundtrip.Form{oracle.Script: roundtrip.Script, oracle.Module: roundtrip.Module}[fixture.Mode]
			if form == "" {
				form = roundtrip.CommonJS
			}
			if result.Form() != form {
				t.Fatalf("it is printed as %s", result.Form())
			}
			if _, isKnown := tried[result.Text]; !isKnown {
				// What was never compiled, or has a name that is not known, cannot run.
				if fixture.Mode == oracle.Lazy || cache.ReadOnly.Named < cache.ReadOnly.Total {
					_, tried[result.Text] = node.Compile(result.Text, form)
				} else {
					source := string(must(os.ReadFile(fixture.Source)))
					tried[result.Text] = node.Compare(roundtrip.Request{Source: source, Form: form, Imports: imports, Exercise: true}, result)
				}
			}
			if err := tried[result.Text]; err != nil {
				t.Error(err)
			}
			for _, f := range result.Program.GivenUp {
				if !cache.Functions[f.Index].IsLazy {
					t.Errorf("%q was given up: %s", f.Name, f.Failure)
				}
			}
		})
	}
}

func TestRandomProgramsBehaveTheSame(t *testing.T) {
	const programs, mostFailures = 400, 3
	node, failures, declared := startNode(t), 0, 0
	for seed := 1; seed <= programs && failures < mostFailures; seed++ {
		program := node.Random(seed)
		if err := node.Try(program.String()); errors.Is(err, roundtrip.ErrDeclared) {
			t.Logf("seed %d: %.200v", seed, err)
			declared++
		} else if err != nil {
			t.Errorf("seed %d: %v", seed, node.Shrunken(program, err))
			failures++
		}
	}
	if declared > programs/100 {
		t.Errorf("%d programs have a function that is given up or marked", declared)
	}
}

// eachCase runs a test for each source in the archives that match a pattern. A source's
// extension says whether it is a script (.js), CommonJS (.cjs) or a module (.mjs).
func eachCase(t *testing.T, pattern string, test func(*testing.T, roundtrip.Request)) {
	paths := must(filepath.Glob(filepath.Join(testdata, "decompile", pattern)))
	if len(paths) == 0 {
		t.Fatal("nothing matches", pattern)
	}
	for _, path := range paths {
		for _, file := range must(txtar.ParseFile(path)).Files {
			t.Run(fmt.Sprint(strings.TrimSuffix(filepath.Base(path), ".txtar"), "/", file.Name), func(t *testing.T) {
				test(t, roundtrip.Request{Source: string(file.Data), Form: roundtrip.FormOf(file.Name), Imports: imports})
			})
		}
	}
}

func TestSourcesComeBackAsThemselves(t *testing.T) {
	node := startNode(t)
	eachCase(t, "exact/*.txtar", func(t *testing.T, request roundtrip.Request) {
		result, err := node.Through(request.Source, request.Form)
		if err != nil {
			t.Fatal(err)
		}
		result.Program.Header = nil // which names are inferred depends on the Node
		takeLostNames(result.Program.Main, must(parse.Text(request.Source, result.Program.Form)).Main)
		if text := string(printer.Print(result.Program.Program)); text != request.Source {
			t.Error(udiff.Unified("source", "decompiled", request.Source, text))
		}
	})
}

// takeLostNames gives each variable with a made-up name that of the source's in the same place.
func takeLostNames(decompiled, source *ast.Function) {
	variables := func(f *ast.Function) (all []*ast.Variable) {
		ast.Walk(f.Body, func(n *ast.Node) bool {
			if n.Is(ast.Identifier) && !slices.Contains(all, n.Var()) {
				all = append(all, n.Var())
			}
			return true
		})
		return all
	}
	written := variables(source)
	for index, v := range variables(decompiled) {
		if v.Source == ast.MadeUp && index < len(written) {
			v.Name = written[index].Name
		}
	}
}

func TestTrickyProgramsBehaveTheSame(t *testing.T) {
	node := startNode(t)
	eachCase(t, "*.txtar", func(t *testing.T, request roundtrip.Request) {
		result, err := node.Through(request.Source, request.Form)
		if err != nil {
			t.Fatal(err)
		}
		if err := node.Compare(request, result); err != nil {
			t.Errorf("%v\n%s", err, result.Text)
		}
	})
}

func TestVariableHiddenFromItsUseGivesTheFunctionUp(t *testing.T) {
	// The pattern keeps the head's `a` apart from each turn's, and eval keeps both from being renamed.
	const source = `function f() { for (let a = 0, b = ({ a: spy.a, b: spy.b } = spy); more(); ) eval("a"); }`
	node := startNode(t)
	result := must(node.Through(source, roundtrip.Script))
	if len(result.Program.GivenUp) != 1 || result.Program.GivenUp[0].Name != "f" {
		t.Errorf("only f should be given up:\n%s", result.Text)
	}
	if _, err := node.Compile(result.Text, roundtrip.Script); err != nil {
		t.Error(err)
	}
}

func TestNodesOwnModulesKeepTheirEffects(t *testing.T) {
	names := strings.Fields(`fs net events readline child_process _http_client internal/util/inspect internal/webstreams/readablestream
		internal/modules/cjs/loader internal/modules/esm/resolve internal/fs/promises internal/test_runner/test internal/deps/acorn/acorn/dist/acorn`)
	var sources []string
	nodetest.Run(t, `return input.map((name) => process.binding("natives")[name])`, names, &sources)
	node := startNode(t)
	for k, source := range sources {
		result, again, err := node.ThereAndBack(source, roundtrip.CommonJS)
		if err != nil {
			t.Fatalf("%s: %v", names[k], err)
		}
		counts, mismatches := roundtrip.ComparePaths(result.Heap, again)
		if 2*counts.Reached <= counts.Instructions || counts.Functions < 10 {
			t.Errorf("%s: too little was compared: %+v", names[k], counts)
		}
		for _, m := range mismatches {
			t.Errorf("%s: %s in\n%s", names[k], m.Kind, printer.Text(ast.NewClosure(result.Program.Functions[m.Function])))
		}
	}
}
