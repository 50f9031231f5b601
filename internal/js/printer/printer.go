// Package printer lays a JavaScript tree out as text, with tokens that lead back to its nodes.
package printer

import "github.com/jscls/jscls/internal/js/ast"

// Printer prints a program or its parts. It reads names anew each time, and may be used
// from several goroutines while the tree does not change.
type Printer struct {
	program *ast.Program
	holders map[*ast.Function]*ast.Node
	hidden  hiddenGlobals
	nodes   int
}

// hiddenGlobals says which of the names that literals are spelt with may mean something else.
type hiddenGlobals struct{ undefined, nan, infinity, regExp bool }

// Options say how to print. The zero value gives the plain text.
type Options struct {
	// Tokens asks for the Tokens and Spans of the Output.
	Tokens bool
	// ExpressionSpans asks for a Span of every expression and pattern too, but for a leaf, which
	// has its Token.
	ExpressionSpans bool
	// Indent is the level, of two spaces each, at which the text stands.
	Indent int
	// Width is the column at which lines are broken; 0 means 80.
	Width int
	// Elide says whether to print `{ /* … */ }` for a function's body.
	Elide func(*ast.Function) bool
	// StatementComment and FunctionComment give the user's comment to put before one, or "".
	StatementComment func(statement *ast.Node, in *ast.Function) string
	FunctionComment  func(*ast.Function) string
}

// Output is printed text. Every line ends with a newline.
type Output struct {
	Text   []byte
	Tokens []Token // in order; none crosses a line, and most punctuation has none
	Spans  []Span  // in order of Start, outer first
}

// Token leads from some text back to the tree.
type Token struct {
	// Node is what the token belongs to. Its At is in Func's bytecode. A call has its `(`, a
	// computed member its `[`, and a name after a dot is the String. It is nil for "use strict"
	// and for the comment of a function that has no node.
	Node       *ast.Node
	Func       *ast.Function
	Var        *ast.Variable // if the token names one
	Start, End int32         // in Text
	Class      TokenClass
	Role       Role
	// Shorthand says that the name is also a key, as in `{ a }` and `import { a }`.
	Shorthand bool
}

// TokenClass is what a token is to be coloured as.
type TokenClass uint8

// The classes of token.
const (
	KeywordToken TokenClass = iota
	OperatorToken
	PunctuationToken
	VariableToken
	PropertyToken // a key, or a private name
	LabelToken
	StringToken
	NumberToken
	RegExpToken
	CommentToken
	UserCommentToken
)

// Role is what a token does with its variable or key.
type Role uint8

// The roles.
const (
	Reads Role = iota
	Writes
	Declares
)

// Span is the text of a statement, a class member, an object's method or a Closure, without
// the indentation and comments before it and the newline after it.
type Span struct {
	Node       *ast.Node
	Func       *ast.Function // the one that Node is in
	Start, End int32
	Indent     int32 // of its first line
}

// New looks through a finished program once.
func New(program *ast.Program) *Printer {
	p := &Printer{program: program, holders: make(map[*ast.Function]*ast.Node, len(program.Functions))}
	program.Main.Walk(p.survey)
	return p
}

func (p *Printer) survey(n *ast.Node) bool {
	holds := n.Func()
	p.nodes++
	switch {
	case n.Kind == ast.With:
		p.hidden = hiddenGlobals{true, true, true, true}
	case n.Kind == ast.Property && n.IsMethod():
		holds = n.Value().Func()
	case n.Kind == ast.Class || n.Kind == ast.DeclareClass:
		for _, member := range n.Parts() {
			if member.Is(ast.Property) && member.Func() != nil {
				p.holders[member.Func()] = n
			}
		}
	}
	if holds != nil {
		if old := p.holders[holds]; old == nil || n.IsMethod() && n.Op != ast.StaticBlock {
			p.holders[holds] = n
		}
		p.hidden.note(holds.Self)
	}
	p.hidden.note(n.Var())
	return true
}

func (h *hiddenGlobals) note(v *ast.Variable) {
	if v == nil || v.Global {
		return
	}
	switch v.Name {
	case "undefined":
		h.undefined = true
	case "NaN":
		h.nan = true
	case "Infinity":
		h.infinity = true
	case "RegExp":
		h.regExp = true
	}
}

// Holder is the node that spells a function: a Closure, a DeclareFunction, a method's
// Property, or the class of a default constructor or field initializer. It is nil for Main.
func (p *Printer) Holder(f *ast.Function) *ast.Node { return p.holders[f] }

// Program prints the whole file.
func (p *Printer) Program(options Options) *Output {
	w := p.newWriter(p.program.Main, options)
	if options.Elide == nil {
		const bytesPerNode = 10 // a little more than is usual, to spare a copy
		w.out.Text = make([]byte, 0, bytesPerNode*p.nodes)
		if options.Tokens {
			w.out.Tokens = make([]Token, 0, p.nodes)
		}
	}
	w.program(p.program)
	return w.finish()
}

// Function prints a function as it stands in the program: see Holder.
func (p *Printer) Function(f *ast.Function, options Options) *Output {
	if f == p.program.Main {
		return p.Program(options)
	}
	holder := p.holders[f]
	if holder == nil {
		holder = ast.NewClosure(f)
	}
	return p.Node(holder, f.Parent, options)
}

// Node prints a statement, a class member or an expression of a function.
func (p *Printer) Node(n *ast.Node, in *ast.Function, options Options) *Output {
	w := p.newWriter(in, options)
	w.statements([]*ast.Node{n})
	return w.finish()
}

// Print gives the text of a program.
func Print(program *ast.Program) []byte { return New(program).Program(Options{}).Text }

// Text gives the text of a node of any tree, finished or not, for dumps and messages.
func Text(n *ast.Node) string {
	text := new(Printer).Node(n, nil, Options{}).Text
	return string(text[:max(len(text)-1, 0)])
}
