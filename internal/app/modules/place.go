package modules

import (
	"strings"

	"github.com/jscls/jscls/internal/app/place"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/program/notes"
)

// Place is somewhere in an app. It holds on to no tree. The zero value is nowhere.
type Place struct {
	File *File
	// Place is an instruction of a cache, or an offset in a script. Its Function is -1 for a whole file.
	place.Place
	// Object is that function's number in a cache, or -1.
	Object int32
	// Line and Column count from 1 in a script, and are 0 in a cache.
	Line, Column int
	// Name and Label are those of the function around it in the restored text. They are hostile.
	Name, Label string
	// Package is "" for the app's own code, and for a package's that is modified.
	Package string
}

// PlaceOfFile is a whole file.
func PlaceOfFile(f *File) Place {
	return Place{File: f, Place: place.Place{Function: -1, Offset: ast.NoOffset}, Object: -1, Package: f.Package()}
}

// PlaceOfFunction is a whole function, by its index.
func (c *Code) PlaceOfFunction(function int) Place {
	return c.place(place.Place{Function: function, Offset: ast.NoOffset}, function)
}

// PlaceOf is that of a node in a function: its own origin, or else the first one below it.
func (c *Code) PlaceOf(n *ast.Node, in *ast.Function) Place {
	at := place.Place{Function: in.Index, Offset: ast.NoOffset}
	ast.Walk(n, func(n *ast.Node) bool {
		if at.Offset == ast.NoOffset && n.Origin.IsKnown() {
			at = place.Place{Function: int(n.Origin.Function), Offset: n.Origin.Offset}
		}
		return at.Offset == ast.NoOffset && n.Func() == nil
	})
	return c.place(at, in.Index)
}

func (c *Code) place(at place.Place, around int) Place {
	p := Place{File: c.File, Place: at, Object: -1, Package: c.PackageAt(at)}
	if p.Name, p.Label = c.NamesOf(around); c.Cache != nil {
		p.Object = c.Cache.Functions[at.Function].Object
	} else if source := c.Program.Source; at.Offset == ast.NoOffset {
		p.Line, p.Column = source.Position(source.Starts[at.Function])
	} else {
		p.Line, p.Column = source.Position(at.Offset)
	}
	return p
}

// PackageAt names the package that an instruction or a function belongs to, or is "".
func (c *Code) PackageAt(at place.Place) string {
	if installed := c.Package(); installed != "" {
		return installed
	}
	found := c.Bundle().PackageOf(at.Function)
	if at.Offset != ast.NoOffset {
		found = c.Bundle().PackageAt(ast.Origin{Function: int32(at.Function), Offset: at.Offset})
	}
	if found == nil {
		return ""
	}
	return found.Name
}

// NamesOf gives a function's name and its most telling one.
func (c *Code) NamesOf(function int) (name, label string) {
	const longest = 200
	c.naming.Do(func() { c.names = place.NamesOf(c.Program.Program) })
	name, label = shortened(c.names.Name(function), longest), shortened(c.names.Label(function), longest)
	if c.Notes != nil {
		if given := c.Notes.Text(notes.Name, notes.FunctionTarget(function)); given != "" {
			label = "✎ " + shortened(given, longest)
		}
	}
	return name, label
}

func shortened(text string, longest int) string {
	if len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return text
}

// Printer prints the code's JavaScript. It is not safe for concurrent use.
func (c *Code) Printer() *printer.Printer {
	if c.printer == nil {
		c.printer = printer.New(c.Program.Program)
	}
	return c.printer
}

// Excerpt is the start of a node's text, on one line.
func (c *Code) Excerpt(n *ast.Node) string {
	const longest, mostNodes = 100, 300
	if n == nil {
		return "undefined"
	}
	nodes := 0
	ast.Walk(n, func(n *ast.Node) bool {
		nodes += 1 + len(n.Parts())
		return nodes <= mostNodes && n.Kind != ast.Closure
	})
	switch {
	case n.Is(ast.Property) || n.Is(ast.Default):
		name, _ := n.KeyName()
		return strings.TrimPrefix(name+": ", ": ") + c.Excerpt(n.Value())
	case n.Is(ast.Spread):
		return "..." + c.Excerpt(n.Operand())
	case nodes > mostNodes && n.Callee() != nil:
		return c.Excerpt(n.Callee()) + "(…)"
	case nodes > mostNodes || n.Kind > ast.Yield:
		return "…"
	}
	return shortened(strings.TrimSuffix(place.Elided(c.Printer(), n, c.Program.Main), ";"), longest)
}
