package explore

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/view/listing"
)

const js = listing.JavaScriptView

// copyOf opens a copy of a cache, beside which notes can be written, with its JavaScript ready.
func copyOf(t *testing.T, path string, pageSize int) *Document {
	own := filepath.Join(t.TempDir(), "app.jsc")
	must(0, os.WriteFile(own, must(os.ReadFile(path)), 0o600))
	return reopen(t, own, pageSize)
}

func reopen(t *testing.T, path string, pageSize int) *Document {
	d := open(must(load.Open(t.Context(), load.Request{Path: path})), pageSize, "")
	must(0, d.Ready(t.Context(), js))
	return d
}

func appPath(version string) string {
	return filepath.Join("..", "..", "..", "testdata", "notes", version+".jsc")
}

// Small pages make most answers cross one.
func openApp(t *testing.T) *Document { return copyOf(t, appPath("app-1"), 20) }

func textOf(t *testing.T, d *Document, view listing.View) string {
	var text strings.Builder
	must(0, d.Write(t.Context(), view, &text))
	return text.String()
}

// firstParameter returns the position after a function's opening parenthesis, whatever name was made up there.
func firstParameter(t *testing.T, d *Document, heading string) (Page, Position) {
	page, position := find(t, d, js, heading+"(", "(")
	position.Column++
	return page, position
}

func functionsOf(rows []Match) (names []string) {
	for _, row := range rows {
		names = append(names, row.Function)
	}
	return names
}

func TestEveryBuildShowsThePrintedProgram(t *testing.T) {
	for _, build := range sixLines {
		for _, program := range []string{"features", "module"} {
			d := reopen(t, fixturePath(build+"/"+program), 100)
			if textOf(t, d, js) != string(printer.Print(must(d.Program(t.Context())))) {
				t.Errorf("%s/%s: the view is not the printer's text", build, program)
			}
		}
	}
}

func TestDefinitionsInJavaScript(t *testing.T) {
	d := openApp(t)
	for _, c := range []struct{ text, word, want string }{
		{"discount(total(", "total", "function total("},
		{"discount(total(", "discount", "function discount("},
		{"< limit", "limit", "const limit = 3"},
		{"new Cart()", "Cart", "class Cart"},
		{"this.#items.push", "#items", "#items = []"},
		{".pay()", "pay", "pay() {"},
		{`exports.login("ann")`, "login", "exports.login = "},
	} {
		to, ok := d.Definition(find(t, d, js, c.text, c.word))
		if row, covered := textAt(t, d, to); !ok || !strings.Contains(row, c.want) || covered != c.word {
			t.Errorf("%q leads to %q in %q", c.text, covered, row)
		}
	}
	own, _ := d.Definition(find(t, d, js, "this.close()", "close"))
	other, _ := d.Definition(find(t, d, js, "Till().close()", "close"))
	if own == other || own.View != js || other.View != js {
		t.Errorf("this.close is defined at %v, and that of another class at %v", own, other)
	}
}

func TestReferencesGoByScope(t *testing.T) {
	d := openApp(t)
	for _, c := range []struct {
		text, word string
		want       []string
	}{
		{"let count = 0", "count", []string{"counter", "result of counter"}},
		{"const count =", "count", []string{"shadow", "result of shadow"}},
		{"#items = []", "#items", []string{"Cart", "Cart.add", "Cart.pay"}},
	} {
		page, position := find(t, d, js, c.text, c.word)
		rows := must(d.ReferenceRows(t.Context(), page, position))
		if got := functionsOf(rows); len(got) != len(c.want) || !slices.Equal(got[1:], c.want[1:]) || hitOf(rows[1]) != c.word {
			t.Errorf("%q is used in %q", c.text, got)
		}
	}
}

func describeCalls(d *Document, calls []Call) (names []string) {
	for _, call := range calls {
		names = append(names, d.Label(call.Function)+map[bool]string{true: "?"}[call.Possible])
	}
	return names
}

func TestCallHierarchy(t *testing.T) {
	d := openApp(t)
	for view, heading := range map[listing.View]string{js: "", listing.CodeView: "function "} {
		item := func(text, word string) int {
			page, position := find(t, d, view, text, word)
			item, _, _ := d.CallItemAt(t.Context(), page, position)
			return item.Function
		}
		callers := must(d.Incoming(t.Context(), view, item("function total(", "total")))
		if got := describeCalls(d, callers); !slices.Equal(got, []string{"Cart.pay", "exports.login"}) {
			t.Fatalf("%v: total is called by %q", view, got)
		}
		if _, covered := textAt(t, d, callers[0].Sites[0]); covered != "total" && !strings.HasPrefix(covered, "Call") || callers[0].View != view {
			t.Errorf("%v: the call is at %q", view, covered)
		}
		got := describeCalls(d, must(d.Outgoing(t.Context(), view, item(heading+"pay() ", "pay"))))
		if !slices.Equal(got, []string{"total", "discount", "Cart.close"}) {
			t.Errorf("%v: pay calls %q", view, got)
		}
		if got := describeCalls(d, must(d.Incoming(t.Context(), view, item(heading+"close() ", "close")))); !slices.Equal(got, []string{"Cart.pay"}) {
			t.Errorf("%v: close is called by %q", view, got)
		}
	}
}

func TestExpressionsLeadToTheirInstructionsAndBack(t *testing.T) {
	for _, build := range sixLines {
		d := reopen(t, fixturePath(build+"/sample"), 100)
		for _, c := range []struct{ text, word, instruction, back string }{
			{"* 1.19", "*", "Mul", "* 1.19"},
			{`.padStart(4, "0")`, "(", "CallProperty2", `String(count).padStart(4, "0")`},
			{`.padStart(4, "0")`, "padStart", `"padStart"`, "String(count).padStart"},
			{`"3 EUR"`, "3", `"3 EUR"`, `"3 EUR"`},
			{"function makeCounter", "makeCounter", "function makeCounter(", "makeCounter"},
		} {
			page, position := find(t, d, js, c.text, c.word)
			code := must(d.Across(t.Context(), page, position, listing.CodeView))[0]
			back := must(d.Across(t.Context(), code.Page, Position{code.Row, code.Start}, js))[0]
			row, _ := textAt(t, d, code)
			if _, covered := textAt(t, d, back); !strings.Contains(row, c.instruction) || !strings.HasSuffix(covered, c.back) {
				t.Errorf("%s: %q leads to %q, and back to %q", build, c.text, row, covered)
			}
			if bytes := must(d.Across(t.Context(), page, position, listing.StreamView)); bytes[0] != d.Counterpart(code.Page, Position{Row: code.Row}) {
				t.Errorf("%s: %q leads to other bytes than its instruction does", build, c.text)
			}
		}
	}
}

func TestOutlineAndFoldsOfJavaScript(t *testing.T) {
	d := copyOf(t, appPath("app-1"), 1000)
	page := Page{View: js}
	var names []string
	for _, symbol := range d.Outline(page) {
		names = append(names, fmt.Sprint(symbol.Name, len(symbol.Children)))
	}
	want := []string{"handle0", "total0", "discount0", "counter1", "shadow1", "Cart3", "Till1", "exports.login0", `handle("window:close") callback0`}
	if slices.ContainsFunc(want, func(name string) bool { return !slices.Contains(names, name) }) {
		t.Errorf("the outline is %q", names)
	}
	rows := rowsOf(t, d, page)
	first := slices.Index(rows, "class Cart {")
	if want := (Block{first, first + slices.Index(rows[first:], "}") - 1}); !slices.Contains(d.Folds(page), want) {
		t.Errorf("the folds %v lack the class, %v", d.Folds(page), want)
	}
	if found := must(d.FindSymbols(t.Context(), "expLog", js)); len(found) == 0 || found[0].Text != "exports.login" || found[0].View != js {
		t.Errorf("a label is found as %+v", found)
	}
}

func originAt(t *testing.T, d *Document, page Page, position Position) (origin listing.Origin) {
	origin = 255
	must(0, d.Sheet(page).Spans(t.Context(), position.Row, position.Row+1, func(at Range, span listing.Span) {
		if at.Start <= position.Column && position.Column < at.End {
			origin = span.Origin
		}
	}))
	return origin
}

func TestNamesSayWhereTheyAreFrom(t *testing.T) {
	d := openApp(t)
	check := func(page Page, position Position, want listing.Origin, words string) {
		t.Helper()
		if markdown, _ := d.Hover(page, position); originAt(t, d, page, position) != want || !strings.Contains(markdown, words) {
			t.Errorf("the origin is %d, not %d, and the hover:\n%s", originAt(t, d, page, position), want, markdown)
		}
	}
	page, position := firstParameter(t, d, "function counter")
	check(page, position, listing.Own, "cache's own")
	must(renameAt(t.Context(), d, page, position, "stride"))
	check(page, position, listing.Users, "The cache calls it `step`")
	page, position = firstParameter(t, d, "function discount")
	check(page, position, listing.MadeUp, "Made-up name")
}
