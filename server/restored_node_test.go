//go:build !wine

package server

import (
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/nodetest"
)

const shopSource = `const { ipcMain } = require("electron");
function priceOf(order) { return order.items.length * order.price.net; }
function greet(user) { console.log("Welcome back, " + user.name); return priceOf(user.order); }
ipcMain.handle("shop:greet", (event, user) => greet(user));
exports.total = priceOf;`

func startWithNode(t *testing.T) *session { return start(t, object{"runtime": nodetest.Path(t)}) }

func obfuscatedShop(t *testing.T) []byte {
	return nodetest.Compile(t, builders.Must(t, shopSource, builders.Obfuscator(5, "medium-obfuscation", 1)))[0]
}

func (s *session) across(at object, view string) location {
	s.t.Helper()
	return s.goTo("switchView", uriOf(at), at["position"], view)
}

func TestBuiltCacheIsReadRestored(t *testing.T) {
	s, file := startWithNode(t), fileURI(writeFile(t, "shop.jsc", obfuscatedShop(t)))
	restored := s.goTo("view", file, "javascript").URI
	if linked := s.definition(s.find(file, "read them as JavaScript")).URI; linked != restored || s.info(restored).View != "restored" {
		t.Fatalf("the JavaScript is %s, and the link leads to %s", restored, linked)
	}
	if plain := s.goTo("view", sampleURI, "javascript").URI; s.info(plain).View != "js" {
		t.Errorf("code that was not built is read in %s", plain)
	}
	welcome := s.find(restored, `"Welcome back, "`)
	// The guards that test their own text are gone, and their warnings with them.
	s.await("textDocument/publishDiagnostics", `"uri":"`+restored+`","diagnostics":[]`, nil)

	t.Run("a decoded string leads to its call", func(t *testing.T) {
		compiled := s.across(welcome, "js")
		covered := s.row(compiled)[compiled.Range.Start.Character:compiled.Range.End.Character]
		if hover := s.hover(welcome); !strings.Contains(hover, "**Decoded**") || !strings.Contains(covered, "(") || !strings.Contains(hover, covered) {
			t.Errorf("as compiled it is %q, and the hover is\n%s", covered, hover)
		}
		// The obfuscator has cut the text in two, and the sum with the user's name is the program's own.
		if hover := s.hover(welcome); !strings.Contains(hover, " + ") || strings.Contains(hover, ".name") {
			t.Errorf("the hover is\n%s", hover)
		}
		for _, view := range []string{"js", "code"} {
			if back := s.across(s.across(welcome, view).params(), "restored"); !strings.Contains(s.row(back), "Welcome") {
				t.Errorf("back from the %s view it is %q", view, s.row(back))
			}
		}
	})
	t.Run("each statement leads to its own, and not to the tables and guards before it", func(t *testing.T) {
		for text, want := range map[string]string{"console.log(": "console[", "exports.total": "exports[", "ipcMain.handle": "ipcMain["} {
			start := s.find(restored, text)
			start["position"].(object)["character"] = 0
			var all []location
			s.run(&all, "counterparts", restored, start["position"], "js")
			if rows := slices.Compact(convert(all, s.row)); len(rows) == 0 || !strings.Contains(rows[0], want) || strings.Contains(strings.Join(rows, ""), "function (") {
				t.Errorf("%s leads to %q", text, rows)
			}
		}
	})
	t.Run("symbols, search and the overview", func(t *testing.T) {
		var symbols []struct{ Location location }
		s.call("workspace/symbol", object{"query": "welcome back", "view": "restored"}, &symbols)
		var hits, facts []appRow
		s.run(&hits, "searchAll", file, "welcome back", "javascript")
		s.run(&facts, "overview", file)
		if len(symbols) != 1 || len(hits) != 1 || !strings.Contains(s.row(symbols[0].Location), "Welcome") || hits[0].Location.URI != restored {
			t.Errorf("the symbols are %v, and the hits %v", symbols, hits)
		}
		i := slices.IndexFunc(facts, func(row appRow) bool { return row.Value == "shop:greet" })
		if i < 0 || !strings.Contains(s.row(facts[i].Location), `"shop:greet"`) {
			t.Errorf("the overview is %v", facts)
		}
	})
	t.Run("definitions and notes", func(t *testing.T) {
		to := s.definition(s.findAfter(restored, "exports.total = "))
		if to.URI != restored || !strings.HasPrefix(s.row(to), "function ") {
			t.Fatalf("it is defined at %q", s.row(to))
		}
		s.run(nil, "rename", restored, to.Range.Start, "costOf")
		s.page(restored)
		s.run(nil, "comment", restored, s.find(restored, `"Welcome back, "`)["position"], "Says hello")
		rows := s.page(restored)
		note := slices.IndexFunc(rows, func(row string) bool { return strings.Contains(row, "Says hello") })
		if note < 0 || !strings.Contains(rows[note+1], "Welcome") || !slices.Contains(rows, "exports.total = costOf;") {
			t.Errorf("the text is\n%s", strings.Join(rows, "\n"))
		}
		compiled := s.goTo("view", file, "js").URI
		s.find(compiled, "function costOf(")
		s.find(compiled, "Says hello")
	})
}

func TestStackTraceIsFollowedThroughTheApp(t *testing.T) {
	// Both have the same name, and a call at the same position.
	caches := nodetest.Compile(t,
		`exports.run = function start(store) { return store.save(null); };`,
		`exports.run = function fetch(order) { return order.item.size(); };`)
	var trace string
	nodetest.Run(t, `v8.setFlagsFromString("--no-lazy");
		const [main, preload] = input.map((text, index) => {
			const cachedData = Buffer.from(text, "base64"), exports = {}, filename = ["/opt/app/main/index.jsc", "/opt/app/preload/index.jsc"][index];
			const source = '"' + "\u200b".repeat(cachedData.readUInt32LE(8) - 2) + '"';
			new vm.Script(source, { cachedData, filename }).runInThisContext()(exports);
			return exports;
		});
		try { main.run({ save: () => preload.run({}) }); } catch (error) { return JSON.stringify({ stack: error.stack }); }`, caches, &trace)
	s, folder := connect(t), t.TempDir()
	s.call("initialize", object{"rootUri": fileURI(folder), "initializationOptions": object{"runtime": nodetest.Path(t)}}, nil)
	main := put(folder, "main/index.jsc", caches[0])
	put(folder, "preload/index.jsc", caches[1])
	// A cache keeps the name that it was compiled under, so the trace may name neither.
	named := strings.Replace(strings.Replace(trace, "evalmachine.<anonymous>", "/opt/app/preload/index.jsc", 1), "evalmachine.<anonymous>", "/opt/app/main/index.jsc", 1)
	for _, text := range []string{trace, named} {
		var frames []struct {
			Depth          int
			Path, Function string
			Location       location
		}
		s.run(&frames, "where", fileURI(main), text)
		if len(frames) != 2 || frames[0].Depth != 0 || frames[0].Path != "preload/index.jsc" || frames[1].Depth != 2 ||
			!strings.Contains(s.row(frames[0].Location), ".item.size()") || !strings.Contains(s.row(frames[1].Location), ".save(null)") {
			t.Errorf("%s gives %+v", text, frames)
		}
	}
}
