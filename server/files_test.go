package server

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/workspace"
)

func TestFileThatChangesWhileOpen(t *testing.T) {
	s, whole := start(t, nil), must(os.ReadFile(samplePath))
	path := writeFile(t, "café app.JSC", whole)
	u := fileURI(path)
	s.find(u, "V8 13.6")
	for _, step := range []struct {
		change           func() error
		text, diagnostic string
	}{
		{func() error { return os.Truncate(path, 1000) }, "damaged: the cache is cut short", "cut short"},
		{func() error {
			return os.Rename(writeFile(t, "new", must(os.ReadFile(testdata("caches/node-18.20.5/sample.jsc")))), path)
		}, "V8 10.2", `"diagnostics":[]`},
		{func() error { return os.Remove(path) }, "cannot be read", "cannot be read"},
		{func() error { return os.WriteFile(path, whole, 0o600) }, "V8 13.6", `"diagnostics":[]`},
	} {
		must(0, step.change())
		s.await("workspace/textDocumentContent/refresh", u, nil)
		s.hover(s.find(u, step.text))
		s.await("textDocument/publishDiagnostics", step.diagnostic, nil)
	}
}

func TestUnchangedFileIsLoadedOnce(t *testing.T) {
	loads := map[*workspace.Snapshot]bool{}
	withRequest(t, "test/open", typed(func(s *server, ctx context.Context, u *uri.URI) (any, error) {
		l, err := s.open(ctx, *u)
		loads[l.Snapshot] = true
		return nil, err
	}))
	s, other := start(t, nil), fileURI(testdata("caches/node-18.20.5/sample.jsc"))
	for _, u := range []string{sampleURI, sampleURI, other, s.goTo("view", sampleURI, "code").URI, other} {
		s.call("test/open", u, nil)
	}
	if len(loads) != 2 {
		t.Errorf("two files were loaded %d times", len(loads))
	}
}

func TestFileThatIsNoCacheGetsAPageThatSaysWhy(t *testing.T) {
	s := start(t, nil)
	for path, cause := range map[string]string{
		t.TempDir():                    "is a directory",
		writeFile(t, "empty.jsc", nil): "empty",
		testdata("programs/sample.js"): "JavaScript",
	} {
		s.hover(s.find(fileURI(path), cause))
		s.await("textDocument/publishDiagnostics", cause, nil)
	}
}

func TestMemoryLevelsOffWithManyCaches(t *testing.T) {
	s, content := start(t, object{"pageSize": 100}), must(os.ReadFile(testdata("caches/node-24.12.0/features.jsc")))
	heapAfter := func(caches int) uint64 {
		for i := range caches {
			u := fileURI(writeFile(t, fmt.Sprint(i, ".jsc"), content))
			if text := s.hover(s.find(u, "NewObject")); !strings.Contains(text, "Used") {
				t.Fatal(text)
			}
		}
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	before, full, later := heapAfter(1), heapAfter(64), heapAfter(200)
	if later > full+(full-before) {
		t.Errorf("the heap had %d bytes, %d with the store full, and %d after 200 more caches", before, full, later)
	}
}

func TestZerosAfterACacheAreNotRead(t *testing.T) {
	const size = 900 << 20
	s, path := start(t, nil), writeFile(t, "padded.jsc", node24Cache)
	must(0, os.Truncate(path, size))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	s.find(fileURI(path), "parsePrice")
	s.await("textDocument/publishDiagnostics", fmt.Sprint(size-len(node24Cache)), nil)
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > size/10 {
		t.Errorf("%d bytes were allocated", after.TotalAlloc-before.TotalAlloc)
	}
}
