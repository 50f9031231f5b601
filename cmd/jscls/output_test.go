//go:build linux

package main

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/nodetest"
	"github.com/jscls/jscls/internal/testing/packaging"
	"github.com/jscls/jscls/internal/testing/roundtrip"
	"github.com/jscls/jscls/internal/testing/sampleapp"
)

// cacheLoader does what bytenode does.
const cacheLoader = `"use strict";
const fs = require("fs"), vm = require("vm"), Module = require("module");
require("v8").setFlagsFromString("--no-lazy");
Module._extensions[".jsc"] = (module, file) => {
  const cachedData = fs.readFileSync(file);
  const script = new vm.Script('"' + " ".repeat(cachedData.readUInt32LE(8) - 2) + '"', { cachedData });
  if (script.cachedDataRejected) throw new Error("rejected");
  script.runInThisContext()(module.exports, Module.createRequire(file), module, file, require("path").dirname(file));
};
`

type files = map[string]string

// appOf compiles the texts of the files named .jsc. A text that begins with "-> " is a link, and "/" an empty folder.
func appOf(t *testing.T, own files) string {
	t.Helper()
	all := files{"start.cjs": `require("bytenode"); require("./main.jsc");`, "node_modules/bytenode/index.js": cacheLoader}
	maps.Copy(all, own)
	folder := t.TempDir()
	var names, sources []string
	for name, text := range all {
		path := filepath.Join(folder, name)
		must(0, os.MkdirAll(filepath.Dir(path), 0o750))
		switch target, isLink := strings.CutPrefix(text, "-> "); {
		case isLink:
			must(0, os.Symlink(target, path))
		case text == "/":
			must(0, os.Mkdir(path, 0o750))
		case strings.HasSuffix(name, ".jsc"):
			names, sources = append(names, path), append(sources, text)
		default:
			must(0, packaging.WriteFile(path, []byte(text)))
		}
	}
	var caches [][]byte
	// The loader's Node has no other flags, so neither has this one.
	nodetest.Run(t, `const compile = 'v8.setFlagsFromString("--no-lazy"); process.stdout.write(JSON.stringify(JSON.parse(fs.readFileSync(0, "utf8"))' +
			'.map((text) => new vm.Script(require("module").wrap(text)).createCachedData().toString("base64"))))';
		return JSON.parse(child_process.execFileSync(process.execPath, ["-e", compile], { input: JSON.stringify(input), maxBuffer: Infinity }))`, sources, &caches)
	for i, path := range names {
		must(0, packaging.WriteFile(path, caches[i]))
	}
	return folder
}

func runNode(t *testing.T, script string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "node", script).CombinedOutput()
	if err != nil || len(out) == 0 {
		t.Fatalf("node %s: %v\n%s", script, err, out)
	}
	return string(out)
}

// runJSCLS returns what it printed on both streams, and its exit code.
func runJSCLS(t *testing.T, args ...string) (string, int) {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "jscls", args...).CombinedOutput()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		return string(out), exit.ExitCode()
	}
	return string(out), 0
}

func writeOut(t *testing.T, path string, wantedCode int) (folder, messages string) {
	t.Helper()
	folder = filepath.Join(t.TempDir(), "out")
	messages, code := runJSCLS(t, "decompile", path, "--output", folder, "--runtime", nodetest.Path(t))
	if code != wantedCode {
		t.Fatalf("exit code %d:\n%s", code, messages)
	}
	return folder, messages
}

func TestOutputBehavesAsTheAppDid(t *testing.T) {
	const start = `const fs = require("fs"), path = require("path");`
	withRoutes := func(main string) files {
		return files{
			"main.jsc": start + main, "lib/shared.jsc": `exports.n = 1`,
			"routes/a.jsc": `module.exports = "a" + require("../lib/shared").n`, "routes/b.jsc": `module.exports = "b" + require("./a")`,
		}
	}
	for name, app := range map[string]files{
		"listing": withRoutes(`console.log(fs.readdirSync(path.join(__dirname, "routes")).map((f) => path.join(__dirname, "routes", f)).map(require))`),
		"filtered listing": withRoutes(`const folder = __dirname + "/routes/";
			for (const f of fs.readdirSync(folder)) if (f.endsWith(".jsc")) console.log(f, require(folder + f))`),
		"listing from inside": {
			"main.jsc": `console.log(require("./plugins"))`, "plugins/one.jsc": `module.exports = 1`,
			"plugins/index.jsc": start + `module.exports = fs.readdirSync(__dirname).filter((f) => f !== "index.jsc").map((f) => require("./" + f))`,
		},
		"exports and imports": {
			"main.jsc": `console.log(require("dep"), require("#own"))`, "package.json": `{"imports": {"#own": "./own.jsc"}}`, "own.jsc": `exports.own = 1`,
			"node_modules/dep/package.json": `{"exports": "./index.jsc"}`, "node_modules/dep/index.jsc": `exports.dep = 2`,
		},
		"a loader that looks first": {
			"main.jsc":  `console.log("compiled")`,
			"start.cjs": cacheLoader + `require(fs.existsSync(__dirname + "/main.jsc") ? "./main.jsc" : "./src/main.js"); console.log((function () { return this })())`,
		},
		"modules, with a BOM": {"package.json": "\uFEFF" + `{"type": "module"}`, "main.jsc": `console.log(require("./b"))`, "b.jsc": `exports.b = 1`},
		"a link and an empty folder": {
			"main.jsc":  start + `console.log(require("./alias") === require("./lib/real"), fs.readdirSync(__dirname + "/logs"))`,
			"alias.jsc": "-> lib/real.jsc", "lib/real.jsc": `exports.x = 1`, "logs": "/",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder, archive := appOf(t, app), filepath.Join(t.TempDir(), "app.asar")
			must(0, packaging.Asar(folder, archive))
			want := runNode(t, filepath.Join(folder, "start.cjs"))
			for _, path := range []string{folder, archive} {
				out, _ := writeOut(t, path, exitWhole)
				if got := runNode(t, filepath.Join(out, "start.cjs")); got != want {
					t.Errorf("from %s it prints\n%s\nand not\n%s", path, got, want)
				}
				if messages, _ := runJSCLS(t, "ls", out); strings.Contains(messages, ".jsc") {
					t.Errorf("the output is taken for damaged caches: %s", messages)
				}
			}
		})
	}
}

func TestUnpackedCachesAreInBothPlaces(t *testing.T) {
	resources := filepath.Join(t.TempDir(), "resources")
	app := appOf(t, files{"main.jsc": `require(__dirname.replace("app.asar", "app.asar.unpacked") + "/worker.jsc")`, "worker.jsc": `console.log(require("path").basename(__dirname))`})
	must(0, packaging.Asar(app, filepath.Join(resources, "app.asar"), "worker.jsc"))
	out, _ := writeOut(t, resources, exitWhole)
	if got := runNode(t, filepath.Join(out, "app.asar/start.cjs")); got != "app.asar.unpacked\n" {
		t.Errorf("it prints %q", got)
	}
}

func TestWhatCannotWorkIsNamed(t *testing.T) {
	outside := appOf(t, files{"main.jsc": "exports.a = 1", "id_key": "private"})
	out, messages := writeOut(t, appOf(t, files{
		"main.jsc": "1", "shared": "-> " + outside, "run.js": "\nrequire('bytenode').runBytecodeFile(__dirname + '/main.jsc')",
	}), exitFlawed)
	if !strings.Contains(messages, "shared is a link to") || !strings.Contains(messages, "run.js:3 reads a cache's bytes") {
		t.Error(messages)
	}
	if _, err := os.Lstat(filepath.Join(out, "shared/id_key")); err == nil {
		t.Error("a file from outside the app was copied")
	}
	must(os.Stat(filepath.Join(out, "shared/main.js")))
}

func TestSourceMapsGiveTheirSources(t *testing.T) {
	app := appOf(t, files{"main.jsc": "1", "main.js.map": `{"sources": ["webpack://app/./src/a.ts", "../../b.ts", "c.ts"], "sourcesContent": ["A", "B", null]}`})
	for _, path := range []string{app, filepath.Join(app, "main.jsc")} {
		out, messages := writeOut(t, path, exitWhole)
		got := string(must(os.ReadFile(out+"/original-sources/src/a.ts"))) + string(must(os.ReadFile(out+"/original-sources/b.ts")))
		if got != "AB" || !strings.Contains(messages, "main.js.map holds 2 of") {
			t.Errorf("%q, and %s", got, messages)
		}
	}
	if messages, _ := runJSCLS(t, "decompile", filepath.Join(app, "main.jsc")); !strings.Contains(messages, "main.js.map holds the original") {
		t.Error(messages)
	}
}

func TestObfuscatedAppThatListsItsCachesStillFindsThem(t *testing.T) {
	t.Parallel()
	const main = `const fs = require("fs"), folder = __dirname + "/routes/";
		for (const f of fs.readdirSync(folder)) if (f.endsWith(".jsc")) console.log(f, require(folder + f))`
	hiding := builders.Obfuscator(4, "default", 1).With(builders.Options{"stringArrayThreshold": 1, "stringArrayEncoding": []string{"base64"}})
	app := appOf(t, files{"main.jsc": builders.Must(t, main, hiding), "routes/a.jsc": `exports.a = 1`})
	out, _ := writeOut(t, app, exitWhole)
	if got, want := runNode(t, filepath.Join(out, "start.cjs")), runNode(t, filepath.Join(app, "start.cjs")); got != want {
		t.Errorf("it prints %q, and not %q", got, want)
	}
}

func TestRestoreTakesPlainScriptsToo(t *testing.T) {
	t.Parallel()
	const page = `var a=function(e,t){return e?!0:void 0===t&&!1},b=function(e){return a(e,1)&&console.log(e),!0};` +
		`function c(e,t){for(var n=0;n<e.length;n++)t(e[n],n),n>1&&b(!1)}`
	const written = "// By a person.\nconst vm = require('vm');\nvm.runInThisContext(require('fs').readFileSync(__dirname + '/page.js', 'utf8'));\nc([1, 2], b);\n"
	bundle := must(builders.BundleApp(builders.Bundling{Bundler: "esbuild", Minify: true}))["main.js"]
	app, archive := t.TempDir(), filepath.Join(t.TempDir(), "app.asar")
	for name, text := range (files{
		"package.json": `{"main": "out/main"}`, "out/main.js": "#!/usr/bin/env node\n" + bundle, "page.js": page, "show.js": written, "broken.js": "{",
	}) {
		must(0, packaging.WriteFile(filepath.Join(app, name), []byte(text)))
	}
	must(0, packaging.Asar(app, archive))
	out := filepath.Join(t.TempDir(), "out")
	if messages, code := runJSCLS(t, "restore", archive, "--output", out); code != exitWhole || !strings.Contains(messages, "broken.js is copied as it is") {
		t.Fatalf("exit code %d:\n%s", code, messages)
	}
	read := func(name string) string { return string(must(os.ReadFile(filepath.Join(out, name)))) }
	if read("show.js") != written || strings.Contains(read("page.js"), "!0") || !strings.HasPrefix(read("out/main.js"), "#!") {
		t.Errorf("the wrong scripts are restored:\n%s\n%s", read("show.js"), read("page.js"))
	}
	must(os.Stat(filepath.Join(out, "node_modules/axios")))
	if got, want := runNode(t, filepath.Join(out, "show.js")), runNode(t, filepath.Join(app, "show.js")); got != want {
		t.Errorf("the page's script prints %q, and not %q", got, want)
	}
	if diff := cmp.Diff(sampleapp.Drive(t, filepath.Join(app, "out/main.js")), sampleapp.Drive(t, filepath.Join(out, "out/main.js"))); diff != "" {
		t.Errorf("the restored tree does not do what the bundle does:\n%s", diff)
	}
}

func TestAnExportedES5ClassCanStillBeCalledByAnHeirInAnotherFile(t *testing.T) {
	t.Parallel()
	const base = `"use strict"; Object.defineProperty(exports, "__esModule", { value: true }); exports.Base = void 0;
		var Own = (function () { function Own() {} Own.prototype.n = function () { return 1; }; return Own; })();
		var Base = (function () { function Base() { this.a = new Own().n(); } Base.prototype.m = function () { return 2; }; return Base; })();
		exports.Base = Base;`
	const heir = `var Base = require("./base").Base; function Heir() { Base.call(this); }
		require("util").inherits(Heir, Base); console.log(new Heir().a, new Heir().m());`
	app, out := t.TempDir(), filepath.Join(t.TempDir(), "out")
	node := roundtrip.NewNode("node", "node")
	defer node.Close()
	for name, text := range (files{"base.jsc": string(must(node.Compile(base, roundtrip.CommonJS))), "heir.js": heir}) {
		must(0, packaging.WriteFile(filepath.Join(app, name), []byte(text)))
	}
	if messages, code := runJSCLS(t, "restore", app, "--output", out); code != exitWhole {
		t.Fatalf("exit code %d:\n%s", code, messages)
	}
	if text := string(must(os.ReadFile(filepath.Join(out, "base.js")))); !strings.Contains(text, "class Own") {
		t.Errorf("the class that is not exported is not restored:\n%s", text)
	}
	if got := runNode(t, filepath.Join(out, "heir.js")); !strings.Contains(got, "1 2") {
		t.Errorf("the heir prints %q", got)
	}
}
