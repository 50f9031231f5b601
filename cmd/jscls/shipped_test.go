//go:build linux

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/nodetest"
	"github.com/jscls/jscls/internal/testing/packaging"
	"github.com/jscls/jscls/internal/testing/sampleapp"
)

// shipSampleApp returns the app's bundle, and the folder that electron-builder would wrap.
func shipSampleApp(t *testing.T) (bundle, unpacked string) {
	t.Helper()
	built, err := builders.BundleApp(builders.Bundling{Bundler: "esbuild", Minify: true})
	if err != nil {
		t.Fatal(err)
	}
	bundle, unpacked = filepath.Join(t.TempDir(), "main.js"), t.TempDir()
	must(0, packaging.WriteFile(bundle, []byte(built["main.js"])))
	app := appOf(t, files{
		"package.json": `{"name": "inkwell", "main": "start.cjs"}`,
		"preload.js":   string(must(os.ReadFile(filepath.Join(sampleapp.Folder(t), "preload.js")))),
		"main.jsc":     builders.Must(t, built["main.js"], builders.Obfuscator(4, "default", 1)),
	})
	must(0, packaging.Asar(app, filepath.Join(unpacked, "resources/app.asar")))
	must(0, packaging.WriteFile(filepath.Join(unpacked, "resources/app-update.yml"), []byte("provider: generic\n")))
	must(0, packaging.WriteFile(filepath.Join(unpacked, "locales/de.pak"), []byte("pak")))
	return bundle, unpacked
}

// treeOf has the text of each file under a folder.
func treeOf(t *testing.T, folder string) files {
	t.Helper()
	tree := files{}
	must(0, filepath.WalkDir(folder, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			tree[must(filepath.Rel(folder, path))] = string(must(os.ReadFile(path)))
		}
		return err
	}))
	return tree
}

func wantPlantedFlaws(t *testing.T, path string) {
	t.Helper()
	rows, err := exec.CommandContext(t.Context(), "jscls", "trace", "--json", "--own", "--runtime", nodetest.Path(t), path).Output()
	if err != nil {
		t.Fatalf("trace %s: %v", path, err)
	}
	found := map[sampleapp.Flow]bool{}
	for row := range strings.Lines(string(rows)) {
		var flow sampleapp.Flow
		must(0, json.Unmarshal([]byte(row), &flow))
		found[flow] = true
	}
	answers := sampleapp.ReadAnswers(t)
	for _, flow := range answers.Flows {
		if !found[sampleapp.Flow{Source: flow.Source, Sink: flow.Sink}] {
			t.Errorf("%s: trace misses %+v", filepath.Base(path), flow)
		}
	}
	for _, flow := range answers.LookAlikes {
		if found[sampleapp.Flow{Source: flow.Source, Sink: flow.Sink}] {
			t.Errorf("%s: trace lists %+v, which only looks like a flaw", filepath.Base(path), flow)
		}
	}
}

func TestFromTheDownloadToTheSource(t *testing.T) {
	t.Parallel()
	bundle, unpacked := shipSampleApp(t)
	downloads := t.TempDir()
	restoreFrom := func(name string, recipe packaging.Recipe) (folder string) {
		download, folder := filepath.Join(downloads, name), filepath.Join(t.TempDir(), "app")
		must(0, recipe.Pack(unpacked, download))
		if messages, code := runJSCLS(t, "restore", download, "--output", folder, "--runtime", nodetest.Path(t)); code != exitWhole {
			t.Fatalf("%s: exit code %d:\n%s", name, code, messages)
		}
		return folder
	}
	restored := restoreFrom("Inkwell Setup 2.4.0.exe", packaging.NSISAround7z("SetCompress off", "-ms=off -md=1m"))
	if diff := cmp.Diff(sampleapp.Drive(t, bundle), sampleapp.Drive(t, filepath.Join(restored, "start.cjs"))); diff != "" {
		t.Errorf("the restored tree does not do what the bundle does:\n%s", diff)
	}
	tree := treeOf(t, restored)
	if tree["node_modules/axios/index.js"] == "" || strings.Contains(tree["main.js"], "_0x") {
		t.Errorf("the bundle is not split, or is still obfuscated: the tree has %d files", len(tree))
	}
	wantPlantedFlaws(t, filepath.Join(downloads, "Inkwell Setup 2.4.0.exe"))
	wantPlantedFlaws(t, restored)
	for name, recipe := range map[string]packaging.Recipe{
		"inkwell.7z": packaging.SevenZip(""), "inkwell.deb": packaging.Debian("xz"), "Inkwell.AppImage": packaging.AppImage(""),
	} {
		if !cmp.Equal(tree, treeOf(t, restoreFrom(name, recipe))) {
			t.Errorf("%s gives another tree than the installer", name)
		}
	}
}
