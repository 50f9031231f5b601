package extract

import (
	"testing"

	"github.com/jscls/jscls/internal/workspace"
)

func TestPartsStayInsideAndClearOfTheAppsFiles(t *testing.T) {
	roots, out := []string{pack(t, "out/main.jsc", cache, "src/a.js", "mine", "node_modules/ms/index.js", "ms")}, t.TempDir()
	found := must(workspace.Find(t.Context(), roots))
	o := must(Begin(Request{Folder: out, Roots: roots, All: found, Caches: found}))
	defer func() { must(0, o.Close()) }()
	parts := o.PartsOf(found[0])
	for _, name := range []string{"src/a.js", "../../up.js", "out/main.js", parts.ReserveFolder("node_modules/ms") + "/index.js"} {
		reserved := parts.Reserve(name)
		must(0, parts.Write(reserved, []byte(Specifier(parts.Entry(), reserved))))
	}
	if parts.Write("src/a.js", nil) == nil {
		t.Error("a path that was not reserved was written")
	}
	o.Finish(func() {})
	expect(t, out, map[string]string{
		"src/a.js": "mine", "node_modules/ms/index.js": "ms", "src/a (2).js": "../src/a (2).js", "__/__/up.js": "../__/__/up.js",
		"out/main (2).js": "./main (2).js", "node_modules/ms-2/index.js": "../node_modules/ms-2/index.js",
	})
}
