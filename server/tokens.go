package server

import (
	"bytes"
	"context"
	"math"
	"strconv"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/view/explore"
	"github.com/jscls/jscls/internal/view/listing"
)

// tokenTypes has, for each listing.Style, a standard type that default themes colour.
var tokenTypes = [...]string{
	listing.Comment: "comment", listing.Keyword: "keyword", listing.Number: "number", listing.String: "string",
	listing.Type: "type", listing.Property: "property", listing.FunctionName: "function", listing.Constant: "enumMember",
	listing.Register: "variable", listing.Parameter: "parameter", listing.Label: "macro", listing.Doubtful: "regexp",
}

// tokenModifiers tell where a name is from. One that the cache holds has none.
var (
	tokenModifiers = []string{"madeUp", "inferred", "userGiven"}
	modifierBits   = [...]int{listing.MadeUp: 1 << 0, listing.Inferred: 1 << 1, listing.Users: 1 << 2}
)

// openForTokens refuses a page that the client has an older text of. An editor
// checks tokens against its text, and reports those that lie outside it as errors.
func (s *server) openForTokens(ctx context.Context, u uri.URI) (*linker, error) {
	l, err := s.openReady(ctx, u)
	if err == nil && l.isStale {
		s.tabs.change(u, func(tab *tab) { tab.lacksTokens = true })
		return nil, errStale
	}
	return l, err
}

func (s *server) allTokens(ctx context.Context, params *protocol.SemanticTokensParams) (any, error) {
	l, err := s.openForTokens(ctx, params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	return s.heavily(ctx, func() (any, error) { return l.tokens(ctx, 0, math.MaxInt) })
}

func (s *server) tokensInRange(ctx context.Context, params *protocol.SemanticTokensRangeParams) (any, error) {
	l, err := s.openForTokens(ctx, params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	first, end := rowsOf(params.Range)
	return l.tokens(ctx, first, end)
}

func rowsOf(r protocol.Range) (first, end int) {
	return int(r.Start.Line), int(r.End.Line) + int(min(r.End.Character, 1))
}

// tokens writes its own JSON, since a page has over a million numbers, and a slice
// of them would take more memory than their text.
func (l *linker) tokens(ctx context.Context, first, end int) (any, error) {
	if l.ref.part != "" {
		return nil, nil
	}
	const usualBytesPerRow = 80
	sheet := l.sheet(l.ref.Page)
	defer sheet.Close()
	out := make([]byte, 0, max(min(end, sheet.Rows, 1<<20)-first, 0)*usualBytesPerRow)
	out = append(out, `{"data":[`...)
	var previous explore.Range
	err := sheet.Spans(ctx, first, end, func(at explore.Range, span listing.Span) {
		if at.Row != previous.Row {
			previous.Start = 0
		}
		for _, n := range [...]int{at.Row - previous.Row, at.Start - previous.Start, at.End - at.Start, int(span.Style), modifierBits[span.Origin]} {
			out = append(strconv.AppendInt(out, int64(n), 10), ',')
		}
		previous = at
	})
	return jsonrpc2.RawMessage(append(bytes.TrimSuffix(out, []byte(",")), "]}"...)), err
}
