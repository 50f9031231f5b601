package container

import (
	"bytes"
	"encoding/json"
	"hash/crc32"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// An expectation is what the tool that made a container says of one cache.
type expectation struct {
	File  string
	Size  int
	CRC32 *uint32
}

func eachFixture(t *testing.T, test func(t *testing.T, folder, file string, want map[string]expectation)) {
	for _, folder := range []string{"wrapped", "asar", "compile-cache", "v8-compile-cache", "chromium", "sea", "pkg", "deno", "nexe", "pkg-sea"} {
		var files map[string]map[string]expectation
		if err := json.Unmarshal(fixture(folder+"/expected.json"), &files); err != nil || len(files) == 0 {
			t.Fatalf("%s lists no containers: %v", folder, err)
		}
		for file, want := range files {
			t.Run(folder+"/"+file, func(t *testing.T) { test(t, folder, file, want) })
		}
	}
}

func TestRealContainersGiveTheirCaches(t *testing.T) {
	eachFixture(t, func(t *testing.T, folder, file string, want map[string]expectation) {
		f := open(t, filepath.Join(fixtures, folder, file))
		if diff := cmp.Diff(slices.Sorted(maps.Keys(want)), slices.Sorted(slices.Values(entryNames(f)))); diff != "" {
			t.Fatalf("entries (-want +got):\n%s", diff)
		}
		index := !slices.Contains([]string{"wrapped", "compile-cache", "chromium"}, folder)
		if len(f.Problems) > 0 || f.Kind == "" || f.IsIndex() != index {
			t.Errorf("kind %q, index %v, problems %q", f.Kind, f.IsIndex(), f.Problems)
		}
		for name, w := range want {
			if w.File != "" {
				wantBytes(t, f, name, fixture(folder+"/"+w.File))
				continue
			}
			got := must(f.Read(name))
			if len(got) != w.Size || !isCache(got) || w.CRC32 != nil && crc32.ChecksumIEEE(got) != *w.CRC32 {
				t.Errorf("%s has %d bytes and begins %x, want %+v", name, len(got), got[:4], w)
			}
		}
	})
}

func TestTruncatedContainersGiveOnlyTrueBytes(t *testing.T) {
	eachFixture(t, func(t *testing.T, folder, file string, _ map[string]expectation) {
		whole := open(t, filepath.Join(fixtures, folder, file))
		var caches [][]byte
		for _, e := range whole.Entries {
			caches = append(caches, must(whole.Read(e.Name)))
		}
		data := fixture(folder + "/" + file)
		for size := 0; size < len(data); size += 1 + size/50 {
			f, err := scanBytes(data[:size])
			if err != nil {
				continue
			}
			for _, e := range f.Entries {
				got := must(f.Read(e.Name))
				if !slices.ContainsFunc(caches, func(c []byte) bool { return bytes.HasPrefix(c, got) }) && folder != "v8-compile-cache" {
					t.Fatalf("cut at %d, %s is the start of no cache", size, e.Name)
				}
				isWhole := slices.ContainsFunc(caches, func(c []byte) bool { return bytes.Equal(c, got) })
				// A lone .BLOB and the prefix record no size, so a cut there is the decoder's to report.
				if !isWhole && len(f.Problems) == 0 && folder != "v8-compile-cache" && file != "electron-vite.jsc" {
					t.Fatalf("cut at %d, %s is short and no problem says so", size, e.Name)
				}
			}
		}
	})
}

func TestAsarNamesWhatItKeepsOutside(t *testing.T) {
	f := open(t, fixtures+"/asar/app.asar")
	if len(f.Notes) != 1 || !strings.Contains(f.Notes[0], `"native/outside.jsc"`) {
		t.Errorf("notes are %q", f.Notes)
	}
	_, err := f.Read("")
	wantError(t, err, `"assets/my café/logo.png", "lib/compressed.JSC"`)
	_, err = f.Read("../main.jsc")
	wantError(t, err, `no entry is named "../main.jsc"`)
}

func TestDamagedAsarListsTheRest(t *testing.T) {
	cache := realCache()
	good := asarMember("good", 0, len(cache))
	for cause, members := range map[string]string{
		"index is damaged near offset": good + `,"b":{"size":?`,
		"no valid position":            `"a":{"size":1e99,"offset":"0"},` + good,
		"is negative":                  asarMember("a", -1, 10) + "," + good,
		"of its 4294967296 bytes":      `"a":{"size":4294967296,"offset":"1"},` + good,
	} {
		f := open(t, write(t, asarOf(members, cache)))
		wantProblem(t, f, cause)
		wantBytes(t, f, "", cache)
	}
}

func TestEntryNamesAreUniqueAndCanBeTyped(t *testing.T) {
	cache := realCache()
	var members []string
	for _, name := range []string{"a", "a", "a (2)", "", `x\u0000`, "../../x", "a"} {
		members = append(members, asarMember(name, 0, len(cache)))
	}
	f := open(t, write(t, asarOf(strings.Join(members, ","), cache)))
	want := []string{"a", "a (2)", "a (2) (2)", "cache", "x\uFFFD", "../../x", "a (3)"}
	if diff := cmp.Diff(want, entryNames(f)); diff != "" {
		t.Error(diff)
	}
}

// Node 26.10 does not yet write the second magic, so these follow its source.
func TestCompileCacheWithSecondMagic(t *testing.T) {
	cache := realCache()
	file := func(stored []byte) string {
		header := words(compileCacheZstdMagic, 10, uint32(len(stored)), 0, crc32.ChecksumIEEE(stored), uint32(len(cache)))
		return write(t, append(header, stored...))
	}
	for _, stored := range [][]byte{cache, compress(zstdLayer, cache)} {
		f := open(t, file(stored))
		if wantBytes(t, f, "", cache); len(f.Problems) > 0 {
			t.Error(f.Problems)
		}
	}
	wantRefusal(t, file([]byte("\x28\xb5\x2f\xfd\x23abcd....")), "dictionary")
}

func TestRecordedChecksumsAreVerified(t *testing.T) {
	for _, name := range []string{"compile-cache/node-26.10.0", "chromium/inline_0", "chromium/dedicated_0"} {
		data := fixture(name)
		data[len(data)/2] ^= 1
		wantProblem(t, open(t, write(t, data)), "CRC-32")
	}
}

func TestBlobAndMapApart(t *testing.T) {
	for _, path := range must(filepath.Glob(fixtures + "/v8-compile-cache/*.BLOB")) {
		paired := open(t, path)
		alone := open(t, write(t, fixture("v8-compile-cache/"+filepath.Base(path))))
		if len(alone.Entries) != len(paired.Entries) {
			t.Fatalf("%s alone has %q", path, entryNames(alone))
		}
		for i, e := range alone.Entries {
			wantBytes(t, alone, e.Name, must(paired.Read(paired.Entries[i].Name)))
		}
	}
	index := fixture("v8-compile-cache/node-24.12.0.MAP")
	wantRefusal(t, writeIn(t, t.TempDir(), "a.MAP", index), "the .BLOB file with its caches cannot be read")
	wantRefusal(t, write(t, index), "renamed")
}

func TestChromiumEntryWithoutItsSecondFile(t *testing.T) {
	dir := t.TempDir()
	first := writeIn(t, dir, "first", fixture("chromium/indirect_0"))
	second := filepath.Base(must(filepath.Glob(fixtures + "/chromium/????????????????_0"))[0])
	wantRefusal(t, first, "second file beside it, "+second)
	writeIn(t, dir, second, fixture("chromium/dedicated_0"))
	wantRefusal(t, first, "its key is not the one")
}

// Blink's other headers, a 32-bit blob and older pkg loaders follow their sources.
func TestLayoutsOfOtherBuilds(t *testing.T) {
	cache := realCache()
	end := func(size int) []byte { return append([]byte(simpleEndMagic), words(0, 0, uint32(size), 0)...) }
	for _, size := range []int{8, 44, 56} {
		entry := slices.Concat([]byte(simpleMagic), words(5, 1, 0, 0), []byte("k"), make([]byte, size), cache, end(0), end(0))
		wantBytes(t, open(t, write(t, entry)), "", cache)
	}
	blob := slices.Concat([]byte(seaMagic), words(seaCodeCache, 4), []byte("a.js"), words(1), []byte(";"), words(uint32(len(cache))), cache)
	wantBytes(t, open(t, write(t, blob)), "a.js", cache)

	const dictionary = `{"":"0","snapshot":"1","a.js":"2"}`
	for key, more := range map[string][]string{
		"/snapshot/a.js": nil,                     // pkg 4
		"0$1$2":          {"{}", dictionary, "0"}, // pkg 5.2
		"0/1/2":          {"{}", dictionary, "0"},
	} {
		table := must(json.Marshal(map[string]map[string][]int{key: {"0": {0, len(cache)}}}))
		arguments := append([]string{string(table), `"/snapshot/a.js"`}, more...)
		prelude := preludeStart + "\n},\n" + strings.Join(arguments, preludeSeparator) + preludeEnd
		signed := slices.Concat(fixture("sea/macho.bin")[:64], cache, []byte(prelude), make([]byte, 1000))
		wantBytes(t, open(t, write(t, signed)), "/snapshot/a.js", cache)
	}
}

func TestSingleExecutableThatQuotesPkg(t *testing.T) {
	f := open(t, write(t, append(fixture("sea/elf.bin"), preludeStart...)))
	if f.Kind != "Node single executable" || len(f.Entries) != 2 || len(f.Problems) > 0 {
		t.Errorf("opened as a %s with %q and %q", f.Kind, entryNames(f), f.Problems)
	}
}
