// Command bench measures jscls beside V8 in one run, and prints each figure with its
// target. docs/performance.md describes the method. Run it from the repository's root.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/jscls/jscls/decode"
)

const (
	folder = ".bench"
	rounds = 9
	// largeCopies of the source make ten times the bytes, as they share their strings.
	largeCopies = 12
	smallCache  = "testdata/caches/node-24.12.0/sample.jsc"
)

var jscls = filepath.Join(folder, "jscls")

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func command(program string, args ...string) *exec.Cmd {
	c := exec.CommandContext(context.Background(), program, args...)
	c.Stderr = os.Stderr
	return c
}

func outputOf(c *exec.Cmd) string { return strings.TrimSpace(string(must(c.Output()))) }

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func percentile(samples []float64, percent int) float64 {
	return slices.Sorted(slices.Values(samples))[(len(samples)-1)*percent/100]
}

// medians runs the measurements in turn, so that a busy moment affects them alike.
func medians(rounds int, measurements ...func() float64) (results []float64) {
	samples := make([][]float64, len(measurements))
	for range rounds {
		for i, measure := range measurements {
			samples[i] = append(samples[i], measure())
		}
	}
	for _, taken := range samples {
		results = append(results, percentile(taken, 50))
	}
	return results
}

// wholeProcess times a command whose output goes to the null device.
func wholeProcess(program string, args ...string) func() float64 {
	return func() float64 {
		start := time.Now()
		must(0, command(program, args...).Run())
		return milliseconds(time.Since(start))
	}
}

func decoding(path string) func() float64 {
	data := must(os.ReadFile(path))
	return func() float64 {
		runtime.GC()
		start := time.Now()
		must(decode.Decode(context.Background(), data))
		return milliseconds(time.Since(start))
	}
}

// inV8 returns the arguments for Node to do one of v8.js's actions.
func inV8(action string, args ...string) []string {
	return append([]string{"--no-compilation-cache", "--max-old-space-size=8192", "tools/bench/v8.js", action}, args...)
}

// input makes a cache, unless an earlier run has, and returns its path without the extension.
func input(node string, copies int) string {
	stem := must(filepath.Abs(filepath.Join(folder, fmt.Sprint("typescript-", copies))))
	if _, err := os.Stat(stem + ".jsc"); err != nil {
		must(0, command(node, inV8("make", stem, fmt.Sprint(copies))...).Run())
	}
	return stem
}

func megabytes(path string) float64 { return float64(must(os.Stat(path)).Size()) / 1e6 }

func report(work string, figure float64, unit, bound string, target float64, detail string, args ...any) {
	verdict := "ok"
	if bound == "≤" && figure > target || bound == "≥" && figure < target {
		verdict = "MISSED"
	}
	fmt.Printf("%-34s %7.2f %-2s  %s %-5.4g %-6s  %s\n", work, figure, unit, bound, target, verdict, fmt.Sprintf(detail, args...))
	addTableRow(work, figure, unit, fmt.Sprintf(detail, args...))
}

func main() {
	log.SetFlags(0)
	writesPage := flag.Bool("write", false, "put the figures in "+manualPage)
	flag.Parse()
	must(0, os.MkdirAll(folder, 0o750))
	must(0, os.Setenv("CGO_ENABLED", "0")) // as in a release
	must(0, command("go", "build", "-o", jscls, "./cmd/jscls").Run())
	node := os.Getenv("BENCH_NODE")
	if node == "" {
		node = outputOf(command("tools/get-build", "conda-node@24.12.0"))
	}
	stem := input(node, 1)
	fmt.Printf("Node %s, %d cores; a cache of %.1f MB\n", outputOf(command(node, "--version")), runtime.NumCPU(), megabytes(stem+".jsc"))
	must(0, runGroups(inputs{node, stem, stem + ".jsc", stem + ".source.js"}, flag.Args(), *writesPage))
}
