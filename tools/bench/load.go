package main

import (
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/testing/lsptest"
)

func init() { group("load", underLoad) }

// underLoad measures the server on inputs that are extreme in one way each.
func underLoad(in inputs) {
	cancelledStrings(generated(in.node, "strings", "exports.all = [", `"s%07d",`, "];", 400_000))
	cancelledListings(in.cache)
	giant := generated(in.node, "giant", "exports.f = function (a, b) {\n", "try { a(%d); } finally { b(); }\n", "};", 20_000)
	manyGiants(giant)
	giantHints(giant)
	streamSearch(generated(in.node, "functions", "", "exports.f%d = (a) => a + 1;\n", "", 100_000))
}

const compileScript = `v8.setFlagsFromString('--no-lazy');
const stem = process.argv[1], source = require('module').wrap(fs.readFileSync(stem + '.source.js', 'utf8'));
fs.writeFileSync(stem + '.jsc', new vm.Script(source).createCachedData());`

// generated compiles a program that repeats one numbered part, unless an earlier run has.
func generated(node, name, start, part, end string, count int) string {
	stem := must(filepath.Abs(filepath.Join(folder, "load-"+name)))
	if _, err := os.Stat(stem + ".jsc"); err != nil {
		text := []byte(start)
		for i := range count {
			text = fmt.Appendf(text, part, i)
		}
		must(0, os.WriteFile(stem+".source.js", append(text, end...), 0o600))
		must(0, command(node, "-e", compileScript, stem).Run())
	}
	return stem + ".jsc"
}

// processorTime returns the milliseconds that the server has worked. Linux counts hundredths of a second.
func (s *session) processorTime() float64 {
	fields := strings.Fields(s.fromProc("stat"))
	return 10 * float64(must(strconv.Atoi(fields[13]))+must(strconv.Atoi(fields[14])))
}

// rest waits for the work in the background to end, and returns how much there was.
func (s *session) rest() float64 {
	began := s.processorTime()
	for before := -1.0; before != s.processorTime(); time.Sleep(300 * time.Millisecond) {
		before = s.processorTime()
	}
	return s.processorTime() - began
}

// memory returns a field of the process's status in megabytes.
func (s *session) memory(field string) float64 {
	return must(strconv.ParseFloat(regexp.MustCompile(field + `:\s*(\d+)`).FindStringSubmatch(s.fromProc("status"))[1], 64)) * 1024 / 1e6
}

func (s *session) cancelSoon(method string, params any) {
	id := s.Send(method, params)
	time.Sleep(30 * time.Millisecond)
	s.Notify("$/cancelRequest", object{"id": id})
	_, _ = s.Reply(id) // it may have been in time
}

func cancelledStrings(cache string) {
	s := start(cache)
	defer s.stop()
	part := object{"command": "jscls.strings", "arguments": []any{s.uri, object{"start": 200_000, "count": 100}}}
	first := s.timed("workspace/executeCommand", part, nil)
	s.rest()
	for range 10 {
		s.cancelSoon("workspace/executeCommand", object{"command": "jscls.strings", "arguments": []any{s.uri}})
	}
	report("work after ten cancelled requests", s.rest(), "ms", "≤", 100, "the strings of %.1f MB; peak %.0f MB", megabytes(cache), s.memory("VmHWM"))
	t := medians(5, func() float64 { return s.timed("workspace/executeCommand", part, nil) })
	report("100 of 400,000 strings", t[0], "ms", "≤", 50, "the first time %.0f ms", first)
}

func cancelledListings(cache string) {
	temporary := must(os.MkdirTemp(folder, "listings"))
	defer func() { must(0, os.RemoveAll(temporary)) }()
	usual := os.TempDir()
	must(0, os.Setenv("TMPDIR", temporary))
	s := start(cache)
	must(0, os.Setenv("TMPDIR", usual))
	defer s.stop()
	s.timed("textDocument/hover", lsptest.At(s.uri, 0, 0), nil)
	s.timed("workspace/symbol", object{"query": "e"}, nil)
	s.Notify("workspace/didChangeConfiguration", object{"settings": object{"jscls": object{"listingFiles": true}}})
	written := func() (sum float64) {
		must(0, filepath.WalkDir(temporary, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				sum += megabytes(path)
			}
			return err
		}))
		return sum
	}
	id := s.Send("workspace/symbol", object{"query": "e"})
	for deadline := time.Now().Add(time.Minute); written() == 0; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			log.Fatal("no listing was written")
		}
	}
	s.Notify("$/cancelRequest", object{"id": id})
	_, _ = s.Reply(id) // it may have been in time
	before := written()
	s.rest()
	report("listings written after a cancel", written()-before, "MB", "≤", 8, "%.0f MB before it", before)
}

func manyGiants(cache string) {
	const copies = 12
	s := start(cache)
	defer s.stop()
	for i := range copies {
		path := fmt.Sprintf("%s.%d", cache, i)
		must(0, os.WriteFile(path, must(os.ReadFile(cache)), 0o600))
		defer func() { must(0, os.Remove(path)) }()
		var code location
		s.run(&code, "view", string(uri.File(path)), "code")
		s.timed("workspace/textDocumentContent", object{"uri": code.URI}, nil)
		s.timed("textDocument/semanticTokens/range", lsptest.Rows(code.URI, 100, 200), nil)
	}
	s.rest()
	report("memory at rest, 12 giant functions", s.memory("VmRSS"), "MB", "≤", 260, "%.1f MB each; peak %.0f MB", megabytes(cache), s.memory("VmHWM"))
}

func giantHints(cache string) {
	s := start(cache)
	defer s.stop()
	var code location
	s.run(nil, "setSource", s.uri, strings.TrimSuffix(cache, ".jsc")+".source.js")
	s.run(&code, "view", s.uri, "code")
	var hints []any
	row := 0
	t := medians(rounds, func() float64 {
		row += 1000
		return s.timed("textDocument/inlayHint", lsptest.Rows(code.URI, row, row+60), &hints)
	})
	report("hints for 60 rows of a giant", t[0], "ms", "≤", 5, "%d hints", len(hints))
}

func streamSearch(cache string) {
	s := start(cache)
	defer s.stop()
	var found []any
	search := object{"command": "jscls.search", "arguments": []any{s.uri, "f99999"}}
	t := medians(3, func() float64 { return s.timed("workspace/executeCommand", search, &found) })
	report("stream search, 100,000 functions", t[0], "ms", "≤", 1000, "%.0f MB, %d lines found", megabytes(cache), len(found))
}
