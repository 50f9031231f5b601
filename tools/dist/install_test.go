//go:build linux

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestGoInstallGivesABinaryThatKnowsItsVersion(t *testing.T) {
	const script = `(cd "$0" && cp -r go.mod go.sum cmd decode hover internal server versions "$OLDPWD")
		git init -q && git add . && git -c user.name=test -c user.email=test@example.org commit -qm release && git tag v0.9.1
		go install ./cmd/jscls && "$GOBIN/jscls" --version && "$GOBIN/jscls" ls "$0/testdata/caches/node-24.12.0/sample.jsc"`
	command := exec.CommandContext(t.Context(), "sh", "-ec", script, must(filepath.Abs("../..")))
	command.Dir, command.Env, command.Stderr = t.TempDir(), append(os.Environ(), "GOBIN="+t.TempDir()), os.Stderr
	if out, err := command.Output(); err != nil || string(out) != "jscls version 0.9.1\n      3456  cache\n" {
		t.Errorf("%v: %s", err, out)
	}
}
