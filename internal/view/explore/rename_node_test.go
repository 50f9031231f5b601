// Wine has no Node on its PATH.
//go:build !wine

package explore

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/program/notes"
	"github.com/jscls/jscls/internal/view/listing"
)

func run(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "program.js")
	must(0, os.WriteFile(path, []byte(text), 0o600))
	output, err := exec.CommandContext(t.Context(), "node", path).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s\n%s", err, output, text)
	}
	return string(output)
}

// Each name is offered names that the program already has, so that most would capture if they were let through.
func TestNoRenameOrCommentChangesWhatTheProgramDoes(t *testing.T) {
	for _, name := range []string{"app-1", "scopes"} {
		d, page := copyOf(t, appPath(name), 10_000), Page{View: js}
		want := run(t, string(must(os.ReadFile(strings.TrimSuffix(appPath(name), "c")))))
		random, accepted, refused := rand.New(rand.NewPCG(1, 1)), 0, 0
		for range 150 {
			var names []Range
			must(0, d.Sheet(page).Spans(t.Context(), 1, 10_000, func(at Range, span listing.Span) {
				if span.Subject.Kind == listing.AboutToken && d.begin().js.Tokens[span.Subject.A].Var != nil {
					names = append(names, at)
				}
			}))
			i := random.IntN(len(names))
			near := names[min(max(i+random.IntN(17)-8, 0), len(names)-1)]
			_, other := textAt(t, d, Location{Page: page, Range: near})
			if random.IntN(4) == 0 {
				other = fmt.Sprint("fresh", random.IntN(3))
			}
			at := Position{names[i].Row, names[i].Start}
			if _, err := renameAt(t.Context(), d, page, at, other); err == nil {
				accepted++
			} else {
				refused++
				_, _ = commentAt(t.Context(), d, page, at, "`*/\u2028throw 1\rthrow 2\nthrow 3")
			}
		}
		if got := run(t, textOf(t, d, js)); got != want || accepted < 20 || refused < 20 {
			t.Errorf("%s: after %d renames and %d refusals it prints %q, not %q:\n%s", name, accepted, refused, got, want, textOf(t, d, js))
		}
		_, set := notes.Load(d.Cache, "")
		program := must(d.Program(t.Context()))
		options := set.Apply(program)
		if text := string(printer.New(program).Program(options).Text); run(t, text) != want || !strings.Contains(text, "// ✎ throw 3") {
			t.Errorf("%s: with the notes applied to its tree, it is\n%s", name, text)
		}
	}
}

func TestEveryNameThatIsOfferedCanBeGiven(t *testing.T) {
	d := openSource(t, `const fs = require("fs"), path = require("path");
		exports.copy = function copy(a, b) { const c = fs.readFileSync(a, "utf8"); fs.writeFileSync(b, c); return path.basename(a) + c.length; };`)
	page, position := firstParameter(t, d, "function copy")
	asked := must(d.NameAt(t.Context(), page, position))
	if hover, _ := d.Hover(page, position); len(asked.Suggestions) == 0 || !strings.Contains(hover, "Made-up name") || !strings.Contains(hover, "Why this one") {
		t.Fatalf("it offers %q, and the hover is\n%s", asked.Suggestions, hover)
	}
	for _, name := range append(asked.Suggestions, "") {
		must(d.Rename(t.Context(), js, asked.Thing, name))
	}
	taken := asked.Suggestions[0]
	must(renameAt(t.Context(), d, page, Position{position.Row, position.Column + len(asked.Text+", ")}, taken))
	if offered := must(d.NameAt(t.Context(), page, position)).Suggestions; slices.Contains(offered, taken) {
		t.Errorf("it offers %q, though the next parameter is %q", offered, taken)
	}
}
