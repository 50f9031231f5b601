package obfuscator_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/restore/obfuscator"
	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/restoretest"
	"github.com/jscls/jscls/internal/testing/roundtrip"
)

var update = flag.Bool("update", false, "write guards.txt anew from what the pinned tools make")

const unguarded = `exports.answer = 42;`

func guarded(release, seed int, target string) builders.Step {
	return builders.Obfuscator(release, "default", seed).With(builders.Options{
		"selfDefending": true, "debugProtection": true, "disableConsoleOutput": true, "stringArray": false, "target": target,
		"debugProtectionInterval": map[bool]any{true: true, false: 2500}[release < 4],
	})
}

func newNode(t *testing.T) *roundtrip.Node {
	t.Helper()
	node := roundtrip.NewNode("node", "node")
	t.Cleanup(node.Close)
	return node
}

func mustRestore(t *testing.T, node *roundtrip.Node, source string) *restoretest.Restored {
	t.Helper()
	restored, err := restoretest.Through(node, source)
	if err != nil {
		t.Fatalf("%v\nin: %.3000s", err, source)
	}
	return restored
}

// code is a text without its comments and the empty lines.
func code(text string) string {
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return line == "" || strings.HasPrefix(line, "//") })
	return strings.Join(lines, "\n")
}

func eachGuarded(seeds int, visit func(name string, chain []builders.Step)) {
	for release := 2; release <= 5; release++ {
		targets := []string{"browser", "browser-no-eval", "node", "service-worker"}
		for _, target := range targets[:min(release, len(targets))] {
			for seed := 1; seed <= seeds; seed++ {
				name, step := fmt.Sprint("release ", release), guarded(release, seed, target)
				visit(name, []builders.Step{step})
				for _, minifier := range []builders.Step{builders.Terser, builders.EsbuildMinify, builders.SWCMinify} {
					visit(name+" and "+minifier.Tool, []builders.Step{step, minifier})
				}
			}
		}
	}
}

func TestDigestsCoverEveryGuard(t *testing.T) {
	node := newNode(t)
	if *update {
		writeDigests(t, node)
		return
	}
	eachGuarded(1, func(_ string, chain []builders.Step) {
		if got := code(mustRestore(t, node, builders.Must(t, unguarded, chain...)).Text); got != unguarded {
			t.Errorf("%v left:\n%s", chain, got)
		}
	})
}

func writeDigests(t *testing.T, node *roundtrip.Node) {
	t.Helper()
	lines, current := map[string]string{}, ""
	defer obfuscator.AcceptAllPieces(func(digest, role string) {
		if lines[digest] == "" {
			lines[digest] = fmt.Sprintf("%s %-5s %s\n", digest, role, current)
		}
	})()
	eachGuarded(1, func(name string, chain []builders.Step) {
		built := builders.Must(t, unguarded, chain...)
		current = name
		mustRestore(t, node, built)
		current = name + ", as text"
		mustRestore(t, nil, built)
	})
	text := "# The digest of what each piece of a guard does, what the piece is for, and where it was first seen.\n" +
		"# `go test -run Digests -update` writes this file.\n"
	sorted := slices.SortedFunc(maps.Values(lines), func(a, b string) int { return strings.Compare(a[32:]+a, b[32:]+b) })
	if err := os.WriteFile("guards.txt", []byte(text+strings.Join(sorted, "")), 0o644); err != nil {
		t.Fatal(err)
	}
}
