package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/restoretest"
	"github.com/jscls/jscls/internal/testing/roundtrip"
)

func init() {
	group("restore", restoringPlain)
	group("restore-obfuscated", restoringObfuscated)
	group("restore-bundle", restoringBundle)
}

const rivals = "tools/bench/rivals/node_modules/.bin/"

// compiled writes a source and its cache, and returns their paths.
func compiled(in inputs, name, source string) (script, cache string) {
	node := roundtrip.NewNode(in.node, in.node)
	defer node.Close()
	script, cache = filepath.Join(folder, name+".source.js"), filepath.Join(folder, name+".jsc")
	must(0, os.WriteFile(script, []byte(source), 0o600))
	must(0, os.WriteFile(cache, must(node.Compile(source, roundtrip.CommonJS)), 0o600))
	return script, cache
}

// inFreshFolder times a command that writes to a folder.
func inFreshFolder(output string, measure func() float64) func() float64 {
	return func() float64 {
		must(0, os.RemoveAll(output))
		return measure()
	}
}

func restoringPlain(in inputs) {
	t := medians(3, wholeProcess(jscls, "decompile", in.cache), wholeProcess(jscls, "restore", in.cache))
	report("restore / decompile", t[1]/t[0], "×", "≤", 1.5, "%.0f ms; decompile %.0f ms", t[1], t[0])
}

// restoringObfuscated gives webcrack the obfuscator's own text, so its time has no decompiling in it.
func restoringObfuscated(in inputs) {
	app, high := must(restoretest.App.Source()), builders.Obfuscator(4, "high-obfuscation", 1)
	script, cache := compiled(in, "obfuscated", must(builders.Build(app, high)))
	t := medians(3, wholeProcess(jscls, "restore", cache), wholeProcess(in.node, rivals+"webcrack", script))
	report("webcrack / restore, high preset", t[1]/t[0], "×", "≥", 10, "%.0f ms; webcrack %.0f ms", t[0], t[1])

	_, large := compiled(in, "obfuscated-10", must(builders.Build(strings.Repeat("(function () {\n"+app+"\n})();\n", 10), high)))
	t = medians(3, wholeProcess(jscls, "restore", cache), wholeProcess(jscls, "restore", large))
	report("ten times the input: restore", t[1]/t[0]*10*megabytes(cache)/megabytes(large), "×", "≤", 13, "%.0f ms, %.1f MB", t[1], megabytes(large))
}

func restoringBundle(in inputs) {
	_, cache := compiled(in, "bundle", must(builders.BundleApp(builders.Bundling{Bundler: "esbuild", Minify: true}))["main.js"])
	text, output := filepath.Join(folder, "bundle.decompiled.js"), filepath.Join(folder, "bundle-tree")
	must(0, os.WriteFile(text, []byte(outputOf(command(jscls, "decompile", cache))), 0o600))
	t := medians(3,
		inFreshFolder(output, wholeProcess(jscls, "restore", cache, "--output", output)),
		inFreshFolder(output, wholeProcess(in.node, rivals+"wakaru", text, "--unpack", "--output", output)))
	report("restore --output / wakaru", t[0]/t[1], "×", "≤", 1, "%.0f ms; wakaru %.0f ms", t[0], t[1])
	peak := inFreshFolder(output, func() float64 { return peakOf("restore", cache, "--output", output) })()
	report("restore --output: peak memory", peak, "MB", "≤", 150, "a cache of %.1f MB", megabytes(cache))
}
