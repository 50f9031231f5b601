package server

import (
	"context"
	"errors"

	"go.lsp.dev/protocol"

	"github.com/jscls/jscls/internal/view/explore"
)

// annotate changes a note, and then has the pages read again.
func (l *linker) annotate(ctx context.Context, change func() (explore.Change, error)) error {
	if err := l.requireCache(); err != nil {
		return err
	}
	if l.isRebuilt {
		return errors.New("the cache has changed since this page was read: look at it again first")
	}
	busyWith(ctx, "Saving a note")
	outcome, err := change()
	l.caches.NotesChanged(l.Snapshot, outcome)
	return err
}

func (s *server) prepareRename(ctx context.Context, params *protocol.PrepareRenameParams) (any, error) {
	return s.ask(ctx, params.TextDocument.URI, func(l *linker) (any, error) {
		at, name, err := l.Doc.PrepareRename(ctx, l.ref.Page, fromPosition(params.Position))
		return object{"range": toRange(at), "placeholder": name}, err
	})
}

// renameRequest answers with no edits, since pages are read-only.
func (s *server) renameRequest(ctx context.Context, params *protocol.RenameParams) (any, error) {
	l, err := s.openReady(ctx, params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	return object{"changes": object{}}, l.annotate(ctx, func() (explore.Change, error) {
		return l.Doc.Rename(ctx, l.ref.Page, fromPosition(params.Position), params.NewName)
	})
}

// writeNote makes the command that puts a text at a position.
func writeNote(write func(*explore.Document, context.Context, explore.Page, explore.Position, string) (explore.Change, error)) command {
	return onView(func(l *linker, ctx context.Context, rest arguments) (any, error) {
		var position protocol.Position
		var text string
		if err := rest.parse(2, &position, &text); err != nil {
			return nil, err
		}
		return nil, l.annotate(ctx, func() (explore.Change, error) { return write(l.Doc, ctx, l.ref.Page, fromPosition(position), text) })
	})
}

func (l *linker) commentAt(ctx context.Context, rest arguments) (any, error) {
	var position protocol.Position
	if err := rest.parse(1, &position); err != nil {
		return nil, err
	}
	return l.Doc.CommentAt(ctx, l.ref.Page, fromPosition(position))
}

func (l *linker) notes(ctx context.Context, _ arguments) (any, error) {
	notes, err := l.Doc.Notes(ctx)
	problem := ""
	if unusable := l.Doc.NotesProblem(); unusable != nil {
		problem = plainMessage(unusable)
	}
	return object{"file": l.Doc.NotesPaths()[0], "problem": problem, "notes": convert(notes, func(note explore.Note) object {
		row := object{"id": note.ID, "kind": note.Kind, "text": note.Text, "target": note.About, "location": nil}
		if note.Placed {
			row["location"] = l.location(note.Location)
		}
		return row
	})}, err
}

func (l *linker) removeNote(ctx context.Context, rest arguments) (any, error) {
	var id string
	if err := rest.parse(1, &id); err != nil {
		return nil, err
	}
	outcome, err := l.Doc.RemoveNote(ctx, id)
	l.caches.NotesChanged(l.Snapshot, outcome)
	return nil, err
}
