// Package trace lists the ways from an app's outside input to what is powerful. It gives no verdict.
package trace

import (
	"cmp"
	"context"
	"slices"

	"github.com/jscls/jscls/internal/app/apis"
	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/app/overview"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/flow"
)

// Sinks are the kinds of sink.
var Sinks = []string{"process", "eval", "open", "file", "url", "sql"}

// Step is one place on a flow. Its texts are hostile.
type Step struct {
	// What is "source", "passed", "returned", "stored", "joined", "through", "thrown", "sink" or "check"; or, for an input that
	// is not followed, where it goes.
	What string
	// Text is the start of the code there.
	Text string
	At   modules.Place
}

// Flow is a shortest way from one input to one call. Its texts are hostile.
type Flow struct {
	// Source is the channel, route, scheme or event, and SourceKind the kind of fact that registers it.
	Source, SourceKind string
	// Sink is one of Sinks, and Detail the function, such as "child_process.exec".
	Sink, Detail string
	// Inferred says that the source or the sink goes by a method's name alone.
	Inferred bool
	// Package is "" unless all the steps are in packages.
	Package string
	// Steps begin with the source and end with the sink.
	Steps []Step
	// Checks are the conditions on the input that come before a step.
	Checks []Step
}

// Unfollowed is a place where input goes out of sight.
type Unfollowed struct {
	Step
	Sources []string
}

// Result is all that was found, the app's own first.
type Result struct {
	// Sources counts the handlers of outside input.
	Sources    int
	Flows      []Flow
	Unfollowed []Unfollowed
	Unread     []modules.Unread
	// Reached is the code of Options.From.
	Reached []Function
}

// Options say what to trace.
type Options struct {
	// From, if set, is the one source to trace.
	From string
	// Own leaves out what lies wholly in packages, and Secrets keeps the passwords in URLs.
	Own, Secrets bool
}

// Of traces an app. It fails only if ctx ends.
func Of(ctx context.Context, app *modules.App, options Options) (*Result, error) {
	parts, unread, err := modules.Ask(ctx, app, func(analysis *modules.Analysis) (Result, error) {
		t := &tracer{Analysis: analysis, Options: options}
		err := t.run(ctx)
		return t.result, err
	})
	result := &Result{Unread: unread}
	for _, part := range parts {
		result.Sources += part.Sources
		result.Flows, result.Unfollowed = append(result.Flows, part.Flows...), append(result.Unfollowed, part.Unfollowed...)
		result.Unread, result.Reached = append(result.Unread, part.Unread...), append(result.Reached, part.Reached...)
	}
	if options.Own {
		result.Flows = slices.DeleteFunc(result.Flows, func(f Flow) bool { return f.Package != "" })
		result.Unfollowed = slices.DeleteFunc(result.Unfollowed, func(u Unfollowed) bool { return u.At.Package != "" })
		result.Unread = slices.DeleteFunc(result.Unread, func(u modules.Unread) bool { return u.At.Package != "" })
	}
	slices.SortStableFunc(result.Flows, func(a, b Flow) int {
		return cmp.Or(cmp.Compare(a.Package, b.Package), slices.Index(Sinks, a.Sink)-slices.Index(Sinks, b.Sink), cmp.Compare(a.Source, b.Source))
	})
	slices.SortStableFunc(result.Unfollowed, func(a, b Unfollowed) int { return cmp.Compare(a.At.Package, b.At.Package) })
	return result, err
}

type tracer struct {
	*modules.Analysis
	Options
	result Result

	graph *flow.Influence
	// Each target of the graph is a sink, or a place where input is lost.
	sinks map[int]apis.Use
	lost  map[int]loss

	flows      map[flowKey]bool
	unfollowed map[lossKey]int // in result.Unfollowed
}

type flowKey struct {
	source, sink string
	from, to     *ast.Node
}

func (t *tracer) run(ctx context.Context) error {
	uses := slices.Collect(apis.Uses(t.Analysis.Analysis))
	sources := t.sources(uses)
	if t.result.Sources = countOf(sources); len(sources) == 0 {
		return nil
	}
	t.flows, t.unfollowed = map[flowKey]bool{}, map[lossKey]int{}
	t.aim(uses)
	for _, from := range sources {
		if err := ctx.Err(); err != nil {
			return err
		}
		hits, isWhole := t.graph.Search(from.cells, from.sender)
		for _, hit := range hits {
			if sink, isSink := t.sinks[hit.Target]; isSink {
				t.noteFlow(from, sink, hit)
			} else if lost := t.lost[hit.Target]; !t.graph.Reaches(lost.into) {
				t.noteLoss(from, lost)
			}
		}
		if !isWhole {
			reason := "the input of " + from.name + " goes to too many places to follow to the end"
			t.result.Unread = append(t.result.Unread, modules.Unread{At: t.Place(from.at), Reason: reason, IsFault: true})
		}
	}
	if t.From != "" {
		t.result.Reached = append(t.result.Reached, t.reached(sources)...)
	}
	return nil
}

// A source is one registration of a handler.
type source struct {
	apis.Use
	name  string
	at    flow.Site
	cells []flow.Cell
	// sender has the event of an IPC message. It is no input, but a condition on it is a check.
	sender []flow.Cell
}

func (t *tracer) sources(uses []apis.Use) (sources []source) {
	for _, use := range uses {
		if use.Input == apis.None || use.Index(use.Handler) >= len(use.Args) && use.Rest == 0 {
			continue
		}
		from := source{Use: use, at: use.Site}
		for _, callback := range t.Callbacks(use) {
			for i, parameter := range callback.Args {
				if i == use.Input || i > use.Input && use.AndLater {
					from.cells = append(from.cells, parameter)
				} else if use.Fact == overview.IPC {
					from.sender = append(from.sender, parameter)
				}
			}
		}
		if supplier := t.Supplier(use.Arg(0), false); supplier != nil && use.Value == 0 && use.Source == "" {
			from.at = supplier.Site
		}
		for _, from.name = range t.names(use) {
			if t.From == "" || t.From == from.name {
				sources = append(sources, from)
			}
		}
	}
	return sources
}

// countOf takes a registration once, in however many frames it runs.
func countOf(sources []source) int {
	seen := map[flowKey]bool{}
	for _, from := range sources {
		seen[flowKey{source: from.name, from: from.at.Node}] = true
	}
	return len(seen)
}

func (t *tracer) names(use apis.Use) (names []string) {
	if name := cmp.Or(use.Source, use.Event); name != "" {
		return []string{name}
	}
	for _, v := range t.Texts(use.Arg(use.Value)).Defined() {
		name := flow.Gap
		if v.Kind == flow.Text {
			name = v.Text
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if names == nil {
		return []string{flow.Gap}
	}
	return names
}

var stepNames = map[flow.Via]string{
	flow.Passed: "passed", flow.Returned: "returned", flow.Stored: "stored", flow.Spliced: "joined", flow.Through: "through",
	flow.Thrown: "thrown",
}

func (t *tracer) step(what string, at flow.Site) Step {
	text := t.Excerpt(at)
	if !t.Secrets {
		text = overview.Masked(text)
	}
	return Step{what, text, t.Place(at)}
}

func (t *tracer) noteFlow(from source, to apis.Use, hit flow.Hit) {
	key := flowKey{from.name, to.Sink, from.at.Node, to.Node}
	if t.flows[key] {
		return
	}
	t.flows[key] = true
	found := Flow{
		Source: from.name, SourceKind: cmp.Or(from.Fact, "event"), Sink: to.Sink, Detail: to.Name,
		Inferred: from.IsGuess || to.IsGuess, Steps: []Step{t.step("source", from.at)},
	}
	path := t.graph.Path(hit)
	shown := map[*ast.Node]bool{from.Node: true, to.Node: true}
	for _, step := range path {
		// A loop's turn, and a store inside an expression that is shown anyway, say nothing.
		if !shown[step.Node] && step.Node.Kind < ast.Block && (step.Via != flow.Stored || step.Node.Is(ast.Member) || step.Node.Is(ast.Property) || step.Node.Is(ast.Call)) {
			shown[step.Node] = true
			found.Steps = append(found.Steps, t.step(stepNames[step.Via], step.Site))
		}
	}
	found.Steps = append(found.Steps, t.step("sink", to.Site))
	for _, check := range t.graph.Checks(path, to.Call) {
		if step := t.step("check", check); !slices.Contains(found.Checks, step) {
			found.Checks = append(found.Checks, step)
		}
	}
	if !slices.ContainsFunc(found.Steps, func(s Step) bool { return s.At.Package == "" }) {
		found.Package = found.Steps[0].At.Package
	}
	t.result.Flows = append(t.result.Flows, found)
}
