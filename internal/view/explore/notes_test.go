package explore

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/view/listing"
)

func rename(t *testing.T, d *Document, view listing.View, text, word, name string) error {
	t.Helper()
	page, position := find(t, d, view, text, word)
	_, err := renameAt(t.Context(), d, page, position, name)
	return err
}

func comment(t *testing.T, d *Document, view listing.View, text, word, remark string) {
	t.Helper()
	page, position := find(t, d, view, text, word)
	must(commentAt(t.Context(), d, page, position, remark))
}

func requireTexts(t *testing.T, d *Document, view listing.View, wanted ...string) {
	t.Helper()
	text := textOf(t, d, view)
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("the %v view lacks %q", view, want)
		}
	}
}

func TestNotesShowInEveryViewAndAfterReopening(t *testing.T) {
	d := openApp(t)
	before, plain := textOf(t, d, js), textOf(t, d, listing.PlainView)
	page, position := firstParameter(t, d, "function discount")
	must(renameAt(t.Context(), d, page, position, "cost"))
	must(0, rename(t, d, js, "discount(total(", "total", "sumOf"))
	must(0, rename(t, d, js, "const count =", "count", "tally"))
	must(0, rename(t, d, js, "this.#items.push", "#items", "#goods"))
	must(0, rename(t, d, js, "pay() {", "pay", "checkOut"))
	comment(t, d, js, "function counter", "counter", "Counts.\nIn steps.")
	comment(t, d, js, "cost * 0.9", "*", "Ten per cent off")
	for _, d := range []*Document{d, reopen(t, d.Path, 20)} {
		requireTexts(t, d, js, "function discount(cost) {\n  // ✎ Ten per cent off\n  return cost * 0.9;", "function sumOf(", "discount(sumOf(this.#goods))",
			"{ count: tally, limit }", "let count = 0", "// ✎ Counts.\n// ✎ In steps.\nfunction counter(", "  // ✎ name: checkOut\n  pay() {",
			"// ✎ Names from your notes: #goods, cost, sumOf, tally\n")
		requireTexts(t, d, listing.CodeView, "✎ a0: cost", "✎ name: sumOf", "; count   ✎ name: tally", "✎ Ten per cent off", "✎ Counts. ⏎ In steps.")
		requireTexts(t, d, listing.StreamView, "✎ name: sumOf")
		if textOf(t, d, listing.PlainView) != plain {
			t.Error("the plain view has changed")
		}
	}
	list := must(d.Notes(t.Context(), js))
	for _, note := range list {
		if row, _ := textAt(t, d, note.Location); !note.Placed || !strings.Contains(row, strings.Split(note.Text, " ⏎")[0]) {
			t.Errorf("the note %+v leads to %q", note, row)
		}
	}
	for _, note := range list {
		must(d.RemoveNote(t.Context(), note.ID))
	}
	if len(list) != 7 || textOf(t, d, js) != before {
		t.Errorf("after removing %d notes the text is not as it was", len(list))
	}
}

func TestRenamingInTheCodeView(t *testing.T) {
	d := openApp(t)
	must(0, rename(t, d, listing.CodeView, "function discount(a0)", "a0", "cost"))
	must(0, rename(t, d, listing.CodeView, "; limit", "limit", "most"))
	must(0, rename(t, d, listing.CodeView, "; step", "step", "stride"))
	d = reopen(t, d.Path, 10_000)
	page, position := find(t, d, listing.CodeView, "function total(", "total")
	must(renameAt(t.Context(), d, page, Position{position.Row + 2, 34}, "amount"))
	requireTexts(t, d, js, "function discount(cost)", "const most = 3", "limit: most }", "function counter(stride)", "amount = 0", "return amount;")
}

func TestRenamesThatAreRefused(t *testing.T) {
	d := openApp(t)
	for _, c := range []struct{ text, word, name, reason string }{
		{"let count = 0", "count", "two words", "no identifier"},
		{"let count = 0", "count", "a\u202e", "no identifier"},
		{"let count = 0", "count", "class", "reserved"},
		{"let count = 0", "count", "await", "reserved"},
		{"let count = 0", "count", "undefined", "global"},
		{"let count = 0", "count", "step", "same scope"},
		{"const count =", "count", "limit", "hide an outer limit"},
		{"const limit", "limit", "count", "hidden by an inner count"},
		{"const limit", "limit", "console", "hide the global"},
		{"const limit", "limit", "require", "same scope"},
		{"console.log", "console", "out", "a global"},
		{"exports.login =", "exports", "out", "loader"},
		{"handlers.set", "set", "put", "property"},
		{"#items = []", "#items", "goods", "begins with #"},
	} {
		if err := rename(t, d, js, c.text, c.word, c.name); err == nil || !strings.Contains(err.Error(), c.reason) {
			t.Errorf("%s as %q: %v; expected %q", c.word, c.name, err, c.reason)
		}
	}
	if _, err := os.Stat(d.NotesPaths()[0]); err == nil {
		t.Error("a refusal made the file")
	}
	// Hiding a name that is not used there is harmless.
	must(0, rename(t, d, js, "let count = 0", "count", "limit"))
}

func TestTwoEditorsCannotMakeAClash(t *testing.T) {
	first := openApp(t)
	second := reopen(t, first.Path, 20)
	must(0, rename(t, first, js, "let count = 0", "count", "same"))
	if err := rename(t, second, js, "function counter(step", "step", "same"); err == nil {
		t.Error("both are named alike")
	}
	must(0, rename(t, second, js, "function counter(step", "step", "other"))
	if first.ReloadNotes() != Redraw || first.ReloadNotes() != NoChange {
		t.Error("the change is not noticed once")
	}
	requireTexts(t, first, js, "same += other")
}

func TestNamesFromOutsideCannotBreakTheProgram(t *testing.T) {
	d := openApp(t)
	page, position := firstParameter(t, d, "function total")
	madeUp := must(d.NameAt(t.Context(), page, position)).Text
	must(0, rename(t, d, js, "const limit", "limit", "most"))
	notes := string(must(os.ReadFile(d.NotesPaths()[0])))
	for name, want := range map[string]string{"x; evil()": "< limit", "handlers": "< limit", madeUp: "function total(" + madeUp + "_"} {
		must(0, os.WriteFile(d.NotesPaths()[0], []byte(strings.Replace(notes, `"most"`, `"`+name+`"`, 1)), 0o600))
		d.ReloadNotes()
		requireTexts(t, d, js, want)
		if note := must(d.Notes(t.Context(), js))[0]; note.Placed != (name == madeUp) {
			t.Errorf("%q is listed as %+v", name, note)
		}
	}
	must(0, os.WriteFile(d.NotesPaths()[0], []byte("{"), 0o600))
	d.ReloadNotes()
	if !slices.ContainsFunc(d.Diagnostics(js), func(found Diagnostic) bool { return found.View == js && strings.Contains(found.Message, "damaged") }) {
		t.Errorf("the diagnostics are %v", d.Diagnostics(js))
	}
}

func TestSampleNotesAfterARebuild(t *testing.T) {
	d := copyOf(t, appPath("app-2"), 1000)
	must(0, os.WriteFile(d.NotesPaths()[0], must(os.ReadFile("../../../testdata/notes/sample.notes.json")), 0o600))
	d.ReloadNotes()
	requireTexts(t, d, js, "// ✎ See “limit”.\nfunction sumOfPrices(prices) {", "return sum;", "let soFar = 0", "// ✎ Pads the name.\n  return ")

	comment(t, d, js, "* 0.8", "*", "A fifth")
	must(0, os.WriteFile(d.Path, must(os.ReadFile(appPath("app-1"))), 0o600))
	d = reopen(t, d.Path, 1000)
	unplaced := slices.DeleteFunc(must(d.Notes(t.Context(), js)), func(note Note) bool { return note.Placed })
	requireTexts(t, d, js, "unplaced, and not shown: 1\n")
	if len(unplaced) != 1 || !strings.Contains(unplaced[0].About, "discount") || strings.Contains(textOf(t, d, js), "A fifth") {
		t.Errorf("the unplaced notes are %+v", unplaced)
	}
}

func TestNamingABuiltIn(t *testing.T) {
	known := openApp(t)
	bare := *known.Cache
	objects := make([]decode.ReadOnlyObject, len(bare.ReadOnlyRefs))
	for i := range objects {
		if object := bare.Cache.ReadOnly(decode.Value{Kind: decode.ReadOnlyHeap, N: int32(i)}); object.Text != "padStart" {
			objects[i] = object
		}
	}
	bare.Cache = bare.WithReadOnly(objects)
	openBare := func(c load.Cache) *Document {
		d := open(&c, 1000, "")
		must(0, d.Ready(t.Context(), js))
		return d
	}
	d := openBare(bare)
	page, position := find(t, d, js, "(6)", "(")
	position.Column -= 3
	if markdown, _ := d.Hover(page, position); !strings.Contains(markdown, "Unknown") {
		t.Errorf("the hover is:\n%s", markdown)
	}
	if change := must(renameAt(t.Context(), d, page, position, "padLeft")); change != Reopen {
		t.Errorf("the change is %d", change)
	}
	d = openBare(bare)
	if requireTexts(t, d, js, ".padLeft(6)"); strings.Contains(textOf(t, d, js), "inferred") {
		t.Error("the header calls the user's name inferred")
	}
	requireTexts(t, d, listing.CodeView, `"padLeft" (✎ yours)`)
	if page, position = find(t, d, js, ".padLeft(6)", "padLeft"); originAt(t, d, page, position) != listing.Users {
		t.Error("the name is not marked as the user's")
	}
	must(renameAt(t.Context(), d, page, position, `" "`))
	requireTexts(t, openBare(bare), js, `[" "](6)`)
	must(renameAt(t.Context(), d, page, position, ""))
	if strings.Contains(textOf(t, openBare(bare), js), "padLeft") {
		t.Error("the name was not removed")
	}
}
