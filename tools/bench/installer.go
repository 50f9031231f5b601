package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/jscls/jscls/internal/testing/packaging"
)

func init() { group("installer", installers) }

// installerOf makes an installer of about 100 MB as electron-builder does, unless an earlier run has. Copies
// of Go's compiler and of the large source stand for programs and scripts; the dictionary is too small to see that they repeat.
func installerOf(in inputs, name string, runtimeCopies, appCopies int) string {
	installer := must(filepath.Abs(filepath.Join(folder, name+".exe")))
	if _, err := os.Stat(installer); err == nil {
		return installer
	}
	work := installer + ".parts"
	defer func() { must(0, os.RemoveAll(work)) }()
	put := func(name string, content []byte) { must(0, packaging.WriteFile(filepath.Join(work, name), content)) }
	program, script := must(os.ReadFile(outputOf(command("go", "tool", "-n", "compile")))), must(os.ReadFile(in.source))
	program = program[:min(len(program), 24<<20)]
	var electron []byte
	for range runtimeCopies {
		electron = append(electron, program...)
	}
	put("package/App.exe", electron)
	put("package/v8_context_snapshot.bin", []byte("stands for a snapshot"))
	put("app/main.jsc", must(os.ReadFile(smallCache)))
	for i := range appCopies {
		put(fmt.Sprintf("app/node_modules/%d/addon.node", i), program)
		put(fmt.Sprintf("app/node_modules/%d/index.js", i), script)
	}
	must(0, packaging.Asar(filepath.Join(work, "app"), filepath.Join(work, "package/resources/app.asar")))
	must(0, packaging.NSISAround7z("SetCompress off", "-mx=1 -md=1m -ms=off").Pack(filepath.Join(work, "package"), installer))
	return installer
}

func installers(in inputs) {
	out := filepath.Join(folder, "unpacked")
	anew := func(measure func() float64) func() float64 {
		return func() float64 {
			defer func() { must(0, os.RemoveAll(out)) }()
			return measure()
		}
	}
	for _, row := range []struct {
		name                     string
		runtimeCopies, appCopies int
	}{{"mostly Electron", 11, 3}, {"all app", 0, 13}} {
		installer := installerOf(in, row.name, row.runtimeCopies, row.appCopies)
		write := []string{"decompile", installer, "--output", out}
		t := medians(3,
			anew(wholeProcess("sh", "-ec", `7z x -bso0 -bsp0 -o"$1" "$0"; 7z x -bso0 -bsp0 -o"$1" "$1"/*/app-64.7z`, installer, out)),
			anew(wholeProcess(jscls, write...)), wholeProcess(jscls, "ls", installer))
		report(row.name+": --output / 7z x", t[1]/t[0], "×", "≤", 2, "%.0f ms; 7z %.0f ms; ls %.0f ms; %.0f MB", t[1], t[0], t[2], megabytes(installer))
		report(row.name+": memory", anew(func() float64 { return peakOf(write...) })(), "MB", "≤", 400, "")
	}
}
