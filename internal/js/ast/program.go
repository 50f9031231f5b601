package ast

// Program is a whole cache or script.
type Program struct {
	Form ProgramForm
	// Main has the statements of the file. For CommonJS it is the wrapper, and its
	// parameters are in scope without being printed.
	Main *Function
	// Header is the comments at the top: what is unknown or inferred in the text.
	Header []*Node
	// Functions is indexed like the cache's. It has nil for one that is not in the tree.
	Functions []*Function
	// Source is the text that the program was parsed from; nil if it was decompiled.
	Source *SourceText
	// SourceSize is the length of the text that was compiled or parsed; 0 if it is not known.
	SourceSize int
}

// ProgramForm is how a program's text is to be loaded.
type ProgramForm uint8

// The forms.
const (
	Script ProgramForm = iota
	CommonJS
	Module
)

// WrapperParameters are the names of the parameters of a CommonJS program's Main.
var WrapperParameters = []string{"exports", "require", "module", "__filename", "__dirname"}

// Function is a function, a method, or the top level.
type Function struct {
	// Index is its place in Program.Functions. One that a transform makes has the index of the
	// function that it was made from.
	Index  int
	Parent *Function // the one whose text holds it: see Program.Relink
	Name   string    // its `name`, unless that is computed when it is created
	// Self is the name in a named function expression; nil otherwise.
	Self                    *Variable
	Arrow, Async, Generator bool
	Strict                  bool
	UseStrict               bool    // its body begins with the directive, which is not in Body
	Params                  []*Node // Identifier, pattern, Default or Spread
	Body                    *Node   // a Block; nil for a class's default constructor or field initializer
	// Failure says why it was given up. Body is then a Comment and a Throw.
	Failure string
	// Warning says why its text may not do what its bytecode does. It is printed as a comment.
	Warning string
}

// Relink sets Functions and each Parent anew, after functions have moved, come or gone. Of the
// functions that share an Index, Functions gets the outermost.
func (p *Program) Relink() {
	clear(p.Functions)
	var link func(f, parent *Function)
	var below func(n *Node, in *Function)
	note := func(f, parent *Function) {
		f.Parent = parent
		if uint(f.Index) < uint(len(p.Functions)) && p.Functions[f.Index] == nil {
			p.Functions[f.Index] = f
		}
	}
	link = func(f, parent *Function) {
		note(f, parent)
		for _, param := range f.Params {
			below(param, f)
		}
		below(f.Body, f)
	}
	below = func(n *Node, in *Function) {
		if f := n.Func(); n.SpellsFunction() {
			link(f, in)
		} else if f != nil {
			note(f, in)
		}
		for _, part := range n.Parts() {
			below(part, in)
		}
	}
	if wrapped := p.Main.Parent; wrapped != nil {
		note(wrapped, nil)
	}
	link(p.Main, p.Main.Parent)
}

// SpellsFunction reports whether the parameters and body of a node's Func are written at the node.
func (n *Node) SpellsFunction() bool { return n.Is(Closure) || n.Is(DeclareFunction) }

// IsMethod reports whether a node is a method, an accessor or a static block.
func (n *Node) IsMethod() bool {
	return n.Is(Property) && n.Op != Init && n.Op != Field && n.Op != NoOp && n.Value().Is(Closure)
}
