package explore

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/cache/container"
	"github.com/jscls/jscls/internal/program/notes"
	"github.com/jscls/jscls/internal/view/listing"
)

// Change is what a change of the notes asks of whoever shows a document.
type Change uint8

// The changes.
const (
	NoChange Change = iota
	Redraw          // its pages read differently
	Reopen          // the names of built-ins have changed, which takes a new document
)

// NotesPaths returns the files to watch for ReloadNotes. They need not exist.
func (d *Document) NotesPaths() []string { return d.store.Paths() }

// NotesProblem says why a notes file cannot be used; nil if all can.
func (d *Document) NotesProblem() error { return errors.Join(d.now.Load().notes.Problems...) }

// ReloadNotes reads the notes again.
func (d *Document) ReloadNotes() Change {
	d.renewing.Lock()
	defer d.renewing.Unlock()
	now, set := d.now.Load(), d.store.Read()
	if set.Equal(now.notes) {
		return NoChange
	}
	d.now.Store(d.newState(set, now.decompiled))
	if !maps.Equal(set.BuiltIns(), d.builtIns) {
		return Reopen
	}
	return Redraw
}

// beginNote starts a query about a note. Names are checked against the JavaScript, so that is made if it can be.
func (d *Document) beginNote(ctx context.Context, page Page, position Position, needsProgram bool) (*query, spot, error) {
	if needsProgram {
		_, _ = d.decompile(ctx) // what does not need it can be named all the same
	}
	if err := d.Ready(ctx, page.View); err != nil || ctx.Err() != nil {
		return nil, spot{}, errors.Join(err, ctx.Err())
	}
	q := d.begin()
	s, _ := q.spotAt(page, position)
	return q, s, nil
}

func (q *query) nameAt(view listing.View, s spot) (nameable, error) {
	if s.Kind == listing.AboutNote {
		return q.nameableNote(q.notes.Notes[s.A])
	}
	return q.view(view).nameAt(s)
}

// PrepareRename returns the range and the present name of what Rename would name, or why it cannot.
func (d *Document) PrepareRename(ctx context.Context, page Page, position Position) (Range, string, error) {
	q, s, err := d.beginNote(ctx, page, position, true)
	if err != nil {
		return Range{}, "", err
	}
	defer q.end()
	thing, err := q.nameAt(page.View, s)
	return s.Range, thing.shown, err
}

// Rename gives the user's name to what is at a position; "" takes it away. It returns once the note is on disk.
func (d *Document) Rename(ctx context.Context, page Page, position Position, name string) (Change, error) {
	q, s, err := d.beginNote(ctx, page, position, true)
	if err != nil {
		return NoChange, err
	}
	defer q.end()
	thing, err := q.nameAt(page.View, s)
	if err != nil {
		return NoChange, err
	}
	return d.write(ctx, notes.Edit{Kind: notes.Name, Target: thing.Target, Text: name, About: thing.about, Check: func(set *notes.Set) error {
		switch {
		case thing.On == notes.OnBuiltIn && name != "":
			return set.CheckBuiltIn(thing.Index, name)
		case q.decompiled != nil:
			return q.decompiled.tree.Check(set, thing.Target)
		case name != "":
			return notes.CheckName(name, false)
		}
		return nil
	}})
}

func (d *Document) write(ctx context.Context, edit notes.Edit) (Change, error) {
	if err := d.store.Write(ctx, edit); err != nil {
		return NoChange, err
	}
	return d.reloadAfterWriting(edit.Target.On == notes.OnBuiltIn), nil
}

// reloadAfterWriting never says NoChange, which it would if a watcher had been quicker.
func (d *Document) reloadAfterWriting(mayBeBuiltIn bool) Change {
	change := d.ReloadNotes()
	if mayBeBuiltIn && !maps.Equal(d.now.Load().notes.BuiltIns(), d.builtIns) {
		return Reopen
	}
	return max(change, Redraw)
}

func (q *query) commentAt(view listing.View, s spot) (notes.Target, error) {
	if s.line < 0 {
		return notes.Target{}, errNothingToComment
	}
	return q.view(view).commentAt(s)
}

// CommentAt returns the comment that Comment would replace, or "".
func (d *Document) CommentAt(ctx context.Context, page Page, position Position) (string, error) {
	q, s, err := d.beginNote(ctx, page, position, false)
	if err != nil {
		return "", err
	}
	defer q.end()
	target, err := q.commentAt(page.View, s)
	return q.notes.Text(notes.Comment, target), err
}

// Comment puts a comment on the function or statement at a position; "" takes it away. It returns
// once the note is on disk.
func (d *Document) Comment(ctx context.Context, page Page, position Position, text string) (Change, error) {
	q, s, err := d.beginNote(ctx, page, position, false)
	if err != nil {
		return NoChange, err
	}
	defer q.end()
	target, err := q.commentAt(page.View, s)
	if err != nil {
		return NoChange, err
	}
	about := q.aboutFunction(int(target.Function))
	if target.On == notes.OnInstruction {
		about = fmt.Sprintf("offset %d of %s", target.Offset, about)
	}
	return d.write(ctx, notes.Edit{Kind: notes.Comment, Target: target, Text: strings.TrimSpace(text), About: about})
}

// RemoveNote deletes one of the Notes.
func (d *Document) RemoveNote(ctx context.Context, id string) (Change, error) {
	if err := d.store.Remove(ctx, id); err != nil {
		return NoChange, err
	}
	return d.reloadAfterWriting(true), nil
}

// Note is one of the user's notes. Its texts are safe to show.
type Note struct {
	ID   string
	Kind string // "name", "comment" or "builtin"
	Text string
	// About says what it is on and, if it is unplaced, why that is not found.
	About  string
	Placed bool
	Location
}

// Notes lists the user's notes, each with its place in the JavaScript view if that is ready, and else in the bytecode.
func (d *Document) Notes(ctx context.Context) (list []Note, err error) {
	if len(d.now.Load().notes.Notes) > 0 {
		d.wantLabels(ctx)
	}
	q := d.begin()
	defer q.end()
	for _, note := range slices.Concat(q.notes.Notes, q.orphans()) {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		row := Note{ID: note.ID(), Kind: safetext.Line(string(note.Kind)), Text: listing.OnOneLine(note.Text), About: safetext.Line(note.About)}
		if note.On == notes.OnBuiltIn {
			row.Kind = "builtin"
		}
		unplaced := note.Unplaced
		if q.js != nil && unplaced == "" {
			unplaced = q.js.Overlay.Refused[note]
		}
		if row.Placed = unplaced == ""; row.Placed {
			row.Location = q.noteLocation(note)
		} else {
			row.About += " (unplaced: " + safetext.Line(unplaced) + ")"
		}
		list = append(list, row)
	}
	return list, nil
}

// orphans returns the notes on entries that the container no longer has, which no other document would list.
func (q *query) orphans() []*notes.Placed {
	if len(q.notes.Elsewhere) == 0 {
		return nil
	}
	file, err := container.Open(q.Path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	present := map[string]bool{}
	for _, entry := range file.Entries {
		present[entry.Name] = true
	}
	return slices.DeleteFunc(slices.Clone(q.notes.Elsewhere), func(note *notes.Placed) bool { return present[note.Entry] })
}

func (q *query) noteLocation(note *notes.Placed) Location {
	t := note.Target
	if t.On == notes.OnBuiltIn {
		return q.builtInLocation(note)
	}
	if q.js != nil {
		if line, ok := q.js.LineOfNote(note); ok {
			return q.locate(target{view: listing.JavaScriptView, line: line, subject: listing.Subject{Kind: listing.AboutNote, A: note.Number}})
		}
		if b := q.js.Bindings[q.decompiled.tree.Variable(t)]; b != nil {
			return q.locate(javaScriptView{q}.tokenTarget(max(b.Declaration, b.Tokens[0])))
		}
	}
	return q.view(listing.CodeView).show(anchor{int(t.Function), []int32{t.Offset}})[0]
}

func (q *query) builtInLocation(note *notes.Placed) Location {
	if q.js != nil {
		if tokens := q.decompiled.calls.byText[note.Text]; len(tokens) > 0 {
			return q.locate(javaScriptView{q}.tokenTarget(tokens[0]))
		}
	}
	value := decode.Value{Kind: decode.ReadOnlyHeap, N: note.Target.Index}
	if sites := q.index.Instructions(value); len(sites) > 0 {
		return q.locate(q.instructionTarget(listing.CodeView, sites[0], listing.ValueSubject(value)))
	}
	home, _ := q.homeTarget(value)
	return q.locate(home)
}
