package listing

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/program/notes"
)

// NoteMark begins whatever is the user's.
const NoteMark = "✎ "

// OnOneLine makes a note's text safe to show in a row.
func OnOneLine(text string) string { return safetext.Line(lineBreaks.Replace(text)) }

var lineBreaks = strings.NewReplacer("\r\n", " ⏎ ", "\n", " ⏎ ")

// Annotate adds the user's notes to the ends of the lines of the stream view or the code view. The
// plain view is for comparing caches, and stays as it is.
func Annotate(layout Layout, c *decode.Cache, set *notes.Set) Layout {
	if len(set.Notes) == 0 || layout.View() == PlainView {
		return layout
	}
	a := &annotated{layout, set, map[[2]int32][]*notes.Placed{}, map[[2]int32]*notes.Placed{}}
	var code decode.Code
	for _, note := range set.Notes {
		if note.Unplaced != "" {
			continue
		}
		t := note.Target
		switch t.On {
		case notes.OnSlot:
			a.bySlot[[2]int32{t.Scope(c, &code), t.Index}] = note
		case notes.OnCell:
			a.bySlot[[2]int32{t.Scope(c, &code), -t.Index}] = note
		case notes.OnInstruction, notes.OnRegister, notes.OnTemporary:
			at := [2]int32{t.Function, max(t.Offset, 0)}
			a.byOffset[at] = append(a.byOffset[at], note)
		}
	}
	return a
}

type annotated struct {
	Layout
	set      *notes.Set
	byOffset map[[2]int32][]*notes.Placed // by function and offset
	bySlot   map[[2]int32]*notes.Placed   // by ScopeInfo and slot
}

func (a *annotated) render(r *Renderer, n int) {
	a.Layout.render(r, n)
	var shown []*notes.Placed
	add := func(note *notes.Placed) {
		if note != nil && !slices.Contains(shown, note) {
			shown = append(shown, note)
		}
	}
	hasFunction := false
	for _, span := range r.line.Spans {
		switch s := span.Subject; {
		case s.Kind == AboutFunction && !hasFunction:
			hasFunction = true
			add(a.set.Find(notes.Name, notes.FunctionTarget(int(s.A))))
			add(a.set.Find(notes.Name, notes.Target{On: notes.OnOwnName, Function: s.A, Index: -1, Offset: -1}))
			for i := range min(r.c.Functions[s.A].Parameters, parametersShown) {
				add(a.parameter(s.A, i))
			}
			add(a.set.Find(notes.Comment, notes.FunctionTarget(int(s.A))))
		case s.Kind == AboutValue && !hasFunction && r.c.FunctionOf(s.Value()) >= 0:
			hasFunction = true
			add(a.set.Find(notes.Name, notes.FunctionTarget(r.c.FunctionOf(s.Value()))))
		case s.Kind == AboutVariable:
			add(a.bySlot[[2]int32{s.A, s.B}])
		case s.Kind == AboutInstruction:
			for _, note := range a.byOffset[[2]int32{s.A, r.code.Instructions[s.B].Offset}] {
				add(note)
			}
		case s.Kind == AboutOperand && span.Style == Parameter:
			if register := r.code.Register(r.code.Instructions[s.B].Operands[s.C]); register.Kind == decode.ParameterRegister {
				add(a.parameter(s.A, register.Index))
			}
		}
	}
	for _, note := range shown {
		r.line.Plain("   ")
		r.line.putNote(note, NoteMark+OnOneLine(noteWords(note)))
	}
}

func (a *annotated) parameter(function, index int32) *notes.Placed {
	return a.set.Find(notes.Name, notes.Target{On: notes.OnParameter, Function: function, Index: index, Offset: -1})
}

func noteWords(note *notes.Placed) string {
	switch note.Target.On {
	case notes.OnParameter:
		return "a" + strconv.Itoa(int(note.Target.Index)) + ": " + note.Text
	case notes.OnRegister:
		return "r" + strconv.Itoa(int(note.Target.Index)) + ": " + note.Text
	}
	return note.AsComment()
}

func (l *Line) putNote(note *notes.Placed, text string) {
	subject := Subject{}
	if note != nil {
		subject = Subject{Kind: AboutNote, A: note.Number}
	}
	l.Put(Comment, subject, text)
	l.Spans[len(l.Spans)-1].Origin = Users
}
