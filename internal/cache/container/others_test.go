package container

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func othersOf(path string) map[string]string {
	files := map[string]string{}
	for _, o := range must(OpenAll(path)).Others {
		var content bytes.Buffer
		must(o.WriteTo(&content))
		files[o.Name] = o.Link + content.String()
	}
	return files
}

func TestOthersOfAnArchiveInsideAnother(t *testing.T) {
	addon := fixture("sea/elf.bin")[:64]
	got := othersOf(write(t, packed("addon.node", addon, "app.asar", fixture("asar/app.asar"))))
	want := map[string]string{
		"addon.node":         string(addon),
		"app.asar/empty.jsc": "",
		"app.asar/link.jsc":  "app.asar/main.jsc",
		"app.asar/text.jsc":  string(fixture("../../tools/containers/app/main.js")),
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// The fixtures have no assets, so only their last argument, which names the
// compression, is taken from them.
func TestOthersOfPkgAreDecompressed(t *testing.T) {
	const text = "{}\n"
	for name, l := range map[string]layer{"vercel-gzip": gzipLayer, "yao-brotli": brotliLayer, "yao-zstd": zstdLayer} {
		made := fixture("pkg/" + name + ".bin")
		lastArgument := made[bytes.LastIndex(made, []byte(preludeSeparator)):]
		cache, asset := compress(l, realCache()), compress(l, []byte(text))
		table := fmt.Sprintf(`{"/a.js":{"0":[0,%d]},"/a.json":{"1":[%[1]d,%d]}}`, len(cache), len(asset))
		prelude := preludeStart + "\n" + strings.Join([]string{table, `"/a.js"`, "{}", "{}"}, preludeSeparator)
		got := othersOf(write(t, slices.Concat(made[:64], cache, asset, []byte(prelude), lastArgument)))
		if diff := cmp.Diff(map[string]string{"/a.json": text}, got); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}
