//go:build linux

package container

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jscls/jscls/internal/testing/packaging"
)

func folderOf(t testing.TB, files map[string][]byte) string {
	folder := t.TempDir()
	for name, content := range files {
		must(0, packaging.WriteFile(filepath.Join(folder, name), content))
	}
	return folder
}

func wrap(t testing.TB, recipe packaging.Recipe, folder string) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), "download")
	if err := recipe.Pack(folder, out); err != nil {
		t.Fatal(err)
	}
	return out
}

// appFiles has data that does not compress between data that does, and spans several blocks.
var appFiles = map[string][]byte{
	"main.jsc": realCache(), "lib/café.jsc": compress(brotliLayer, realCache()), "lib/worker.jsc": realCache(), "package.json": []byte("{}"),
	"big.bin": slices.Concat(make([]byte, 300<<10), randomBytes(200<<10), bytes.Repeat([]byte("text "), 30000)), "addon.node": []byte("addon"),
}

func electronApp(t testing.TB) string {
	folder := folderOf(t, map[string][]byte{
		"App.exe": fixture("sea/pe.bin")[:64], "locales/de.pak": []byte("pak"), "LICENSE.electron.txt": []byte("MIT"), "resources/app-update.yml": nil,
	})
	must(0, packaging.Asar(folderOf(t, appFiles), filepath.Join(folder, "resources/app.asar"), "worker.jsc", ".node"))
	return folder
}

func wantApp(t *testing.T, path string) {
	t.Helper()
	f, got := open(t, path), map[string][]byte{}
	for _, e := range f.Entries {
		name, _ := f.InApp(e.Name)
		got[name] = must(f.Read(name))
	}
	for _, o := range must(f.WithOthers(path)).Others {
		if name, ok := f.InApp(o.Name); ok && !o.IsFolder {
			got[name] = must(o.Read())
		}
	}
	for name, want := range appFiles {
		if strings.HasSuffix(name, ".jsc") {
			want = realCache()
		}
		if !bytes.Equal(got[name], want) {
			t.Errorf("%s has %d bytes that are not the %d packed", name, len(got[name]), len(want))
		}
	}
	if len(got) != len(appFiles) || len(f.Entries) != 3 || len(f.Problems)+len(f.Notes) > 0 {
		t.Errorf("%d files in %q, the caches %q, and %q %q", len(got), f.AppFolder, entryNames(f), f.Problems, f.Notes)
	}
}

var nupkg = `mkdir -p n/lib && cp -a "$APP" n/lib/net45 && : > n/App.nuspec && cd n && zip -qr ../App.nupkg . && cd ..` + "\n"

var recipes = map[string]packaging.Recipe{
	"electron-builder":       packaging.NSISAround7z("SetCompress off", "-ms=off -mhc=off -md=1m"),
	"portable":               packaging.NSISAround7z("SetCompressor zlib", "-mx=9"),
	"NSIS, zlib":             packaging.NSIS("Unicode true"),
	"NSIS, solid zlib, ANSI": packaging.NSIS("Unicode false\nSetCompressor /SOLID zlib"),
	"NSIS, LZMA, 64 bits":    packaging.NSIS("Target amd64-unicode\nSetCompressor lzma"),
	"NSIS, solid LZMA":       packaging.NSIS("SetCompressor /SOLID lzma"),
	"7z":                     packaging.SevenZip(""),
	"7z, LZMA and BCJ2":      packaging.SevenZip("-m0=BCJ2 -m1=LZMA"),
	"self-extracting 7z":     packaging.SevenZip("") + `; cat /bin/true "$OUT" > "$here/sfx"; mv "$here/sfx" "$OUT"`,
	"zip":                    packaging.Zip(""),
	"nupkg":                  packaging.Recipe(nupkg + `mv App.nupkg "$OUT"`),
	"Squirrel":               packaging.Recipe(nupkg + `zip -q all.zip App.nupkg; cat /bin/true all.zip /bin/true /bin/true > "$OUT"`),
	"tar":                    packaging.Tar("--format=pax"),
	"tar.gz":                 packaging.Tar("-z"),
	"tar.bz2":                packaging.Tar("-j"),
	"tar.xz":                 packaging.Tar("-J"),
	"tar.zst":                packaging.Tar("--zstd"),
	"deb, xz":                packaging.Debian("xz"),
	"deb, zstd":              packaging.Debian("zstd"),
	"deb, none":              packaging.Debian("none"),
	"snap, xz":               packaging.SquashFS("-comp xz -Xbcj x86 -no-fragments"),
	"snap, lzo":              packaging.SquashFS("-comp lzo -b 4096"),
	"snap, lz4":              packaging.SquashFS("-comp lz4 -always-use-fragments"),
	"AppImage, gzip":         packaging.AppImage(""),
	"AppImage, zstd":         packaging.AppImage("-comp zstd -b 1M"),
}

func TestEachPackageGivesTheApp(t *testing.T) {
	app := electronApp(t)
	for name, recipe := range recipes {
		t.Run(name, func(t *testing.T) { wantApp(t, wrap(t, recipe, app)) })
	}
	t.Run("executable", func(t *testing.T) { wantApp(t, filepath.Join(app, "App.exe")) })
}

func TestNWApps(t *testing.T) {
	zipped, program := must(os.ReadFile(wrap(t, packaging.Zip(""), folderOf(t, appFiles)))), fixture("sea/pe.bin")[:64]
	folder := folderOf(t, map[string][]byte{"package.nw": zipped, "nw.exe": program})
	for _, path := range []string{folder + "/package.nw", folder + "/nw.exe", write(t, slices.Concat(program, zipped)), wrap(t, packaging.Tar("-z"), folder)} {
		wantApp(t, path)
	}
}

func TestExtraResourcesKeepTheirPlaceBesideTheApp(t *testing.T) {
	app := electronApp(t)
	writeIn(t, app, "resources/model.dat", []byte("data"))
	if f := open(t, wrap(t, packaging.Debian("gzip"), app)); f.AppFolder != "opt/App/resources" {
		t.Errorf("the app is %q", f.AppFolder)
	}
}

func TestLinksInArchives(t *testing.T) {
	app := folderOf(t, map[string][]byte{"lib/a.jsc": realCache(), "package.json": nil})
	must(0, os.Symlink("../lib/a.jsc", app+"/lib/b.jsc"))
	must(0, os.Mkdir(app+"/logs", 0o750))
	for _, recipe := range []packaging.Recipe{packaging.Zip(""), packaging.SevenZip(""), packaging.Tar(""), packaging.SquashFS("")} {
		got := map[string]string{}
		for _, o := range open(t, wrap(t, recipe, app)).Others {
			got[o.Name] = fmt.Sprint(o.Link, o.IsFolder)
		}
		if diff := cmp.Diff(map[string]string{"lib/b.jsc": "lib/a.jscfalse", "logs": "true", "package.json": "false"}, got); diff != "" {
			t.Errorf("%s\n%s", recipe, diff)
		}
	}
}

// Whatever byte is damaged, opening ends soon and without a panic, and a cut file is never taken for whole.
func TestDamagedPackages(t *testing.T) {
	app := folderOf(t, map[string][]byte{"a/main.jsc": realCache(), "package.json": []byte("{}")})
	for _, recipe := range []packaging.Recipe{
		packaging.NSIS("SetCompress off"), packaging.SevenZip("-mhc=off"), packaging.Zip(""), packaging.Debian("gzip"), packaging.SquashFS("-noI -noD -noF -nopad"),
	} {
		whole := must(os.ReadFile(wrap(t, recipe, app)))
		start := max(0, bytes.Index(whole, []byte("NullsoftInst")))
		if f, err := scanBytes(whole[:len(whole)-200]); err == nil && len(f.Problems) == 0 {
			t.Errorf("%s: the cut went unnoticed", recipe)
		}
		for at := start; at < len(whole); at += 1 + (len(whole)-start)/600 {
			damaged := slices.Clone(whole)
			damaged[at] = 0xff
			if n := allocated(func() { _, _ = scanBytes(damaged) }); n > 64<<20 {
				t.Errorf("%s: damage at %d allocates %d MB", recipe, at, n>>20)
			}
		}
	}
}

func TestPackagesThatAreNotOpenedAreNamed(t *testing.T) {
	app := folderOf(t, map[string][]byte{"main.jsc": realCache()})
	for cause, path := range map[string]string{
		"variant of bzip2":   wrap(t, packaging.NSIS("SetCompressor bzip2"), app),
		"it is encrypted":    wrap(t, packaging.SevenZip("-psecret -mhe=on"), app),
		"with its password":  wrap(t, packaging.Zip("-P secret"), app),
		"disk image (dmg)":   write(t, slices.Concat(randomBytes(999), []byte("koly"), make([]byte, 508))),
		"RPM package":        write(t, append([]byte("\xed\xab\xee\xdb"), make([]byte, 99)...)),
		"Inno Setup":         write(t, slices.Concat(fixture("sea/pe.bin")[:64], []byte("Inno Setup Setup Data (6.1.0)"))),
		"looks encrypted or": write(t, randomBytes(999)),
	} {
		_, err := Open(path)
		if wantError(t, err, cause); strings.Contains(fmt.Sprint(err), "Cocos") {
			t.Errorf("only a .jsc can be Cocos2d's: %v", err)
		}
	}
}

func TestNexe(t *testing.T) {
	nexe := func(loader string, files []byte) string {
		lengths := le.AppendUint64(le.AppendUint64(nil, math.Float64bits(float64(len(loader)))), math.Float64bits(float64(len(files))))
		return write(t, slices.Concat(fixture("sea/elf.bin")[:64], []byte(loader), files, []byte("<nexe~~sentinel>"), lengths))
	}
	wantApp(t, nexe("loader", must(os.ReadFile(wrap(t, packaging.Zip(""), folderOf(t, appFiles))))))
	table := fmt.Sprintf(`!(function () {process.__nexe = {"resources":{".\\lib\\a.jsc":[2,%d],"./a.js":[0,2]}};`, len(realCache()))
	wantBytes(t, open(t, nexe(table, append([]byte("1;"), realCache()...))), "lib/a.jsc", realCache())
}

func TestDenoDatabaseWithManyPagesAndALog(t *testing.T) {
	folder := folderOf(t, map[string][]byte{"cache": realCache()})
	command := exec.Command("sqlite3", "live", "PRAGMA page_size=512", "PRAGMA journal_mode=WAL",
		"CREATE TABLE codecache (specifier TEXT NOT NULL, type INTEGER NOT NULL, source_hash INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (specifier, type))",
		"INSERT INTO codecache SELECT 'file:///' || value || '.js', 0, value * 1000000007, readfile('cache') FROM generate_series(1, 200)",
		"PRAGMA wal_checkpoint", "DELETE FROM codecache WHERE specifier = 'file:///7.js'", ".shell cp live db; cp live-wal db-wal")
	if command.Dir = folder; command.Run() != nil {
		t.Fatal("sqlite3 failed")
	}
	f := open(t, folder+"/db")
	if wantBytes(t, f, "file:///200.js", realCache()); len(f.Entries) != 199 || len(f.Problems) > 0 {
		t.Errorf("%d entries, and %q", len(f.Entries), f.Problems)
	}
	whole := must(os.ReadFile(folder + "/db"))
	for at := range 2048 {
		damaged := slices.Clone(whole[:8<<10])
		damaged[at] ^= 0x82
		_, _ = scanBytes(damaged)
	}
}

// Node 26.10 writes no vfsArchive, so the blob is laid out here as Node's source has it.
func TestSingleExecutableWithAnArchive(t *testing.T) {
	zipped := must(os.ReadFile(wrap(t, packaging.Zip(""), folderOf(t, map[string][]byte{"lib/a.jsc": realCache()}))))
	text := func(s string) []byte { return append(le.AppendUint64(nil, uint64(len(s))), s...) }
	const withAssetsAndVFS = "\x28\x00\x00\x00"
	path := write(t, slices.Concat([]byte(seaMagic+withAssetsAndVFS+"\x01\x00"), text("src/main.js"), text("require('./lib/a.jsc')"),
		le.AppendUint64(nil, 1), text("node:sea:vfs.zip"), text(string(zipped))))
	f := must(OpenAll(path))
	if wantBytes(t, f, "lib/a.jsc", realCache()); len(f.Others) != 1 || f.Others[0].Name != "main.js" {
		t.Errorf("beside the cache lie %+v", f.Others)
	}
}
