package bundle_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/parse"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/program"
	"github.com/jscls/jscls/internal/restore/bundle"
	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/bundletest"
	"github.com/jscls/jscls/internal/testing/restoretest"
	"github.com/jscls/jscls/internal/testing/roundtrip"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newNode(t *testing.T) *roundtrip.Node {
	t.Helper()
	node := roundtrip.NewNode("node", "node")
	t.Cleanup(node.Close)
	return node
}

func orderApp() builders.Files {
	return must(bundletest.Sources(filepath.Join("..", "..", "..", "testdata", "bundles", "order")))
}

// restoreAndRun requires that the tree, and the program as one text, print what the bundle does.
func restoreAndRun(t *testing.T, node *roundtrip.Node, files builders.Files) (restored *bundletest.Restored, tree map[string]string) {
	t.Helper()
	folder := t.TempDir()
	run := func(name string) string { return must(bundletest.Run(filepath.Join(folder, name, bundletest.Entry))) }
	must(0, bundletest.Write(filepath.Join(folder, "bundle"), files))
	restored = must(bundletest.Restore(node, files))
	whole := maps.Clone(files)
	whole[bundletest.Entry] = string(printer.Print(restored.Program.Program))
	must(0, bundletest.Write(filepath.Join(folder, "whole"), whole))
	must(0, restored.WriteTree(filepath.Join(folder, "app"), filepath.Join(folder, "tree")))
	want := run("bundle")
	for _, form := range []string{"whole", "tree"} {
		if got := run(form); got != want {
			t.Errorf("the %s prints:\n%s\nand the bundle:\n%s\nrestored:\n%s", form, got, want, whole[bundletest.Entry])
		}
	}
	tree = map[string]string{}
	for path := range restored.Tree {
		tree[path] = string(must(os.ReadFile(filepath.Join(folder, "tree", path))))
	}
	return restored, tree
}

func fileWith(tree map[string]string, text string) string {
	for _, path := range slices.Sorted(maps.Keys(tree)) {
		if strings.Contains(tree[path], text) {
			return path
		}
	}
	return ""
}

func TestTreesKeepOrderCyclesLazinessAndLiveBindings(t *testing.T) {
	node := newNode(t)
	for _, bundler := range builders.Bundlers {
		for _, minify := range []bool{false, true} {
			how := builders.Bundling{Bundler: bundler, Minify: minify}
			t.Run(how.String(), func(t *testing.T) {
				_, tree := restoreAndRun(t, node, must(builders.Bundle(appFor(bundler), how)))
				files := []string{fileWith(tree, `"end of main"`), fileWith(tree, `"heavy"`), fileWith(tree, "Object.keys(require(")}
				if slices.Contains(files, "") || files[0] == files[1] || files[1] == files[2] || files[0] == files[2] {
					t.Errorf("three modules are in the files %q of %q", files, tree)
				}
			})
		}
	}
}

func TestObfuscatedBundlesAreSplit(t *testing.T) {
	node := newNode(t)
	for index, bundler := range []string{"esbuild", "webpack", "rollup", "browserify"} {
		t.Run(bundler, func(t *testing.T) {
			files := must(builders.Bundle(appFor(bundler), builders.Bundling{Bundler: bundler, Minify: true}))
			files[bundletest.Entry] = builders.Must(t, files[bundletest.Entry], builders.Obfuscator(2+index, "medium-obfuscation", 1).
				With(builders.Options{"disableConsoleOutput": false}))
			_, tree := restoreAndRun(t, node, files)
			if heavy := fileWith(tree, `"heavy"`); heavy == "" || heavy == fileWith(tree, `"end of main"`) {
				t.Errorf("it is not split: %q", tree)
			}
		})
	}
}

func withoutChunks() builders.Files {
	files := orderApp()
	files["src/main.js"] = regexp.MustCompile(`(?m)^import\(.*`).ReplaceAllString(files["src/main.js"], "")
	return files
}

func appFor(bundler string) builders.Files {
	if bundler == "browserify" { // which knows no import()
		return withoutChunks()
	}
	return orderApp()
}

func TestTheRuntimeGoesAndTruePathsStay(t *testing.T) {
	node := newNode(t)
	for _, bundler := range []string{"esbuild", "webpack", "webpack4"} {
		t.Run(bundler, func(t *testing.T) {
			restored, tree := restoreAndRun(t, node, must(builders.Bundle(withoutChunks(), builders.Bundling{Bundler: bundler})))
			for _, runtime := range []string{"__webpack_require__", "__commonJS", "defineModule", "JSON.parse"} {
				if path := fileWith(tree, runtime); path != "" {
					t.Errorf("%s is still in %s:\n%s", runtime, path, tree[path])
				}
			}
			if path := fileWith(tree, `"heavy"`); path != "src/heavy.js" {
				t.Errorf("heavy.cjs is written to %q", path)
			}
			if !slices.ContainsFunc(restored.Bundle.Modules, func(m *bundle.Module) bool { return m.Heading() == "src/heavy.cjs" }) {
				t.Error("no module has the true path src/heavy.cjs")
			}
		})
	}
}

func TestHostilePathsStayInsideTheFolder(t *testing.T) {
	files := must(builders.Bundle(withoutChunks(), builders.Bundling{Bundler: "esbuild"}))
	files[bundletest.Entry] = strings.NewReplacer(`"src/heavy.cjs"`, `"../../../outside.js"`, `"src/partner.cjs"`, `"/etc/\u001b[2J/main.js"`,
		`"src/throws.cjs"`, `"node_modules/../../main.js"`, `"src/legacy.cjs"`, `"..\\..\\legacy.js"`).Replace(files[bundletest.Entry])
	_, tree := restoreAndRun(t, newNode(t), files)
	for path := range tree {
		if !filepath.IsLocal(path) || strings.ContainsAny(path, "\x1b\\") {
			t.Errorf("a file has the path %q", path)
		}
	}
	if len(tree) < 5 {
		t.Errorf("there are only the files %q", slices.Collect(maps.Keys(tree)))
	}
}

func TestAnEffectInARuntimeStays(t *testing.T) {
	node := newNode(t)
	app := builders.Files{"src/main.js": `import a from "./a.cjs"; console.log(a);`, "src/a.cjs": `exports.b = require("./b.cjs");`, "src/b.cjs": `exports.c = 1;`}
	for _, bundler := range []string{"esbuild", "webpack", "webpack4", "rollup", "browserify"} {
		source := must(builders.Bundle(app, builders.Bundling{Bundler: bundler}))[bundletest.Entry]
		for seed := range 25 {
			if err := restoretest.KeepsEffect(node, source, seed); restoretest.IsFailure(err) {
				t.Fatalf("%s, seed %d: %v", bundler, seed, err)
			}
		}
	}
}

func TestARuntimeThatSpellsNewWordsStays(t *testing.T) {
	const spelling = `Function("name"[0] + "exports"[0] + "window"[0])();`
	source := must(builders.Bundle(withoutChunks(), builders.Bundling{Bundler: "webpack"}))[bundletest.Entry]
	const start = "function __webpack_require__(moduleId) {"
	for edited, want := range map[string]bool{source: false, strings.Replace(source, start, start+spelling, 1): true} {
		if text := must(restoretest.Through(nil, edited)).Text; strings.Contains(text, "__webpack_require__") != want {
			t.Errorf("the runtime should stay: %v\n%s", want, text)
		}
	}
}

func TestDecompilingTellsOfABundler(t *testing.T) {
	node := newNode(t)
	for _, bundler := range builders.Bundlers {
		source := must(builders.Bundle(orderApp(), builders.Bundling{Bundler: bundler}))[bundletest.Entry]
		if tools := must(node.Through(source, roundtrip.CommonJS)).Program.BuiltWith(); !slices.Contains(tools, bundle.Tool) {
			t.Errorf("%s is taken for %q", bundler, tools)
		}
	}
	if tools := must(node.Through(orderApp()["src/legacy.cjs"], roundtrip.CommonJS)).Program.BuiltWith(); len(tools) > 0 {
		t.Errorf("a plain module is taken for %q", tools)
	}
}

func TestARuntimeTellsWhichUnknownNameIsExports(t *testing.T) {
	for _, bundler := range []string{"esbuild", "webpack", "webpack4", "browserify"} {
		js := must(program.Parse("", []byte(must(builders.Bundle(withoutChunks(), builders.Bundling{Bundler: bundler}))[bundletest.Entry])))
		js.Main.Walk(func(n *ast.Node) bool {
			if n.IsString("exports") || n.IsString("call") {
				n.With(ast.Unresolved).SetText(fmt.Sprint("__unknown_", len(n.Text())))
			}
			return true
		})
		must(0, js.Restore(t.Context(), program.Options{}))
		if text := string(printer.Print(js.Program)); strings.Contains(text, "__unknown_7") || !strings.Contains(text, "defineModule(") {
			t.Errorf("%s:\n%s", bundler, text)
		}
	}
}

func TestAModuleThatIsNoFunctionStaysInTheTable(t *testing.T) {
	files := must(builders.Bundle(withoutChunks(), builders.Bundling{Bundler: "webpack4", Minify: true}))
	first := regexp.MustCompile(`function\([\w,]*\)\{console.log\("first"\)\}`)
	if !first.MatchString(files[bundletest.Entry]) {
		t.Fatal(files[bundletest.Entry])
	}
	files[bundletest.Entry] = first.ReplaceAllString(files[bundletest.Entry], `new Function("console.log('patched')")`)
	if _, tree := restoreAndRun(t, newNode(t), files); fileWith(tree, `"heavy"`) == fileWith(tree, `"end of main"`) {
		t.Errorf("it is not split: %q", tree)
	}
}

func TestAPagesScriptGetsNoNewGlobals(t *testing.T) {
	const listGlobals = `const context = { console: { log() {} }, require };
		require("vm").runInNewContext(process.argv[1], context);
		console.log(Object.keys(context).join())`
	for _, bundler := range []string{"browserify", "webpack"} {
		source := must(builders.Bundle(withoutChunks(), builders.Bundling{Bundler: bundler, Minify: true}))[bundletest.Entry]
		js := &program.Program{Program: must(parse.Text(source, ast.Script))}
		must(0, js.Restore(t.Context(), program.Options{}))
		text := string(printer.Print(js.Program))
		if got := must(bundletest.Run("-e", listGlobals, "--", text)); got != "console,require\n" || !strings.Contains(text, "defineModule(") {
			t.Errorf("%s has the globals %s%s", bundler, got, text)
		}
	}
}
