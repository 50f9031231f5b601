// Wine has no Node on its PATH.
//go:build !wine

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/cache/snapshot"
)

func TestExecutableIsItsOwnRuntime(t *testing.T) {
	dir := t.TempDir()
	must(0, os.WriteFile(filepath.Join(dir, "main.js"), []byte("console.log([40, 2].join())"), 0o600))
	must(0, os.WriteFile(filepath.Join(dir, "sea.json"), []byte(`{"main": "main.js", "output": "blob", "useCodeCache": true}`), 0o600))
	build := exec.CommandContext(t.Context(), "node", "--experimental-sea-config", "sea.json")
	build.Dir = dir
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("this test needs Node 20.6 or later on the PATH: %v\n%s", err, out)
	}
	// The blob is searched for, so appending it does as well as injecting it.
	node := strings.TrimSpace(string(must(exec.CommandContext(t.Context(), "node", "-p", "process.execPath").Output())))
	host := must(os.ReadFile(must(snapshot.Open(node))[0].File))
	for blob, want := range map[string]string{
		filepath.Join(dir, "blob"):                                        "Accepted.",
		filepath.Join(testdata, "containers", "sea", "node-26.10.0.blob"): "Rejected.",
	} {
		app := filepath.Join(t.TempDir(), "app")
		must(0, os.WriteFile(app, append(host, must(os.ReadFile(blob))...), 0o600))
		out, _ := exec.CommandContext(t.Context(), "jscls", "check", app).Output()
		if !strings.HasPrefix(string(out), want) || !strings.Contains(string(out), "against  "+app) {
			t.Errorf("%s:\n%s", blob, out)
		}
	}
}
