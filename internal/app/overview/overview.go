// Package overview lists what a program requires, exports, listens to and contacts. It goes by
// where values come from and not by how they are spelt, and it passes no judgement.
package overview

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/app/flow"
	"github.com/jscls/jscls/internal/app/place"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
)

// The kinds of fact.
const (
	Require = "require"
	Export  = "export"
	IPC     = "ipc"
	Bridge  = "bridge"
	Listen  = "listen"
	URL     = "url"
	Window  = "window"
	Process = "process"
	Eval    = "eval"
	Open    = "open"
	Env     = "env"
	// Unread is a function whose code is not known, so that its facts are missing.
	Unread = "unread"
)

// Kinds has them in the order in which they are listed.
var Kinds = []string{Require, Export, IPC, Bridge, Listen, URL, Window, Process, Eval, Open, Env, Unread}

// Fact is one thing that a program does. Its texts are hostile.
type Fact struct {
	Kind string
	// Value is the specifier, name, channel or command. If it is Computed, it is a text with
	// flow.Gap for the parts that are not known, or else the expression.
	Value              string
	Computed, Inferred bool
	// Detail is how it is done, such as "ipcMain.handle".
	Detail string
	// Handler is the function that answers a channel or is exported; -1 if none is known.
	Handler int
	Options []Option // of a window
	place.Place
}

// Survey answers questions about one program. It is not safe for concurrent use.
type Survey struct {
	program *ast.Program
	flow    *flow.Analysis
	printer *printer.Printer
	facts   []Fact
}

// Of reads through a program once.
func Of(program *ast.Program) *Survey { return &Survey{program: program, flow: flow.Of(program)} }

// Facts lists the facts by kind, and within a kind in the order of the text.
func (s *Survey) Facts() []Fact {
	s.facts = nil
	inText := map[*ast.Node]bool{}
	flow.Walk(s.program, func(n, above *ast.Node, in *ast.Function) bool {
		if inText[n] {
			delete(inText, n)
		} else {
			s.noteURL(n, in, inText)
		}
		s.noteEnvironment(n, above, in)
		s.eachRequire(n, in, func(fact Fact, _ *ast.Node) { s.add(fact) })
		if n.Kind == ast.Call || n.Kind == ast.New {
			s.noteCall(n, in)
		}
		return true
	})
	for _, export := range s.Exports() {
		s.add(export.Fact)
	}
	for _, f := range s.program.Functions {
		if f != nil && f.Failure != "" {
			s.add(Fact{Kind: Unread, Value: f.Failure, Handler: -1, Place: place.Place{Function: f.Index, Offset: ast.NoOffset}})
		}
	}
	slices.SortStableFunc(s.facts, func(a, b Fact) int { return cmp.Compare(slices.Index(Kinds, a.Kind), slices.Index(Kinds, b.Kind)) })
	return withoutRepeats(s.facts)
}

func (s *Survey) add(facts ...Fact) { s.facts = append(s.facts, facts...) }

func withoutRepeats(facts []Fact) []Fact {
	type key struct {
		kind, value, detail string
		handler             int
		place.Place
	}
	seen := map[key]bool{}
	return slices.DeleteFunc(facts, func(f Fact) bool {
		k := key{f.Kind, f.Value, f.Detail, f.Handler, f.Place}
		repeated := seen[k]
		seen[k] = true
		return repeated
	})
}

// A use is a node whose value makes a fact, as seen from one call of the wrapper that it may lie in.
type use struct {
	frame *flow.Frame
	place place.Place
}

// uses gives a use for each call of the wrapper that value's parameter belongs to, or else the one at n.
func (s *Survey) uses(value, n *ast.Node, in *ast.Function) (uses []use) {
	for _, frame := range s.flow.Frames(value) {
		if frame.Call != nil {
			uses = append(uses, use{frame, place.Of(frame.Call, frame.In)})
		} else {
			uses = append(uses, use{frame, place.Of(n, in)})
		}
	}
	if uses == nil {
		return []use{{nil, place.Of(n, in)}}
	}
	return uses
}

// texts gives a copy of a fact for each text that value may be, and one for whatever else it may be.
func (s *Survey) texts(fact Fact, value *ast.Node, at use) (facts []Fact) {
	fact.Place = at.place
	other := false
	for _, v := range s.flow.Values(value, at.frame) {
		known := fact
		switch {
		case v.Kind == flow.Text && v.Text != flow.Gap:
			known.Value, known.Computed, known.Inferred = v.Text, v.Partial, v.Inferred
		case v.Node.Is(ast.Number):
			known.Value = printer.Text(v.Node)
		default:
			other = true
			continue
		}
		facts = append(facts, known)
	}
	if other {
		fact.Value, fact.Computed = s.expression(s.flow.Source(value, at.frame)), true
		facts = append(facts, fact)
	}
	return facts
}

// expression is the start of an expression's text.
func (s *Survey) expression(n *ast.Node) string {
	const longest, mostNodes = 100, 300
	if n == nil {
		return "undefined"
	}
	nodes := 0
	ast.Walk(n, func(n *ast.Node) bool {
		nodes += 1 + len(n.Parts())
		return nodes <= mostNodes && n.Kind != ast.Closure
	})
	if nodes > mostNodes {
		return "…"
	}
	if s.printer == nil {
		s.printer = printer.New(s.program)
	}
	text := []rune(strings.TrimSuffix(place.Elided(s.printer, n, s.program.Main), ";"))
	if len(text) > longest {
		return string(text[:longest]) + "…"
	}
	return string(text)
}

// functionOf returns the one function, or class's constructor, among values; or -1.
func functionOf(values flow.Values) int {
	switch values = values.Defined(); {
	case len(values) != 1:
	case values[0].Kind == flow.Function:
		return values[0].Func.Index
	case values[0].Kind == flow.Object && values[0].Node.Func() != nil:
		return values[0].Node.Func().Index
	}
	return -1
}
