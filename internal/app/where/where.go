// Package where leads from a place in a stack trace to the code there.
package where

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/app/place"
	"github.com/jscls/jscls/internal/cache/source"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
)

// Hit is the instruction at a position.
type Hit struct {
	place.Place
	// Exact says that V8 could have printed the position for this cache. Otherwise the
	// instruction is the nearest before it, or the function has no positions.
	Exact bool
}

// Find looks a position up in the cache's tables. The loaders of bytenode and electron-vite give
// V8 a stand-in for the source that is one long line. If V8 had the real source, file must be that.
func Find(c *decode.Cache, p Position, file *source.File) (Hit, error) {
	position := p.Column - 1
	switch {
	case file != nil:
		position = file.Offset(source.Position{Line: p.Line - 1, Column: p.Column - 1})
	case p.Line != 1:
		return Hit{}, fmt.Errorf("%v is not on line 1: a cache keeps no line breaks, so a trace with other lines needs the source", p)
	}
	if len(c.Functions) == 0 {
		return Hit{}, errors.New("the cache has no functions")
	}
	if length := c.Header.SourceLength; length >= 0 && position > length {
		return Hit{}, fmt.Errorf("%v lies past the end of the source, which has %d characters: the trace is of another cache", p, length)
	}
	// Functions are in source order, so the last that holds the position is the innermost.
	nearest, innermost := Hit{Place: place.Place{Offset: ast.NoOffset}}, true
	var code decode.Code
	for i := len(c.Functions) - 1; i >= 0; i-- {
		f := &c.Functions[i]
		if i > 0 && (position < int(f.Start) || position > int(f.End)) {
			continue
		}
		c.Disassemble(i, &code)
		before := decode.SourcePosition{Offset: ast.NoOffset, Position: -1}
		for _, entry := range code.SourcePositions() {
			if int(entry.Position) <= position && entry.Position >= before.Position {
				before = entry
			}
		}
		hit := Hit{place.Place{Function: i, Offset: before.Offset}, int(before.Position) == position}
		if hit.Exact {
			return hit, nil
		}
		if innermost && position < int(f.End) {
			nearest, innermost = hit, false
		}
	}
	return nearest, nil
}

// Code is the statement around an instruction, on one line, without the bodies that it holds.
type Code struct {
	Text string
	// Start and End are the bytes of Text that stand for the instruction; they are equal if none do.
	Start, End int
}

// CodeAt gives the statement at a place, or the function's heading if it has no offset.
func CodeAt(program *ast.Program, p *printer.Printer, at place.Place) Code {
	f := program.Functions[at.Function]
	target, statement := nodeAt(program, p, at)
	if target == nil {
		if holder := p.Holder(f); holder != nil {
			return Code{Text: place.Elided(p, holder, f.Parent)}
		}
		return Code{}
	}
	const wide = 1 << 20
	out := p.Node(statement, cmp.Or(f, program.Main), printer.Options{Tokens: true, Width: wide, Elide: func(*ast.Function) bool { return true }})
	start, end := markOf(out.Tokens, target)
	var code Code
	lineStart := 0
	for line := range bytes.Lines(out.Text) {
		holdsMark := lineStart <= start && start < lineStart+len(line)
		if trimmed := bytes.TrimSpace(line); holdsMark || !hasBody(statement) {
			if code.Text != "" {
				code.Text += " "
			}
			if holdsMark {
				code.Start = len(code.Text) + max(0, start-lineStart-bytes.Index(line, trimmed))
				code.End = code.Start + end - start
			}
			code.Text += string(trimmed)
		}
		lineStart += len(line)
	}
	return code.shortened()
}

// shortened keeps what is around the mark, as one statement can be a table of any size.
func (c Code) shortened() Code {
	const around = 200
	boundary := func(at int) int {
		for at < len(c.Text) && !utf8.RuneStart(c.Text[at]) {
			at++
		}
		return at
	}
	if end := boundary(min(c.End, c.Start+around) + around); end < len(c.Text) {
		c.Text, c.End = c.Text[:end]+"…", min(c.End, end)
	}
	if c.Start > around {
		cut := boundary(c.Start - around)
		c.Text, c.Start, c.End = "…"+c.Text[cut:], c.Start-cut+len("…"), c.End-cut+len("…")
	}
	return c
}

func hasBody(statement *ast.Node) bool {
	for _, kid := range statement.Parts() {
		if kid.Is(ast.Block) || kid.Is(ast.Case) {
			return true
		}
	}
	return false
}

// markOf finds the token that best shows a node: the name of a property or of what is called.
func markOf(tokens []printer.Token, n *ast.Node) (start, end int) {
	if n.Kind == ast.Call {
		n = n.Callee()
	}
	if n.Kind == ast.Member && (n.Key().Kind == ast.String || n.Key().Kind == ast.PrivateName) {
		n = n.Key()
	}
	for ; n != nil; n = n.First() {
		for _, token := range tokens {
			if token.Node == n {
				return int(token.Start), int(token.End)
			}
		}
	}
	return 0, 0
}

// nodeAt finds the node of an instruction, or else of the next that has one, or else of the last.
func nodeAt(program *ast.Program, p *printer.Printer, at place.Place) (target, statement *ast.Node) {
	if at.Offset == ast.NoOffset {
		return nil, nil
	}
	isBetter := func(n *ast.Node) bool {
		switch offset := n.Origin.Offset; {
		case !n.Origin.IsKnown() || int(n.Origin.Function) != at.Function || n.Kind == ast.Block:
			return false
		case target == nil:
			return true
		case offset == target.Origin.Offset:
			// The registers that a call or an operator reads have its offset too.
			return target.Kind.IsStatement() || len(n.Parts()) > 0
		case target.Origin.Offset < at.Offset:
			return offset > target.Origin.Offset
		default:
			return at.Offset <= offset && offset < target.Origin.Offset
		}
	}
	// Restoring merges some functions into others, and then all is looked through.
	f := program.Functions[at.Function]
	var visit func(n, around *ast.Node)
	visitFunction := func(f *ast.Function) {
		for _, parameter := range f.Params {
			visit(parameter, nil)
		}
		visit(f.Body, nil)
	}
	visit = func(n, around *ast.Node) {
		if n == nil {
			return
		}
		isLoopHeading := around != nil && around.Kind != ast.Block && n.Kind == ast.Declare
		if around == nil || n.Kind.IsStatement() && !isLoopHeading || n.IsOp(ast.Property, ast.Field) {
			around = n
		}
		if isBetter(n) {
			target, statement = n, around
		}
		for _, part := range n.Parts() {
			visit(part, around)
		}
		if f == nil && n.SpellsFunction() {
			visitFunction(n.Func())
		}
	}
	if f != nil && f.Body == nil {
		visit(p.Holder(f), nil) // the class that has an initializer's fields
	} else {
		visitFunction(cmp.Or(f, program.Main))
	}
	return target, statement
}
