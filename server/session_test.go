package server

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/jscls/jscls/internal/testing/lsptest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func testdata(name string) string {
	return must(filepath.Abs(filepath.Join("..", "testdata", filepath.FromSlash(name))))
}

func fileURI(path string) string { return string(uri.File(path)) }

var (
	samplePath = testdata("caches/node-24.12.0/sample.jsc")
	sampleURI  = fileURI(samplePath)
)

// session is a server, and a client that talks to it through pipes.
type session struct {
	*lsptest.Client
	t     testing.TB
	input io.Closer
	ended chan error
}

func connect(t testing.TB) *session {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	s := &session{lsptest.New(clientIn, clientOut), t, clientOut, make(chan error, 1)}
	log, logged := observer.New(zap.ErrorLevel)
	go func() {
		s.ended <- Serve(t.Context(), struct {
			io.Reader
			io.WriteCloser
		}{serverIn, serverOut}, Options{Version: "test", Logger: zap.New(log)})
		close(s.ended)
		must(0, errors.Join(serverOut.Close(), serverIn.Close()))
	}()
	t.Cleanup(func() {
		<-s.ended
		for _, entry := range logged.All() {
			if entry.ContextMap()["in"] != "test/panic" {
				t.Errorf("the server logged: %s %v", entry.Message, entry.ContextMap())
			}
		}
	})
	return s
}

func start(t testing.TB, settings object) *session {
	s := connect(t)
	s.call("initialize", object{"capabilities": object{}, "initializationOptions": settings}, nil)
	s.Notify("initialized", object{})
	return s
}

func (s *session) call(method string, params, result any) {
	s.t.Helper()
	if err := s.Call(method, params, result); err != nil {
		s.t.Fatalf("%s %v: %v", method, params, err)
	}
}

func (s *session) requireCode(err error, code int) {
	s.t.Helper()
	if failure, ok := errors.AsType[*lsptest.Failure](err); !ok || failure.Code != code {
		s.t.Fatalf("the error is %v, and should have the code %d", err, code)
	}
}

func (s *session) page(u string) []string {
	s.t.Helper()
	var page struct{ Text string }
	s.call("workspace/textDocumentContent", object{"uri": u}, &page)
	return strings.Split(strings.TrimSuffix(page.Text, "\n"), "\n")
}

func commandOf(name string, arguments ...any) object {
	return object{"command": "jscls." + name, "arguments": arguments}
}

type location struct {
	URI   string
	Range protocol.Range
}

func (at location) params() object {
	return lsptest.At(at.URI, int(at.Range.Start.Line), int(at.Range.Start.Character))
}

func (s *session) goTo(command string, arguments ...any) (at location) {
	s.t.Helper()
	s.call("workspace/executeCommand", commandOf(command, arguments...), &at)
	return at
}

func (s *session) row(at location) string { return s.page(at.URI)[at.Range.Start.Line] }

// find returns where a text first is on a page.
func (s *session) find(u, text string) object {
	s.t.Helper()
	rows := s.page(u)
	row := slices.IndexFunc(rows, func(line string) bool { return strings.Contains(line, text) })
	if row < 0 {
		s.t.Fatalf("%s has no %q", u, text)
	}
	return lsptest.At(u, row, columnsOf(rows[row][:strings.Index(rows[row], text)]))
}

func columnsOf(text string) int { return len(utf16.Encode([]rune(text))) }

func (s *session) hover(at object) string {
	s.t.Helper()
	var hover struct{ Contents struct{ Value string } }
	s.call("textDocument/hover", at, &hover)
	return hover.Contents.Value
}

func (s *session) definition(at object) location {
	s.t.Helper()
	var found []location
	if s.call("textDocument/definition", at, &found); len(found) != 1 {
		s.t.Fatalf("%v has the definitions %v", at, found)
	}
	return found[0]
}

// await waits for a message whose parameters hold a text, and stores them.
func (s *session) await(method, text string, params any) {
	s.t.Helper()
	message, err := s.Await(func(m lsptest.Message) bool { return m.Method == method && strings.Contains(string(m.Params), text) })
	if err != nil {
		s.t.Fatalf("no %s with %q: %v", method, text, err)
	}
	if params != nil {
		must(0, json.Unmarshal(message.Params, params))
	}
}

func writeFile(t testing.TB, name string, content []byte) string {
	path := filepath.Join(t.TempDir(), name)
	must(0, os.WriteFile(path, content, 0o600))
	return path
}

// withRequest adds a method for the length of a test.
func withRequest(t *testing.T, method string, run handler) {
	requests[method] = run
	t.Cleanup(func() { delete(requests, method) })
}

func uriOf(at object) any { return at["textDocument"].(object)["uri"] }
