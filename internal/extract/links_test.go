//go:build unix

package extract

import (
	"os"
	"path/filepath"
	"testing"
)

func TestNoLinkInTheFolderIsWrittenThrough(t *testing.T) {
	outside, out := folderOf(t, "kept", "mine"), t.TempDir()
	must(0, os.Symlink(outside, filepath.Join(out, "lib")))
	must(0, os.Symlink(filepath.Join(outside, "kept"), filepath.Join(out, "a.js")))
	must(0, os.Link(filepath.Join(outside, "kept"), filepath.Join(out, "b.js")))
	archive := pack(t, "a.jsc", cache, "b.jsc", cache, "lib/c.jsc", cache)
	if _, err := write(t, Request{Folder: out, Roots: []string{archive}, Force: true, CodeOnly: true}, hostRules); err == nil {
		t.Error("a folder that leads outside gave no error")
	}
	expect(t, outside, map[string]string{"kept": "mine"})
	expect(t, out, map[string]string{"a.js": "code", "b.js": "code"})
}

func TestTheAppsLinksStayLinks(t *testing.T) {
	app, shared, out := folderOf(t, "store/pkg/index.jsc", cache), folderOf(t, "secret", "text"), t.TempDir()
	must(0, os.Symlink("store/pkg", filepath.Join(app, "pkg")))
	must(0, os.Symlink(shared, filepath.Join(app, "shared")))
	must(write(t, Request{Folder: out, Roots: []string{app}}, hostRules))
	expect(t, out, map[string]string{"store/pkg/index.js": "code", "store/pkg/index.jsc.js": "→ ./index.js"})
	if text := must(os.ReadFile(filepath.Join(out, "pkg", "index.js"))); string(text) != "code" {
		t.Errorf("the link leads to %q", text)
	}
	if target := must(os.Readlink(filepath.Join(out, "shared"))); target != realPath(shared) {
		t.Errorf("the link leads to %q", target)
	}
}
