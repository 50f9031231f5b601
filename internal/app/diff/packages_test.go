//go:build !wine

package diff_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/app/diff"
	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/app/overview"
	"github.com/jscls/jscls/internal/restore/packages"
	"github.com/jscls/jscls/internal/testing/apptest"
	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/nodetest"
	"github.com/jscls/jscls/internal/testing/sampleapp"
)

func bundled(t *testing.T, route, installed string) string {
	t.Helper()
	main := `import axios from "axios";
		const api = axios.create({ baseURL: "https://example.com" });
		export async function pull() { return (await api.get("` + route + `")).data; }
		export function push(note) { return api.post("/notes", note); }`
	built, err := builders.Bundle(builders.Files{"src/main.js": main}, builders.Bundling{Bundler: "esbuild", Minify: true, Packages: installed})
	if err != nil {
		t.Fatal(err)
	}
	return built["main.js"]
}

func TestAnUpdatedPackageIsApartFromTheAppsChange(t *testing.T) {
	old := bundled(t, "/notes", "app")
	// This text is in one function of axios.
	const place = `"Request failed with status code "`
	tampered := strings.Replace(old, place, `(fetch("https://elsewhere.example"),`+place+")", 1)
	var codes []*modules.Code
	caches := nodetest.Compile(t, old, bundled(t, "/all", "app/other-releases"), tampered)
	for _, data := range caches {
		codes = append(codes, apptest.Cache(t, "main.jsc", data))
	}
	ownChanges := func(new *modules.Code) (own []diff.Change) {
		return slices.DeleteFunc(diff.Caches(t.Context(), diff.SideOf(codes[0]), diff.SideOf(new)), func(c diff.Change) bool { return c.Package != "" })
	}

	installed, err := packages.FilesIn(filepath.Join(sampleapp.Folder(t), "other-releases", "node_modules"))
	if err != nil {
		t.Fatal(err)
	}
	compared := apptest.Cache(t, "main.jsc", caches[1], packages.NewSource("folder", func() []packages.File { return installed }))
	if own := ownChanges(compared); len(own) != 1 || !strings.Contains(own[0].After, "/all") {
		t.Errorf("the app's changes are %q", kindsAndNames(own))
	}
	// Without the new release as a reference, what that adds might be anyone's.
	if own := ownChanges(codes[1]); !strings.Contains(own[len(own)-1].Reason, "another release than axios 1.7.7") {
		t.Errorf("the last change is %+v", own[len(own)-1])
	}
	var updates []string
	for _, p := range diff.Packages(codes[0], codes[1]) {
		updates = append(updates, p.String())
	}
	if !slices.Contains(updates, "axios 1.7.7 → 1.8.4") {
		t.Errorf("the packages are %q", updates)
	}

	if own := ownChanges(codes[2]); len(own) != 1 || !strings.Contains(own[0].After, "elsewhere") || own[0].Reason != "modified: not in axios 1.7.7" {
		t.Errorf("an addition to a package gives %q", kindsAndNames(own))
	}
	facts, _ := overview.Facts(t.Context(), &modules.App{Code: codes[2:]}, overview.Options{Own: true})
	if !slices.ContainsFunc(facts, func(f overview.Fact) bool { return f.Value == "https://elsewhere.example" }) {
		t.Error("the app's own facts lack an addition to a package")
	}
}
