package explore

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Each file was written by a release, which was made to name every variable and comment on every statement. A comment's
// text is the start of the line that it stood above there. The files must never be changed.
func TestStoredNotesAreWhereTheyWere(t *testing.T) {
	for _, c := range []struct {
		file, cache string
		count       int
	}{
		{"first-release", "node-24.12.0/features", 264},
		{"landmarks", "node-20.20.2/sample", 50}, // made with Node 24, so that only the landmarks can place them
	} {
		t.Run(c.file, func(t *testing.T) {
			d := copyOf(t, fixturePath(c.cache), 10_000)
			packed := must(os.ReadFile(filepath.Join(filepath.Dir(appPath("app-1")), c.file+".notes.json.gz")))
			must(0, os.WriteFile(d.NotesPaths()[0], must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(packed))))), 0o600))
			d.ReloadNotes()
			requireWhereTheyWere(t, d, c.count)
			// A write brings the older notes up to date.
			first := must(d.CommentAt(t.Context(), Page{View: js}, Position{Row: slices.IndexFunc(rowsOf(t, d, Page{View: js}), isComment)}))
			must(d.Comment(t.Context(), first.Thing, first.Text))
			requireWhereTheyWere(t, d, c.count)
		})
	}
}

func isComment(row string) bool { return strings.Contains(row, "✎ above ") }

func requireWhereTheyWere(t *testing.T, d *Document, count int) {
	t.Helper()
	rows, all := rowsOf(t, d, Page{View: js}), must(d.Notes(t.Context(), js))
	for _, note := range all {
		start, isAbove := strings.CutPrefix(note.Text, "above ")
		if !note.Placed || note.View != js {
			t.Errorf("%q on %s is not in the JavaScript", note.Text, note.About)
			continue
		}
		code := slices.IndexFunc(rows[note.Row:], func(row string) bool { return !strings.Contains(row, "✎") })
		line := strings.TrimSpace(rows[note.Row+code])
		if isAbove && !strings.HasPrefix(line, start) {
			t.Errorf("%q is above %q", note.Text, line)
		}
	}
	if len(all) != count {
		t.Errorf("there are %d notes", len(all))
	}
}
