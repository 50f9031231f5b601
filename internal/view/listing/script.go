package listing

import (
	"bytes"
	"slices"
	"sort"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/restore/bundle"
)

// Script is a program's printed text, with the ways from the text to the tree and back. It
// is printed once: the user's names and comments are put in as each line is made.
type Script struct {
	*printer.Output
	Program  *ast.Program
	Bundle   *bundle.Bundle // nil unless the program was split into modules
	Bindings map[*ast.Variable]*Binding
	// Parents has the span around each span, or -1.
	Parents []int32
	// Holders has the span that spells each of the cache's functions, or -1. A constructor's is its
	// class only if it is not spelt out.
	Holders []int32
	// lineStarts and lineTokens have each line's first byte and token, and then their ends.
	lineStarts, lineTokens []int32
}

// Binding is where a variable stands in the text.
type Binding struct {
	Tokens      []int32
	Declaration int32 // a token, or -1
	Writes      int32 // assignments apart from declarations
	Style       Style
}

// NewScript prints a program.
func NewScript(program *ast.Program) *Script {
	s := &Script{Program: program, Output: printer.New(program).Program(printer.Options{Tokens: true, ExpressionSpans: true})}
	s.findLines()
	s.findBindings()
	s.linkSpans()
	return s
}

func (s *Script) findLines() {
	lines := bytes.Count(s.Text, []byte("\n"))
	s.lineStarts, s.lineTokens = make([]int32, 1, lines+1), make([]int32, 1, lines+1)
	token := 0
	for at := 0; len(s.lineStarts) <= lines; {
		at += bytes.IndexByte(s.Text[at:], '\n') + 1
		for token < len(s.Tokens) && int(s.Tokens[token].Start) < at {
			token++
		}
		s.lineStarts, s.lineTokens = append(s.lineStarts, int32(at)), append(s.lineTokens, int32(token))
	}
}

func (s *Script) findBindings() {
	s.Bindings = map[*ast.Variable]*Binding{}
	for i := range s.Tokens {
		token := &s.Tokens[i]
		if token.Var == nil {
			continue
		}
		b := s.Bindings[token.Var]
		if b == nil {
			b = &Binding{Declaration: -1, Style: styleOf(token)}
			s.Bindings[token.Var] = b
		}
		switch b.Tokens = append(b.Tokens, int32(i)); {
		case token.Role == printer.Writes:
			b.Writes++
		case token.Role == printer.Declares && b.Declaration < 0:
			b.Declaration = int32(i)
		}
	}
}

func styleOf(token *printer.Token) Style {
	switch {
	case token.Var.Source == ast.Placeholder:
		return Doubtful
	case token.Class == printer.LabelToken:
		return Label
	case token.Class == printer.PropertyToken:
		return Property
	}
	return Register
}

func (s *Script) linkSpans() {
	s.Parents = make([]int32, len(s.Spans))
	s.Holders = slices.Repeat([]int32{-1}, len(s.Program.Functions))
	for i := range s.Spans {
		span, parent := &s.Spans[i], int32(i-1)
		for parent >= 0 && s.Spans[parent].End < span.End {
			parent = s.Parents[parent]
		}
		s.Parents[i] = parent
		if f := HeldBy(span.Node); f != nil && uint(f.Index) < uint(len(s.Holders)) {
			if old := s.Holders[f.Index]; old < 0 || IsClass(s.Spans[old].Node) {
				s.Holders[f.Index] = int32(i)
			}
			for _, parameter := range f.Params {
				ast.EachTarget(parameter, func(n *ast.Node) { s.restyle(n.Var(), Parameter) })
			}
			s.restyle(f.Self, FunctionName)
		}
		s.styleDeclared(span.Node)
	}
}

// IsClass reports whether a node is a class, as a statement or an expression.
func IsClass(n *ast.Node) bool { return n.Is(ast.Class) || n.Is(ast.DeclareClass) }

// HeldBy returns the function that a node spells, or nil. A class has its constructor, and a field its initializer.
func HeldBy(n *ast.Node) *ast.Function {
	if n.Kind == ast.Property && n.Op != ast.Field && n.Op != ast.Init && n.Value().Is(ast.Closure) {
		return n.Value().Func()
	}
	return n.Func()
}

func (s *Script) styleDeclared(n *ast.Node) {
	v := n.Var()
	if n.Kind == ast.Declare {
		v, n = n.Target().Var(), n.Value()
	}
	switch {
	case IsClass(n):
		s.restyle(v, Type)
	case n.Is(ast.DeclareFunction), n.Is(ast.Closure):
		s.restyle(v, FunctionName)
	}
}

func (s *Script) restyle(v *ast.Variable, style Style) {
	if b := s.Bindings[v]; b != nil && b.Style == Register {
		b.Style = style
	}
}

// Weight estimates the bytes that the script and its tree take.
func (s *Script) Weight() int {
	const perToken, perSpan, perBinding = 40 + 4 + 72, 32 + 4 + 96, 400
	return cap(s.Text) + perToken*len(s.Tokens) + perSpan*len(s.Spans) + perBinding*len(s.Bindings)
}

func (s *Script) lineCount() int { return len(s.lineStarts) - 1 }

func (s *Script) lineOf(offset int32) int {
	return sort.Search(s.lineCount(), func(line int) bool { return s.lineStarts[line+1] > offset })
}

// TokenFrom returns the first token that starts at an offset or after it.
func (s *Script) TokenFrom(offset int32) int32 {
	return int32(sort.Search(len(s.Tokens), func(i int) bool { return s.Tokens[i].Start >= offset }))
}

// SpanFrom returns the first span that starts at an offset or after it.
func (s *Script) SpanFrom(offset int32) int32 {
	return int32(sort.Search(len(s.Spans), func(i int) bool { return s.Spans[i].Start >= offset }))
}

// SpanAt returns the innermost span that holds the byte at an offset, or -1.
func (s *Script) SpanAt(offset int32) int32 {
	span := s.SpanFrom(offset+1) - 1
	for span >= 0 && s.Spans[span].End <= offset {
		span = s.Parents[span]
	}
	return span
}

// TextOf returns a token as it was printed.
func (s *Script) TextOf(token int32) []byte { return s.Text[s.Tokens[token].Start:s.Tokens[token].End] }

// Extent returns the text in which all of a function's own nodes lie; nothing if it has none.
func (s *Script) Extent(function int) (start, end int32) {
	holder := s.Holders[function]
	switch {
	case s.Program.Functions[function] == s.Program.Main:
		return 0, int32(len(s.Text))
	case holder < 0:
		return 0, 0
	case s.Spans[holder].Node.Kind == ast.Property && s.Parents[holder] >= 0 && IsClass(s.Spans[s.Parents[holder]].Node) &&
		(s.Spans[holder].Node.Op == ast.Field || s.Spans[holder].Node.Op == ast.StaticBlock):
		holder = s.Parents[holder] // one initializer has all the fields
	}
	return s.Spans[holder].Start, s.Spans[holder].End
}

// SpansOf returns the range of the spans in a function's Extent.
func (s *Script) SpansOf(function int) (first, end int32) {
	start, stop := s.Extent(function)
	return s.SpanFrom(start), s.SpanFrom(stop)
}

// IsTall reports whether a span has more than one line.
func (s *Script) IsTall(span int32) bool {
	return bytes.IndexByte(s.Text[s.Spans[span].Start:s.Spans[span].End], '\n') >= 0
}
