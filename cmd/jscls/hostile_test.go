//go:build linux

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/testing/packaging"
)

// escaping has recipes that rename an app's files so that they lead out of it: QQ/QQ/x upwards, b/y through
// the link "up", and c/z from the top, into $AROUND.
var escaping = func() map[string]packaging.Recipe {
	const renamed = `; 7z rn -bso0 "$OUT" QQ/QQ/x ../../x b/y up/y c/z "$AROUND/z"`
	tar := packaging.Tar(`-P --sort=name --transform "s,^./QQ/QQ/,../../,;s,^./b/,up/,;s,^./c/,$AROUND/,"`)
	// SquashFS has no paths, and only an image that is not compressed can be patched.
	const plain, patched = "-noI -noD -noF", `; LC_ALL=C sed -i 's/QQ/../g' "$OUT"`
	return map[string]packaging.Recipe{
		"tar": tar,
		"deb": tar + `; echo 2.0 > debian-binary; mv "$OUT" data.tar; ar rc "$OUT" debian-binary data.tar`,
		"7z":  packaging.SevenZip("") + renamed,
		"zip": packaging.Zip("") + renamed,
		"NSIS": packaging.NSISScript("Unicode true", `SetOutPath \$INSTDIR
File "$APP/main.jsc"
File /oname=..\\..\\x "$APP/QQ/QQ/x"
File /oname=C:\\Windows\\y "$APP/b/y"
File /oname=$AROUND/z "$APP/c/z"`),
		"snap":     packaging.SquashFS(plain) + patched,
		"AppImage": packaging.AppImage(plain) + patched,
	}
}()

func TestHostileNamesInPackagesStayInside(t *testing.T) {
	for name, recipe := range escaping {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			around, app, download := t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "download.bin")
			cache := must(os.ReadFile(filepath.Join(testdata, "caches/node-24.12.0/sample.jsc")))
			for name, content := range map[string][]byte{"main.jsc": cache, "QQ/QQ/x": []byte("x"), "b/y": []byte("y"), "c/z": []byte("z")} {
				must(0, packaging.WriteFile(filepath.Join(app, name), content))
			}
			must(0, os.Symlink(around, filepath.Join(app, "up")))
			must(0, os.Symlink("../..", filepath.Join(app, "back")))
			must(0, (packaging.Recipe("AROUND="+around+"\n")+recipe).Pack(app, download))
			out := filepath.Join(around, "deep/out")
			messages, _ := runJSCLS(t, "restore", download, "--output", out)
			if !strings.Contains(messages, "../../x cannot have that name") || !strings.Contains(messages, "main.js") {
				t.Error(messages)
			}
			if hasLinks := name != "NSIS"; hasLinks && !strings.Contains(messages, "back is a link to ../.., outside the app") {
				t.Error(messages)
			}
			must(0, filepath.WalkDir(around, func(path string, _ os.DirEntry, err error) error {
				target, _ := filepath.EvalSymlinks(path) // "" for a link to nothing
				isAboveOutput := path == target && strings.HasPrefix(out, path+"/")
				if target != "" && !strings.HasPrefix(target, out) && !isAboveOutput {
					t.Errorf("%s lies or leads outside", path)
				}
				return err
			}))
		})
	}
}

func TestBombsAreRefusedUnderAMemoryCap(t *testing.T) {
	// The cap also counts 34 MB of the program's static data, so the bomb cannot fit under it.
	const size, memoryCap = 176 << 20, "--data=210000000"
	app := t.TempDir()
	must(0, packaging.WriteFile(filepath.Join(app, "bomb"), nil))
	must(0, os.Truncate(filepath.Join(app, "bomb"), size))
	// Deflate alone cannot pass the limit at this size, but it can inside another archive.
	const zipped = `; zip -q "$TMPDIR/outer.zip" "$OUT"; mv "$TMPDIR/outer.zip" "$OUT"`
	for name, recipe := range map[string]packaging.Recipe{
		"7z":               packaging.SevenZip("-mx=1"),
		"electron-builder": packaging.NSISAround7z("SetCompress off", "-mx=1"),
		"NSIS":             packaging.NSIS("SetCompressor zlib") + zipped,
		"solid NSIS":       packaging.NSIS("SetCompressor /SOLID zlib") + zipped,
		"zip":              packaging.Zip("") + zipped,
		"tar":              packaging.Tar("--zstd"),
		"deb":              packaging.Debian("zstd -z1"),
		"snap":             packaging.SquashFS("-comp zstd"),
		"AppImage":         packaging.AppImage("-comp lz4"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			download, out := filepath.Join(t.TempDir(), "download"), filepath.Join(t.TempDir(), "out")
			must(0, (`TMPDIR=$PWD; `+recipe).Pack(app, download))
			command := exec.CommandContext(t.Context(), "prlimit", memoryCap, "jscls", "restore", download, "--output", out)
			// Each thread's stack counts towards the cap.
			command.Env = append(os.Environ(), "GOMAXPROCS=2")
			messages, _ := command.CombinedOutput()
			if code := command.ProcessState.ExitCode(); code != exitUnusable || !strings.Contains(string(messages), "past the limit") {
				t.Errorf("exit code %d:\n%.1000s", code, messages)
			}
			if _, err := os.Stat(out); err == nil {
				t.Error("the folder was made")
			}
		})
	}
}
