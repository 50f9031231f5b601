package main

import "strconv"

func init() { group("decompile", decompiling) }

// compileEagerly prints the milliseconds that V8 takes to compile all of a source.
const compileEagerly = `
const source = require('module').wrap(require('fs').readFileSync(process.argv[1], 'utf8'));
require('v8').setFlagsFromString('--no-lazy');
const start = performance.now();
new (require('vm').Script)(source);
console.log(performance.now() - start);`

func decompiling(in inputs) {
	compiling := func() float64 {
		return must(strconv.ParseFloat(outputOf(command(in.node, "-e", compileEagerly, in.source)), 64))
	}
	t := medians(3, compiling, wholeProcess(jscls, "decompile", in.cache))
	peak := peakOf("decompile", in.cache)
	report("decompile / eager compile", t[1]/t[0], "×", "≤", 3, "%.0f ms; V8 %.0f ms", t[1], t[0])
	report("decompile: peak memory", peak, "MB", "≤", 250, "%.1f × the file", peak/megabytes(in.cache))

	large := input(in.node, largeCopies) + ".jsc"
	elapsed := wholeProcess(jscls, "decompile", large)()
	report("ten times the input: decompile", elapsed/t[1]*10*megabytes(in.cache)/megabytes(large), "×", "≤", 13, "%.0f ms", elapsed)
}
