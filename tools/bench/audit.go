package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jscls/jscls/internal/testing/builders"
)

func init() { group("audit", audit) }

const compileToFile = `
const [source, cache] = process.argv.slice(1), fs = require('fs');
require('v8').setFlagsFromString('--no-lazy');
fs.writeFileSync(cache, new (require('vm').Script)(require('module').wrap(fs.readFileSync(source, 'utf8'))).createCachedData());`

// copiesOf makes one cache of copies of a text, each in a function of its own.
func copiesOf(node, name, text string, copies int) string {
	stem := filepath.Join(folder, fmt.Sprint(name, "-", copies))
	must(0, os.WriteFile(stem+".js", []byte(strings.Repeat("(function () {"+text+"\n})();\n", copies)), 0o600))
	must(0, command(node, "-e", compileToFile, stem+".js", stem+".jsc").Run())
	return stem + ".jsc"
}

// evenIfPartial times jscls, and accepts exit code 1. Packages are not recognised in copies of a bundle, so their
// analysis may use up its steps, which is its slowest case.
func evenIfPartial(args ...string) func() float64 {
	return func() float64 {
		c, start := command(jscls, args...), time.Now()
		if err := c.Run(); c.ProcessState.ExitCode() != 1 {
			must(0, err)
		}
		return milliseconds(time.Since(start))
	}
}

func audit(in inputs) {
	text := must(builders.BundleApp(builders.Bundling{Bundler: "esbuild", Minify: true}))["main.js"]
	app, tenApps := copiesOf(in.node, "sample", text, 1), copiesOf(in.node, "sample", text, 10)
	on := func(name, cache string) func() float64 { return evenIfPartial(name, "--runtime", in.node, cache) }
	for _, input := range []struct{ name, cache string }{{"the sample app", app}, {"TypeScript", in.cache}} {
		t := medians(3, on("restore", input.cache), on("overview", input.cache), on("trace", input.cache))
		for i, name := range []string{"overview", "trace"} {
			report(name+" / restore, "+input.name, t[i+1]/t[0], "×", "≤", 2, "%.0f ms; restore %.0f ms", t[i+1], t[0])
		}
	}
	for _, name := range []string{"overview", "trace"} {
		t := medians(1, on(name, app), on(name, tenApps))
		report("ten times the input: "+name, t[1]/t[0], "×", "≤", 13, "%.0f ms", t[1])
	}
}
