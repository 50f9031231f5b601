package notes

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/cache/load"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func testdata(name string) string { return filepath.Join("..", "..", "..", "testdata", "notes", name) }

// build puts a version of the app at a path, and opens its notes.
func build(t *testing.T, path, version string) *Store {
	must(0, os.MkdirAll(filepath.Dir(path), 0o700))
	must(0, os.WriteFile(path, must(os.ReadFile(testdata(version+".jsc"))), 0o600))
	return Open(must(load.Open(t.Context(), load.Request{Path: path})), "")
}

func newApp(t *testing.T) *Store {
	return build(t, filepath.Join(t.TempDir(), "café app", "app.jsc"), "app-1")
}

const wrapperLength = len("(function (exports, require, module, __filename, __dirname) { ")

// functionAt returns the function that starts first after a text in the source of a version.
func functionAt(t *testing.T, s *Store, version, text string) int {
	t.Helper()
	at := strings.Index(string(must(os.ReadFile(testdata(version+".js")))), text)
	for i, f := range s.c.Functions {
		if at >= 0 && int(f.Start) >= wrapperLength+at {
			return i
		}
	}
	t.Fatalf("%s has no function after %q", version, text)
	return -1
}

func comment(t *testing.T, s *Store, function int, text string) error {
	return s.Write(t.Context(), Edit{Kind: Comment, Target: FunctionTarget(function), Text: text})
}

func filesBeside(s *Store) (names []string) {
	for _, entry := range must(os.ReadDir(filepath.Dir(s.c.Path))) {
		names = append(names, entry.Name())
	}
	return names
}
