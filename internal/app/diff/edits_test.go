//go:build !wine

package diff_test

import (
	"bytes"
	"cmp"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/app/diff"
	"github.com/jscls/jscls/internal/testing/nodetest"
)

// TestEachEditShowsInItsOwnFunction edits one token of a library at a time. The libraries are
// Node's own, or the files in JSCLS_LIBRARIES; JSCLS_EDITS says how many edits each gets.
func TestEachEditShowsInItsOwnFunction(t *testing.T) {
	script, err := os.ReadFile("testdata/edits.js")
	if err != nil {
		t.Fatal(err)
	}
	count, _ := strconv.Atoi(os.Getenv("JSCLS_EDITS"))
	for library := range strings.FieldsSeq(cmp.Or(os.Getenv("JSCLS_LIBRARIES"), "querystring events readline internal/util/parse_args/parse_args")) {
		t.Run(library, func(t *testing.T) {
			var made struct {
				Original []byte
				Edits    []struct {
					About string
					End   int32 // of the function that holds the token, as Node's parser finds it; -1 for the top level
					Cache []byte
				}
			}
			nodetest.Run(t, string(script), map[string]any{"library": library, "count": cmp.Or(count, 20), "seed": 1}, &made)
			original, tried := side(t, made.Original), 0
			for _, edit := range made.Edits {
				// V8 drops dead code, and with it the edit.
				if bytes.Equal(edit.Cache, made.Original) {
					continue
				}
				tried++
				now := side(t, edit.Cache)
				// Some of these are also on npm, and a package's statements are compared apart.
				original.Bundle, now.Bundle = nil, nil
				changes := diff.Caches(t.Context(), original, now)
				if len(changes) != 1 || changes[0].Kind != diff.Changed || changes[0].Before == changes[0].After {
					t.Errorf("%s gives %d changes: %q", edit.About, len(changes), kindsAndNames(changes))
				} else if f := changes[0].New; edit.End < 0 && f != now.Program.Main.Index || edit.End >= 0 && now.Cache.Functions[f].End != edit.End {
					t.Errorf("%s shows in %s", edit.About, changes[0].Label)
				}
			}
			if t.Logf("%d edits", tried); tried < len(made.Edits)*3/4 || tried == 0 {
				t.Errorf("only %d of %d edits changed the cache", tried, len(made.Edits))
			}
		})
	}
}
