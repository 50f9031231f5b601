package server

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/testing/lsptest"
)

func startDeclaring(t *testing.T, request string, abilities object) *session {
	s := connect(t)
	s.call("initialize", object{"capabilities": object{"textDocument": object{request: abilities}}}, nil)
	return s
}

func TestHoverIsPlainForAClientWithoutMarkdown(t *testing.T) {
	for _, kind := range []string{"plaintext", "markdown"} {
		s := startDeclaring(t, "hover", object{"contentFormat": []string{kind}})
		var hover struct{ Contents struct{ Kind, Value string } }
		s.call("textDocument/hover", s.find(sampleURI, "NewObject"), &hover)
		got := hover.Contents
		if got.Kind != kind || strings.ContainsAny(got.Value, "`*") != (kind == "markdown") || !strings.Contains(got.Value, "SharedFunctionInfo") {
			t.Errorf("a client that reads %s gets %+v", kind, got)
		}
	}
}

func TestPlainTextKeepsWhatIsInsideCode(t *testing.T) {
	if got, want := plainText("**`\"a**b\"`** is **2**\n```js\nx ** `y`\n```"), "\"a**b\" is 2\nx ** `y`"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOutlineKeepsToWhatTheClientDeclares(t *testing.T) {
	const lastOldKind, objectKind = 18, 19
	type symbol struct {
		Name, ContainerName string
		Kind                int
		Location            location
		Children            []any
	}
	outline := func(abilities object) (symbols []symbol) {
		startDeclaring(t, "documentSymbol", abilities).call("textDocument/documentSymbol", lsptest.At(sampleURI, 0, 0), &symbols)
		return symbols
	}
	flat := outline(object{})
	for _, s := range flat {
		if s.Kind > lastOldKind || s.Location.URI != sampleURI || s.Children != nil {
			t.Errorf("an old client gets %+v", s)
		}
	}
	if !slices.ContainsFunc(flat, func(s symbol) bool { return s.Name == "parsePrice" && s.ContainerName != "" }) {
		t.Errorf("the flat list lacks an inner function: %+v", flat)
	}
	tree := outline(object{"hierarchicalDocumentSymbolSupport": true, "symbolKind": object{"valueSet": []int{12, objectKind}}})
	if tree[0].Kind != objectKind || len(tree) >= len(flat) {
		t.Errorf("a new client gets %+v", tree)
	}
}

func TestRenameOptionsGoOnlyToAClientThatPrepares(t *testing.T) {
	for prepares, want := range map[bool]string{false: "true", true: `{"prepareProvider":true}`} {
		var result struct{ Capabilities map[string]json.RawMessage }
		connect(t).call("initialize", object{"capabilities": object{"textDocument": object{"rename": object{"prepareSupport": prepares}}}}, &result)
		if got := string(result.Capabilities["renameProvider"]); got != want {
			t.Errorf("with prepareSupport %t, the provider is %s", prepares, got)
		}
	}
}

func TestProgressEndsBeforeTheReply(t *testing.T) {
	finish := make(chan struct{})
	withRequest(t, "test/long", func(*server, context.Context, []byte) (any, error) { return <-finish, nil })
	s := start(t, nil)
	s.Send("test/long", object{"workDoneToken": "long"})
	s.await("$/progress", `"begin"`, nil)
	close(finish)
	if next := must(s.Await(func(m lsptest.Message) bool { return true })); !strings.Contains(string(next.Params), `"end"`) {
		t.Errorf("after the progress began came %+v", next)
	}
}

func TestPageComesBeforeItsDiagnostics(t *testing.T) {
	s := start(t, nil)
	for range 20 {
		s.Send("workspace/textDocumentContent", object{"uri": sampleURI})
		for _, want := range []string{"", "textDocument/publishDiagnostics"} {
			if next := must(s.Await(func(lsptest.Message) bool { return true })); next.Method != want {
				t.Fatalf("%q came where %q should", next.Method, want)
			}
		}
	}
}

const asEditor = "JSCLS_TEST_AS_EDITOR"

// TestMain lets the test binary stand in for an editor, which lives until its input ends.
func TestMain(m *testing.M) {
	if os.Getenv(asEditor) != "" {
		_, _ = os.Stdin.Read(make([]byte, 1))
		return
	}
	m.Run()
}

func TestServerEndsWithTheClientsProcess(t *testing.T) {
	editor := exec.CommandContext(t.Context(), must(os.Executable()))
	editor.Env = append(os.Environ(), asEditor+"=1")
	input := must(editor.StdinPipe())
	must(0, editor.Start())
	s := connect(t)
	s.call("initialize", object{"processId": editor.Process.Pid}, nil)
	must(0, input.Close())
	must(0, editor.Wait())
	if err := <-s.ended; err != nil {
		t.Error(err)
	}
}
