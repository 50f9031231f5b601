package server

import (
	"context"
	"errors"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/view/explore"
)

// noteKind has what differs between a name and a comment.
type noteKind struct {
	ask   func(*explore.Document, context.Context, explore.Page, explore.Position) (explore.Question, error)
	write func(*linker, context.Context, explore.Thing, string) (explore.Change, error)
}

var (
	nameNote = noteKind{(*explore.Document).NameAt, func(l *linker, ctx context.Context, thing explore.Thing, name string) (explore.Change, error) {
		return l.Doc.Rename(ctx, l.ref.View, thing, name)
	}}
	commentNote = noteKind{(*explore.Document).CommentAt, func(l *linker, ctx context.Context, thing explore.Thing, text string) (explore.Change, error) {
		return l.Doc.Comment(ctx, thing, text)
	}}
)

var errRebuilt = errors.New("the cache has changed since this page was read: look at it again first")

func (l *linker) askAt(ctx context.Context, kind noteKind, position protocol.Position) (explore.Question, error) {
	if err := l.requireCache(); err != nil {
		return explore.Question{}, err
	}
	if l.isRebuilt {
		return explore.Question{}, errRebuilt
	}
	return kind.ask(l.Doc, ctx, l.ref.Page, fromPosition(position))
}

// annotate puts a note on a thing or, if none is given, at a position. The pages are then read again.
func (l *linker) annotate(ctx context.Context, kind noteKind, position protocol.Position, thing *explore.Thing, text string) error {
	if err := l.requireCache(); err != nil {
		return err
	}
	if thing == nil {
		question, err := l.askAt(ctx, kind, position)
		if err != nil {
			return err
		}
		thing = &question.Thing
	}
	busyWith(ctx, "Saving a note")
	outcome, err := kind.write(l, ctx, *thing, text)
	l.caches.NotesChanged(l.Snapshot, outcome)
	return err
}

// preparedRename is what the user is being asked a name for. The text may move before they answer.
type preparedRename struct {
	page     uri.URI
	position protocol.Position
	thing    explore.Thing
}

func (s *server) prepareRename(ctx context.Context, params *protocol.PrepareRenameParams) (any, error) {
	return s.ask(ctx, params.TextDocument.URI, func(l *linker) (any, error) {
		question, err := l.askAt(ctx, nameNote, params.Position)
		if err != nil {
			s.prepared.Store(nil)
			return nil, err
		}
		s.prepared.Store(&preparedRename{params.TextDocument.URI, params.Position, question.Thing})
		return object{"range": toRange(question.Range), "placeholder": question.Text}, nil
	})
}

// renameRequest answers with no edits, since pages are read-only.
func (s *server) renameRequest(ctx context.Context, params *protocol.RenameParams) (any, error) {
	l, err := s.openReady(ctx, params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	var thing *explore.Thing
	if last := s.prepared.Swap(nil); last != nil && last.page == params.TextDocument.URI && last.position == params.Position {
		thing = &last.thing
	}
	return object{"changes": object{}}, l.annotate(ctx, nameNote, params.Position, thing, params.NewName)
}

// writeNote makes the command that puts a text at a position.
func writeNote(kind noteKind) command {
	return onView(func(l *linker, ctx context.Context, rest arguments) (any, error) {
		var position protocol.Position
		var text string
		var thing *explore.Thing
		if err := rest.parse(2, &position, &text, &thing); err != nil {
			return nil, err
		}
		return nil, l.annotate(ctx, kind, position, thing, text)
	})
}

// prepareNote makes the command that says what such a note would be on.
func prepareNote(kind noteKind, reply func(explore.Question) any) command {
	return onView(func(l *linker, ctx context.Context, rest arguments) (any, error) {
		var position protocol.Position
		if err := rest.parse(1, &position); err != nil {
			return nil, err
		}
		question, err := l.askAt(ctx, kind, position)
		return reply(question), err
	})
}

func wholeQuestion(q explore.Question) any {
	return object{"text": q.Text, "thing": q.Thing, "suggestions": append([]string{}, q.Suggestions...)}
}

func (l *linker) notes(ctx context.Context, _ arguments) (any, error) {
	notes, err := l.Doc.Notes(ctx, l.ref.View)
	problem := ""
	if unusable := l.Doc.NotesProblem(); unusable != nil {
		problem = plainMessage(unusable)
	}
	return object{"file": l.Doc.NotesPaths()[0], "problem": problem, "notes": convert(notes, func(note explore.Note) object {
		row := object{"id": note.ID, "kind": note.Kind, "text": note.Text, "target": note.About, "code": note.Code, "location": nil}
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

func (l *linker) reattachNote(ctx context.Context, rest arguments) (any, error) {
	var position protocol.Position
	var id string
	if err := rest.parse(2, &position, &id); err != nil {
		return nil, err
	}
	if l.isRebuilt {
		return nil, errRebuilt
	}
	outcome, err := l.Doc.Reattach(ctx, l.ref.Page, fromPosition(position), id)
	l.caches.NotesChanged(l.Snapshot, outcome)
	return nil, err
}
