//go:build !wine

package roundtrip

import (
	"context"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/cache/load"
)

func startNode(t *testing.T) *Node {
	node := NewNode("node", "node")
	t.Cleanup(node.Close)
	return node
}

func TestRandomProgramsRunAndLeaveATrace(t *testing.T) {
	const programs = 200
	node, lines := startNode(t), 0
	for seed := range programs {
		source := node.Random(seed).String()
		if _, err := node.Compile(source, Script); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, source)
		}
		log, err := node.Run(Request{Source: source, Form: Script})
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, source)
		}
		lines += len(log)
	}
	if lines < 15*programs {
		t.Errorf("%d programs log only %d lines", programs, lines)
	}
}

func TestShrinkingKeepsTheFailure(t *testing.T) {
	for seed := range 40 {
		program := RandomProgram(seed, false, func(string) bool { return true })
		fails := func(source string) bool { return strings.Contains(source, "mayThrow") }
		if before := program.String(); fails(before) && len(before) > 1000 {
			if program.Shrink(fails); !fails(program.String()) || len(program.String()) > len(before)/2 {
				t.Errorf("seed %d shrank to\n%s", seed, program)
			}
			return
		}
	}
	t.Fatal("no program to shrink")
}

func functionCompiler(t *testing.T) func(body string) *heap.Heap {
	node := startNode(t)
	return func(body string) *heap.Heap {
		data, err := node.Compile("function f(p, q) {"+body+"}", Script)
		if err != nil {
			t.Fatal(err)
		}
		cache, err := load.FromBytes(context.Background(), data, load.Request{})
		if err != nil {
			t.Fatal(err)
		}
		return heap.Of(cache.Cache)
	}
}

func TestComparePathsSeesEffectsAndNotTheirSpelling(t *testing.T) {
	heapOf := functionCompiler(t)
	const original = "const old = p.x; let n = 0; p.y !== 1 && g(old, q); try { h() } catch (e) { n = e } return () => n;"
	const respelt = "var a = p.x; let n = 0; if (!(p.y === 1)) { g(a, q) } try { h() } catch (e) { n = e } return () => n;"
	if _, mismatches := ComparePaths(heapOf(original), heapOf(respelt)); mismatches != nil {
		t.Errorf("another spelling differs: %v", mismatches)
	}
	_, lacking := ComparePaths(heapOf(original), heapOf(strings.Replace(original, "() => n", "n", 1)))
	if len(lacking) == 0 || lacking[len(lacking)-1].Kind != "no such function" {
		t.Errorf("a function that is gone gives %v", lacking)
	}
	for old, changed := range map[string]string{"old, q": "q, old", "!==": "===", "g(old": "g(p.x", "n = e": "", "n = 0": "n = 1", "try { h() }": "h(); try { k() }"} {
		if _, mismatches := ComparePaths(heapOf(original), heapOf(strings.Replace(original, old, changed, 1))); len(mismatches) != 1 {
			t.Errorf("%q for %q gives %v", changed, old, mismatches)
		}
	}
}

func TestCompareCodeSeesAllButNumbering(t *testing.T) {
	heapOf := functionCompiler(t)
	const original = "var a, b, c, d; a = p.x + 1; b = [1, 2.5]; if (a) g(a, b); return () => c + d;"
	if _, mismatches := CompareCode(heapOf(original), heapOf(strings.Replace(original, "a, b, c, d", "d, c, b, a", 1))); mismatches != nil {
		t.Errorf("other numbering differs: %v", mismatches)
	}
	for old, changed := range map[string]string{
		"p.x": "q.x", ".x": ".y", "+ 1": "+ 2", "2.5": "3.5", "g(a, b)": "g(b, a)", "c + d": "d + c", "g(": "h(",
		"g(a, b); return () => c + d;": "{ g(a, b); return () => c + d; }", "var": "'use strict'; var",
	} {
		if _, mismatches := CompareCode(heapOf(original), heapOf(strings.Replace(original, old, changed, 1))); mismatches == nil {
			t.Errorf("%s is taken for %s", changed, old)
		}
	}
}
