package server

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"

	"github.com/jscls/jscls/internal/app/where"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/cache/source"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/view/listing"
)

func (l *linker) where(ctx context.Context, rest arguments) (any, error) {
	var text string
	if err := rest.parse(1, &text); err != nil {
		return nil, err
	}
	var frames []where.Frame
	for line := range strings.Lines(text) {
		if frame, ok := where.ParseFrame(line); ok {
			frames = append(frames, frame)
		}
	}
	if len(frames) == 0 {
		return nil, errors.New("give a position as LINE:COLUMN, such as 1:152, or a stack trace")
	}
	if err := l.ready(ctx, listing.JavaScriptView); err != nil {
		return nil, err
	}
	program, err := l.Doc.Program(ctx)
	if err != nil {
		return nil, err
	}
	var rows []object
	var failure error
	p := printer.New(program)
	for _, frame := range frames {
		hit, isHere, err := l.findFrame(frame, len(frames) == 1)
		if failure = cmp.Or(failure, err); isHere && ctx.Err() == nil {
			code := where.CodeAt(program, p, hit.Place)
			rows = append(rows, object{
				"position": frame.String(), "function": l.Doc.Label(hit.Function), "offset": hit.Offset, "exact": hit.Exact,
				"text":     safetext.Line(code.Text),
				"location": l.partLocation(hit, code.Text[code.Start:code.End]),
				"code":     l.codeLocation(ctx, hit.Function, int(hit.Offset), listing.CodeView),
			})
		}
	}
	if rows == nil {
		return nil, cmp.Or(ctx.Err(), failure, errors.New("no frame of the trace lies in this cache"))
	}
	return rows, ctx.Err()
}

// partLocation narrows an instruction's expression, such as a.b.c, to its own part if that is its end.
func (l *linker) partLocation(hit where.Hit, part string) *protocol.Location {
	at, ok := l.Doc.LocationOf(hit.Function, int(hit.Offset), listing.JavaScriptView)
	if !ok {
		return nil
	}
	row := utf16.Encode([]rune(l.Doc.RowAt(at).Text))
	if part != "" && at.Start <= at.End && at.End <= len(row) && strings.HasSuffix(string(utf16.Decode(row[at.Start:at.End])), part) {
		at.Start = at.End - len(utf16.Encode([]rune(part)))
	}
	return l.location(at)
}

// findFrame takes a frame that may be of another cache only if this one has its very position.
func (l *linker) findFrame(frame where.Frame, isAlone bool) (hit where.Hit, isHere bool, err error) {
	linked, _ := l.Doc.Source()
	namesThis := frame.Likeness(path.Join(filepath.ToSlash(l.ref.Path), l.ref.Entry)) > 0 || linked != nil && frame.Likeness(linked.Path) > 0
	if !frame.NamesNoFile() && !namesThis {
		return hit, false, nil
	}
	// A loader's stand-in for the source is one line, so any other is of the real source.
	var file *source.File
	if frame.Line > 1 {
		file = linked
	}
	hit, err = where.Find(l.Doc.Cache.Cache, frame.Position, file)
	return hit, err == nil && (hit.Exact || isAlone || !frame.NamesNoFile()), err
}
