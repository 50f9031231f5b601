//go:build !wine

package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/testing/nodetest"
)

// loader does what bytenode's does.
const loader = `const fs = require("fs"), vm = require("vm"), path = require("path");
require("v8").setFlagsFromString("--no-lazy --no-compilation-cache");
require.extensions[".jsc"] = (module, filename) => {
	const cachedData = fs.readFileSync(filename);
	const script = new vm.Script('"' + "\u200b".repeat(cachedData.readUInt32LE(8) - 2) + '"', { cachedData });
	script.runInThisContext().call(module.exports, module.exports, (id) => module.require(id), module, filename, path.dirname(filename));
};`

// shop has modules that require each other in a circle, with and without the extension, and by a computed name.
var shop = map[string]string{
	"package.json":   `{"main": "main.js", "version": "1.2.3"}`,
	"loader.js":      loader,
	"main.js":        `require("./loader.js"); require("./main.jsc");`,
	"assets/tax.txt": "19",
	"main.jsc": `const cart = require("./lib/cart.jsc"), name = ["lib", "price"].join("/");
		console.log(require("./package.json").version, cart === require("./lib/cart"), require("./" + name + ".jsc").sawCart, require("./lib/audit").sawPrice);
		console.log(cart.total({ items: [1, 2], price: { net: 50 } }));
		if (process.env.BREAK) cart.total({ items: [] });`,
	"lib/cart.jsc": `exports.early = true; const price = require("./price.jsc");
		exports.total = (order) => price.gross(order.items.length * order.price.net);`,
	"lib/price.jsc": `exports.sawCart = require("./cart.jsc").early; require("./audit.jsc");
		const tax = Number(require("fs").readFileSync(__dirname + "/../assets/tax.txt", "utf8"));
		exports.gross = function gross(net) { return net + net * tax / 100; };`,
	"lib/audit.jsc": `exports.sawPrice = require("./price.jsc").sawCart;`,
}

func buildShop(t *testing.T, edit *strings.Replacer) string {
	t.Helper()
	folder := t.TempDir()
	var names, sources []string
	put := func(name string, data []byte) {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o750))
		must(0, os.WriteFile(filepath.Join(folder, name), data, 0o600))
	}
	for name, text := range shop {
		if filepath.Ext(name) == ".jsc" {
			names, sources = append(names, name), append(sources, edit.Replace(text))
		} else {
			put(name, []byte(text))
		}
	}
	for i, cache := range nodetest.Compile(t, sources...) {
		put(names[i], cache)
	}
	return folder
}

// jscls runs the command with some input, and requires an exit code.
func jscls(t *testing.T, input string, code int, args ...string) string {
	t.Helper()
	var messages bytes.Buffer
	command := exec.CommandContext(t.Context(), "jscls", append(args, "--runtime", nodetest.Path(t))...)
	command.Stdin, command.Stderr = strings.NewReader(input), &messages
	out, err := command.Output()
	if command.ProcessState.ExitCode() != code {
		t.Fatalf("jscls %v: %v\n%s%s", args, err, out, &messages)
	}
	return string(out)
}

func fields(text string, names ...string) (rows []string) {
	for line := range strings.Lines(text) {
		var row map[string]any
		must(0, json.Unmarshal([]byte(line), &row))
		var values []string
		for _, name := range names {
			value, _ := row[name].(string)
			values = append(values, value)
		}
		rows = append(rows, strings.Join(values, " "))
	}
	return rows
}

func TestWholeApp(t *testing.T) {
	app := buildShop(t, strings.NewReplacer())
	node := func(folder string) string {
		out, err := exec.CommandContext(t.Context(), "node", folder).CombinedOutput()
		if err != nil {
			t.Errorf("node %s: %v\n%s", folder, err, out)
		}
		return string(out)
	}

	t.Run("runs from the output folder", func(t *testing.T) {
		out := filepath.Join(t.TempDir(), "out")
		jscls(t, "", 0, "decompile", app, "--output", out)
		if before, after := node(app), node(out); before != after || !strings.Contains(before, "true true true") {
			t.Errorf("it printed %q, and now %q", before, after)
		}
		if left := must(filepath.Glob(filepath.Join(out, "*", "*.jsc"))); len(left) > 0 {
			t.Errorf("caches were copied: %v", left)
		}
	})

	t.Run("a crash is traced to its cache", func(t *testing.T) {
		crash := exec.CommandContext(t.Context(), "node", app)
		crash.Env = append(os.Environ(), "BREAK=1")
		log, _ := crash.CombinedOutput()
		rows := fields(jscls(t, string(log), 0, "where", "--json", app), "function", "expression")
		if want := "exports.total net,(top level) total"; strings.Join(rows, ",") != want {
			t.Errorf("got %q, want %q, for\n%s", rows, want, log)
		}
		if text := jscls(t, string(log), 0, "where", app); !strings.Contains(text, "TypeError: ") || !strings.Contains(text, "lib/cart.jsc: exports.total") {
			t.Errorf("the trace came back as\n%s", text)
		}
		jscls(t, "    at main (/elsewhere/main.js:1:63)\n", 1, "where", app)
	})

	t.Run("overview", func(t *testing.T) {
		rows := strings.Join(fields(jscls(t, "", 0, "overview", "--json", app), "kind", "value", "function", "file"), "\n")
		for _, want := range []string{"require fs (top level) " + filepath.Join(app, "lib", "price.jsc"), "export total ", "env BREAK "} {
			if !strings.Contains(rows, want) {
				t.Errorf("%q is missing from\n%s", want, rows)
			}
		}
	})

	t.Run("an update", func(t *testing.T) {
		update := buildShop(t, strings.NewReplacer("/ 100", "/ 10", "order", "o"))
		must(0, os.Remove(filepath.Join(update, "lib", "audit.jsc")))
		rows := fields(jscls(t, "", 1, "diff", "--json", app, update), "change", "name")
		if want := "removed (top level),changed gross"; strings.Join(rows, ",") != want {
			t.Errorf("got %q, want %q", rows, want)
		}
	})
}
