//go:build !wine

package explore

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/testing/nodetest"
	"github.com/jscls/jscls/internal/view/listing"
)

// openBytes writes a cache over the one at a path, as a rebuild does.
func openBytes(t *testing.T, path string, cache []byte) *Document {
	must(0, os.WriteFile(path, cache, 0o600))
	d := open(must(load.Open(t.Context(), load.Request{Path: path, Runtime: nodetest.Path(t)})), 1_000_000, "")
	must(0, d.Ready(t.Context(), js))
	return d
}

func openSource(t *testing.T, source string) *Document {
	return openBytes(t, filepath.Join(t.TempDir(), "app.jsc"), nodetest.Compile(t, source)[0])
}

// thereAndBack returns the instructions of a position, and where the first leads back to.
func thereAndBack(t *testing.T, d *Document, page Page, position Position) (instructions []string, back Location) {
	code := must(d.Across(t.Context(), page, position, listing.CodeView))
	for _, at := range code {
		row, _ := textAt(t, d, at)
		instructions = append(instructions, row)
	}
	return instructions, must(d.Across(t.Context(), code[0].Page, Position{code[0].Row, code[0].Start}, page.View))[0]
}

func TestPartsWithoutAnInstructionLeadToTheirStatement(t *testing.T) {
	d := openSource(t, `function Shop(owner, items) {
		this.owner = owner;
		for (const item of items) if (item.sold) console.log(item);
		this.done = "after the loop";
		try { owner.open(); } catch (error) { owner.warn(error); } finally { owner.close(); }
		try { owner.lock(); } catch { }
	}
	module.exports = Shop;`)
	for _, c := range []struct{ text, word, has, lacks string }{
		{"this.owner = ", "this", `"owner"`, "function "},
		{"this.owner = ", "owner", `"owner"`, "function "},
		{"module.exports = ", "module", `"exports"`, "function "},
		{"  this.done", " ", `"after the loop"`, "JumpLoop"},
		{"this.done", "this", `"done"`, `"return"`},
		{"} catch (", "catch", "CreateCatchContext", `"open"`},
		{"} catch (error", "error", "CreateCatchContext", `"open"`},
		{"} catch (", "}", "CreateCatchContext", `"open"`},
		{"} finally {", "finally", "Star", `"warn"`},
		{"} catch {", "catch", "SetPendingMessage", `"lock"`},
	} {
		page, position := find(t, d, js, c.text, c.word)
		instructions, back := thereAndBack(t, d, page, position)
		if all := strings.Join(instructions, "\n"); !strings.Contains(all, c.has) || strings.Contains(all, c.lacks) || back.Row != position.Row {
			row, _ := textAt(t, d, back)
			t.Errorf("%q in %q leads to\n%s\nand back to %q", c.word, c.text, all, row)
		}
	}
}

// The library is a part of Node itself. V8's table of positions says where its statements begin.
func TestEveryStatementOfALibraryLeadsToItsBytecodeAndBack(t *testing.T) {
	var source string
	nodetest.Run(t, `return process.binding("natives")["internal/util/inspect"]`, nil, &source)
	d := openSource(t, source)
	q := javaScriptView{d.begin()}
	swept, hasNone, atV8sStart := 0, 0, 0
	for _, span := range q.js.Spans {
		n := span.Node
		if !n.Kind.IsStatement() || n.Kind == ast.Block || n.Kind == ast.DeclareFunction || q.firstWord(q.js.LineOf(span.Start)) != span.Start {
			continue
		}
		first, last := q.js.LineOf(span.Start), q.js.LineOf(span.End-1)
		text := string(q.js.Text[span.Start:span.End])
		a := q.query.anchorAt(Page{View: js}, Position{Row: first})
		if len(a.offsets) == 0 {
			hasNone++
			continue
		}
		swept++
		instructions, back := thereAndBack(t, d, Page{View: js}, Position{Row: first})
		if back.Row < first || back.Row > last {
			t.Errorf("%q leads back to %q", text, q.line(js, back.Row).Text)
		}
		isSimple := !ast.Contains(n, func(n *ast.Node) bool { return n.Kind.IsLoop() || n.Kind == ast.Spread || n.Kind == ast.Yield })
		if isSimple && strings.Contains(strings.Join(instructions, ""), "JumpLoop") {
			t.Errorf("%q has a loop's instructions", text)
		}
		for _, position := range q.r.Code(a.function).SourcePositions() {
			if position.IsStatement && position.Offset == a.offsets[0] {
				atV8sStart++
				break
			}
		}
	}
	t.Logf("%d statements: %d begin where V8 says, and %d more have no instruction", swept, atV8sStart, hasNone)
	if swept < 800 || atV8sStart < swept*9/10 || hasNone > swept/20 {
		t.Fail()
	}
}

func TestPropertyLeadsOnlyToAKeyOfItsOwnObject(t *testing.T) {
	d := openSource(t, `const log = require("log"), about = { version: 3, error() { return "ours"; } };
		exports.read = function read(data) { log.error(data.version); return [about.version, about.error()]; };`)
	for _, c := range []struct {
		text, word string
		want       []string
	}{
		{".version);", "version", nil},
		{"log.error(", "error", nil},
		{"about.version", "version", []string{"version: 3,"}},
		{"about.error(", "error", []string{"error() {"}},
	} {
		page, position := find(t, d, js, c.text, c.word)
		var rows []string
		for _, to := range d.Definitions(t.Context(), page, position) {
			row, _ := textAt(t, d, to)
			rows = append(rows, strings.TrimSpace(row))
		}
		if !slices.Equal(rows, c.want) {
			t.Errorf("%q leads to %q in\n%s", c.text, rows, textOf(t, d, js))
		}
	}
}

func TestSearchFindsWhatAStringHolds(t *testing.T) {
	d := openSource(t, `console.log("C:\\Users\\me", 'she said "bye"', "it's \"both\"", "a\tb")`)
	for _, view := range []listing.View{js, listing.CodeView, listing.StreamView} {
		for _, text := range []string{`c:\users`, `said "bye"`, `it's "both"`, "a\tb", `C:\\Users`} {
			if len(must(d.Search(t.Context(), view, text))) == 0 {
				t.Errorf("%q is not in the %v view", text, view)
			}
		}
	}
}

func TestPagesOfJavaScriptBeginWithAStatementOfTheTopLevel(t *testing.T) {
	d := copyOf(t, appPath("app-1"), 30)
	for number := 1; number < d.PageCount(js); number++ {
		if rows := rowsOf(t, d, Page{js, number}); len(rows) > 30 || strings.IndexAny(rows[1], " })") == 0 || rows[1] == "" {
			t.Errorf("page %d has %d rows, and begins with %q", number+1, len(rows), rows[1])
		}
	}
	if d.PageCount(js) < 3 {
		t.Error("there are too few pages")
	}
}

func TestDamageShowsAtTheTopOfEveryView(t *testing.T) {
	whole := must(os.ReadFile(appPath("app-1")))
	for cache, isDamaged := range map[string]bool{string(whole): false, string(whole[:len(whole)-200]): true} {
		d := openBytes(t, filepath.Join(t.TempDir(), "app.jsc"), []byte(cache))
		for _, view := range []listing.View{js, listing.CodeView} {
			// The runtime is another Node than the one that made the cache.
			if top := rowsOf(t, d, Page{View: view})[0]; !strings.Contains(top, "⚠") || strings.Contains(top, "cut short") != isDamaged {
				t.Errorf("the %v view begins with %q", view, top)
			}
		}
	}
	if top := rowsOf(t, openApp(t), Page{View: js})[0]; strings.Contains(top, "⚠") {
		t.Errorf("a sound cache begins with %q", top)
	}
}
