package container

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// checkPromises holds a result to what the package promises of any file.
func checkPromises(t *testing.T, f *File, err error) {
	messages := slices.Concat(f.Problems, f.Notes)
	if err != nil {
		messages = []string{err.Error()}
	} else if len(f.Entries) == 0 || len(f.Entries) > 1 && !f.IsIndex() {
		t.Fatalf("a %s with %d entries", f.Kind, len(f.Entries))
	}
	for _, message := range messages {
		if !utf8.ValidString(message) || strings.ContainsFunc(message, func(r rune) bool { return !unicode.IsPrint(r) }) {
			t.Fatalf("the message %q is not plain text", message)
		}
	}
	seen := map[string]bool{"": true}
	for _, e := range f.Entries {
		if seen[e.Name] || !utf8.ValidString(e.Name) {
			t.Fatalf("the name %q is empty, repeated or invalid", e.Name)
		}
		seen[e.Name] = true
		if data, err := f.Read(e.Name); err != nil || int64(len(data)) != e.Size || !isCache(data) {
			t.Fatalf("%q is listed with %d bytes, but gives %d and %v", e.Name, e.Size, len(data), err)
		}
	}
}

func fuzzFolder(f *testing.F, folder string) {
	for _, path := range must(filepath.Glob(filepath.Join(fixtures, folder, "*"))) {
		if name := filepath.Base(path); name != "expected.json" && !strings.HasPrefix(name, "bare-") {
			f.Add(must(os.ReadFile(path)))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := scanBytes(data)
		checkPromises(t, file, err)
	})
}

func FuzzWrapped(f *testing.F) {
	f.Add(compress(brotliLayer, compress(zstdLayer, realCache())))
	f.Add(fixture("foreign/bun.jsc"))
	f.Add(fixture("foreign/snapshot-head.bin"))
	fuzzFolder(f, "wrapped")
}

func FuzzCompileCache(f *testing.F) {
	stored := compress(zstdLayer, realCache())
	f.Add(append(words(compileCacheZstdMagic, 1, uint32(len(stored)), 0, 0, 0), stored...))
	fuzzFolder(f, "compile-cache")
}

func FuzzAsar(f *testing.F)     { fuzzFolder(f, "asar") }
func FuzzChromium(f *testing.F) { fuzzFolder(f, "chromium") }
func FuzzSEA(f *testing.F)      { fuzzFolder(f, "sea") }
func FuzzPkg(f *testing.F)      { fuzzFolder(f, "pkg") }

func FuzzBlob(f *testing.F) {
	for _, path := range must(filepath.Glob(fixtures + "/v8-compile-cache/*.MAP")) {
		f.Add(must(os.ReadFile(path)), must(os.ReadFile(strings.TrimSuffix(path, "MAP")+"BLOB")))
	}
	f.Fuzz(func(t *testing.T, index, blob []byte) {
		file, err := scanBytes(blob)
		checkPromises(t, file, err)

		s := newScan("")
		if s.readBlobPair(regionOf(index), regionOf(blob)); len(s.file.Entries) > 0 {
			checkPromises(t, s.file, nil)
		}
	})
}
