package readonly

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/cache/snapshot"
)

// Some of these are read-only in every V8, and all that are must be found.
var builtinNames = []string{"join", "status", "reason", "fulfilled", "any", "all", "padStart", "log", "q", "g"}

// localCache has the Node on the PATH compile a program. It returns the cache's
// query, that Node, and the bytes of the snapshot that it starts from.
func localCache(t *testing.T) (Query, string, []byte) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "local.jsc")
	const script = `fs.writeFileSync(process.argv[1], new vm.Script(process.argv[2]).createCachedData()), process.execPath`
	out, err := exec.Command("node", "-p", script, path, "this."+strings.Join(builtinNames, ".")).Output()
	if err != nil {
		t.Fatalf("this test needs a Node on the PATH: %v", err)
	}
	node := strings.TrimSpace(string(out))
	blobs, err := snapshot.Open(node)
	if err != nil {
		t.Fatal(err)
	}
	blob := slices.MaxFunc(blobs, func(a, b snapshot.Blob) int { return a.Contexts - b.Contexts })
	file, err := os.Open(blob.File)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.NewSectionReader(file, blob.Offset, 4<<20))
	if err != nil {
		t.Fatal(err)
	}
	c := decodeFile(t, path)
	q := QueryFor(c)
	// The names that the cache does not spell out are the read-only ones.
	q.Strings = func() []string {
		return slices.DeleteFunc(slices.Clone(builtinNames), func(name string) bool {
			return len(name) == 1 || !strings.Contains(string(c.Data), name)
		})
	}
	return q, node, data
}

func checkLocalNames(t *testing.T, q Query, names *Names) {
	t.Helper()
	if names.Mismatch || !strings.HasPrefix(names.Source, "runtime ") || len(q.Refs) < 4 {
		t.Fatalf("%d references, names from %q: %s", len(q.Refs), names.Source, names.Hint)
	}
	// References come in the order of the program's names.
	rest := builtinNames
	for _, ref := range q.Refs {
		o, _ := names.Lookup(ref)
		i := slices.Index(rest, o.Text)
		if i < 0 || !o.IsString || o.Inferred {
			t.Fatalf("%v is %+v, want one of %v", ref, o, rest)
		}
		rest = rest[i+1:]
	}
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644)); err != nil {
		t.Fatal(err)
	}
}

func TestRuntimes(t *testing.T) {
	q, node, blob := localCache(t)
	q.Runtime = node
	checkLocalNames(t, q, resolve(t, q))

	t.Setenv("PATH", filepath.Dir(node))
	q.Runtime = "node"
	checkLocalNames(t, q, resolve(t, q))

	const framework = "My App.app/Contents/Frameworks/Electron Framework.framework/Versions/A/Resources/"
	elf, pe := []byte("\x7fELF launcher"), []byte("MZ launcher")
	for name, layout := range map[string]struct {
		files        map[string][]byte
		given, cache string
	}{
		"renamed snapshot": {files: map[string][]byte{"Snäp.BIN": blob}, given: "Snäp.BIN"},
		"launcher":         {files: map[string][]byte{"bin/node": elf, "lib/libnode.so.115": slices.Concat(elf, blob)}, given: "bin/node"},
		"folder":           {files: map[string][]byte{"app [1]/v8_context_snapshot.bin": blob}, given: "app [1]"},
		"app's executable": {files: map[string][]byte{"snapshot_blob.bin": blob, "App.exe": pe}, given: "App.exe"},
		"bundle":           {files: map[string][]byte{framework + "v8_context_snapshot.arm64.bin": blob}, given: "My App.app"},
		"bundle's executable": {
			files: map[string][]byte{framework + "snapshot_blob.bin": blob, "My App.app/Contents/MacOS/My App": []byte("\xcf\xfa\xed\xfe")},
			given: "My App.app/Contents/MacOS/My App",
		},
		"npm package":            {files: map[string][]byte{"electron/dist/v8_context_snapshot.bin": blob}, given: "electron"},
		"npm package on macOS":   {files: map[string][]byte{"electron/dist/" + framework + "v8_context_snapshot.arm64.bin": blob}, given: "electron"},
		"npm's launcher":         {files: map[string][]byte{"dist/v8_context_snapshot.bin": blob, "cli.js": nil}, given: "cli.js"},
		"folder with a bundle":   {files: map[string][]byte{framework + "v8_context_snapshot.arm64.bin": blob}, given: "."},
		"found in a project":     {files: map[string][]byte{"node_modules/electron/dist/snapshot_blob.bin": blob}, cache: "out/main/index.jsc"},
		"found above an archive": {files: map[string][]byte{"v8_context_snapshot.bin": blob}, cache: "resources/app.asar"},
		"found in a bundle":      {files: map[string][]byte{framework + "snapshot_blob.bin": blob}, cache: "My App.app/Contents/Resources/app/out/main.jsc"},
		"found beside":           {files: map[string][]byte{"node.exe": slices.Concat(pe, blob)}, cache: "main.jsc"},
		"single executable":      {files: map[string][]byte{"tool": slices.Concat(elf, blob)}, cache: "tool"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for file, data := range layout.files {
				write(t, filepath.Join(dir, file), data)
			}
			q.Runtime, q.CachePath = filepath.Join(dir, layout.given), ""
			if layout.given == "" {
				q.Runtime, q.CachePath = "", filepath.Join(dir, layout.cache)
			}
			checkLocalNames(t, q, resolve(t, q))
		})
	}
}

func TestMismatchingRuntimeIsNotUsed(t *testing.T) {
	local, node, _ := localCache(t)
	other := QueryFor(decodeFile(t, "../../../testdata/caches/chromium-15.0/features.jsc"))
	other.Runtime = node
	if names := resolve(t, other); !names.Mismatch || names.RuntimePath != node ||
		!strings.HasPrefix(names.Source, "built-in table") || !strings.Contains(names.Hint, "15.0.245.13") {
		t.Errorf("another V8: %+v", *names)
	}

	// The same V8, but another heap.
	local.Runtime = node
	local.Checksum++
	local.Refs[0].Offset += 8
	if names := resolve(t, local); !names.Mismatch || names.Source != "" {
		t.Errorf("another build: %+v", *names)
	}
}

func TestUnusableRuntimeIsAnError(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "script"), []byte("#!/bin/sh\n"))
	for path, want := range map[string]error{
		dir:                           snapshot.ErrNoSnapshot,
		filepath.Join(dir, "script"):  snapshot.ErrNoSnapshot,
		filepath.Join(dir, "missing"): os.ErrNotExist,
	} {
		if _, err := Resolve(Query{Runtime: path}); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
}
