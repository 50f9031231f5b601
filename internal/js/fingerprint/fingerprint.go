// Package fingerprint describes code by what survives every build: its strings, keys, numbers, globals and shape.
package fingerprint

import (
	"crypto/sha256"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
)

// Digest stands for one feature. It is long enough that nobody can choose a string with another's digest.
type Digest uint64

// Class is the sort of a feature.
type Class uint8

// The classes. A key is Text, since `a["b"]` and `a.b` are one.
const (
	Text Class = iota
	Global
	Number
	Pattern

	classBits = 2
)

// Of returns the digest of a feature.
func Of(class Class, text string) Digest {
	sum := sha256.Sum256([]byte(text))
	return Digest(binary.LittleEndian.Uint64(sum[:])<<classBits | uint64(class))
}

// Class is that of the feature.
func (d Digest) Class() Class { return Class(d & (1<<classBits - 1)) }

// Set is sorted, and has each digest once.
type Set []Digest

// NewSet sorts digests in place.
func NewSet(digests []Digest) Set {
	slices.Sort(digests)
	return slices.Clip(slices.Compact(digests))
}

// Has reports whether the set has a digest.
func (s Set) Has(d Digest) bool {
	_, found := slices.BinarySearch(s, d)
	return found
}

// Shape is how a function is called, in as far as minifiers keep that.
type Shape uint8

// The parts of a shape. The low bits count the parameters.
const (
	mostParameters Shape = 7
	Async          Shape = 1 << (iota + 2)
	Generator
	IsClass
	// IsMethod says that no variable can hold it, so that no minifier moves its code to a caller.
	IsMethod
)

// Feature is one string, key, number, pattern or global at its place.
type Feature struct {
	Digest Digest
	Text   string
	Node   *ast.Node
	// IsLink says that it is `require`, or what that is given. A bundler keeps those only for what it leaves outside.
	IsLink bool
}

// Print describes a function without those in it, a class without its methods, or code outside any of those.
type Print struct {
	// Node spells the function or class; nil for code outside any.
	Node   *ast.Node
	Parent *Print
	// Variable is the one that it is declared as, if any.
	Variable *ast.Variable
	Shape    Shape
	// IsCalledAtOnce says that it is the callee where it stands.
	IsCalledAtOnce bool
	// Features leaves out the links.
	Features Set
	// Deep is one digest of its features and of those of all that is in it.
	Deep Digest

	code  []*ast.Node
	inner []Digest
}

// Walk visits its nodes, without those of the functions in it.
func (p *Print) Walk(visit func(*ast.Node)) {
	for _, code := range p.code {
		ast.Walk(code, func(n *ast.Node) bool {
			visit(n)
			return !n.SpellsFunction()
		})
	}
}

// Reader takes prints of the code of one program.
type Reader struct {
	require *ast.Variable
	digests [1 << classBits]map[string]Digest
	// OnName, if set, is told of each use of a variable that is no global, and of the node around that.
	OnName func(in *Print, name, parent *ast.Node)
}

// NewReader returns a reader for a program.
func NewReader(program *ast.Program) *Reader {
	r := &Reader{}
	if index := slices.Index(ast.WrapperParameters, "require"); program.Form == ast.CommonJS && index < len(program.Main.Params) {
		r.require = program.Main.Params[index].Var()
	}
	for class := range r.digests {
		r.digests[class] = map[string]Digest{}
	}
	return r
}

// Digest is Of, but remembers.
func (r *Reader) Digest(class Class, text string) Digest {
	d, isKnown := r.digests[class][text]
	if !isKnown {
		d = Of(class, text)
		r.digests[class][text] = d
	}
	return d
}

// Seen returns the digest of each feature of a class that the reader has met, by its text.
func (r *Reader) Seen(class Class) map[string]Digest { return r.digests[class] }

// Read returns the print of some code, and then those of the functions and classes in it, outer ones first.
func (r *Reader) Read(code ...*ast.Node) []*Print {
	prints := []*Print{{code: code}}
	for next := 0; next < len(prints); next++ {
		p := prints[next]
		w := walker{Reader: r, print: p, onName: r.OnName, onInner: func(inner *Print) { prints = append(prints, inner) }}
		w.onFeature = func(f Feature) {
			if !f.IsLink {
				p.Features = append(p.Features, f.Digest)
			}
		}
		w.all(p.code, p.Node)
		p.Features = NewSet(p.Features)
	}
	for _, p := range slices.Backward(prints) {
		all := NewSet(append(p.inner, p.Features...))
		for _, d := range all {
			p.Deep = (p.Deep ^ d) * 0x9e3779b97f4a7c15
		}
		if p.inner = nil; p.Parent != nil {
			p.Parent.inner = append(p.Parent.inner, all...)
		}
	}
	return prints
}

// Features goes through those of a print at each of their places, links included.
func (r *Reader) Features(p *Print, visit func(Feature)) {
	w := walker{Reader: r, print: p, onFeature: visit, onInner: func(*Print) {}}
	w.all(p.code, p.Node)
}

type walker struct {
	*Reader
	print     *Print
	onFeature func(Feature)
	onInner   func(*Print)
	onName    func(in *Print, name, parent *ast.Node)
}

func (w *walker) all(list []*ast.Node, parent *ast.Node) {
	for _, n := range list {
		w.node(n, parent)
	}
}

func (w *walker) add(class Class, text string, n *ast.Node, isLink bool) {
	if text != "" {
		w.onFeature(Feature{w.Digest(class, text), text, n, isLink})
	}
}

func (w *walker) isRequire(n *ast.Node) bool {
	return n.Is(ast.Identifier) && (n.Var() == w.require || n.IsGlobal("require"))
}

func (w *walker) node(n, parent *ast.Node) {
	switch {
	case n == nil, n.Is(ast.Comment), n.Is(ast.Specifier):
	case n.SpellsFunction():
		w.function(n, parent)
	case n.Is(ast.Class), n.Is(ast.DeclareClass):
		w.class(n, parent)
	case n.Is(ast.String):
		if !n.Has(ast.Unresolved) {
			w.add(Text, n.Text(), n, false)
		}
	case n.Is(ast.Number):
		// Small ones come and go with a minifier's tests and sums.
		if size := math.Abs(n.Num()); size > 2 && !math.IsInf(size, 1) {
			w.add(Number, ast.NumberText(size), n, false)
		}
	case n.Is(ast.RegExp):
		if !n.Pattern().Has(ast.Unresolved) {
			w.add(Pattern, strings.ReplaceAll(n.Pattern().Text(), `\/`, "/"), n, false)
		}
	case n.Is(ast.Identifier):
		w.name(n, parent)
	case n.Is(ast.Import), n.Is(ast.Export):
		w.link(n.Source())
	case n.Is(ast.Call) && w.isRequire(n.Callee()) && n.Arg(0).Is(ast.String), n.Is(ast.ImportCall) && n.Arg(0).Is(ast.String):
		w.add(Global, "require", n, true)
		w.link(n.Arg(0))
		w.all(n.Args()[1:], n)
	case n.IsOp(ast.Binary, ast.Add), n.Is(ast.Template):
		w.concatenation(n)
	case isTypeTest(n):
		w.all(slices.DeleteFunc(slices.Clone(n.Parts()), func(part *ast.Node) bool { return part.Is(ast.String) }), n)
	default:
		w.all(n.Parts(), n)
	}
}

// isTypeTest recognises `typeof x === "undefined"`, which minifiers spell in several ways.
func isTypeTest(n *ast.Node) bool {
	isWord := func(side *ast.Node) bool { return side.IsString("undefined") || side.IsString("u") }
	isTypeOf := n.Left().IsOp(ast.Unary, ast.TypeOf) || n.Right().IsOp(ast.Unary, ast.TypeOf)
	return n.Is(ast.Binary) && isTypeOf && (isWord(n.Left()) || isWord(n.Right()))
}

func (w *walker) link(name *ast.Node) {
	if name != nil && !name.Has(ast.Unresolved) {
		w.add(Text, strings.TrimPrefix(name.Text(), "node:"), name, true)
	}
}

func (w *walker) name(n, parent *ast.Node) {
	switch v := n.Var(); {
	case w.isRequire(n):
		w.add(Global, "require", n, true)
	case !v.Global:
		if w.onName != nil {
			w.onName(w.print, n, parent)
		}
	case v.Source != ast.Placeholder && !isSpelling(v.Name):
		w.add(Global, v.Name, n, false)
	}
}

// isSpelling reports whether a global is a literal, or a name that is local in CommonJS.
func isSpelling(name string) bool {
	return name == "NaN" || name == "Infinity" || name == "undefined" || name == "arguments" || slices.Contains(ast.WrapperParameters, name)
}

// concatenation joins the strings that stand side by side, as V8 and minifiers do.
func (w *walker) concatenation(n *ast.Node) {
	var text strings.Builder
	var first *ast.Node
	flush := func() {
		w.add(Text, text.String(), first, false)
		text.Reset()
	}
	var piece func(part, parent *ast.Node)
	piece = func(part, parent *ast.Node) {
		switch {
		case part.IsOp(ast.Binary, ast.Add), part.Is(ast.Template):
			for _, inner := range part.Parts() {
				piece(inner, part)
			}
		case part.Is(ast.String) && !part.Has(ast.Unresolved):
			if text.Len() == 0 {
				first = part
			}
			text.WriteString(part.Text())
		default:
			flush()
			w.node(part, parent)
		}
	}
	piece(n, nil)
	flush()
}

func shapeOf(f *ast.Function) (shape Shape) {
	shape = Shape(min(len(f.Params), int(mostParameters)))
	if f.Async {
		shape |= Async
	}
	if f.Generator {
		shape |= Generator
	}
	return shape
}

func (w *walker) begin(n, parent *ast.Node) *Print {
	p := &Print{Node: n, Parent: w.print, IsCalledAtOnce: parent.Callee() == n || parent.HasKey("call") && parent.Object() == n}
	if n.Kind.IsStatement() {
		p.Variable = n.Var()
	} else if isHeld := parent.Is(ast.Declare) || parent.IsOp(ast.Assign, ast.NoOp); isHeld && parent.Target().Is(ast.Identifier) {
		p.Variable = parent.Target().Var()
	}
	return p
}

func (w *walker) function(n, parent *ast.Node) {
	p, f := w.begin(n, parent), n.Func()
	if p.Shape, p.code = shapeOf(f), append(slices.Clone(f.Params), f.Body); parent.IsMethod() {
		p.Shape |= IsMethod
	}
	w.onInner(p)
}

// class takes the constructor and the fields as one, since transpilers move those into that.
func (w *walker) class(n, parent *ast.Node) {
	p := w.begin(n, parent)
	p.Shape, p.code = IsClass, []*ast.Node{n.Heritage()}
	for _, member := range n.Members() {
		if f := member.Value().Func(); member.IsMethod() && f == n.Func() {
			p.code = append(append(p.code, f.Params...), f.Body)
		} else {
			p.code = append(p.code, member)
		}
	}
	w.onInner(p)
}
