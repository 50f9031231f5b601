//go:build !wine

package explore

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/testing/nodetest"
)

// underNote returns the two lines of code before a comment and the one under it; "" if it is not shown.
func underNote(t *testing.T, d *Document, remark string) (before, under string) {
	above, below, _ := strings.Cut(textOf(t, d, js), "// ✎ "+remark+"\n")
	if below == "" {
		return "", ""
	}
	rows := strings.Split(strings.TrimSpace(above), "\n")
	for row := range strings.Lines(below) {
		if !strings.Contains(row, "// ✎") {
			return strings.Join(rows[max(len(rows)-2, 0):], "\n"), strings.TrimSpace(row)
		}
	}
	return "", ""
}

func TestCommentFollowsItsStatementAndNoOther(t *testing.T) {
	const load, wipe = `store.load().catch((e) => { console.error(e); });`, `store.wipe().catch((e) => { console.error(e); });`
	const guarded = `try { store.%s(); } catch (e) { console.%s(e); }`
	const command = `register({ name: %q, run() { console.error(this); } });`
	cases := []struct{ old, new, before string }{ // before is "" if it must be unplaced
		{load, strings.Replace(load, "error", "warn", 1) + wipe, ""},
		{load, wipe + load, "load()"},
		{load + wipe, wipe + "store.open();" + load, "load()"},
		{fmt.Sprintf(guarded, "load", "error"), fmt.Sprintf(guarded+guarded, "load", "warn", "wipe", "error"), ""},
		{fmt.Sprintf(guarded, "load", "error"), fmt.Sprintf(guarded+guarded, "wipe", "error", "load", "error"), "load()"},
		{fmt.Sprintf(command, "load"), fmt.Sprintf(command, "wipe"), ""},
		{`first(); console.error(1); second(); console.error(1);`, `added(); first(); console.error(1); second(); console.error(1);`, "first()"},
		{`function keep(a) { a.one(); console.error(a); }`, `function keep(a) { a.zero(); a.two(); console.error(a); }`, "two()"},
		{`function e(a) { a.one(); console.error(a); }`, `function e(a) { a.two(); console.error(a); } function t(a) { a.one(); console.error(a); }`, "one()"},
	}
	var sources []string
	for _, c := range cases {
		// V8 drops a function that nothing uses.
		sources = append(sources, c.old+"; use(keep, e, t)", c.new+"; use(keep, e, t)")
	}
	caches := nodetest.Compile(t, sources...)
	for i, c := range cases {
		path := filepath.Join(t.TempDir(), "app.jsc")
		comment(t, openBytes(t, path, caches[2*i]), js, "console.error(", "console", "mine")
		d := openBytes(t, path, caches[2*i+1])
		before, under := underNote(t, d, "mine")
		if (under == "") != (c.before == "") || !strings.Contains(before, c.before) || under != "" && !strings.HasPrefix(under, "console.error(") {
			t.Errorf("from %s, the comment goes to\n%s", c.old, textOf(t, d, js))
		}
	}
}

func TestTopLevelNotesOutlastAnAddedLineAndCanBeReattached(t *testing.T) {
	const source = `const settings = require("./settings"), port = settings.port + 1;
		exports.show = () => settings.title;
		console.log("listening on", port); console.log("goes away");`
	caches := nodetest.Compile(t, source, `const extra = require("extra"); exports.extra = () => extra;`+strings.Replace(source, "goes away", "is new", 1))
	path := filepath.Join(t.TempDir(), "app.jsc")
	d := openBytes(t, path, caches[0])
	must(0, rename(t, d, js, "const settings", "settings", "config"))
	page, position := find(t, d, js, `"listening on", `, `"listening on", `)
	position.Column += len(`"listening on", `)
	must(renameAt(t.Context(), d, page, position, "nextPort"))
	comment(t, d, js, `"listening on"`, "listening", "Greets")
	comment(t, d, js, `"goes away"`, "goes", "Lost")

	d = openBytes(t, path, caches[1])
	requireTexts(t, d, js, "const config = ", "const extra = ", "// ✎ Greets\nconsole.log(\"listening on\", nextPort)")
	unplaced := slices.DeleteFunc(must(d.Notes(t.Context(), js)), func(note Note) bool { return note.Placed })
	if len(unplaced) != 1 || unplaced[0].Code != `console.log("goes away");` {
		t.Fatalf("the unplaced notes are %+v", unplaced)
	}
	page, position = find(t, d, js, `"listening on"`, "listening")
	if _, err := d.Reattach(t.Context(), page, position, unplaced[0].ID); err == nil {
		t.Error("it took the place of another comment")
	}
	page, position = find(t, d, js, `"is new"`, "new")
	must(d.Reattach(t.Context(), page, position, unplaced[0].ID))
	if _, under := underNote(t, d, "Lost"); under != `console.log("is new");` || len(must(d.Notes(t.Context(), js))) != 4 {
		t.Errorf("it is now on %q", under)
	}
}

// withoutVariables keeps a line's keys, constants and punctuation, since made-up names may differ between builds.
func withoutVariables(line string) string {
	return regexp.MustCompile(`([ (\[])[a-z]\w*`).ReplaceAllString(" "+line, "${1}_")
}

func TestNotesFollowIntoOtherVersionsOfV8(t *testing.T) {
	d := copyOf(t, fixturePath("node-24.12.0/sample"), 1000)
	wanted := map[string]string{}
	var things []Thing
	for row, line := range rowsOf(t, d, Page{View: js}) {
		if question, err := d.CommentAt(t.Context(), Page{View: js}, Position{Row: row}); err == nil && strings.HasSuffix(line, ";") && !strings.HasPrefix(strings.TrimSpace(line), "}") {
			things = append(things, question.Thing)
		}
	}
	for i, thing := range things {
		must(d.Comment(t.Context(), thing, fmt.Sprint("note ", i)))
	}
	for i := range things {
		if _, under := underNote(t, d, fmt.Sprint("note ", i)); under != "" {
			wanted[fmt.Sprint("note ", i)] = under
		}
	}
	for _, build := range []string{"node-16.20.2", "node-20.20.2", "node-26.10.0", "chromium-15.0"} {
		must(0, os.WriteFile(d.Path, must(os.ReadFile(fixturePath(build+"/sample"))), 0o600))
		other := reopen(t, d.Path, 1000)
		for remark, want := range wanted {
			if _, under := underNote(t, other, remark); withoutVariables(under) != withoutVariables(want) {
				t.Errorf("%s: the comment on %q is on %q", build, want, under)
			}
		}
	}
	if len(wanted) < 20 {
		t.Errorf("only %d statements were tried", len(wanted))
	}
}

func TestThingHoldsWhileTheTextMovesButNotAfterARebuild(t *testing.T) {
	d := copyOf(t, appPath("app-1"), 1000)
	page, position := find(t, d, js, "let count = 0", "count")
	asked := must(d.NameAt(t.Context(), page, position))
	comment(t, d, js, "const limit", "limit", "one\ntwo\nthree")
	must(d.Rename(t.Context(), js, asked.Thing, "tally"))
	requireTexts(t, d, js, "let tally = 0")
	must(0, os.WriteFile(d.Path, must(os.ReadFile(appPath("app-2"))), 0o600))
	if _, err := reopen(t, d.Path, 1000).Rename(t.Context(), js, asked.Thing, "other"); err == nil {
		t.Error("a thing of the old build was renamed in the new")
	}
}
