package load

import (
	"context"
	"sync"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/container"
	"github.com/jscls/jscls/internal/cache/readonly"
)

// Pool gathers the read-only references of an app's caches, since together they
// settle names that one cache leaves open. It reads nothing until that is needed.
type Pool struct {
	entries func() []container.Entry
	mu      sync.Mutex
	byBuild map[string][]readonly.Query
}

// NewPool makes the pool of the caches that entries lists.
func NewPool(entries func() []container.Entry) *Pool {
	return &Pool{entries: sync.OnceValue(entries), byBuild: map[string][]readonly.Query{}}
}

// mostPooledBytes bounds the work that loading one cache can cause.
const mostPooledBytes = 64 << 20

// buildOf returns the magic number and the version hash.
func buildOf(head []byte) string { return string(head[:min(len(head), 8)]) }

// siblings describes the caches that the same V8 made.
func (p *Pool) siblings(ctx context.Context, data []byte) []readonly.Query {
	p.mu.Lock()
	defer p.mu.Unlock()
	build := buildOf(data)
	queries, isKnown := p.byBuild[build]
	if isKnown {
		return queries
	}
	room := int64(mostPooledBytes)
	for _, entry := range p.entries() {
		if ctx.Err() != nil {
			return nil
		}
		if buildOf(entry.Head) != build || entry.Size > room {
			continue
		}
		room -= entry.Size
		if query, ok := queryOf(ctx, entry); ok {
			queries = append(queries, query)
		}
	}
	if ctx.Err() == nil {
		p.byBuild[build] = queries
	}
	return queries
}

// queryOf leaves out a damaged cache, whose references may be false.
func queryOf(ctx context.Context, entry container.Entry) (readonly.Query, bool) {
	data, err := entry.Read()
	if err != nil {
		return readonly.Query{}, false
	}
	decoded, err := decode.Decode(ctx, data)
	if err != nil {
		return readonly.Query{}, false
	}
	for _, problem := range decoded.Problems() {
		if problem.Severity == decode.Damage {
			return readonly.Query{}, false
		}
	}
	query, own := readonly.QueryFor(decoded), internalizedStrings(decoded)
	query.Strings = func() []string { return own }
	return query, true
}
