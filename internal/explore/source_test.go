package explore

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/listing"
	"github.com/jscls/jscls/internal/load"
	"github.com/jscls/jscls/internal/oracle"
	"github.com/jscls/jscls/internal/source"
)

func withSource(t *testing.T, fixture, text string) *Document {
	folder := filepath.Join(t.TempDir(), "café app")
	cache := filepath.Join(folder, "app.JSC")
	must(0, os.Mkdir(folder, 0o700))
	must(0, os.WriteFile(cache, must(os.ReadFile(fixturePath(fixture))), 0o600))
	must(0, os.WriteFile(filepath.Join(folder, "app.js"), []byte(text), 0o600))
	return Open(must(load.Open(t.Context(), load.Request{Path: cache})), 10_000, "")
}

func TestEveryFixtureFitsItsSource(t *testing.T) {
	for _, fixture := range must(oracle.Fixtures()) {
		if _, err := source.Open(must(load.Open(t.Context(), load.Request{Path: fixture.Path})).Cache, fixture.Source); err != nil {
			t.Errorf("%v: %v", fixture, err)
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
			if !slices.ContainsFunc(d.Hints(page, 0, 10_000), func(hint Hint) bool { return hint.Text == "count += 1;" }) {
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
