package main

import "fmt"

func init() {
	group("speed", speed)
	group("browsing", browsing)
}

// v8Load is one process's first and best deserialization.
type v8Load struct{ first, firstFaults, best, bestFaults float64 }

func speed(in inputs) {
	var load v8Load
	deserializing := func() float64 {
		must(fmt.Sscan(outputOf(command(in.node, inV8("load", in.stem)...)), &load.first, &load.firstFaults, &load.best, &load.bestFaults))
		return load.best
	}
	t := medians(rounds, deserializing, decoding(in.cache), firstPage(in.cache), wholeProcess(jscls, "info", in.cache),
		func() float64 { return load.first }, func() float64 { return load.firstFaults }, func() float64 { return load.bestFaults })
	fmt.Printf("V8 loads it in %.1f ms at best, with %.0f page faults; at first in %.1f ms, with %.0f\n", t[0], t[6], t[4], t[5])
	report("decode / V8", t[1]/t[0], "×", "≤", 0.75, "%.1f ms; V8 %.1f ms", t[1], t[0])
	report("start to first page / V8", t[2]/t[0], "×", "≤", 2.5, "%.1f ms", t[2])
	report("info / V8", t[3]/t[0], "×", "≤", 2, "%.1f ms", t[3])

	printing := wholeProcess(in.node, inV8("print", in.stem)...)()
	t = medians(5, wholeProcess(jscls, "dump", "--view", "code", in.cache))
	report("--print-bytecode / dump", printing/t[0], "×", "≥", 30, "%.0f ms; Node %.0f ms", t[0], printing)

	t = medians(5*rounds, wholeProcess(jscls, "info", smallCache))
	report("info on a small cache", t[0], "ms", "≤", 15, "%.1f KB", 1000*megabytes(smallCache))
}

func browsing(in inputs) {
	cache, large := in.cache, input(in.node, largeCopies)+".jsc"
	peak := browse(cache, true)
	report("peak memory", peak, "MB", "≤", 6*megabytes(cache)+20, "%.1f × the file", peak/megabytes(cache))

	scale := 10 * megabytes(cache) / megabytes(large)
	t := medians(3, decoding(cache), decoding(large), firstPage(cache), firstPage(large))
	report("ten times the input: decode", t[1]/t[0]*scale, "×", "≤", 13, "%.0f ms", t[1])
	report("ten times the input: first page", t[3]/t[2]*scale, "×", "≤", 13, "%.0f ms", t[3])
	largePeak := browse(large, false)
	report("ten times the input: memory", largePeak/peak*scale, "×", "≤", 11, "%.0f MB, %.1f × the file", largePeak, largePeak/megabytes(large))
}
