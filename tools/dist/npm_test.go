//go:build linux

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestNPMPackagesInstallFromTheirFilesAndRun(t *testing.T) {
	const version, largestBinary = "1.2.3", 35_000_000
	t.Chdir("../..")
	host := platforms[slices.IndexFunc(platforms, func(p platform) bool { return p.os == runtime.GOOS && p.arch == runtime.GOARCH })]
	packages, project := t.TempDir(), t.TempDir()
	server := must(host.buildServer(packages, version))
	if size := must(os.Stat(server)).Size(); size > largestBinary {
		t.Errorf("the binary has %d bytes", size)
	}
	run := func(program string, args ...string) (string, int) {
		command := exec.CommandContext(t.Context(), program, args...)
		command.Dir, command.Env = project, append(os.Environ(), "npm_config_offline=true", "npm_config_cache="+packages, "npm_config_update_notifier=false")
		out, _ := command.CombinedOutput()
		return string(out), command.ProcessState.ExitCode()
	}
	must(0, os.WriteFile(filepath.Join(project, "package.json"), []byte("{}"), 0o600))
	if out, code := run("npm", "install", "--ignore-scripts", must(packNPMLauncher(packages, version)), must(host.packNPMBinary(packages, version, server))); code != 0 {
		t.Fatal(out)
	}
	if out, _ := run("npx", "jscls", "--version"); out != "jscls version "+version+"\n" {
		t.Errorf("--version prints %q", out)
	}
	cache := must(filepath.Abs("testdata/caches/node-24.12.0/classic-lazy.jsc"))
	if out, code := run("npx", "jscls", "decompile", cache); code != 1 || !strings.Contains(out, "function ") {
		t.Errorf("a cache with uncompiled functions gives the exit code %d, and %s", code, out)
	}
	must(0, os.RemoveAll(filepath.Join(project, "node_modules", host.npmName())))
	if out, code := run("node_modules/.bin/jscls"); code != 2 || !strings.Contains(out, host.npmName()+" is not installed") {
		t.Errorf("without the binary, the exit code is %d: %s", code, out)
	}
}
