// Package place says where something is in a decompiled cache, and what to call the function there.
package place

import (
	"bytes"
	"cmp"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/names"
)

// Place is an instruction.
type Place struct {
	Function int   // in Cache.Functions
	Offset   int32 // in its bytecode, or ast.NoOffset for the function as a whole
}

// Of is the place of a node: its own offset, or else that of the first node below it that has one.
func Of(n *ast.Node, in *ast.Function) Place {
	p := Place{in.Index, ast.NoOffset}
	ast.Walk(n, func(n *ast.Node) bool {
		if p.Offset == ast.NoOffset {
			p.Offset = n.Origin.Offset
		}
		return p.Offset == ast.NoOffset && n.Func() == nil
	})
	return p
}

// Names are what people call the functions of a program. They are hostile text.
type Names struct {
	program *ast.Program
	labels  []string
}

// NamesOf labels the functions of a program.
func NamesOf(program *ast.Program) Names {
	return Names{program, names.Labels(program)}
}

// The names of the code outside all functions, and of a function that nothing names.
const (
	TopLevel  = "(top level)"
	Anonymous = "(anonymous)"
)

// Name is the function's own name or the user's for it, and for one without either its label.
func (n Names) Name(function int) string {
	return cmp.Or(n.own(function), n.labels[function], Anonymous)
}

// Label prefers a name that says more, such as Command.parse for parse.
func (n Names) Label(function int) string { return cmp.Or(n.labels[function], n.Name(function)) }

func (n Names) own(function int) string {
	f := n.program.Functions[function]
	switch {
	case f == n.program.Main || function == 0:
		return TopLevel
	case f == nil:
		return ""
	}
	return f.Name
}

// Elided is the text of a node on one line, with the bodies of its functions left out.
func Elided(p *printer.Printer, n *ast.Node, in *ast.Function) string {
	const wide = 1 << 20
	text := p.Node(n, in, printer.Options{Width: wide, Elide: func(*ast.Function) bool { return true }}).Text
	var line []byte
	for part := range bytes.Lines(text) {
		line = append(append(line, bytes.TrimSpace(part)...), ' ')
	}
	return string(bytes.TrimSpace(line))
}
