package extract

import (
	"encoding/binary"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/jscls/jscls/internal/workspace"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var cache = string(must(os.ReadFile("../../testdata/caches/node-24.12.0/sample.jsc")))

var windows = rules{windows: true, ignoresCase: true}

// pack writes an asar whose names are just as given, slashes and all.
func pack(t *testing.T, files ...string) string {
	t.Helper()
	var members []string
	var data string
	for pair := range slices.Chunk(files, 2) {
		members = append(members, string(must(json.Marshal(pair[0])))+`:{"size":`+strconv.Itoa(len(pair[1]))+`,"offset":"`+strconv.Itoa(len(data))+`"}`)
		data += pair[1]
	}
	index := `{"files":{` + strings.Join(members, ",") + `}}`
	n := uint32(len(index))
	path := filepath.Join(t.TempDir(), "app.asar")
	must(0, os.WriteFile(path, append(must(binary.Append(nil, binary.LittleEndian, []uint32{4, n + 8, n + 4, n})), index+data...), 0o600))
	return path
}

func folderOf(t *testing.T, files ...string) string {
	t.Helper()
	folder := t.TempDir()
	for pair := range slices.Chunk(files, 2) {
		path := filepath.Join(folder, pair[0])
		must(0, os.MkdirAll(filepath.Dir(path), 0o750))
		must(0, os.WriteFile(path, []byte(pair[1]), 0o600))
	}
	return folder
}

// write puts "code" for each cache.
func write(t *testing.T, request Request, r rules) (*Output, error) {
	t.Helper()
	request.All = must(workspace.Find(t.Context(), request.Roots))
	request.Caches = request.All
	o, err := begin(request, r)
	if err != nil {
		return nil, err
	}
	defer func() { must(0, o.Close()) }()
	for _, found := range request.Caches {
		if err := o.Write(found, false, []byte("code")); err != nil {
			return nil, err
		}
	}
	o.Finish(func() {})
	return o, nil
}

func contents(folder string) map[string]string {
	all := map[string]string{}
	must(0, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			text := string(must(os.ReadFile(filepath.Join(folder, name))))
			if _, target, isAlias := strings.Cut(text, "module.exports = require("); isAlias {
				text = "→ " + strings.Trim(target, "\");\n")
			}
			all[name] = strings.Replace(text, cache, "cache", 1)
		}
		return err
	}))
	return all
}

func expect(t *testing.T, folder string, want map[string]string) {
	t.Helper()
	if difference := cmp.Diff(want, contents(folder)); difference != "" {
		t.Errorf("-want +got:\n%s", difference)
	}
}

func TestEveryRequireKeepsItsTarget(t *testing.T) {
	files := []string{
		"main.js", "loader", "main.jsc", cache, "lib/store.jsc", cache, "lib/data.json", "{}", "lib/data.jsc", cache, "packed.js", cache,
	}
	for _, root := range []string{pack(t, files...), folderOf(t, files...)} {
		out := t.TempDir()
		if o := must(write(t, Request{Folder: out, Roots: []string{root}}, hostRules)); len(o.Notes)+len(o.Problems) > 0 {
			t.Error(o.Notes, o.Problems)
		}
		expect(t, out, map[string]string{
			"main.js": "loader", "main.jsc.js": "code", "lib/store.js": "code", "lib/store.jsc.js": "→ ./store.js",
			"lib/data.json": "{}", "lib/data.jsc.js": "code", "packed.js": "code",
		})
	}
}

func TestSeveralPathsKeepTheirPlaces(t *testing.T) {
	app, out := folderOf(t, "a/index.jsc", cache, "b/index.jsc", cache, "b/left.txt", ""), t.TempDir()
	must(write(t, Request{Folder: out, Roots: []string{filepath.Join(app, "a"), filepath.Join(app, "b", "index.jsc")}, CodeOnly: true}, hostRules))
	expect(t, out, map[string]string{"a/index.js": "code", "b/index.js": "code"})
}

func TestHostileNamesStayInside(t *testing.T) {
	around := t.TempDir()
	archive := pack(t, "../up.jsc", cache, `..\..\back.jsc`, cache, "/root.jsc", cache, `C:\drive.jsc`, cache, "aux.jsc", cache,
		"Twin.jsc", cache, "twin.jsc", cache, "stream:x.jsc", cache, "dot./a.jsc", cache, "file.js/b.jsc", cache, "file.jsc", cache)
	o := must(write(t, Request{Folder: filepath.Join(around, "out"), Roots: []string{archive}, CodeOnly: true}, windows))
	want := []string{
		"out/C_/drive.js", "out/Twin.js", "out/__/__/back.js", "out/__/up.js", "out/_aux.js", "out/dot._/a.js",
		"out/file.js/b.js", "out/file.jsc.js", "out/root.js", "out/stream_x.js", "out/twin.jsc.js",
	}
	if difference := cmp.Diff(want, slices.Sorted(maps.Keys(contents(around)))); difference != "" {
		t.Errorf("-want +got:\n%s", difference)
	}
	if len(o.Notes) != 6 {
		t.Errorf("each changed name should be told: %q", o.Notes)
	}
}

func TestNoTwoNamesShareAPath(t *testing.T) {
	part := rapid.SampledFrom([]string{"a", "A", "a (2)", ".", "..", "/", `\`, ":", " ", "nul", "COM1", ".js", "\x00", "\xff", strings.Repeat("é", 130)})
	rapid.Check(t, func(t *rapid.T) {
		tree, given := newTree(windows), map[string]bool{}
		for _, parts := range rapid.SliceOf(rapid.SliceOfN(part, 0, 6)).Draw(t, "names") {
			got := tree.file(windows.clean(strings.Join(parts, "")))
			if !fs.ValidPath(got) || got == "." || !filepath.IsLocal(got) || strings.ContainsAny(got, "\\:\x00") || len(filepath.Base(got)) > 255 {
				t.Fatalf("%q is no safe path", got)
			}
			for other := range given {
				if key := strings.ToLower(got); strings.HasPrefix(other+"/", key+"/") || strings.HasPrefix(key, other+"/") {
					t.Fatalf("%q and %q clash", got, other)
				}
			}
			given[strings.ToLower(got)] = true
		}
	})
}

func TestNothingIsReplacedUnlessForced(t *testing.T) {
	archive, out := pack(t, "a.jsc", cache, "z.txt", "new"), folderOf(t, "z.txt", "mine")
	if _, err := write(t, Request{Folder: out, Roots: []string{archive}}, hostRules); err == nil || !strings.Contains(err.Error(), "--force") {
		t.Errorf("got %v", err)
	}
	expect(t, out, map[string]string{"z.txt": "mine"})
	must(write(t, Request{Folder: out, Roots: []string{archive}, Force: true}, hostRules))
	expect(t, out, map[string]string{"z.txt": "new", "a.js": "code", "a.jsc.js": "→ ./a.js"})
}

func TestTheAppsOwnFilesAreNeverReplaced(t *testing.T) {
	app := folderOf(t, "a.jsc", cache, "b.txt", "text")
	must(write(t, Request{Folder: app, Roots: []string{app}, Force: true}, hostRules))
	expect(t, app, map[string]string{"a.jsc": "cache", "b.txt": "text", "a.js": "code", "a.jsc.js": "→ ./a.js"})

	app = folderOf(t, "packed.js", cache)
	for _, root := range []string{app, filepath.Join(app, "packed.js")} {
		if _, err := write(t, Request{Folder: app, Roots: []string{root}, Force: true}, hostRules); err == nil {
			t.Error("a cache was written over")
		}
	}
	for range 2 {
		must(write(t, Request{Folder: filepath.Join(app, "out"), Roots: []string{app}, Force: true}, hostRules))
	}
	expect(t, app, map[string]string{"packed.js": "cache", "out/packed.js": "code"})
}
