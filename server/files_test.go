package server

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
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
		{func() error { return os.Remove(path) }, "no such file", "no such file"},
		{func() error { return os.WriteFile(path, whole, 0o600) }, "V8 13.6", `"diagnostics":[]`},
	} {
		must(0, step.change())
		s.await("workspace/textDocumentContent/refresh", u, nil)
		s.hover(s.find(u, step.text))
		s.await("textDocument/publishDiagnostics", step.diagnostic, nil)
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
	before, full, later := heapAfter(1), heapAfter(mostSnapshots), heapAfter(200)
	if later > full+(full-before) {
		t.Errorf("the heap had %d bytes, %d with the store full, and %d after 200 more caches", before, full, later)
	}
}
