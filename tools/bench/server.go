package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/testing/lsptest"
)

type object = lsptest.Object

// session is a server's process with one cache open.
type session struct {
	*lsptest.Client
	process *exec.Cmd
	uri     string
}

func start(cache string) *session {
	process := command(jscls)
	s := &session{lsptest.New(must(process.StdoutPipe()), must(process.StdinPipe())), process, string(uri.File(cache))}
	must(0, process.Start())
	must(0, s.Call("initialize", object{"capabilities": object{}}, nil))
	s.Notify("initialized", object{})
	return s
}

func (s *session) stop() {
	must(0, s.Call("shutdown", nil, nil))
	s.Notify("exit", nil)
	must(0, s.process.Wait())
}

// timed returns the milliseconds until a reply's last byte, and stores its result.
func (s *session) timed(method string, params, result any) float64 {
	sent := time.Now()
	reply := must(s.Reply(s.Send(method, params)))
	if result != nil {
		must(0, json.Unmarshal(reply.Result, result))
	}
	return milliseconds(reply.Arrived.Sub(sent))
}

func firstPage(cache string) func() float64 {
	return func() float64 {
		began := time.Now()
		s := start(cache)
		defer s.stop()
		return milliseconds(must(s.Reply(s.Send("workspace/textDocumentContent", object{"uri": s.uri}))).Arrived.Sub(began))
	}
}

type location struct {
	URI   string
	Range struct{ Start struct{ Line, Character int } }
}

func (s *session) run(result any, command string, arguments ...any) {
	must(0, s.Call("workspace/executeCommand", object{"command": "jscls." + command, "arguments": arguments}, result))
}

type page struct {
	uri  string
	rows []string
}

// visit asks for five pages spread over each view what an editor asks on opening one.
func (s *session) visit() (pages []page) {
	for _, view := range []string{"stream", "code"} {
		var first, at location
		var info struct{ Pages int }
		s.run(&first, "view", s.uri, view)
		s.run(&info, "info", first.URI)
		for i := range 5 {
			s.run(&at, "page", first.URI, 1+i*(info.Pages-1)/4)
			var content struct{ Text string }
			s.timed("workspace/textDocumentContent", object{"uri": at.URI}, &content)
			for _, method := range []string{"semanticTokens/full", "foldingRange", "documentSymbol", "documentLink"} {
				s.timed("textDocument/"+method, lsptest.At(at.URI, 0, 0), nil)
			}
			pages = append(pages, page{at.URI, strings.Split(content.Text, "\n")})
		}
	}
	return pages
}

// browse visits ten pages, may report the speed of requests there, and returns the server's
// peak memory in megabytes. Linux keeps that for the process alone only in /proc.
func browse(cache string, reportRequests bool) float64 {
	s := start(cache)
	defer s.stop()
	pages := s.visit()
	// The indexes that are built in the background count too.
	processorTime := func() string { return strings.Join(strings.Fields(s.fromProc("stat"))[13:15], " ") }
	for before := ""; before != processorTime(); time.Sleep(200 * time.Millisecond) {
		before = processorTime()
	}
	peak := must(strconv.ParseFloat(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindStringSubmatch(s.fromProc("status"))[1], 64)) * 1024 / 1e6
	if reportRequests {
		s.reportPositionRequests(pages)
		s.reportSearches()
	}
	return peak
}

func (s *session) fromProc(name string) string {
	return string(must(os.ReadFile(fmt.Sprintf("/proc/%d/%s", s.process.Process.Pid, name))))
}

var word = regexp.MustCompile(`[A-Z][a-z]\w+`)

func (s *session) reportPositionRequests(pages []page) {
	const requests, rowsOnScreen = 2000, 100
	random := rand.New(rand.NewPCG(1, 1))
	for _, method := range []string{"hover", "definition", "semanticTokens/range"} {
		var times []float64
		for len(times) < requests {
			p := pages[random.IntN(len(pages))]
			row := random.IntN(len(p.rows))
			at := word.FindStringIndex(p.rows[row])
			if at == nil {
				continue
			}
			params := lsptest.At(p.uri, row, len([]rune(p.rows[row][:at[0]])))
			if method == "semanticTokens/range" {
				params = lsptest.Rows(p.uri, row, row+rowsOnScreen)
			}
			times = append(times, s.timed("textDocument/"+method, params, nil))
		}
		report(method+", 99th pct.", percentile(times, 99), "ms", "≤", 2, "median %.2f ms", percentile(times, 50))
	}
}

func (s *session) reportSearches() {
	type stringRow struct {
		Text     string
		Uses     int
		Location location
	}
	var all []stringRow
	s.run(&all, "strings", s.uri)
	// The string with the most instructions is among those with the most tags.
	slices.SortFunc(all, func(a, b stringRow) int { return b.Uses - a.Uses })
	var slowest float64
	var detail string
	for _, row := range all[:20] {
		var uses []location
		params := lsptest.At(row.Location.URI, row.Location.Range.Start.Line, row.Location.Range.Start.Character)
		if t := medians(5, func() float64 { return s.timed("textDocument/references", params, &uses) })[0]; t > slowest {
			slowest, detail = t, fmt.Sprintf("%s, %d places", row.Text, len(uses))
		}
	}
	report("references of a much used string", slowest, "ms", "≤", 50, "%s", detail)

	slowest = 0
	for _, query := range []string{"", "e", "node", "createSourceFile"} {
		if t := medians(5, func() float64 { return s.timed("workspace/symbol", object{"query": query}, nil) })[0]; t > slowest {
			slowest, detail = t, query
		}
	}
	report("workspace symbols", slowest, "ms", "≤", 50, "slowest query: %q", detail)
}
