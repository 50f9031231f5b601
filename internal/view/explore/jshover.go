package explore

import (
	"fmt"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/program/notes"
	"github.com/jscls/jscls/internal/view/listing"
)

func paragraphs(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "\n\n")
}

func (q javaScriptView) explainToken(i int32) string {
	token := &q.js.Tokens[i]
	switch {
	case token.Var != nil:
		return q.explainVariable(token.Var)
	case token.Node == nil || token.Node.Kind == ast.Comment:
		return ""
	}
	if f := q.functionWritten(i); f != nil {
		return paragraphs(q.leafOrigin(token.Node), q.explainFunction(f.Index))
	}
	return paragraphs(q.explainProperty(i), q.leafOrigin(token.Node), q.explainDecoded(token.Node), q.instructionOf(token))
}

func (q javaScriptView) explainVariable(v *ast.Variable) string {
	b, held := q.js.Bindings[v], q.decompiled.tree.Holds(v)
	name, comment, verdict := q.nameOf(v), "", ""
	heading := q.sortOf(v, b) + " " + name
	if held >= 0 {
		if comment, verdict = q.usersComment(held), q.explainVerdict(held); b.Style == listing.FunctionName {
			heading = "function " + name + "(" + q.parameters(q.js.Program.Functions[held]) + ")"
		}
	}
	uses := len(b.Tokens)
	if b.Declaration >= 0 {
		uses--
	}
	return paragraphs(safetext.Block("js", []string{heading}), comment, q.explainLoader(v), q.variableOrigin(v),
		fmt.Sprintf("%s Uses: %d.", q.home(v), uses), verdict)
}

func (q javaScriptView) nameOf(v *ast.Variable) string {
	if given, ok := q.js.Overlay.Names[v]; ok {
		return given.Name
	}
	return string(q.js.TextOf(q.js.Bindings[v].Tokens[0]))
}

func (q javaScriptView) parameters(f *ast.Function) string {
	const mostShown = 12
	var names []string
	for _, n := range f.Params[:min(len(f.Params), mostShown)] {
		before := ""
		if n.Kind == ast.Spread {
			before = "..."
		}
		if n.Kind == ast.Spread || n.Kind == ast.Default {
			n = n.First()
		}
		if q.js.Bindings[n.Var()] != nil {
			names = append(names, before+q.nameOf(n.Var()))
		} else {
			names = append(names, before+map[bool]string{true: "[…]", false: "{…}"}[n.Kind == ast.ArrayPattern])
		}
	}
	if len(f.Params) > mostShown {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}

func (q javaScriptView) sortOf(v *ast.Variable, b *listing.Binding) string {
	if words, ok := map[listing.Style]string{
		listing.Type: "class", listing.Parameter: "(parameter)", listing.Label: "(label)", listing.Property: "(private member)",
	}[b.Style]; ok {
		return words
	}
	if b.Declaration < 0 {
		return map[bool]string{true: "(global)", false: "(supplied)"}[v.Global]
	}
	for span := q.js.SpanAt(q.js.Tokens[b.Declaration].Start); span >= 0; span = q.js.Parents[span] {
		if n := q.js.Spans[span].Node; n.Kind == ast.Declare {
			return n.Op.String()
		} else if n.Kind.IsStatement() {
			break
		}
	}
	return "(variable)"
}

const (
	unknownBuiltIn = "**Unknown.** This name is in the runtime's read-only heap and not in the cache, and what is shown only stands in for it. " +
		"Choose the runtime that made the cache, or rename it to give it a name of your own."
	inferredBuiltIn = "**Inferred.** This is in the runtime's read-only heap and not in the cache. It follows from other builds of the same V8."
	usersBuiltIn    = "**Your name** for a built-in. The real one is in the runtime's read-only heap, and is not known."
)

func (q javaScriptView) variableOrigin(v *ast.Variable) string {
	given, isRenamed := q.js.Overlay.Names[v]
	reason := ""
	if v.Reason != "" {
		reason = " Why this one: " + safetext.Code(v.Reason) + "."
	}
	switch {
	case given.Note != nil && v.Source == ast.FromCache:
		return "**Your name.** The cache calls it " + safetext.Code(v.Name) + "."
	case given.Note != nil:
		return "**Your name.** The cache does not keep the real one."
	case q.js.OriginOf(v) == listing.Users:
		return usersBuiltIn
	case v.Source == ast.Placeholder:
		return unknownBuiltIn
	case v.Source == ast.InferredName && v.ReadOnly == 0 && reason != "":
		return "**Inferred name.** The cache does not keep the real one." + reason
	case v.Source == ast.InferredName:
		return inferredBuiltIn
	case isRenamed || v.Source == ast.MadeUp:
		return "**Made-up name.** The cache does not keep the real one." + reason
	}
	return "**The cache's own name.**"
}

func (q javaScriptView) leafOrigin(n *ast.Node) string {
	return map[listing.Origin]string{listing.Users: usersBuiltIn, listing.MadeUp: unknownBuiltIn, listing.Inferred: inferredBuiltIn}[q.js.OriginOfLeaf(n)]
}

// home says where V8 keeps a variable.
func (q *query) home(v *ast.Variable) string {
	key := v.Key
	if key.Kind == ast.NoKey && !v.Global && q.isRestored() {
		return "Restoring has made it, and the bytecode has no such variable."
	}
	if key.Function < 0 || int(key.Function) >= len(q.Functions) {
		return "It is looked up by name."
	}
	of := safetext.Code(q.label(int(key.Function)))
	switch key.Kind {
	case ast.Parameter:
		return fmt.Sprintf("It is `a%d` of %s.", key.Index, of)
	case ast.Register:
		return fmt.Sprintf("It is `r%d` of %s.", key.Index, of)
	case ast.Slot:
		return fmt.Sprintf("It is slot %d of a context of %s.", key.Index, of)
	case ast.Cell:
		return fmt.Sprintf("It is cell %d of the module.", key.Index)
	case ast.Temporary:
		return "It stands for a value that V8 keeps in the accumulator."
	}
	return "It belongs to " + of + "."
}

func (q javaScriptView) explainProperty(i int32) string {
	token := &q.js.Tokens[i]
	if token.Class != printer.PropertyToken {
		return ""
	}
	text := safetext.Block("js", []string{"(property) " + string(q.js.TextOf(i))})
	if q.js.OriginOfLeaf(token.Node) == listing.Own && !token.Node.Has(ast.Decoded) {
		text += "\n\n**The cache's own name.**"
	}
	return text
}

// instructionOf shows the instruction that does the work of a token's node, or of the expression around it.
func (q javaScriptView) instructionOf(token *printer.Token) string {
	origin := token.Node.Origin
	if span := q.js.SpanAt(token.Start); !origin.IsKnown() && span >= 0 {
		origin = q.js.Spans[span].Node.Origin
	}
	if !origin.IsKnown() {
		return ""
	}
	function := int(origin.Function)
	i := q.r.Code(function).InstructionAt(origin.Offset)
	if i < 0 {
		return ""
	}
	instruction := safetext.Code(string(q.r.Instruction(function, i)))
	return fmt.Sprintf("%s at offset %d of %s.", instruction, origin.Offset, safetext.Code(q.label(function))) + q.instructionSource(function, i)
}

func (q *query) usersComment(function int) string {
	return quoted(q.notes.Text(notes.Comment, notes.FunctionTarget(function)))
}

// quoted shows the user's text as text: a notes file may have come from anyone.
func quoted(text string) string {
	if text == "" {
		return ""
	}
	return safetext.Block("js", strings.Split("// "+listing.NoteMark+strings.ReplaceAll(text, "\n", "\n// "), "\n"))
}

func (q *query) explainNote(note *notes.Placed) string {
	return paragraphs("**Your "+string(note.Kind)+"**, kept in "+safetext.Code(q.store.Paths()[0])+".", quoted(note.Text))
}

// slotVariable returns the variable in a slot of a ScopeInfo; nil if the JavaScript has none.
func (q *query) slotVariable(scope, slot int32) *ast.Variable {
	var code decode.Code
	for v := range q.js.Bindings {
		if key := v.Key; (key.Kind == ast.Slot || key.Kind == ast.Cell) && key.Index == slot && key.Function >= 0 &&
			(notes.Target{Function: key.Function, Offset: key.Offset}).Scope(q.Cache.Cache, &code) == scope {
			return v
		}
	}
	// A captured parameter is keyed as a parameter.
	if s := q.listing.Heap.Scope(decode.ObjectValue(int(scope))); s != nil && uint(slot) < uint(len(s.Slots)) && s.Slots[slot].Parameter >= 0 {
		for i := range q.Functions {
			if q.Functions[i].Scope == decode.ObjectValue(int(scope)) {
				return q.parameterVariable(i, int32(s.Slots[slot].Parameter))
			}
		}
	}
	return nil
}

func (q *query) parameterVariable(function int, index int32) *ast.Variable {
	f := q.js.Program.Functions[function]
	if f == nil || int(index) >= len(f.Params) {
		return nil
	}
	if n := f.Params[index]; n.Kind == ast.Default {
		return n.Target().Var()
	}
	return f.Params[index].Var()
}
