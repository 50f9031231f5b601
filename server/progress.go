package server

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"go.lsp.dev/protocol"
)

// slowRequest is how long a request may take before the editor shows its progress.
const slowRequest = 400 * time.Millisecond

// answer runs a request. It returns as soon as the request is cancelled, even if
// the work is in a step that cannot be interrupted.
func (s *server) answer(ctx context.Context, method string, params []byte) (any, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type outcome struct {
		result any
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		result, err := s.guarded(ctx, method, requests[method], params)
		done <- outcome{result, err}
	}()
	slow := time.AfterFunc(slowRequest, func() { s.showProgress(ctx, cancel, method, params) })
	defer slow.Stop()
	select {
	case o := <-done:
		return o.result, o.err
	case <-ctx.Done():
		return nil, protocol.ErrRequestCancelled
	}
}

var progressTokens atomic.Int64

// showProgress reports that a request is under way, until ctx ends.
func (s *server) showProgress(ctx context.Context, cancel func(), method string, params []byte) {
	var given struct {
		Token any `json:"workDoneToken"`
	}
	_ = protocol.Unmarshal(params, &given) // without a token, the server makes its own
	token := given.Token
	if token == nil {
		token = fmt.Sprintf("jscls-%d", progressTokens.Add(1))
		if !s.client.Load().Window.WorkDoneProgress {
			return
		}
		if _, err := s.conn.Call(ctx, "window/workDoneProgress/create", map[string]any{"token": token}, nil); err != nil {
			return
		}
	}
	s.progress.Store(fmt.Sprint(token), cancel)
	defer s.progress.Delete(fmt.Sprint(token))
	title := "Searching a V8 code cache"
	if method == "workspace/textDocumentContent" {
		title = "Reading a V8 code cache"
	}
	report := func(value any) { s.notify("$/progress", map[string]any{"token": token, "value": value}) }
	report(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: title, Cancellable: new(true)})
	<-ctx.Done()
	report(&protocol.WorkDoneProgressEnd{Kind: "end"})
}

func (s *server) cancelProgress(_ context.Context, params *protocol.WorkDoneProgressCancelParams) (any, error) {
	if cancel, ok := s.progress.Load(fmt.Sprint(params.Token)); ok {
		cancel.(func())()
	}
	return nil, nil
}

// heavily runs work on a whole page or view when its turn comes.
func (s *server) heavily(ctx context.Context, work func() (any, error)) (any, error) {
	select {
	case s.heavy <- struct{}{}:
		defer func() { <-s.heavy }()
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		return work()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
