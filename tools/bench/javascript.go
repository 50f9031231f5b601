package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/jscls/jscls/internal/testing/lsptest"
)

func init() { group("javascript", javaScript) }

var (
	identifier  = regexp.MustCompile(`[A-Za-z_$][\w$]*`)
	declaration = regexp.MustCompile(`^ *(?:function|const|let|var) ([A-Za-z_$][\w$]*)`)
)

func (s *session) read(uri string) page {
	var content struct{ Text string }
	s.timed("workspace/textDocumentContent", object{"uri": uri}, &content)
	return page{uri, strings.Split(content.Text, "\n")}
}

// javaScript measures the JavaScript view once it is decompiled. The cache is a link in a folder of its
// own, so that the notes are in no other measurement's way.
func javaScript(in inputs) {
	own := must(filepath.Abs(must(os.MkdirTemp(folder, "notes-"))))
	defer func() { must(0, os.RemoveAll(own)) }()
	cache := filepath.Join(own, "app.jsc")
	must(0, os.Symlink(in.cache, cache))
	s := start(cache)
	defer s.stop()

	var first, at location
	var info struct{ Pages int }
	command := wholeProcess(jscls, "decompile", in.cache)()
	began := time.Now()
	s.run(&first, "view", s.uri, "js")
	s.run(&info, "info", first.URI)
	s.read(first.URI)
	opening := milliseconds(time.Since(began))
	report("first JavaScript page / decompile", opening/command, "×", "≤", 3, "%.0f ms", opening)
	var pages []page
	for number := range info.Pages {
		s.run(&at, "page", first.URI, number+1)
		pages = append(pages, s.read(at.URI))
	}
	s.rest() // until the indexes are built
	random := rand.New(rand.NewPCG(1, 1))
	pick := func(pattern *regexp.Regexp) (p page, row, column int) {
		for {
			p = pages[random.IntN(len(pages))]
			row = random.IntN(len(p.rows))
			if found := pattern.FindAllStringSubmatchIndex(p.rows[row], -1); found != nil {
				match := found[random.IntN(len(found))]
				return p, row, len([]rune(p.rows[row][:match[len(match)-2]]))
			}
		}
	}

	for _, method := range []string{"hover", "definition"} {
		times := make([]float64, 2000)
		for i := range times {
			p, row, column := pick(identifier)
			times[i] = s.timed("textDocument/"+method, lsptest.At(p.uri, row, column), nil)
		}
		report("JavaScript "+method+", 99th pct.", percentile(times, 99), "ms", "≤", 2, "median %.2f ms", percentile(times, 50))
	}

	var times []float64
	for try := 0; len(times) < 20 && try < 200; try++ {
		p, row, column := pick(declaration)
		if took, ok := s.rename(p, row, column, fmt.Sprint("renamed", try)); ok {
			times = append(times, took)
		}
	}
	report("a rename, until its page is read", percentile(times, 100), "ms", "≤", 200, "the slowest of %d; median %.0f ms", len(times), percentile(times, 50))
}

// rename times a rename and the reading of the page that then shows it. It fails for a name that must stay.
func (s *session) rename(p page, row, column int, name string) (took float64, ok bool) {
	began := time.Now()
	arguments := []any{p.uri, object{"line": row, "character": column}, name}
	if s.Call("workspace/executeCommand", object{"command": "jscls.rename", "arguments": arguments}, nil) != nil {
		return 0, false
	}
	reply := must(s.Reply(s.Send("workspace/textDocumentContent", object{"uri": p.uri})))
	var content struct{ Text string }
	must(0, json.Unmarshal(reply.Result, &content))
	if !strings.Contains(strings.Split(content.Text, "\n")[row], name) {
		must(0, fmt.Errorf("row %d of %s does not show the name %s", row, p.uri, name))
	}
	return milliseconds(reply.Arrived.Sub(began)), true
}
