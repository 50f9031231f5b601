// Command conformance tries the decompiler on outside suites. docs/decompiler.md describes them.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/testing/roundtrip"
)

var (
	suitesFolder = flag.String("suites", os.Getenv("SUITES"), "the `folder` with the checkouts; $SUITES by default")
	workFolder   = flag.String("work", ".bench/conformance", "the `folder` for caches and failures")
	nodes        = flag.String("node", "node", "the Nodes to use, with commas: paths, or versions for tools/get-build")
	runOn        = flag.String("run-on", "", "the `Node` that runs programs, if those that compile are older than 16")
	only         = flag.String("only", "", "take only the tests or packages whose path matches this `pattern`")
	sample       = flag.Int("sample", 1, "take one in `N` of test262's tests, or of the files for paths")
	lastFailures = flag.Bool("failed", false, "take only test262's tests that failed last time")
	strict       = flag.Bool("strict", false, "run test262's tests as strict code where they allow it")
	top          = flag.Int("top", 20, "how many kinds of failure to list")
	firstSeed    = flag.Int("seed", 1, "the first random program")
	count        = flag.Int("count", 1000, "how many random programs")
)

// session is the use of one Node.
type session struct {
	*roundtrip.Node
	version string
	Path    string // of the Node that runs programs
	// missed says that a target was missed.
	missed bool
}

var suites = map[string]func(*session){}

const usage = `usage: conformance [flags] SUITE...
       conformance [flags] FILE.js|FILE.cjs|FILE.mjs...

A file is compiled as a script, in the CommonJS wrapper or as a module, decompiled and printed.
Then both are run, and their calls of log() and their instructions are compared.
`

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func outputOf(program string, args ...string) string {
	command := exec.Command(program, args...)
	command.Stderr = os.Stderr
	return strings.TrimSpace(string(must(command.Output())))
}

func main() {
	log.SetFlags(0)
	flag.Usage = func() {
		fmt.Fprintf(os.Stderr, "%s\nThe suites: %s\n\n", usage, strings.Join(slices.Sorted(maps.Keys(suites)), " "))
		flag.PrintDefaults()
	}
	if flag.Parse(); flag.NArg() == 0 || *sample < 1 {
		flag.Usage()
		os.Exit(2)
	}
	missed := false
	for path := range strings.SplitSeq(*nodes, ",") {
		compiler, runner := executable(path), executable(cmp.Or(*runOn, path))
		s := &session{Node: roundtrip.NewNode(compiler, runner), Path: runner, version: outputOf(compiler, "--version")}
		for _, name := range flag.Args() {
			fmt.Printf("== %s on Node %s\n", name, s.version)
			if suite := suites[name]; suite != nil {
				suite(s)
			} else {
				s.tryFile(name)
			}
		}
		s.Close()
		missed = missed || s.missed
	}
	if missed {
		os.Exit(1)
	}
}

func executable(node string) string {
	if regexp.MustCompile(`^[\d.]+$`).MatchString(node) {
		return outputOf("tools/get-build", "conda-node@"+node)
	}
	return must(filepath.Abs(must(exec.LookPath(node))))
}

func checkout(name string) string {
	path := must(filepath.Abs(filepath.Join(*suitesFolder, name)))
	if _, err := os.Stat(path); err != nil || *suitesFolder == "" {
		log.Fatalf("there is no %s: give -suites or $SUITES a folder as docs/decompiler.md describes", path)
	}
	return path
}

// work is a path in this Node's part of the work folder.
func (s *session) work(parts ...string) string {
	return must(filepath.Abs(filepath.Join(append([]string{*workFolder, s.version}, parts...)...)))
}

func save(path, text string) {
	must(0, os.MkdirAll(filepath.Dir(path), 0o750))
	must(0, os.WriteFile(path, []byte(text), 0o600))
}

func read(path string) string { return string(must(os.ReadFile(path))) }

func isChosen(path string) bool { return must(regexp.MatchString(*only, filepath.ToSlash(path))) }

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

// target prints a line about a target.
func (s *session) target(isMet bool, format string, args ...any) {
	verdict := "ok"
	if !isMet {
		verdict, s.missed = "MISSED", true
	}
	fmt.Printf("%-6s  %s\n", verdict, fmt.Sprintf(format, args...))
}

// failures groups failures by their kind, and keeps the smallest of each.
type failures map[string]*failureKind

type failureKind struct {
	count, size int
	example     string
}

var particulars = regexp.MustCompile(`«.*?»|0x[0-9a-f]+|\d+`)

func kindOf(reason string) string {
	reason, _, _ = strings.Cut(reason, "\n")
	return fmt.Sprintf("%.130s", particulars.ReplaceAllString(reason, "_"))
}

func (f failures) count(reason string) int {
	if kind := f[kindOf(reason)]; kind != nil {
		return kind.count
	}
	return 0
}

func (f failures) add(reason, example string, size int) {
	reason = kindOf(reason)
	kind := f[reason]
	if kind == nil {
		kind = &failureKind{size: size, example: example}
		f[reason] = kind
	}
	if kind.count++; size < kind.size {
		kind.size, kind.example = size, example
	}
}

func (f failures) print() {
	reasons := slices.SortedFunc(maps.Keys(f), func(a, b string) int { return cmp.Or(f[b].count-f[a].count, cmp.Compare(a, b)) })
	for _, reason := range reasons[:min(len(reasons), *top)] {
		fmt.Printf("%6d  %s\n          %s\n", f[reason].count, reason, f[reason].example)
	}
	if len(reasons) > *top {
		fmt.Printf("        and %d more kinds\n", len(reasons)-*top)
	}
}
