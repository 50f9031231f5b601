package explore

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/cache/source"
	"github.com/jscls/jscls/internal/testing/oracle"
	"github.com/jscls/jscls/internal/view/listing"
)

func withSource(t *testing.T, fixture, text string) *Document {
	folder := filepath.Join(t.TempDir(), "café app")
	cache := filepath.Join(folder, "app.JSC")
	must(0, os.Mkdir(folder, 0o700))
	must(0, os.WriteFile(cache, must(os.ReadFile(fixturePath(fixture))), 0o600))
	must(0, os.WriteFile(filepath.Join(folder, "app.js"), []byte(text), 0o600))
	return open(must(load.Open(t.Context(), load.Request{Path: cache})), 10_000, "")
}

func TestEveryFixtureFitsItsSource(t *testing.T) {
	for _, fixture := range must(oracle.Fixtures()) {
		if file, err := source.Open(must(load.Open(t.Context(), load.Request{Path: fixture.Path})).Cache, fixture.Source); err != nil {
			t.Errorf("%v: %v", fixture, err)
		} else if file.Warning() != "" {
			t.Errorf("%v: %s", fixture, file.Warning())
		}
	}
}

func TestJumpsBetweenSourceAndBytecode(t *testing.T) {
	text := string(must(os.ReadFile(programPath("sample"))))
	lines := strings.Split(text, "\n")
	line := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "padStart") })
	want := source.Position{Line: line, Column: strings.Index(lines[line], ".padStart")}
	for name, variant := range map[string]string{"as it is": text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "BOM": "\ufeff" + text} {
		for _, fixture := range []string{"node-16.20.2/sample", "node-24.12.0/sample-function", "node-26.10.0/sample"} {
			d := withSource(t, fixture, variant)
			file := must(d.Source())
			page, position := find(t, d, listing.CodeView, `; "padStart"`, ";")
			at, ok := d.Definition(page, Position{position.Row, 11})
			if !ok || at.Path != file.Path || at.Row != want.Line || at.Start != want.Column {
				t.Errorf("%s, %s: the instruction leads to %+v, not to %+v", fixture, name, at, want)
			}
			if back, _ := d.FromSource(file, want); back.Row != position.Row {
				t.Errorf("%s, %s: the source leads to row %d, not to %d", fixture, name, back.Row, position.Row)
			}
			if !slices.ContainsFunc(d.Hints(page, 0, 10_000), func(hint Hint) bool {
				return strings.TrimSpace(hint.Text) == "count += 1;" && hint.Column+len(hint.Text)-len("count += 1;") == hintColumn
			}) {
				t.Errorf("%s, %s: no hint shows the statement", fixture, name)
			}
		}
	}
}

func TestShebangThatBytenodeRemoved(t *testing.T) {
	// bytenode keeps the line break, so the program's empty second line stands in for it.
	text := string(must(os.ReadFile(programPath("sample"))))
	d := withSource(t, "node-24.12.0/sample", "#!/usr/bin/env node\n"+strings.Replace(text, "'use strict';\n\n", "'use strict';\n", 1))
	if _, err := d.Source(); err != nil {
		t.Error(err)
	}
}

func TestSourceThatDoesNotFit(t *testing.T) {
	text := string(must(os.ReadFile(programPath("sample"))))
	for variant, reason := range map[string]string{
		text + "// more\n": "the cache's source had 1066",
		strings.Replace(text, "class Invoice", "class Bill", 1) + "   ": "its length fits, but the cache has a function at line",
	} {
		if file, err := withSource(t, "node-24.12.0/sample", variant).Source(); file != nil || err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("the refusal is %v, and should say %q", err, reason)
		}
	}
}

func placeOf(t *testing.T, text, line, word string) source.Position {
	t.Helper()
	at := strings.Index(text, line)
	if at < 0 {
		t.Fatalf("the source has no %q", line)
	}
	before := text[:at+strings.Index(line, word)]
	return source.Position{Line: strings.Count(before, "\n"), Column: columnsOf(before[strings.LastIndex(before, "\n")+1:])}
}

func TestFieldsAndStaticBlocksLeadToTheirInitializers(t *testing.T) {
	text := string(must(os.ReadFile(programPath("features"))))
	for _, build := range sixLines {
		d := withSource(t, build+"/features", text)
		for line, want := range map[[2]string]string{
			{"owner = 'nobody'", "nobody"}:                "ClassMembersInitializer",
			{"#balance = 0", "#balance"}:                  "ClassMembersInitializer",
			{"static registry = new Map()", "registry"}:   "ClassStaticInitializer",
			{"static registry = new Map()", "new"}:        "ClassStaticInitializer",
			{"Account.registry.set('root', null)", "set"}: "ClassStaticInitializer",
			{"() => this.#balance;", "this"}:              "ArrowFunction",
			{"return amount > 0", ">"}:                    "ConciseMethod",
			{"const computedKey", "computedKey"}:          "NormalFunction",
		} {
			at, _ := d.FromSource(must(d.Source()), placeOf(t, text, line[0], line[1]))
			if kind := d.FunctionKind(&d.Functions[d.listing.FunctionOnLine(at.Row)]); !strings.HasPrefix(kind, want) {
				t.Errorf("%s: %q leads into a %s", build, line[0], kind)
			}
		}
	}
}

func TestUnsavedEditsAreTracedBack(t *testing.T) {
	text := string(must(os.ReadFile(programPath("sample"))))
	d := withSource(t, "node-24.12.0/sample", text)
	file := must(d.Source())
	want, _ := d.FromSource(file, placeOf(t, text, ".padStart", "padStart"))
	for name, edited := range map[string]string{
		"lines above":  "// é\n// two\n// three\n" + text,
		"lines gone":   text[strings.Index(text, "function makeCounter"):],
		"its own line": strings.Replace(text, ".padStart", " /* 🙂 a long remark */ .padStart", 1),
		"CRLF":         strings.ReplaceAll("\n\n"+text, "\n", "\r\n"),
	} {
		if got, _ := d.FromEditedSource(file, edited, placeOf(t, edited, ".padStart", "padStart")); got != want {
			t.Errorf("%s: leads to row %d, not to %d", name, got.Row, want.Row)
		}
	}
}

func TestSourceOfTheSameLengthWithAnotherString(t *testing.T) {
	text := string(must(os.ReadFile(programPath("sample"))))
	for _, from := range []string{"'3 EUR'", "unit: 'EUR'", "EUR$/"} {
		d := withSource(t, "node-24.12.0/sample", strings.Replace(text, from, strings.Replace(from, "EUR", "USD", 1), 1))
		isWarning := func(found Diagnostic) bool { return !found.IsError && strings.Contains(found.Message, "EUR") }
		if file, _ := d.Source(); file == nil || !slices.ContainsFunc(d.Diagnostics(js), isWarning) {
			t.Errorf("with another %s, the source is %v and the diagnostics are %v", from, file != nil, d.Diagnostics(js))
		}
	}
}

func TestSourceThatElectronViteKept(t *testing.T) {
	// The cache is of the whole program, so the file lacks as much as the comment would add.
	text := string(must(os.ReadFile(programPath("sample"))))
	kept := text[:len(text)-len("\n/*0123456789abcdef0123456789abcdef*/")]
	for _, fixture := range []string{"node-24.12.0/sample", "node-24.12.0/sample-function"} {
		d := withSource(t, fixture, "require('./bytecode-loader.cjs');\n")
		path := filepath.Join(filepath.Dir(d.Path), "_app.js")
		must(0, os.WriteFile(path, []byte(kept), 0o600))
		if file, err := d.Source(); file == nil || file.Path != path {
			t.Errorf("%s: %v", fixture, err)
		}
		if file, err := OpenWith(d.Cache, Options{PageSize: 100, Source: NoSource}).Source(); file != nil || err != nil {
			t.Errorf("a source that was forgotten is %v, %v", file, err)
		}
	}
}

func TestSummaryRowsLeadToTheirOwnLines(t *testing.T) {
	d := openFixture(t, "node-24.12.0/sample", 100)
	want := map[string]string{"V8": "version_hash", "Node": "version_hash", "contents": "payload_length", "read-only names": "read_only_checksum"}
	for _, row := range d.SummaryRows() {
		if text, _ := textAt(t, d, row.Location); !strings.Contains(text, cmp.Or(want[row.Name], row.Name)) {
			t.Errorf("%q leads to %q", row.Name, text)
		}
	}
}
