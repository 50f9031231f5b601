package server

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/view/explore"
	"github.com/jscls/jscls/internal/view/listing"
	"github.com/jscls/jscls/internal/workspace"
)

func (s *server) prepareCalls(ctx context.Context, params *protocol.CallHierarchyPrepareParams) (any, error) {
	return s.ask(ctx, params.TextDocument.URI, func(l *linker) (any, error) {
		position := fromPosition(params.Position)
		if call, ok := s.caches.Callee(ctx, l.Snapshot, l.ref.Page, position); ok {
			return []protocol.CallHierarchyItem{l.callItem(call)}, nil
		}
		if err := l.ready(ctx, listing.JavaScriptView); err != nil {
			return nil, err
		}
		item, ok, err := l.Doc.CallItemAt(ctx, l.ref.Page, position)
		if !ok {
			return nil, err
		}
		return []protocol.CallHierarchyItem{l.callItem(workspace.Call{Snapshot: l.Snapshot, Call: explore.Call{CallItem: item}})}, nil
	})
}

func (l *linker) callItem(call workspace.Call) protocol.CallHierarchyItem {
	in := l.in(call.Snapshot)
	details := []string{call.Detail}
	if in != l {
		details = append(details, safetext.Line(filepath.Base(filepath.Join(in.ref.Path, in.ref.Entry))))
	}
	if call.Possible {
		details = slices.Insert(details, 0, "possible")
	}
	name := in.location(call.Location)
	return protocol.CallHierarchyItem{
		Name: call.Name, Kind: protocol.SymbolKindFunction, URI: name.URI, SelectionRange: name.Range,
		Detail: new(strings.Join(slices.DeleteFunc(details, func(text string) bool { return text == "" }), ", ")),
		Range:  protocol.Range{Start: toPosition(min(call.First, call.Row), 0), End: toPosition(max(call.Last, call.Row)+1, 0)},
		Data:   protocol.LSPAny(strconv.Quote(in.functionKey(call.Function))),
	}
}

// functionKey tells a function from that which has its index after a rebuild.
func (l *linker) functionKey(function int) string {
	return strconv.Itoa(function) + "/" + strconv.Itoa(len(l.Doc.Data)) + "/" + strconv.Itoa(int(l.Doc.Functions[function].Start))
}

// callsOf gathers an item's calls inside its cache, and then across caches.
func (s *server) callsOf(ctx context.Context, item protocol.CallHierarchyItem,
	inside func(*explore.Document, context.Context, listing.View, int) ([]explore.Call, error),
	across func(context.Context, *workspace.Snapshot, listing.View, int) ([]workspace.Call, error),
) (*linker, []workspace.Call, error) {
	l, err := s.openReady(ctx, item.URI)
	if err != nil || l.Doc == nil {
		return nil, nil, err
	}
	var key string
	_ = protocol.Unmarshal(item.Data, &key) // without it, the item fits no function
	index, _, _ := strings.Cut(key, "/")
	function, _ := strconv.Atoi(index)
	if function < 0 || function >= len(l.Doc.Functions) || l.functionKey(function) != key {
		return nil, nil, errStale
	}
	own, err := inside(l.Doc, ctx, l.ref.View, function)
	if err != nil {
		return nil, nil, err
	}
	calls := convert(own, func(call explore.Call) workspace.Call { return workspace.Call{Snapshot: l.Snapshot, Call: call} })
	if !l.ref.View.IsJavaScript() {
		return l, calls, nil
	}
	busyWith(ctx, "Finding calls in the app's V8 code caches")
	others, err := across(ctx, l.Snapshot, l.ref.View, function)
	return l, append(calls, others...), err
}

// sitesOn keeps the sites on one page, since the protocol gives them no URI of their own.
func sitesOn(page explore.Page, sites []explore.Location) []protocol.Range {
	ranges := []protocol.Range{}
	for _, site := range sites {
		if site.Page == page {
			ranges = append(ranges, toRange(site.Range))
		}
	}
	return ranges
}

func (s *server) incomingCalls(ctx context.Context, params *protocol.CallHierarchyIncomingCallsParams) (any, error) {
	l, calls, err := s.callsOf(ctx, params.Item, (*explore.Document).Incoming, s.caches.Incoming)
	return convert(calls, func(call workspace.Call) protocol.CallHierarchyIncomingCall {
		// A caller that began on an earlier page is shown where it calls.
		if len(call.Sites) > 0 && len(sitesOn(call.Page, call.Sites)) == 0 {
			call.Location, call.Block = call.Sites[0], explore.Block{First: call.Sites[0].Row, Last: call.Sites[0].Row}
		}
		return protocol.CallHierarchyIncomingCall{From: l.callItem(call), FromRanges: sitesOn(call.Page, call.Sites)}
	}), err
}

func (s *server) outgoingCalls(ctx context.Context, params *protocol.CallHierarchyOutgoingCallsParams) (any, error) {
	l, calls, err := s.callsOf(ctx, params.Item, (*explore.Document).Outgoing, s.caches.Outgoing)
	return convert(calls, func(call workspace.Call) protocol.CallHierarchyOutgoingCall {
		return protocol.CallHierarchyOutgoingCall{To: l.callItem(call), FromRanges: sitesOn(l.ref.Page, call.Sites)}
	}), err
}
