package notes

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/heap"
)

// The digests are of what the release that wrote version 1 finds.
func TestCapturedNamesAreThoseOfVersion1(t *testing.T) {
	for cache, want := range map[string]string{
		"node-20.20.2/features":  "6c3547539c0dcc98",
		"node-20.20.2/module":    "1d69a3d99bc587da",
		"node-24.12.0/features":  "1a6420c1332f17bc",
		"chromium-15.0/features": "729bfbac8112816c",
	} {
		data, err := os.ReadFile(filepath.Join("..", "..", "..", "testdata", "caches", cache+".jsc"))
		if err != nil {
			t.Fatal(err)
		}
		c, err := decode.Decode(t.Context(), data)
		if err != nil {
			t.Fatal(err)
		}
		digest, h := sha256.New(), heap.Of(c)
		for function := range c.Functions {
			var code decode.Code
			c.Disassemble(function, &code)
			for _, name := range capturedNames(h, &code) {
				_, _ = fmt.Fprintf(digest, "%d %d,", name.Kind, name.N)
			}
		}
		if got := fmt.Sprintf("%.8x", digest.Sum(nil)); got != want {
			t.Errorf("%s: got %s", cache, got)
		}
	}
}
