//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestALinkLoopIsToldOfAndPassedOver(t *testing.T) {
	folder := t.TempDir()
	must(0, os.Symlink(filepath.Join(testdata, "caches", "node-24.12.0", "sample.jsc"), filepath.Join(folder, "a.jsc")))
	must(0, os.Symlink(".", filepath.Join(folder, "loop")))
	var out, messages strings.Builder
	root := newRootCommand()
	root.SetOut(&out)
	root.SetErr(&messages)
	root.SetArgs([]string{"ls", folder})
	if err := root.Execute(); err != nil || strings.Count(out.String(), "\n") != 1 || !strings.Contains(messages.String(), "loop: is a link") {
		t.Errorf("it ended with %v, printed %q and said %q", err, &out, &messages)
	}
}
