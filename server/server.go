// Package server is the language server: thin LSP handlers over immutable
// snapshots of opened caches. docs/lsp.md describes what it offers.
package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/workspace"
)

// Options configure a server.
type Options struct {
	Version string      // reported to the client
	Runtime string      // the runtime setting, until the client gives one
	Logger  *zap.Logger // nil to log nothing
}

// ErrNoShutdown is returned by Serve if the client sent exit without shutdown, for
// which the protocol asks for exit code 1.
var ErrNoShutdown = errors.New("the client exited without a shutdown request")

// The phases of a connection.
const (
	awaitingInitialize = iota
	running
	shutDown
)

type server struct {
	Options
	ctx    context.Context // ends with the connection
	exit   context.CancelCauseFunc
	conn   jsonrpc2.Conn
	stream *tolerantStream
	phase  atomic.Int32

	client    atomic.Pointer[clientAbilities]
	settings  atomic.Pointer[settings]
	caches    *workspace.Workspace
	tabs      tabs
	diagnosed diagnosed
	listings  listingFiles
	unwatched unwatched
	prepared  atomic.Pointer[preparedRename]
	progress  sync.Map // progress token to the function that cancels its request
	// heavy limits how many requests for whole pages run at once, and so their memory.
	heavy chan struct{}
}

// errExit ends the connection at the client's wish, or because the client is gone.
var errExit = errors.New("exit")

// Serve speaks LSP on a connection until the client exits or goes away, or ctx ends.
func Serve(ctx context.Context, connection io.ReadWriteCloser, options Options) error {
	if options.Logger == nil {
		options.Logger = zap.NewNop()
	}
	const heavyRequests = 3
	s := &server{Options: options, stream: newTolerantStream(connection, options.Logger), heavy: make(chan struct{}, heavyRequests)}
	s.ctx, s.exit = context.WithCancelCause(context.WithValue(ctx, ownMessage{}, true))
	defer s.exit(nil)
	s.client.Store(&clientAbilities{})
	s.settings.Store(&settings{PageSize: defaultPageSize, Runtime: options.Runtime})
	s.tabs.byURI, s.diagnosed.pages = map[uri.URI]*tab{}, map[workspace.Ref]map[uri.URI]bool{}
	s.caches = workspace.New(s.ctx, s.settings.Load().ofCaches(), workspace.Hooks{
		Changed: s.cacheChanged, Recover: s.recovering,
		NotWatched: s.notWatched,
	})
	defer s.caches.Close()
	defer s.listings.removeAll()

	s.conn = jsonrpc2.NewConn(s.stream, jsonrpc2.WithCodec(codec{}))
	s.conn.Go(context.WithoutCancel(ctx), s.shield(protocol.CancelHandler(s.handle)))
	select {
	case <-s.conn.Done():
		return nil
	case <-s.ctx.Done():
	}
	s.stream.awaitReplies()
	if errors.Is(context.Cause(s.ctx), ErrNoShutdown) {
		return ErrNoShutdown
	}
	return nil
}

// exchange is what a handler may ask of the request that it serves.
type exchange struct {
	release func()          // lets the next message be read
	replied <-chan struct{} // closed once the reply has been written
}

type exchangeKey struct{}

// shield stands between the handlers and two habits of jsonrpc2: it closes the
// connection if a notification fails, and it recycles a request's context, so that
// nothing may be derived from one.
func (s *server) shield(next jsonrpc2.Handler) jsonrpc2.Handler {
	return func(pooled context.Context, request *jsonrpc2.Request) (any, error) {
		current := exchange{func() { jsonrpc2.Async(pooled) }, pooled.Done()}
		result, err := next(context.WithValue(s.ctx, exchangeKey{}, current), request)
		if !request.IsCall() {
			return nil, nil
		}
		return result, err
	}
}

// handler takes a request's parameters as JSON.
type handler func(s *server, ctx context.Context, params []byte) (any, error)

// typed makes a handler of a method that takes parsed parameters.
func typed[P any](method func(*server, context.Context, *P) (any, error)) handler {
	return func(s *server, ctx context.Context, raw []byte) (any, error) {
		var params P
		if err := protocol.Unmarshal(raw, &params); err != nil {
			return nil, invalidParams("%v", err)
		}
		return method(s, ctx, &params)
	}
}

func invalidParams(format string, args ...any) error {
	return jsonrpc2.Errorf(jsonrpc2.InvalidParams, format, args...)
}

// Requests run concurrently, so that none waits for another.
var requests = map[string]handler{
	"workspace/textDocumentContent":     typed((*server).content),
	"workspace/symbol":                  typed((*server).workspaceSymbols),
	"workspace/executeCommand":          typed((*server).executeCommand),
	"textDocument/hover":                typed((*server).hover),
	"textDocument/definition":           typed((*server).definition),
	"textDocument/references":           typed((*server).references),
	"textDocument/documentHighlight":    typed((*server).highlights),
	"textDocument/semanticTokens/full":  typed((*server).allTokens),
	"textDocument/semanticTokens/range": typed((*server).tokensInRange),
	"textDocument/foldingRange":         typed((*server).folds),
	"textDocument/documentSymbol":       typed((*server).outline),
	"textDocument/documentLink":         typed((*server).links),
	"textDocument/prepareRename":        typed((*server).prepareRename),
	"textDocument/rename":               typed((*server).renameRequest),
	"textDocument/prepareCallHierarchy": typed((*server).prepareCalls),
	"callHierarchy/incomingCalls":       typed((*server).incomingCalls),
	"callHierarchy/outgoingCalls":       typed((*server).outgoingCalls),
	"textDocument/codeAction":           typed((*server).actions),
	"textDocument/inlayHint":            typed((*server).hints),
}

// Notifications run in the order in which they come.
var notifications = map[string]handler{
	"workspace/didChangeConfiguration":    typed((*server).didChangeConfiguration),
	"workspace/didChangeWorkspaceFolders": typed((*server).didChangeFolders),
	"textDocument/didOpen":                typed((*server).didOpen),
	"textDocument/didClose":               typed((*server).didClose),
	"window/workDoneProgress/cancel":      typed((*server).cancelProgress),
}

func (s *server) handle(ctx context.Context, request *jsonrpc2.Request) (any, error) {
	// The request's bytes are only lent, and a cancelled handler may outlive the loan.
	request = request.Clone()
	method, params, phase := request.Method(), request.Params(), s.phase.Load()
	switch {
	case method == "exit" && phase == shutDown:
		s.exit(errExit)
	case method == "exit":
		s.exit(ErrNoShutdown)
	case !request.IsCall():
		if notify, ok := notifications[method]; ok && phase == running {
			if _, err := s.guarded(ctx, method, notify, params); err != nil {
				s.Logger.Warn("notification ignored", zap.String("method", method), zap.Error(err))
			}
		}
	case method == "initialize" && phase == awaitingInitialize:
		return s.guarded(ctx, method, typed((*server).initialize), params)
	case phase == awaitingInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "initialize must come first")
	case phase == shutDown || method == "initialize":
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidRequest, "%s is not allowed now", method)
	case method == "shutdown":
		s.phase.Store(shutDown)
		// Helix kills the server once it has this reply, so the way out is too late.
		s.listings.removeAll()
	case requests[method] == nil:
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "no method %s", method)
	default:
		ctx.Value(exchangeKey{}).(exchange).release()
		return s.answer(ctx, method, params)
	}
	return nil, nil
}

// codeRequestFailed is LSP's code for a valid request that could not be carried out.
const codeRequestFailed jsonrpc2.Code = -32803

// errStale refuses an answer that would not fit the text that the client has.
var errStale = jsonrpc2.NewError(-32801, "the page has changed since it was read")

// guarded turns a panic, and any plain error, into one request's failure.
func (s *server) guarded(ctx context.Context, method string, run handler, params []byte) (result any, err error) {
	defer s.recovering(method, &err)
	result, err = run(s, ctx, params)
	if _, hasCode := errors.AsType[*jsonrpc2.Error](err); err == nil || hasCode {
		return result, err
	}
	if errors.Is(err, context.Canceled) {
		return nil, protocol.ErrRequestCancelled
	}
	return nil, jsonrpc2.NewError(codeRequestFailed, plainMessage(err))
}

// recovering is deferred by all work on a cache. It stores the failure if err is not nil.
func (s *server) recovering(work string, err *error) {
	if cause := recover(); cause != nil {
		s.Logger.Error("panic", zap.String("in", work), zap.Any("cause", cause), zap.ByteString("stack", debug.Stack()))
		if err != nil {
			*err = jsonrpc2.NewError(jsonrpc2.InternalError, fmt.Sprintf("internal error in %s: %v", work, cause))
		}
	}
}

// background runs work that no request waits for.
func (s *server) background(work string, run func()) {
	go func() {
		defer s.recovering(work, nil)
		run()
	}()
}

// afterReply runs work once the user has what they are waiting for.
func (s *server) afterReply(ctx context.Context, work string, run func()) {
	current, inRequest := ctx.Value(exchangeKey{}).(exchange)
	s.background(work, func() {
		if inRequest {
			<-current.replied
		}
		run()
	})
}

// call sends a request whose answer does not matter.
func (s *server) call(method string, params any) {
	s.background(method, func() {
		if _, err := s.conn.Call(s.ctx, method, params, nil); err != nil {
			s.Logger.Debug("the client refused a request", zap.String("method", method), zap.Error(err))
		}
	})
}

func (s *server) notify(method string, params any) {
	if err := s.conn.Notify(s.ctx, method, params); err != nil {
		s.Logger.Debug("a notification was not sent", zap.String("method", method), zap.Error(err))
	}
}

func (s *server) warn(message string) {
	s.notify("window/showMessage", &protocol.ShowMessageParams{Type: protocol.MessageTypeWarning, Message: safetext.Line(message)})
}

// codec reads and writes the protocol package's types.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error) {
	if raw, ok := v.(jsonrpc2.RawMessage); ok {
		return raw, nil
	}
	return protocol.Marshal(v)
}

func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
