package server

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"

	"github.com/jscls/jscls/internal/app/where"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/cache/source"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/view/listing"
	"github.com/jscls/jscls/internal/workspace"
)

func (l *linker) where(ctx context.Context, rest arguments) (any, error) {
	var text string
	if err := rest.parse(1, &text); err != nil {
		return nil, err
	}
	frames := slices.DeleteFunc(where.ReadLog(text), func(line where.Line) bool { return !line.IsFrame })
	if len(frames) == 0 {
		return nil, errors.New("give a position as LINE:COLUMN, such as 1:152, or a stack trace")
	}
	busyWith(ctx, "Reading a stack trace")
	app, err := l.caches.Caches(ctx, workspace.Ref{Path: l.caches.AppOf(l.ref.Ref)})
	if err != nil {
		return nil, err
	}
	search := frameSearch{linker: l, app: app, printers: map[*ast.Program]*printer.Printer{}}
	var rows []object
	for depth, line := range frames {
		if in, hit, ok := search.find(ctx, line.Frame); ok && ctx.Err() == nil {
			row, err := search.row(ctx, in, hit)
			if err != nil {
				return nil, err
			}
			row["position"], row["depth"] = line.String(), depth
			rows = append(rows, row)
		}
	}
	if rows == nil {
		return nil, cmp.Or(ctx.Err(), search.failure, errors.New("no frame of the trace lies in this cache or its app"))
	}
	return rows, ctx.Err()
}

// frameSearch finds frames in the cache that was asked about, and in the others of its app.
type frameSearch struct {
	*linker
	app      []workspace.Found
	printers map[*ast.Program]*printer.Printer
	failure  error
}

func fullName(ref workspace.Ref) string { return path.Join(filepath.ToSlash(ref.Path), ref.Entry) }

// suspects returns the caches that a frame may be of, this one first, and whether the frame names them.
func (s *frameSearch) suspects(frame where.Frame) (refs []workspace.Ref, areNamed bool) {
	best := frame.Likeness(fullName(s.ref.Ref))
	if linked, _ := s.Doc.Source(); linked != nil {
		best = max(best, frame.Likeness(linked.Path))
	}
	refs = []workspace.Ref{s.ref.Ref}
	// A bare position is one that the user gives for this cache.
	if frame.File == "" {
		return refs, true
	}
	for _, found := range s.app {
		switch likeness := frame.Likeness(fullName(found.Ref)); {
		case found.Err != nil || found.Ref == s.ref.Ref || likeness < best:
		case likeness > best:
			best, refs = likeness, []workspace.Ref{found.Ref}
		default:
			refs = append(refs, found.Ref)
		}
	}
	if best == 0 && !frame.NamesNoFile() {
		return nil, false
	}
	return refs, best > 0
}

// find prefers a cache that has the very position in a function of the frame's name.
func (s *frameSearch) find(ctx context.Context, frame where.Frame) (best *linker, bestHit where.Hit, ok bool) {
	refs, areNamed := s.suspects(frame)
	for _, ref := range refs {
		snapshot, err := s.caches.Visit(ctx, ref)
		if err != nil || snapshot.Doc == nil {
			continue
		}
		in := s.in(snapshot)
		// A loader's stand-in for the source is one line, so any other is of the real source.
		var file *source.File
		if frame.Line > 1 {
			file, _ = in.Doc.Source()
		}
		hit, err := where.Find(in.Doc.Cache.Cache, frame.Position, file)
		if err != nil {
			s.failure = cmp.Or(s.failure, err)
			continue
		}
		name := in.Doc.Text(nil, in.Doc.Functions[hit.Function].Name, len(frame.Function)+1)
		if hit.Exact && frame.FitsName(string(name.Bytes)) {
			return in, hit, true
		}
		if isPossible := areNamed || in == s.linker && hit.Exact; isPossible && (best == nil || hit.Exact && !bestHit.Exact) {
			best, bestHit = in, hit
		}
	}
	return best, bestHit, best != nil
}

func (s *frameSearch) row(ctx context.Context, in *linker, hit where.Hit) (object, error) {
	view := in.viewShowing(ctx, hit.Function, int(hit.Offset))
	if s.ref.View == listing.JavaScriptView {
		view = s.ref.View
	}
	form, err := in.Doc.Form(ctx, view)
	if err != nil {
		return nil, err
	}
	if s.printers[form.Program] == nil {
		s.printers[form.Program] = printer.New(form.Program)
	}
	code := where.CodeAt(form.Program, s.printers[form.Program], hit.Place)
	row := object{
		"function": in.Doc.Label(hit.Function), "offset": hit.Offset, "exact": hit.Exact, "text": safetext.Line(code.Text),
		"location": in.partLocation(hit, view, code.Text[code.Start:code.End]),
		"code":     in.codeLocation(ctx, hit.Function, int(hit.Offset), listing.CodeView), "path": "",
	}
	if i := slices.IndexFunc(s.app, func(f workspace.Found) bool { return f.Ref == in.ref.Ref }); i >= 0 && in != s.linker {
		row["path"] = safetext.Line(s.app[i].NameInApp())
	}
	return row, nil
}

// partLocation narrows an instruction's expression, such as a.b.c, to its own part if that is its end.
func (l *linker) partLocation(hit where.Hit, view listing.View, part string) *protocol.Location {
	at, ok := l.Doc.LocationOf(hit.Function, int(hit.Offset), view)
	if !ok {
		return nil
	}
	row := utf16.Encode([]rune(l.Doc.RowAt(at).Text))
	if part != "" && at.Start <= at.End && at.End <= len(row) && strings.HasSuffix(string(utf16.Decode(row[at.Start:at.End])), part) {
		at.Start = at.End - len(utf16.Encode([]rune(part)))
	}
	return l.location(at)
}
