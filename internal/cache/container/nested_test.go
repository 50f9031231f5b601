package container

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// packed makes an archive of files, given as name, content, name, content.
func packed(files ...any) []byte {
	var members []string
	var data []byte
	for file := range slices.Chunk(files, 2) {
		content := file[1].([]byte)
		members = append(members, asarMember(file[0].(string), len(data), len(content)))
		data = append(data, content...)
	}
	return asarOf(strings.Join(members, ","), data)
}

func TestContainersGiveTheSameCachesInsideAnother(t *testing.T) {
	eachFixture(t, func(t *testing.T, folder, file string, _ map[string]expectation) {
		if folder == "v8-compile-cache" || folder == "deno" || file == "indirect_0" {
			return // these need a second file; see TestStoreInsideAnArchive
		}
		alone, data := open(t, filepath.Join(fixtures, folder, file)), fixture(folder+"/"+file)
		for prefix, outer := range map[string][]byte{
			"":          compress(gzipLayer, data),
			"in":        packed("in", data),
			"brotli":    packed("brotli", compress(brotliLayer, data)),
			"a.asar/in": packed("other", []byte("text"), "a.asar", packed("in", data)),
		} {
			f := open(t, write(t, outer))
			if len(f.Entries) != len(alone.Entries) || len(f.Problems) > 0 {
				t.Fatalf("%q: entries %q, problems %q", prefix, entryNames(f), f.Problems)
			}
			for i, e := range alone.Entries {
				name := prefix
				switch {
				case prefix == "":
					name = e.Name
				case alone.IsIndex():
					name += "/" + e.Name
				}
				if wantBytes(t, f, name, must(e.Read())); f.Entries[i].Owner != e.Owner {
					t.Errorf("%s is owned by %q, and alone by %q", name, f.Entries[i].Owner, e.Owner)
				}
			}
		}
	})
}

func TestStoreInsideAnArchive(t *testing.T) {
	const store = "v8-compile-cache/node-24.12.0.BLOB"
	paired, f := open(t, filepath.Join(fixtures, store)), open(t, write(t, packed("a.BLOB", fixture(store))))
	if len(f.Entries) != len(paired.Entries) {
		t.Fatalf("entries are %q", entryNames(f))
	}
	wantBytes(t, f, "a.BLOB/offset-0", must(paired.Entries[0].Read()))
}

func TestProblemsStayWithTheirEntry(t *testing.T) {
	bad := fixture("compile-cache/node-26.10.0")
	bad[len(bad)/2] ^= 1
	archive := packed("good", realCache(), "bad", bad, "cut", realCache())
	f := open(t, write(t, archive[:len(archive)-8]))
	for name, want := range map[string]string{"good": "", "bad": "CRC-32", "cut": "the file ends after"} {
		got := strings.Join(must(f.Entry(name)).Problems, "")
		if !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s has the problems %q, want %q", name, got, want)
		}
	}
	wantProblem(t, f, `in "bad": `)
}

func TestNestingIsLimited(t *testing.T) {
	data := packed("a", realCache())
	for range maxNesting {
		data = packed("a", data)
	}
	wantBytes(t, open(t, write(t, data)), "a/a/a/a/a", realCache())
	wantRefusal(t, write(t, packed("a", data)), "limit of 4 containers")

	// Members that all name the same bytes multiply at each level.
	data = realCache()
	for range maxNesting + 1 {
		data = asarOf(strings.Join(slices.Repeat([]string{asarMember("a", 0, len(data))}, 100), ","), data)
	}
	wantProblem(t, open(t, write(t, data)), "limit of 100000 caches")
}

func TestUnpackedFilesAreEntries(t *testing.T) {
	dir := t.TempDir()
	path := writeIn(t, dir, "app.asar", fixture("asar/app.asar"))
	native := filepath.Join(path+".unpacked", "native")
	must(0, os.MkdirAll(native, 0o755))
	outside := writeIn(t, native, "outside.jsc", compress(brotliLayer, realCache()))
	f := open(t, path)
	wantBytes(t, f, "native/outside.jsc", realCache())
	if diff := cmp.Diff([]string{outside}, f.Companions); diff != "" || len(f.Notes)+len(f.Problems) > 0 {
		t.Errorf("notes %q, problems %q, companions:\n%s", f.Notes, f.Problems, diff)
	}
}

func TestUnpackedNamesCannotLeaveTheirFolder(t *testing.T) {
	dir := t.TempDir()
	writeIn(t, dir, "secret", realCache())
	must(0, os.Mkdir(filepath.Join(dir, "a.asar.unpacked"), 0o755))
	const file = `{"size":1,"unpacked":true}`
	for _, members := range []string{`"../secret":` + file, `"..":{"files":{"secret":` + file + `}}`} {
		wantRefusal(t, writeIn(t, dir, "a.asar", asarOf(members, nil)), "no path inside")
	}
}

func TestFindPassesOverOtherFilesAlone(t *testing.T) {
	dir := t.TempDir()
	for name, c := range map[string]struct {
		data    []byte
		entries int
		cause   string
	}{
		"nw.bin":        {data: realCache(), entries: 1},
		"index.cjsc":    {data: fixture("wrapped/electron-vite.jsc"), entries: 1},
		"8d3f01aa":      {data: fixture("compile-cache/node-22.12.0"), entries: 1},
		"compressed":    {data: fixture("wrapped/bytenode-compress.jsc"), entries: 1},
		"main.js":       {data: []byte("require('./main.jsc')")},
		"empty":         {},
		"snapshot.bin":  {data: fixture("foreign/snapshot-head.bin")},
		"app.exe":       {data: fixture("sea/pe.bin")[:64]},
		"plain.asar":    {data: packed("a.js", []byte("1;\n"))},
		"stamp_0":       {data: fixture("chromium/time-stamp_0")},
		"store.MAP":     {data: fixture("v8-compile-cache/node-24.12.0.MAP")},
		"encrypted.JSC": {data: randomBytes(4096), cause: "encrypted"},
		"cut.asar":      {data: fixture("asar/app.asar")[:100], cause: "index is damaged"},
	} {
		f, err := Find(writeIn(t, dir, name, c.data))
		switch {
		case c.cause != "":
			wantError(t, err, c.cause)
		case err != nil || (f == nil) != (c.entries == 0) || f != nil && len(f.Entries) != c.entries:
			t.Errorf("%s gives %+v and %v", name, f, err)
		}
	}
}

func TestFileCanBeReplacedAndDeletedWhileListed(t *testing.T) {
	dir := t.TempDir()
	path := writeIn(t, dir, "app.asar", packed("main.jsc", realCache()))
	f := open(t, path)
	wantBytes(t, f, "main.jsc", realCache())
	for _, change := range []func() error{
		func() error { return os.Rename(writeIn(t, dir, "new", packed("mine.jsc", realCache())), path) },
		func() error { return os.RemoveAll(dir) },
	} {
		if err := change(); err != nil {
			t.Fatal(err)
		}
		if _, err := f.Read("main.jsc"); !errors.Is(err, ErrChanged) {
			t.Errorf("Read gives %v", err)
		}
	}
}

func TestFileCanBeDeletedDuringARead(t *testing.T) {
	path := write(t, realCache())
	file := must(openRegular("", path))
	defer file.close()
	if err := os.Remove(path); err != nil {
		t.Error(err)
	}
}

func TestLongTailIsNotRead(t *testing.T) {
	const size = 900 << 20
	for _, build := range []string{"node-8.17.0", "node-12.22.6", "i386-node-18", "node-24.12.0", "chromium-15.6"} {
		cache := fixture("../caches/" + build + "/classic.jsc")
		path := write(t, cache)
		must(0, os.Truncate(path, size))
		n := allocated(func() {
			f := open(t, path)
			wantBytes(t, f, "", cache)
			wantProblem(t, f, fmt.Sprintf("%d bytes follow the cache's end at offset %d", size-len(cache), len(cache)))
		})
		if n > memoryCap {
			t.Errorf("%s: allocated %d bytes", build, n)
		}
	}
}

func BenchmarkFind(b *testing.B) {
	for name, data := range map[string][]byte{
		"cache": realCache(), "script": []byte(strings.Repeat("'use strict';\n", 500)), "image": randomBytes(1 << 16),
	} {
		path := write(b, data)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				must(Find(path))
			}
		})
	}
}
