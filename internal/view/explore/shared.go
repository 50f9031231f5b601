package explore

import (
	"context"
	"fmt"
	"sync"
)

// shared is slow work that is done once for all who wait for it. It stops when the last of
// them gives up, and starts afresh when it is next wanted.
type shared[T any] struct {
	mu      sync.Mutex
	current *attempt[T]
}

type attempt[T any] struct {
	done    chan struct{}
	cancel  context.CancelFunc
	waiters int
	result  T
	err     error
}

func (s *shared[T]) get(ctx context.Context, work func(context.Context) (T, error)) (result T, err error) {
	if ctx.Err() != nil {
		return result, ctx.Err()
	}
	s.mu.Lock()
	if s.current == nil {
		s.current = start(work)
	}
	a := s.current
	a.waiters++
	s.mu.Unlock()
	select {
	case <-a.done:
		return a.result, a.err
	case <-ctx.Done():
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case <-a.done:
	default:
		if a.waiters--; a.waiters == 0 {
			a.cancel()
			s.current = nil
		}
	}
	return result, ctx.Err()
}

func start[T any](work func(context.Context) (T, error)) *attempt[T] {
	ctx, cancel := context.WithCancel(context.Background())
	a := &attempt[T]{done: make(chan struct{}), cancel: cancel}
	go func() {
		defer close(a.done)
		defer cancel()
		defer func() {
			if cause := recover(); cause != nil {
				a.err = fmt.Errorf("internal error: %v", cause)
			}
		}()
		a.result, a.err = work(ctx)
	}()
	return a
}
