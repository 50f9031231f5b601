package server

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/testing/lsptest"
)

// The error codes of JSON-RPC and LSP.
const (
	parseError       = -32700
	invalidRequest   = -32600
	methodNotFound   = -32601
	invalidArguments = -32602
	internalError    = -32603
	notInitialized   = -32002
	requestCancelled = -32800
	contentModified  = -32801
	requestFailed    = -32803
)

func TestPhases(t *testing.T) {
	s, at := connect(t), lsptest.At(sampleURI, 0, 30)
	s.requireCode(s.Call("textDocument/hover", at, nil), notInitialized)
	s.call("initialize", object{"capabilities": object{}}, nil)
	s.requireCode(s.Call("initialize", object{}, nil), invalidRequest)
	s.requireCode(s.Call("textDocument/formatting", at, nil), methodNotFound)
	s.call("shutdown", nil, nil)
	s.requireCode(s.Call("textDocument/hover", at, nil), invalidRequest)
	s.Notify("exit", nil)
	if err := <-s.ended; err != nil {
		t.Error(err)
	}
}

func TestExitWithoutShutdown(t *testing.T) {
	s := start(t, nil)
	s.Notify("exit", nil)
	if err := <-s.ended; !errors.Is(err, ErrNoShutdown) {
		t.Errorf("Serve returned %v", err)
	}
}

func TestEndOfInputEndsTheServerAfterItsReplies(t *testing.T) {
	s := start(t, nil)
	id := s.Send("workspace/textDocumentContent", object{"uri": sampleURI})
	must(0, s.input.Close())
	if reply, err := s.Reply(id); err != nil || !strings.Contains(string(reply.Result), "NewObject") {
		t.Errorf("the last request got %.80s, %v", reply.Result, err)
	}
	if err := <-s.ended; err != nil {
		t.Error(err)
	}
}

func TestBadMessagesCostOneRequest(t *testing.T) {
	withRequest(t, "test/panic", func(*server, context.Context, []byte) (any, error) { panic("on purpose") })
	s := start(t, nil)
	for _, body := range []string{"{", "", "null", "[]", `"text"`, `{"jsonrpc":"2.0"}`, `{"jsonrpc":"2.0","id":{},"method":"x"}`, "\xff\x00"} {
		s.WriteBody(body)
		reply := must(s.Await(func(m lsptest.Message) bool { return m.Error != nil }))
		if code := reply.Error.Code; code != parseError && code != invalidRequest {
			t.Errorf("%q got %v", body, reply.Error)
		}
	}
	s.WriteRaw("Content-Length: many\r\n\r\n{}")
	s.WriteRaw("stray text\r\n\r\n")
	s.Notify("workspace/didChangeConfiguration", object{"settings": object{"jscls": object{"pageSize": "large"}}})
	s.Notify("$/cancelRequest", []int{1})
	s.Notify("textDocument/didOpen", object{"textDocument": 3})
	s.WriteBody(`{"jsonrpc":"2.0","id":99999,"result":null}`)
	s.requireCode(s.Call("test/panic", nil, nil), internalError)
	s.requireCode(s.Call("textDocument/hover", object{"position": "here"}, nil), invalidArguments)
	s.requireCode(s.Call("textDocument/hover", lsptest.At("untitled:1", 0, 0), nil), invalidArguments)
	s.requireCode(s.Call("workspace/executeCommand", commandOf("locate", sampleURI, -1), nil), invalidArguments)
	if text := s.hover(s.find(sampleURI, "NewObject")); !strings.Contains(text, "SharedFunctionInfo") {
		t.Errorf("afterwards, a hover says %q", text)
	}
}

func untilCancelled(_ *server, ctx context.Context, _ []byte) (any, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func TestLongWorkShowsProgressBlocksNothingAndCanBeCancelled(t *testing.T) {
	withRequest(t, "test/long", untilCancelled)
	s := start(t, nil)
	byRequest, byProgress := s.Send("test/long", object{}), s.Send("test/long", object{"workDoneToken": "long"})
	s.await("$/progress", `"begin"`, nil)
	s.find(sampleURI, "NewObject")

	s.Notify("$/cancelRequest", object{"id": byRequest})
	s.Notify("window/workDoneProgress/cancel", object{"token": "long"})
	for _, id := range []int{byRequest, byProgress} {
		_, err := s.Reply(id)
		s.requireCode(err, requestCancelled)
	}
	s.await("$/progress", `"end"`, nil)
}

func TestEachOfAFloodOfCancelledRequestsGetsItsReply(t *testing.T) {
	s := start(t, nil)
	var ids []int
	for range 2000 {
		id := s.Send("textDocument/semanticTokens/full", lsptest.At(sampleURI, 0, 0))
		s.Notify("$/cancelRequest", object{"id": id})
		ids = append(ids, id)
	}
	for _, id := range ids {
		if _, err := s.Reply(id); err != nil {
			s.requireCode(err, requestCancelled)
		}
	}
	s.find(sampleURI, "NewObject")
}
