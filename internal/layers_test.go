package internal

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers has the folders of internal/. A package imports only those of its own folder and of earlier ones.
var layers = strings.Fields("base cache bytecode js lift verify restore names program app view workspace extract testing")

// apart has what a folder may not import although the order allows it.
var apart = map[string][]string{
	"base":    {"decode", "versions", "hover"},
	"js":      {"decode", "versions", "hover", "cache", "bytecode"}, // it knows nothing of V8
	"verify":  {"lift"},                                             // so that one mistake is not made twice
	"restore": {"decode", "versions", "cache", "bytecode", "lift", "verify"},
	"names":   {"decode", "versions", "cache", "bytecode", "lift", "verify"},
}

// folderOf gives a package's layer or top-level folder; "" if it is not of this module.
func folderOf(importPath string) string {
	path, isOurs := strings.CutPrefix(importPath, "github.com/jscls/jscls/")
	if !isOurs {
		return ""
	}
	folder, _, _ := strings.Cut(strings.TrimPrefix(path, "internal/"), "/")
	return folder
}

func TestPackagesImportOnlyEarlierLayers(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		own := folderOf(paths[0])
		if seen[own] = true; own != "internal" && !slices.Contains(layers, own) {
			t.Errorf("%s is in no layer", paths[0])
		}
		for _, imported := range paths[1:] {
			other := folderOf(imported)
			if slices.Index(layers, other) > slices.Index(layers, own) || other == "server" || slices.Contains(apart[own], other) {
				t.Errorf("%s imports %s", paths[0], imported)
			}
		}
	}
	for _, layer := range layers {
		if !seen[layer] {
			t.Errorf("the layer %s has no package", layer)
		}
	}
}

// Only package program puts the stages together, and the commands reach it through the workspace.
func TestCommandsRunNoStageThemselves(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{join .Imports " "}}`, "../cmd/jscls").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, imported := range strings.Fields(string(listing)) {
		if slices.Contains([]string{"bytecode", "lift", "verify", "restore", "names", "program"}, folderOf(imported)) {
			t.Errorf("cmd/jscls imports %s", imported)
		}
	}
}
