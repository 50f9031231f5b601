//go:build unix

package server

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"go.lsp.dev/uri"
)

func TestFIFOIsRefusedWithoutWaitingForAWriter(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe.jsc")
	must(0, syscall.Mkfifo(path, 0o600))
	s := start(t, nil)
	s.find(fileURI(path), "not a regular file")
	s.requireCode(s.Call("workspace/executeCommand", commandOf("setRuntime", sampleURI, path), nil), requestFailed)
	s.requireCode(s.Call("workspace/executeCommand", commandOf("setSource", sampleURI, path), nil), requestFailed)
}

func TestTabFollowsALinkThatIsPointedElsewhere(t *testing.T) {
	for link, suffix := range map[string]string{"current": "", "app.jsc": "/app.jsc"} {
		s, root := start(t, nil), t.TempDir()
		put(root, "v1/app.jsc", node24Cache)
		put(root, "v2/app.jsc", node18Cache)
		point := func(version string) {
			must(0, os.Symlink(version+suffix, filepath.Join(root, "new")))
			must(0, os.Rename(filepath.Join(root, "new"), filepath.Join(root, link)))
		}
		point("v1")
		u := fileURI(filepath.Join(root, link, strings.TrimSuffix("/app.jsc", suffix)))
		s.find(u, node24V8)
		point("v2")
		s.follow(u, node18V8)
		put(root, "v2/app.jsc", node24Cache)
		s.follow(u, node24V8)
	}
}

func TestListingFilesArePrivate(t *testing.T) {
	_, listing := startWithListing(t)
	path := uri.URI(listing).FsPath()
	if file, folder := must(os.Stat(path)).Mode().Perm(), must(os.Stat(filepath.Dir(path))).Mode().Perm(); file != 0o400 || folder != 0o700 {
		t.Errorf("the file's mode is %v, and its folder's %v", file, folder)
	}
}
