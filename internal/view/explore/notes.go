package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/cache/container"
	"github.com/jscls/jscls/internal/js/ast"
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
	d.now.Store(d.newState(set, now))
	if !maps.Equal(set.BuiltIns(), d.builtIns) {
		return Reopen
	}
	return Redraw
}

// beginNote starts a query about a note. Names are checked against the JavaScript, so that is made if it can be.
func (d *Document) beginNote(ctx context.Context, page Page, position Position) (*query, spot, error) {
	_, _ = d.decompile(ctx) // what does not need it can be named all the same
	if err := d.Ready(ctx, page.View); err != nil || ctx.Err() != nil {
		return nil, spot{}, errors.Join(err, ctx.Err())
	}
	q := d.beginIn(page.View)
	s, _ := q.spotAt(page, position)
	return q, s, nil
}

func (q *query) nameAt(view listing.View, s spot) (nameable, error) {
	if s.Kind == listing.AboutNote {
		return q.nameableNote(q.notes.Notes[s.A])
	}
	return q.view(view).nameAt(s)
}

// Thing is what a note is about to be put on. Unlike a position, it holds while the text moves.
type Thing struct {
	Build  string       `json:"build"`
	Target notes.Target `json:"target"`
	About  string       `json:"about"`
	Code   string       `json:"code"`
}

// Question is what to ask the user for a note with.
type Question struct {
	Thing
	Range
	Text string // the name or the comment now
	// Suggestions are other names that would do, the best first.
	Suggestions []string
}

// thing keeps the line of JavaScript that a target is on, or else that of the spot.
func (q *query) thing(target notes.Target, about string, view listing.View, s spot) Thing {
	const longest = 200
	line := s.line
	if !view.IsJavaScript() && q.js != nil && target.Function >= 0 {
		if found := q.view(q.js.View()).show(anchor{int(target.Function), []int32{target.Offset}}); len(found) > 0 {
			view, line = q.js.View(), q.pages(q.js.View()).LineAt(found[0].Number, found[0].Row)
		}
	}
	for view.IsJavaScript() && q.js.NoteOn(line) != nil {
		line++
	}
	code := []rune(strings.TrimSpace(squeezed(q.line(view, line).Text)))
	return Thing{q.store.Build(), target, about, string(code[:min(len(code), longest)])}
}

// NameAt says what a new name at a position would be on, or why there can be none.
func (d *Document) NameAt(ctx context.Context, page Page, position Position) (Question, error) {
	q, s, err := d.beginNote(ctx, page, position)
	if err != nil {
		return Question{}, err
	}
	defer q.end()
	found, err := q.nameAt(page.View, s)
	if err != nil {
		return Question{}, err
	}
	return Question{Thing: q.thing(found.Target, found.about, page.View, s), Range: s.Range, Text: found.shown, Suggestions: found.suggestions}, nil
}

// require refuses a thing that is not of this cache as it is now.
func (d *Document) require(thing Thing) error {
	index, count := thing.Target.Function, len(d.Functions)
	if thing.Target.On == notes.OnBuiltIn {
		index, count = thing.Target.Index, len(d.ReadOnlyRefs)
	}
	if thing.Build != d.store.Build() || index < 0 || int(index) >= count {
		return errors.New("the cache has been rebuilt meanwhile: look at it again first")
	}
	return nil
}

// Rename gives a thing the user's name, which must fit the JavaScript of a view; "" takes it away.
// It returns once the note is on disk.
func (d *Document) Rename(ctx context.Context, view listing.View, thing Thing, name string) (Change, error) {
	return d.rename(ctx, view, thing, name, "")
}

func (d *Document) rename(ctx context.Context, view listing.View, thing Thing, name, replaces string) (Change, error) {
	if err := d.require(thing); err != nil {
		return NoChange, err
	}
	x, _ := d.formFor(ctx, view) // what does not need it can be named all the same
	isBuiltIn := thing.Target.On == notes.OnBuiltIn
	// In quotes, it can be a space or a line break.
	if plain, err := strconv.Unquote(name); err == nil && isBuiltIn && name[0] == '"' {
		name = plain
	}
	check := func(set *notes.Set) error {
		switch {
		case isBuiltIn && name != "":
			return cmp.Or(x.checkBuiltIn(thing.Target.Index, name), set.CheckBuiltIn(thing.Target.Index, name))
		case x != nil:
			return x.tree.Check(set, thing.Target)
		case name != "":
			return notes.CheckName(name, false)
		}
		return nil
	}
	return d.write(ctx, notes.Edit{Kind: notes.Name, Target: thing.Target, Text: name, About: thing.About, Code: thing.Code, Replaces: replaces, Check: check})
}

// checkBuiltIn refuses a text that is no name for a built-in that the program has a variable of.
func (x *decompiled) checkBuiltIn(index int32, name string) error {
	if x == nil || ast.IsIdentifier(name) || ast.IsReserved(name) {
		return nil
	}
	for v := range x.Bindings {
		if v.ReadOnly == index+1 {
			return fmt.Errorf("this built-in names a variable, and %q is no identifier", name)
		}
	}
	return nil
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

// CommentAt says which function or statement a comment at a position would be on, and which it has.
func (d *Document) CommentAt(ctx context.Context, page Page, position Position) (Question, error) {
	q, s, err := d.beginNote(ctx, page, position)
	if err != nil {
		return Question{}, err
	}
	defer q.end()
	target, err := q.commentAt(page.View, s)
	if err != nil {
		return Question{}, err
	}
	about := q.aboutFunction(int(target.Function))
	if target.On == notes.OnInstruction {
		about = fmt.Sprintf("offset %d of %s", target.Offset, about)
	}
	return Question{Thing: q.thing(target, about, page.View, s), Range: s.Range, Text: q.notes.Text(notes.Comment, target)}, nil
}

// Comment puts a comment on a thing; "" takes it away. It returns once the note is on disk.
func (d *Document) Comment(ctx context.Context, thing Thing, text string) (Change, error) {
	return d.comment(ctx, thing, text, "")
}

func (d *Document) comment(ctx context.Context, thing Thing, text, replaces string) (Change, error) {
	if err := d.require(thing); err != nil {
		return NoChange, err
	}
	if on := thing.Target.On; on != notes.OnFunction && on != notes.OnInstruction {
		return NoChange, errNothingToComment
	}
	return d.write(ctx, notes.Edit{
		Kind: notes.Comment, Target: thing.Target, Text: strings.TrimSpace(text), About: thing.About, Code: thing.Code, Replaces: replaces,
	})
}

// Reattach moves one of the Notes to what is at a position, unless that has such a note.
func (d *Document) Reattach(ctx context.Context, page Page, position Position, id string) (Change, error) {
	set := d.now.Load().notes
	all := slices.Concat(set.Notes, set.Elsewhere)
	i := slices.IndexFunc(all, func(note *notes.Placed) bool { return note.ID() == id })
	if i < 0 {
		return NoChange, fmt.Errorf("there is no note %q", id)
	}
	note, ask := all[i], d.NameAt
	if note.Kind == notes.Comment {
		ask = d.CommentAt
	}
	at, err := ask(ctx, page, position)
	switch there := set.Find(note.Kind, at.Target); {
	case err != nil:
		return NoChange, err
	case note.On == notes.OnBuiltIn || at.Target.On == notes.OnBuiltIn:
		return NoChange, errors.New("a built-in's name does not move: remove it, and name the other")
	case there != nil && there != note:
		return NoChange, fmt.Errorf("this has a %s of yours already: remove that first", note.Kind)
	case note.Kind == notes.Comment:
		return d.comment(ctx, at.Thing, note.Text, id)
	}
	return d.rename(ctx, page.View, at.Thing, note.Text, id)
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
	Code   string // the line that it was put on
	Placed bool
	Location
}

// Notes lists the user's notes, each with its place in a view's JavaScript if that is ready, and else in the bytecode.
func (d *Document) Notes(ctx context.Context, view listing.View) (list []Note, err error) {
	if len(d.now.Load().notes.Notes) > 0 {
		d.wantLabels(ctx)
	}
	q := d.beginIn(view)
	defer q.end()
	for _, note := range slices.Concat(q.notes.Notes, q.orphans()) {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		row := Note{ID: note.ID(), Kind: safetext.Line(string(note.Kind)), Text: listing.OnOneLine(note.Text), About: safetext.Line(note.About), Code: safetext.Line(note.Code)}
		if note.On == notes.OnBuiltIn {
			row.Kind = "builtin"
		}
		unplaced := note.Unplaced
		// A variable that restoring has removed is still in the decompiled form.
		if compiled := q.forms[listing.JavaScriptView].js; compiled != nil && unplaced == "" && q.js.Overlay.Refused[note] != "" {
			unplaced = compiled.Overlay.Refused[note]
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
			return q.locate(target{view: q.js.View(), line: line, subject: listing.Subject{Kind: listing.AboutNote, A: note.Number}})
		}
		if b := q.js.Bindings[q.decompiled.tree.Variable(t)]; b != nil {
			return q.locate(javaScriptView{q}.tokenTarget(max(b.Declaration, b.Tokens[0])))
		}
	}
	return q.view(listing.CodeView).show(anchor{int(t.Function), []int32{t.Offset}})[0]
}

func (q *query) builtInLocation(note *notes.Placed) Location {
	if q.js != nil {
		if tokens := q.decompiled.words.byText[note.Text]; len(tokens) > 0 {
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
