package explore

import (
	"errors"
	"fmt"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/program/notes"
	"github.com/jscls/jscls/internal/view/listing"
)

var (
	errNothingToName    = errors.New("there is no function, class, variable, parameter or unknown built-in here")
	errNothingToComment = errors.New("there is no function or statement here")
	errNotDecompiled    = errors.New("a variable can be renamed only in a cache that can be decompiled")
)

// nameable is something that the user can name.
type nameable struct {
	notes.Target
	shown string // its name now
	about string
	// suggestions are the next best made-up names.
	suggestions []string
}

func (q *query) nameableFunction(function int) nameable {
	shown := q.usersName(function)
	if name, _ := q.FunctionName(&q.Functions[function]); shown == "" {
		shown = q.listing.Heap.Constant(name).Text
	}
	if !ast.IsIdentifier(shown) {
		shown = ""
	}
	return nameable{Target: notes.FunctionTarget(function), shown: shown, about: q.aboutFunction(function)}
}

// aboutFunction leaves the user's own name out, since that is what the note says.
func (q *query) aboutFunction(function int) string {
	if q.decompiled != nil && q.decompiled.labels[function] != "" {
		return "function " + q.decompiled.labels[function]
	}
	return "function " + q.r.Name(function)
}

func (q *query) nameableBuiltIn(index int32) (nameable, error) {
	ref := q.ReadOnlyRefs[index]
	if object := q.Cache.Cache.ReadOnly(decode.Value{Kind: decode.ReadOnlyHeap, N: index}); object.Certainty != decode.Unknown && q.builtIns[index] == "" {
		return nameable{}, fmt.Errorf("this built-in's name is %v, and needs none of yours", object.Certainty)
	}
	return nameable{Target: notes.BuiltInTarget(index), shown: q.builtIns[index], about: fmt.Sprintf("the built-in at page %d, offset %d", ref.Page, ref.Offset)}, nil
}

func (q *query) nameableVariable(v *ast.Variable) (nameable, error) {
	if v == nil {
		return nameable{}, errors.New("this is no variable in the JavaScript: it only carries a value from one instruction to another")
	}
	if v.ReadOnly > 0 && (v.Source == ast.Placeholder || q.builtIns[v.ReadOnly-1] != "") {
		return q.nameableBuiltIn(v.ReadOnly - 1)
	}
	target, err := q.decompiled.tree.TargetOf(v)
	if err != nil {
		return nameable{}, err
	}
	about := q.aboutFunction(int(target.Function))
	if target.On != notes.OnFunction {
		about = map[bool]string{true: "parameter ", false: "variable "}[target.On == notes.OnParameter] + v.String() + " of " + about
	}
	return nameable{target, q.js.Overlay.Name(v), about, q.js.Overlay.Alternatives(v)}, nil
}

func (q *query) nameableNote(note *notes.Placed) (nameable, error) {
	if note.Kind != notes.Name {
		return nameable{}, errNothingToName
	}
	return nameable{Target: note.Target, shown: note.Text, about: note.About}, nil
}

func (q *query) nameableValue(v decode.Value) (nameable, error) {
	switch function := q.FunctionOf(v); {
	case v.Kind == decode.ReadOnlyHeap:
		return q.nameableBuiltIn(v.N)
	case function >= 0:
		return q.nameableFunction(function), nil
	}
	return nameable{}, errNothingToName
}

func (q streamView) nameAt(s spot) (nameable, error) {
	switch subject := q.widen(s); subject.Kind {
	case listing.AboutTag:
		return q.nameableValue(q.Tags[subject.A].Value())
	case listing.AboutValue:
		return q.nameableValue(subject.Value())
	}
	return nameable{}, errNothingToName
}

func (q codeView) nameAt(at spot) (nameable, error) {
	var v *ast.Variable
	register, isRegister := q.registerAt(at)
	switch s := q.widen(at.Subject); {
	case !isRegister && s.Kind == listing.AboutFunction:
		return q.nameableFunction(int(s.A)), nil
	case !isRegister && s.Kind == listing.AboutValue:
		return q.nameableValue(s.Value())
	case !isRegister && s.Kind != listing.AboutVariable:
		return nameable{}, errNothingToName
	case q.js == nil:
		return nameable{}, errNotDecompiled
	case isRegister:
		v = q.registerVariable(register)
	default:
		v = q.slotVariable(s.A, s.B)
	}
	return q.nameableVariable(v)
}

func (q javaScriptView) nameAt(s spot) (nameable, error) {
	if s.Kind != listing.AboutToken {
		return nameable{}, errNothingToName
	}
	token := &q.js.Tokens[s.A]
	switch n := token.Node; {
	case token.Var != nil:
		return q.nameableVariable(token.Var)
	case n.Is(ast.String) && n.Has(ast.ReadOnly) && (n.Has(ast.Unresolved) || q.builtIns[n.ReadOnlyRef()] != ""):
		return q.nameableBuiltIn(n.ReadOnlyRef())
	case q.functionWritten(s.A) != nil:
		return q.nameableFunction(q.functionWritten(s.A).Index), nil
	case token.Class == printer.PropertyToken:
		return nameable{}, errors.New("a property cannot be renamed, since the program looks it up by name; a method can be given a name of yours where it is defined")
	}
	return nameable{}, errNothingToName
}

func (q streamView) commentAt(s spot) (notes.Target, error) {
	if function := q.functionOn(s.line); function >= 0 {
		return notes.FunctionTarget(function), nil
	}
	return notes.Target{}, errNothingToComment
}

func (q codeView) commentAt(s spot) (notes.Target, error) {
	switch a := q.anchorAt(s.line, s); {
	case a.function < 0:
		return notes.Target{}, errNothingToComment
	case len(a.offsets) > 0:
		return notes.InstructionTarget(a.function, a.offsets[0]), nil
	default:
		return notes.FunctionTarget(a.function), nil
	}
}

func (q javaScriptView) commentAt(s spot) (notes.Target, error) {
	if s.line < q.js.HeadLines() {
		return notes.Target{}, errNothingToComment
	}
	if note := q.js.NoteOn(s.line); note != nil && note.Kind == notes.Comment {
		return note.Target, nil
	}
	offset := q.firstWord(s.line)
	if s.Kind == listing.AboutToken {
		offset = q.js.Tokens[s.A].Start
	}
	for span := q.js.SpanAt(offset); span >= 0; span = q.js.Parents[span] {
		n := q.js.Spans[span].Node
		if n.Kind == ast.Declare && n.Value().Is(ast.Closure) {
			return notes.FunctionTarget(n.Value().Func().Index), nil
		}
		// A class whose constructor is spelt out is a statement, so that each can have a comment.
		if f := listing.HeldBy(n); f != nil && n.Op != ast.Field && q.js.Holders[f.Index] == span {
			return notes.FunctionTarget(f.Index), nil
		}
		if n.Kind.IsStatement() && n.Kind != ast.Block {
			return q.statementTarget(span)
		}
	}
	if int(offset) >= len(q.js.Text) || q.js.Text[offset] == '\n' {
		return notes.Target{}, errNothingToComment
	}
	return notes.FunctionTarget(q.js.Program.Main.Index), nil
}

// statementTarget falls back on the first statement inside one that has no instruction of its own, such as `try`.
func (q javaScriptView) statementTarget(span int32) (notes.Target, error) {
	const mostTries = 16
	outer := &q.js.Spans[span]
	for i := span; int(i) < len(q.js.Spans) && i < span+mostTries && q.js.Spans[i].Start < outer.End; i++ {
		at := &q.js.Spans[i]
		if existing := q.js.Overlay.Statements[at.Node]; len(existing) > 0 {
			return existing[0].Target, nil
		}
		if first, ok := q.decompiled.tree.InstructionOf(at.Node); ok && at.Func == outer.Func {
			return first, nil
		}
	}
	return notes.Target{}, errors.New("no instruction stands for this statement, so a comment would have nothing in the cache to hold on to: put it on the next one")
}
