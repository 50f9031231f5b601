package server

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/protocol"
)

// slowRequest is how long a request may take before the editor shows its progress.
const slowRequest = 400 * time.Millisecond

// activity is what a request is busy with, in words for the user.
type activity struct{ atomic.Pointer[string] }

type activityKey struct{}

// busyWith names the request's work, should its progress come to be shown.
func busyWith(ctx context.Context, title string) {
	if current, ok := ctx.Value(activityKey{}).(*activity); ok {
		current.Store(&title)
	}
}

// answer runs a request. It returns as soon as the request is cancelled, even if
// the work is in a step that cannot be interrupted.
func (s *server) answer(ctx context.Context, method string, params []byte) (any, error) {
	current := &activity{}
	ctx, cancel := context.WithCancel(context.WithValue(ctx, activityKey{}, current))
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
	var progress sync.WaitGroup
	progress.Add(1)
	slow := time.AfterFunc(slowRequest, func() {
		defer progress.Done()
		s.showProgress(ctx, cancel, current, params)
	})
	// A client's token is good only until the reply, so the progress ends first.
	defer func() {
		if cancel(); !slow.Stop() {
			progress.Wait()
		}
	}()
	select {
	case o := <-done:
		return o.result, o.err
	case <-ctx.Done():
		return nil, protocol.ErrRequestCancelled
	}
}

var progressTokens atomic.Int64

// showProgress reports that a request is under way, until ctx ends.
func (s *server) showProgress(ctx context.Context, cancel func(), current *activity, params []byte) {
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
		if _, err := s.conn.Call(ctx, "window/workDoneProgress/create", object{"token": token}, nil); err != nil {
			return
		}
	}
	s.progress.Store(fmt.Sprint(token), cancel)
	defer s.progress.Delete(fmt.Sprint(token))
	title := "Reading a V8 code cache"
	if named := current.Load(); named != nil {
		title = *named
	}
	report := func(value any) { s.notify("$/progress", object{"token": token, "value": value}) }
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
		defer s.caches.Trim()
		return work()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
