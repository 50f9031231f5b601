// Package overview lists what an app requires, exports, listens to and contacts. It goes by
// where values come from and not by how they are spelt, and it passes no judgement.
package overview

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/app/apis"
	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/flow"
)

// The kinds of fact that are more than a line of the table of package apis.
const (
	Require = "require"
	Export  = "export"
	IPC     = "ipc"
	Bridge  = "bridge"
	Preload = "preload"
	Listen  = "listen"
	URL     = "url"
	Window  = "window"
	CSP     = "csp"
	Switch  = "switch"
	Process = "process"
	Env     = "env"
	// Unfollowed is a powerful value that goes where it cannot be followed, so that its uses there are missing.
	Unfollowed = "unfollowed"
	// Unread is a file or a function whose code is not known, so that its facts are missing.
	Unread = "unread"
)

// Kinds has all of them, in the order in which they are listed.
var Kinds = []string{
	Require, Export, IPC, Bridge, Preload, Listen, "route", "socket", "deeplink", URL, "update", Window, "page", "navigation",
	"permission", "certificate", CSP, Switch, Process, "worker", "eval", "open", "file", "sql", Env, Unfollowed, Unread,
}

// Fact is one thing that an app does. Its texts are hostile.
type Fact struct {
	Kind string
	// Value is the specifier, name, channel or command. If it is Computed, it is a text with
	// flow.Gap for the parts that are not known, or else the expression.
	Value              string
	Computed, Inferred bool
	// Detail is how it is done, such as "ipcMain.handle".
	Detail string
	// Handler is the function that answers a channel or is exported, if one is known.
	Handler  modules.Place
	Options  []Option  // of a window
	Channels []Channel // that a member of a bridge uses
	At       modules.Place
	// IsFault says of an Unread one that it should have been readable.
	IsFault bool

	// isExpression says that Value spells variables, and note is what Detail has that may.
	isExpression bool
	note         string
	node         *ast.Node
}

// Identity is equal for the same fact in two builds of an app, whatever its variables are called.
func (f Fact) Identity() string {
	value := f.Value
	if f.isExpression || f.Kind == Window {
		value = ""
	}
	for _, option := range f.Options {
		value += option.identity()
	}
	for _, channel := range f.Channels {
		value += "\x00" + channel.Name
	}
	return fmt.Sprintf("%s %q %s", f.Kind, value, f.Detail[:len(f.Detail)-len(f.note)])
}

// Options say what to list.
type Options struct {
	// Secrets keeps the passwords in URLs.
	Secrets bool
	// Own leaves out the packages' facts.
	Own bool
}

// Facts lists the app's own facts by kind, and within a kind in the order of the text. Those of each package follow, and
// last comes what could not be followed or read. It fails only if ctx ends.
func Facts(ctx context.Context, app *modules.App, options Options) (facts []Fact, err error) {
	found, unread, err := modules.Ask(ctx, app, func(analysis *modules.Analysis) ([]Fact, error) {
		return (&survey{Analysis: analysis}).all(), nil
	})
	facts = slices.Concat(found...)
	joinHandlers(facts)
	for _, page := range app.Pages {
		for _, policy := range page.Policies {
			facts = append(facts, Fact{Kind: CSP, Value: policy, Detail: "meta tag", At: modules.PlaceOfFile(page.File)})
		}
	}
	for _, gap := range unread {
		facts = append(facts, Fact{Kind: Unread, Value: gap.Reason, At: gap.At, IsFault: gap.IsFault})
	}
	facts = slices.DeleteFunc(facts, func(f Fact) bool { return options.Own && f.At.Package != "" })
	for i := range facts {
		if !options.Secrets {
			facts[i].Mask()
		}
	}
	kinds := map[string]int{}
	for i, kind := range Kinds {
		kinds[kind] = i
	}
	// The kinds from Unfollowed on are the end of the whole answer.
	section := func(f Fact) int { return max(kinds[f.Kind], kinds[Unfollowed]-1) }
	slices.SortStableFunc(facts, func(a, b Fact) int {
		return cmp.Or(section(a)-section(b), cmp.Compare(a.At.Package, b.At.Package), kinds[a.Kind]-kinds[b.Kind])
	})
	return facts, err
}

// A survey finds the facts of one analysis.
type survey struct {
	*modules.Analysis
	facts   []Fact
	exposed []exposed
	// isSandboxed says that the app calls app.enableSandbox.
	isSandboxed bool
}

const mostFacts = 100_000

func (s *survey) all() []Fact {
	uses := slices.Collect(apis.Uses(s.Analysis.Analysis))
	s.isSandboxed = slices.ContainsFunc(uses, func(use apis.Use) bool { return use.Name == "app.enableSandbox" })
	s.noteRequires()
	for _, unit := range s.Units {
		for _, link := range s.exports(unit) {
			s.add(link.Fact)
		}
	}
	for _, use := range uses {
		s.noteCall(use)
	}
	s.joinBridges(uses)
	s.noteTexts()
	s.noteEnvironment()
	s.noteLosses()
	s.sortByText()
	return withoutRepeats(s.facts)
}

func (s *survey) add(facts ...Fact) { s.facts = append(s.facts, facts...) }

func (s *survey) sortByText() {
	order := map[*ast.Node]int{}
	for _, fact := range s.facts {
		order[fact.node] = 0
	}
	count := 0
	for _, code := range s.Code {
		code.Program.Main.Walk(func(n *ast.Node) bool {
			if _, isWanted := order[n]; isWanted {
				count++
				order[n] = count
			}
			return true
		})
	}
	slices.SortStableFunc(s.facts, func(a, b Fact) int { return order[a.node] - order[b.node] })
	for i := range s.facts {
		s.facts[i].node = nil
	}
}

func withoutRepeats(facts []Fact) []Fact {
	type key struct {
		kind, value, detail string
		handler, at         modules.Place
	}
	seen := map[key]bool{}
	return slices.DeleteFunc(facts, func(f Fact) bool {
		k := key{f.Kind, f.Value, f.Detail, f.Handler, f.At}
		repeated := seen[k]
		seen[k] = true
		return repeated
	})
}

// placed gives a fact its place.
func (s *survey) placed(fact Fact, at flow.Site) Fact {
	fact.At, fact.node = s.Place(at), at.Node
	return fact
}

// An operand is a value that makes a fact: its cell, where it is used, and its expression there, if it has one.
type operand struct {
	cell flow.Cell
	at   flow.Site
	node *ast.Node
}

func argument(c *flow.Call, index int) operand {
	return operand{c.Arg(index), c.Site, c.ArgNode(index)}
}

// texts gives a copy of a fact for each text that an operand may be, and one for whatever else it may be. A text that a
// wrapper's caller supplies is placed at that call.
func (s *survey) texts(fact Fact, of operand) (facts []Fact) {
	values, hasOthers := s.Texts(of.cell), false
	if defined := values.Defined(); len(defined) > 0 {
		values = defined
	}
	for _, v := range values {
		// An empty text among others is where a sum begins.
		if !isReadable(v) || v.Text == "" && len(values) > 1 {
			hasOthers = true
			continue
		}
		known, at := fact, of.at
		known.Value, known.Computed, known.Inferred = v.Text, v.Partial, v.Inferred || fact.Inferred
		if supplier := s.Supplier(of.cell, false); supplier != nil {
			at = supplier.Site
		}
		facts = append(facts, s.placed(known, at))
	}
	if hasOthers {
		fact.Value, fact.Computed, fact.isExpression = s.expression(of), true, true
		facts = append(facts, s.placed(fact, of.at))
	}
	return facts
}

// isReadable is false for a text that says less than its expression would.
func isReadable(v *flow.Value) bool {
	if v.Partial {
		return strings.Trim(strings.ReplaceAll(v.Text, flow.Gap, ""), "/ ") != ""
	}
	return v.Kind == flow.Text || v.IsNumber()
}

// expression spells an operand: by what made its value, if that is in the same function.
func (s *survey) expression(of operand) string {
	made, isKnown := s.Origin(of.cell)
	isExpression := isKnown && made.Node.Kind <= ast.Yield && !made.Node.Is(ast.Property) && !made.Node.Is(ast.Identifier)
	switch {
	case isExpression && made.Frame.Func() == of.at.Frame.Func():
		return s.Excerpt(made)
	case of.node != nil || of.cell == 0:
		return s.Excerpt(flow.Site{Frame: of.at.Frame, Node: of.node})
	}
	return s.Excerpt(of.at)
}
