package server

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"

	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/container"
	"github.com/jscls/jscls/internal/explore"
	"github.com/jscls/jscls/internal/load"
	"github.com/jscls/jscls/internal/safetext"
)

// snapshot is what a file held at one time: a cache, a container, or neither.
type snapshot struct {
	doc     *explore.Document
	index   *container.File // closed; only its lists are used
	failure error

	diagnostics func() []explore.Diagnostic
}

func (s *snapshot) sheet(page explore.Page) explore.Sheet {
	switch {
	case s.doc != nil:
		return s.doc.Sheet(page)
	case s.index != nil:
		return explore.IndexSheet(s.index)
	}
	return explore.MessageSheet(s.failure.Error())
}

// title returns the name of a container's entry, or "" for the file itself.
func (s *snapshot) title(entry int) string {
	switch {
	case entry == 0:
	case s.doc != nil:
		return s.doc.Entry
	case s.index != nil && entry <= len(s.index.Entries):
		return s.index.Entries[entry-1].Name
	}
	return ""
}

// choices are what the user picked for one file.
type choices struct{ runtime, source string }

// recipe is all, besides the file, that a snapshot depends on.
type recipe struct {
	cacheRef
	choices
	pageSize int
}

// loading is a snapshot that is, or is being, made.
type loading struct {
	recipe
	file    uri.URI
	info    os.FileInfo
	ready   chan struct{}
	cancel  context.CancelFunc
	waiters int
	result  *snapshot // set before ready is closed
}

// The store keeps this many snapshots and, beyond the two that a comparison needs,
// only so many bytes of caches. Others are loaded again when they are next used.
const (
	mostSnapshots   = 64
	fewestSnapshots = 2
	mostCacheBytes  = 32 << 20
)

// store holds the snapshots in use.
type store struct {
	server  *server
	mu      sync.Mutex
	recent  []*loading // the last used last
	choices map[cacheRef]choices
}

func newStore(s *server) *store { return &store{server: s, choices: map[cacheRef]choices{}} }

// get returns a snapshot of the file as it is now. It fails only if ctx ends.
func (s *store) get(ctx context.Context, ref pageRef) (*snapshot, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	info, _ := os.Stat(ref.path) // loading will report why it cannot be read
	l := s.join(ref, info)
	defer s.leave(l)
	select {
	case <-l.ready:
		return l.result, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *store) join(ref pageRef, info os.FileInfo) *loading {
	settings := s.server.settings.Load()
	s.mu.Lock()
	defer s.mu.Unlock()
	wanted := recipe{ref.cacheRef, s.choices[ref.cacheRef], settings.PageSize}
	if wanted.runtime == "" {
		wanted.runtime = settings.Runtime
	}
	var l *loading
	if i := slices.IndexFunc(s.recent, func(l *loading) bool { return l.cacheRef == ref.cacheRef }); i >= 0 {
		l = s.recent[i]
		s.recent = slices.Delete(s.recent, i, i+1)
	}
	if l == nil || l.recipe != wanted || !explore.Unchanged(l.info, info) {
		ctx, cancel := context.WithCancel(s.server.ctx)
		l = &loading{recipe: wanted, file: ref.file, info: info, ready: make(chan struct{}), cancel: cancel}
		go s.load(ctx, l)
	}
	l.waiters++
	s.recent = append(s.recent, l)
	return l
}

// leave abandons a load that nobody waits for any more.
func (s *store) leave(l *loading) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if l.waiters--; l.waiters == 0 && l.result == nil {
		l.cancel()
		s.recent = slices.DeleteFunc(s.recent, func(other *loading) bool { return other == l })
	}
}

func (s *store) load(ctx context.Context, l *loading) {
	defer l.cancel()
	result := &snapshot{}
	func() {
		defer s.server.recovering("loading", &result.failure)
		result.failure = result.read(ctx, l.recipe)
	}()
	s.mu.Lock()
	defer s.mu.Unlock()
	l.result = result
	close(l.ready)
	bytes := 0
	for i := len(s.recent) - 1; i >= 0; i-- {
		if held := s.recent[i].result; held != nil && held.doc != nil {
			bytes += len(held.doc.Data)
		}
		if kept := len(s.recent) - 1 - i; kept >= mostSnapshots || kept >= fewestSnapshots && bytes > mostCacheBytes {
			s.recent = slices.Delete(s.recent, 0, i+1)
			break
		}
	}
}

func (s *snapshot) read(ctx context.Context, r recipe) error {
	file, err := container.Open(r.path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	request := load.Request{Path: r.path, Runtime: r.runtime}
	switch {
	case r.entry > len(file.Entries):
		return fmt.Errorf("%s now has only %d entries", r.path, len(file.Entries))
	case r.entry > 0:
		request.Entry = file.Entries[r.entry-1].Name
	case file.IsIndex():
		s.index = file
		return nil
	}
	c, err := load.FromFile(ctx, file, request)
	if err != nil {
		return err
	}
	doc := explore.Open(c, r.pageSize, r.source)
	s.doc, s.diagnostics = doc, sync.OnceValue(doc.Diagnostics)
	return nil
}

// forget drops a file's snapshots, for a change that its size and time may not show.
func (s *store) forget(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.recent = slices.DeleteFunc(s.recent, func(l *loading) bool { return l.path == path })
}

func (s *store) choose(ref cacheRef, change func(*choices)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	chosen := s.choices[ref]
	change(&chosen)
	s.choices[ref] = chosen
}

// opened returns the first pages of the caches that are loaded, the last used first.
func (s *store) opened() (refs []pageRef) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, l := range slices.Backward(s.recent) {
		if l.result != nil && l.result.doc != nil {
			refs = append(refs, pageRef{cacheRef: l.cacheRef, file: l.file})
		}
	}
	return refs
}

func plainMessage(err error) string { return safetext.Line(err.Error()) }

// linkedOrOpened also has the caches whose source was chosen, even if they are not loaded.
func (s *store) linkedOrOpened() []pageRef {
	refs := s.opened()
	s.mu.Lock()
	defer s.mu.Unlock()
	for ref, chosen := range s.choices {
		if chosen.source != "" {
			refs = append(refs, pageRef{cacheRef: ref, file: uri.File(ref.path)})
		}
	}
	return refs
}
