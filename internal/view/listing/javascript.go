package listing

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/program/notes"
)

// JavaScript is the layout of the JavaScript view: a line of links, and then a script with the user's notes.
type JavaScript struct {
	*Script
	Overlay  *notes.Overlay
	builtIns map[int32]string
	comments []commentLine // in order
	view     View
	cutting  sync.Once
	cuts     *cuts
}

// commentLine is a line of the user's, before a line of the script.
type commentLine struct {
	before, indent int32
	text           string
	note           *notes.Placed // nil in the legend
}

const scriptHeadLines = 1

// With lays notes on a script. It takes no longer than one pass over the spans.
func (s *Script) With(view View, set *notes.Set, overlay *notes.Overlay) *JavaScript {
	js := &JavaScript{Script: s, view: view, Overlay: overlay, builtIns: set.BuiltIns()}
	for function, list := range overlay.Functions {
		if holder := s.Holders[function]; holder >= 0 {
			js.addComments(s.Spans[holder].Start, list)
		} else {
			js.addComments(0, list)
		}
	}
	for i := 0; i < len(s.Spans) && len(overlay.Statements) > 0; i++ {
		if span := &s.Spans[i]; span.Node.Kind.IsStatement() {
			js.addComments(span.Start, overlay.Statements[span.Node])
		}
	}
	slices.SortStableFunc(js.comments, func(a, b commentLine) int {
		return cmp.Or(cmp.Compare(a.before, b.before), cmp.Compare(b.note.Kind, a.note.Kind), cmp.Compare(a.note.Number, b.note.Number))
	})
	for line := range strings.Lines(overlay.Legend(set)) {
		js.comments = append(js.comments, commentLine{before: int32(s.lineCount()), text: line})
	}
	return js
}

func (js *JavaScript) addComments(offset int32, list []*notes.Placed) {
	if len(list) == 0 {
		return
	}
	line := js.lineOutsideTemplates(js.lineOf(offset))
	rest := js.Text[js.lineStarts[line]:]
	indent := max(slices.IndexFunc(rest, func(b byte) bool { return b != ' ' }), 0)
	for _, note := range list {
		for text := range strings.Lines(note.AsComment()) {
			js.comments = append(js.comments, commentLine{int32(line), int32(indent), text, note})
		}
	}
}

// lineOutsideTemplates goes up from a line that starts inside a template, where a comment would become text.
func (s *Script) lineOutsideTemplates(line int) int {
	for span := s.SpanAt(s.lineStarts[line]); span >= 0; {
		switch at := &s.Spans[span]; {
		case (at.Node.Kind == ast.Template || at.Node.Kind == ast.TaggedTemplate) && at.Start < s.lineStarts[line]:
			line = s.lineOf(at.Start)
			span = s.SpanAt(s.lineStarts[line])
		case at.Node.Kind.IsStatement() && at.Start >= s.lineStarts[line]:
			return line
		default:
			span = s.Parents[span]
		}
	}
	return line
}

// View implements Layout, as do the next three.
func (js *JavaScript) View() View { return js.view }

// HeadLines counts the line of links.
func (*JavaScript) HeadLines() int { return scriptHeadLines }

// Paging is Counted, since the text is there already.
func (*JavaScript) Paging() Paging { return Counted }

// LinesUpTo counts the user's comments too.
func (js *JavaScript) LinesUpTo(limit int) int {
	return min(scriptHeadLines+js.lineCount()+len(js.comments), limit)
}

// LineOf returns the line of the view that shows the byte at an offset of the script.
func (js *JavaScript) LineOf(offset int32) int {
	line := js.lineOf(offset)
	return scriptHeadLines + line + sort.Search(len(js.comments), func(i int) bool { return int(js.comments[i].before) > line })
}

// scriptLine returns the line of the script that a line of the view shows, or comments on.
func (js *JavaScript) scriptLine(n int) (line int, comment *commentLine) {
	n -= scriptHeadLines
	i := sort.Search(len(js.comments), func(i int) bool { return int(js.comments[i].before)+i >= n })
	if i < len(js.comments) && int(js.comments[i].before)+i == n {
		comment = &js.comments[i]
	}
	return n - i, comment
}

// Offsets returns the part of the script that a line of the view shows, or comments on.
func (js *JavaScript) Offsets(n int) (start, end int32) {
	line, _ := js.scriptLine(n)
	return js.lineStarts[min(max(line, 0), js.lineCount())], js.lineStarts[min(max(line+1, 0), js.lineCount())]
}

// NoteOn returns the note that a line of the view is, or nil.
func (js *JavaScript) NoteOn(n int) *notes.Placed {
	if _, comment := js.scriptLine(n); comment != nil {
		return comment.note
	}
	return nil
}

// LineOfNote returns the first line of a note that is shown as a comment.
func (js *JavaScript) LineOfNote(note *notes.Placed) (int, bool) {
	i := slices.IndexFunc(js.comments, func(c commentLine) bool { return c.note == note })
	if i < 0 {
		return 0, false
	}
	return scriptHeadLines + int(js.comments[i].before) + i, true
}

func (js *JavaScript) render(r *Renderer, n int) {
	l := &r.line
	line, comment := js.scriptLine(n)
	switch {
	case n < scriptHeadLines && js.view == RestoredView:
		r.viewLinks(toCompiled, toCode, toStream)
	case n < scriptHeadLines:
		r.viewLinks(toCode, toStream)
	case comment != nil:
		l.Plain(strings.Repeat(" ", int(comment.indent)))
		l.putNote(comment.note, strings.TrimRight("// "+NoteMark+safetext.Line(strings.TrimRight(comment.text, "\r\n")), " "))
	default:
		at := js.lineStarts[line]
		for i := js.lineTokens[line]; i < js.lineTokens[line+1]; i++ {
			l.Text = append(l.Text, js.Text[at:js.Tokens[i].Start]...)
			js.putToken(l, i)
			at = js.Tokens[i].End
		}
		l.Text = append(l.Text, js.Text[at:js.lineStarts[line+1]-1]...)
	}
}

func (js *JavaScript) putToken(l *Line, i int32) {
	token, text, subject := &js.Tokens[i], js.TextOf(i), Subject{Kind: AboutToken, A: i}
	style, origin := js.look(token)
	after := ""
	if given, ok := js.Overlay.Names[token.Var]; ok && given.Name != token.Var.Name {
		if token.Shorthand {
			after = js.keepKey(l, i)
		}
		text = []byte(given.Name)
	}
	start := len(l.Text)
	l.Text = append(l.Text, text...)
	l.Spans = append(l.Spans, Span{int32(start), int32(len(l.Text)), style, origin, subject})
	l.Plain(after)
}

// keepKey spells out the key that a shorthand would lose with its name, and returns what must follow the name.
func (js *JavaScript) keepKey(l *Line, token int32) (after string) {
	key, around := string(js.TextOf(token)), js.SpanAt(js.Tokens[token].Start)
	switch {
	case around >= 0 && js.Spans[around].Node.Kind == ast.Export:
		return " as " + key
	case around >= 0 && js.Spans[around].Node.Kind == ast.Import:
		l.Plain(key + " as ")
	default:
		l.Plain(key + ": ")
	}
	return ""
}

func (js *JavaScript) look(token *printer.Token) (Style, Origin) {
	switch {
	case token.Var != nil:
		return js.Bindings[token.Var].Style, js.OriginOf(token.Var)
	case token.Node == nil:
	case token.Class == printer.PropertyToken || token.Class == printer.StringToken || token.Class == printer.NumberToken:
		style, origin := Property, js.OriginOfLeaf(token.Node)
		switch {
		case token.Node.Has(ast.Unresolved):
			style = Doubtful
		case token.Class != printer.PropertyToken && origin == Own:
			style = Uncoloured
		case token.Class == printer.StringToken:
			style = String
		case token.Class == printer.NumberToken:
			style = Number
		case js.Text[token.End] == '(':
			style = FunctionName
		}
		return style, origin
	}
	return Uncoloured, Own
}

// OriginOf says whose word a variable's name is.
func (js *JavaScript) OriginOf(v *ast.Variable) Origin {
	given, isRenamed := js.Overlay.Names[v]
	switch {
	case given.Note != nil, js.builtIns[v.ReadOnly-1] != "", v.Source == ast.FromUser:
		return Users
	case isRenamed, v.Source == ast.MadeUp, v.Source == ast.Placeholder:
		return MadeUp
	case v.Source == ast.InferredName:
		return Inferred
	}
	return Own
}

// OriginOfLeaf says whose word a string, a key or a number is.
func (js *JavaScript) OriginOfLeaf(n *ast.Node) Origin {
	switch {
	case n.Has(ast.ByUser), n.Kind == ast.String && n.Has(ast.ReadOnly) && js.builtIns[n.ReadOnlyRef()] != "":
		return Users
	case n.Has(ast.Unresolved):
		return MadeUp
	case n.Has(ast.Inferred):
		return Inferred
	}
	return Own
}
