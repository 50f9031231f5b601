package explore

import (
	"bytes"
	"context"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/program/notes"
	"github.com/jscls/jscls/internal/view/listing"
)

// javaScriptView is the text of its query's form.
type javaScriptView struct{ *query }

func openJavaScript(q *query, view listing.View) View {
	if q.forms[view].js == nil {
		return nil
	}
	other := *q
	other.form = q.forms[view]
	return javaScriptView{&other}
}

func (q javaScriptView) layout() listing.Layout    { return q.js }
func (javaScriptView) hints(Page, int, int) []Hint { return nil }

func (q javaScriptView) tokenTarget(token int32) target {
	return target{view: q.js.View(), line: q.js.LineOf(q.js.Tokens[token].Start), subject: listing.Subject{Kind: listing.AboutToken, A: token}}
}

func (q javaScriptView) tokenTargets(tokens []int32) []target {
	targets := make([]target, len(tokens))
	for i, token := range tokens {
		targets[i] = q.tokenTarget(token)
	}
	return targets
}

// functionName points at the name that a function is written under, or else at its first word.
func (q javaScriptView) functionName(function int) (target, bool) {
	js := q.js
	if js.Program.Functions[function] == js.Program.Main {
		return target{view: q.js.View(), line: min(js.HeadLines(), js.LinesUpTo(2)-1)}, true
	}
	holder := js.Holders[function]
	if holder < 0 {
		return target{}, false
	}
	span := &js.Spans[holder]
	first := js.TokenFrom(span.Start)
	if b := js.Bindings[q.decompiled.tree.Variable(notes.FunctionTarget(function))]; b != nil && b.Declaration >= 0 {
		return q.tokenTarget(b.Declaration), true
	}
	const wordsBeforeKey = 4 // static async * [
	for i := first; span.Node.Kind == ast.Property && int(i) < len(js.Tokens) && i <= first+wordsBeforeKey; i++ {
		if js.Tokens[i].Node == span.Node.Key() {
			return q.tokenTarget(i), true
		}
	}
	if key, ok := q.decompiled.words.keyOf[function]; ok {
		return q.tokenTarget(key), true
	}
	return q.tokenTarget(min(first, int32(len(js.Tokens)-1))), true
}

func (q javaScriptView) definitions(ctx context.Context, s spot) []target {
	if s.Kind != listing.AboutToken {
		return nil
	}
	token := &q.js.Tokens[s.A]
	if b := q.js.Bindings[token.Var]; b != nil {
		if b.Declaration < 0 {
			return q.tokenTargets(q.writesOf(b))
		}
		return []target{q.tokenTarget(b.Declaration)}
	}
	switch {
	case token.Class == printer.PropertyToken && token.Role != printer.Reads && !q.isInPattern(token):
		return []target{q.tokenTarget(s.A)}
	case token.Class == printer.PropertyToken:
		return q.tokenTargets(q.definersOf(ctx, token.Node))
	case token.Node.Is(ast.This):
		return q.constructorOf(q.classAround(token.Start))
	case token.Node.Is(ast.Super):
		if parent := q.js.Bindings[q.classAround(token.Start).Heritage().Var()]; parent != nil && parent.Declaration >= 0 {
			return []target{q.tokenTarget(parent.Declaration)}
		}
	}
	return nil
}

func (q javaScriptView) isInPattern(key *printer.Token) bool {
	span := q.js.SpanAt(key.Start)
	if span >= 0 && q.js.Spans[span].Node.Kind == ast.Property {
		span = q.js.Parents[span]
	}
	return span >= 0 && q.js.Spans[span].Node.Kind == ast.ObjectPattern
}

// definersOf returns the tokens of the members that declare a property which is read or, if none does, of its assignments.
func (q javaScriptView) definersOf(ctx context.Context, key *ast.Node) []int32 {
	values, err := q.values(ctx, q.decompiled)
	if err != nil || !key.Is(ast.String) {
		return nil
	}
	var members, assignments []int32
	for _, i := range q.decompiled.words.byText[key.Text()] {
		for _, definer := range values.definers[key] {
			switch token := &q.js.Tokens[i]; {
			case token.Node != definer.Key() && (!token.Shorthand || token.Node != definer.Value()):
			case definer.Kind == ast.Property:
				members = append(members, i)
			default:
				assignments = append(assignments, i)
			}
		}
	}
	if members != nil {
		return members
	}
	return assignments
}

func (q javaScriptView) classAround(offset int32) *ast.Node {
	for span := q.js.SpanAt(offset); span >= 0; span = q.js.Parents[span] {
		if n := q.js.Spans[span].Node; listing.IsClass(n) {
			return n
		}
	}
	return nil
}

func (q javaScriptView) constructorOf(class *ast.Node) []target {
	if class == nil || class.Func() == nil {
		return nil
	}
	return only(q.functionName(class.Func().Index))
}

// writesOf serves a global, which is defined where it is assigned to, if anywhere.
func (q javaScriptView) writesOf(b *listing.Binding) (writes []int32) {
	for i := 0; len(writes) < min(int(b.Writes), mostDefinitions); i++ {
		if q.js.Tokens[b.Tokens[i]].Role == printer.Writes {
			writes = append(writes, b.Tokens[i])
		}
	}
	return writes
}

// uses goes by scope for what has a variable. A property or a string has only its text to go by.
func (q javaScriptView) uses(s spot, scope useScope) []target {
	if s.Kind != listing.AboutToken {
		return nil
	}
	var tokens []int32
	switch token := &q.js.Tokens[s.A]; {
	case token.Var != nil:
		tokens = q.js.Bindings[token.Var].Tokens
	case token.Node.Is(ast.String):
		tokens = q.decompiled.words.byText[token.Node.Text()]
	}
	if !scope.withDeclaration {
		tokens = slices.DeleteFunc(slices.Clone(tokens), func(i int32) bool { return q.js.Tokens[i].Role == printer.Declares })
	}
	return q.tokenTargets(tokens)
}

// firstWord returns the offset in the script at which a line's text begins.
func (q javaScriptView) firstWord(line int) int32 {
	start, end := q.js.Offsets(line)
	return end - int32(len(bytes.TrimLeft(q.js.Text[start:end], " ")))
}

func (q javaScriptView) functionOn(line int) int {
	if line < q.js.HeadLines() {
		return -1
	}
	return q.functionAt(q.firstWord(line))
}

// functionAt returns the innermost function whose text holds an offset.
func (q javaScriptView) functionAt(offset int32) int {
	span := q.js.SpanAt(offset)
	if span < 0 {
		return q.js.Program.Main.Index
	}
	if n := q.js.Spans[span].Node; listing.HeldBy(n) != nil && !listing.IsClass(n) {
		return listing.HeldBy(n).Index
	}
	return q.js.Spans[span].Func.Index
}

func (q javaScriptView) spanBlock(page Page, span int) (Block, bool) {
	at := &q.js.Spans[span]
	return q.block(page, q.js.LineOf(at.Start), q.js.LineOf(max(at.End-1, at.Start))+1)
}

// folds has the widest span that starts on each row. A closing bracket's row stays in sight.
func (q javaScriptView) folds(page Page) (folds []Block) {
	firstLine, endLine := q.pages(page.View).Span(page.Number)
	start, _ := q.js.Offsets(firstLine)
	_, end := q.js.Offsets(endLine - 1)
	for i, last := q.js.SpanFrom(start), q.js.SpanFrom(end); i < last; i++ {
		at := &q.js.Spans[i]
		if !q.js.IsTall(i) {
			continue
		}
		block, ok := q.spanBlock(page, int(i))
		if closing := q.js.LineOf(at.End - 1); closing < endLine && bytes.IndexByte([]byte("}])"), q.js.Text[q.firstWord(closing)]) >= 0 {
			block.Last--
		}
		if ok && block.Last > block.First && (len(folds) == 0 || folds[len(folds)-1].First < block.First) {
			folds = append(folds, block)
		}
	}
	return folds
}

func (x *decompiled) findOutlined() {
	for i := range x.Spans {
		if n := x.Spans[i].Node; listing.HeldBy(n) != nil && n.Op != ast.Field {
			x.outlined = append(x.outlined, int32(i))
		}
	}
}

func (q javaScriptView) outline(page Page) []*Symbol {
	var tree outline
	for _, span := range q.decompiled.outlined {
		block, ok := q.spanBlock(page, int(span))
		if !ok {
			continue
		}
		at := &q.js.Spans[span]
		symbol := q.functionSymbol(listing.HeldBy(at.Node).Index)
		symbol.Block, symbol.end = block, at.End
		switch {
		case listing.IsClass(at.Node):
			symbol.Kind = ClassSymbol
		case at.Node.Kind == ast.Property:
			symbol.Kind = MethodSymbol
			if class := q.js.Parents[span]; class >= 0 && q.js.Spans[class].Node.Func() == listing.HeldBy(at.Node) {
				symbol.Name = "constructor"
			}
		}
		tree.add(symbol, func(open *Symbol) bool { return at.Start < open.end })
	}
	return tree.roots
}

// NodeAt returns the token at a position of the JavaScript view.
func (d *Document) NodeAt(page Page, position Position) (printer.Token, bool) {
	q := d.beginIn(page.View)
	defer q.end()
	if s, ok := q.spotAt(page, position); ok && s.Kind == listing.AboutToken {
		return q.js.Tokens[s.A], true
	}
	return printer.Token{}, false
}

// LocationsOf returns where a view of the JavaScript, if it is ready, has a variable: its declaration first.
func (d *Document) LocationsOf(view listing.View, v *ast.Variable) (found []Location) {
	q := d.beginIn(view)
	defer q.end()
	if q.js == nil || q.js.Bindings[v] == nil {
		return nil
	}
	b := q.js.Bindings[v]
	for _, token := range b.Tokens[:min(len(b.Tokens), mostReferences)] {
		if found = append(found, q.locate(javaScriptView{q}.tokenTarget(token))); token == b.Declaration {
			found[0], found[len(found)-1] = found[len(found)-1], found[0]
		}
	}
	return found
}

// LocationsOfNodes returns where a view of the JavaScript, if it is ready, has the first token of each node's own.
func (d *Document) LocationsOfNodes(view listing.View, nodes ...*ast.Node) map[*ast.Node]Location {
	q := d.beginIn(view)
	defer q.end()
	wanted, found := map[*ast.Node]bool{}, map[*ast.Node]Location{}
	for _, n := range nodes {
		wanted[n] = true
	}
	for i := 0; q.js != nil && i < len(q.js.Tokens) && len(wanted) > 0; i++ {
		if n := q.js.Tokens[i].Node; wanted[n] {
			found[n] = q.locate(javaScriptView{q}.tokenTarget(int32(i)))
			delete(wanted, n)
		}
	}
	return found
}
