package trace

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/app/apis"
	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/app/overview"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/flow"
)

// A loss is a place from which input cannot be followed.
type loss struct {
	what string
	at   flow.Site
	// isPackage says that all its places count as one.
	isPackage bool
	// into is the object that it is stored in. If that is the input itself, nothing is lost.
	into flow.Cell
}

const sentOn = "is sent to another process"

type lossKey struct {
	what string
	node *ast.Node
}

// aim builds the graph, with a target for each sink and for each way out of sight.
func (t *tracer) aim(uses []apis.Use) {
	known := map[*flow.Call]bool{}
	for _, use := range uses {
		known[use.Call] = true
	}
	t.graph = t.Influence(func(c *flow.Call) (receiver, arguments bool) { return t.passes(c, known[c]) })
	t.sinks, t.lost = map[int]apis.Use{}, map[int]loss{}
	for _, use := range uses {
		if use.Sink != "" {
			t.aimAtSink(use)
		}
		if use.Fact == overview.IPC && use.Handler == apis.None {
			for _, given := range append(slices.Clip(use.Args), use.Rest) {
				t.lost[t.graph.Target(given, true)] = loss{what: sentOn, at: use.Site}
			}
		}
	}
	for c := range t.Calls() {
		if what, isPackage := t.hiddenCallee(c); what != "" && !known[c] {
			for _, given := range append(slices.Clip(c.Args), c.Rest) {
				t.lost[t.graph.Target(given, true)] = loss{"is given to " + what, c.Site, isPackage, 0}
			}
		}
	}
	for use := range t.Uses() {
		if use.Mode == flow.Imports && use.Node.Is(ast.ImportCall) {
			call := &flow.Call{Site: use.Site}
			t.sinks[t.graph.Target(use.Key, false)] = apis.Use{API: &apis.API{Sink: "eval"}, Call: call, Name: "import()"}
		}
		if use.Mode == flow.Writes && !t.Keeps(use) {
			t.lost[t.graph.Target(use.Value, true)] = loss{"is stored out of sight", use.Site, false, use.Object}
		}
	}
	for target, at := range t.graph.Crowded() {
		t.lost[target] = loss{"is in one of more objects than can be told apart", at, false, 0}
	}
}

// harmless are the methods and globals whose results hold nothing of a text.
var harmless = strings.Fields(`includes startsWith endsWith indexOf lastIndexOf test has localeCompare search digest
	.Number .parseInt .parseFloat .Boolean .isNaN .Math .Date .Array.isArray .Buffer.byteLength .console`)

// passes says whether the result of an opaque call is made from its receiver and from its arguments. What a sink or
// Electron gives back is not the input, even if that chose it.
func (t *tracer) passes(c *flow.Call, isKnown bool) (receiver, arguments bool) {
	if slices.Contains(harmless, c.Key) {
		return false, false
	}
	for _, callee := range t.Values(c.Callee) {
		isHarmless := callee.Kind == flow.External && callee.Module == "" && slices.ContainsFunc(harmless, func(name string) bool {
			return callee.Text == name || strings.HasPrefix(callee.Text, name+".")
		})
		isElectron := callee.Module == "electron" && !strings.Contains(callee.Text, "=>")
		arguments = arguments || !isHarmless && !isElectron && callee.Kind != flow.Function
	}
	// A key chooses what get gives.
	return true, arguments && !isKnown && c.Key != "get"
}

func (t *tracer) aimAtSink(use apis.Use) {
	cells := append(slices.Clip(use.Args), use.Rest)
	if use.In != nil {
		cells = nil
		for _, index := range use.In {
			cells = append(cells, use.Arg(use.Index(index)))
		}
	}
	for _, given := range cells {
		values := t.Values(given)
		t.sinks[t.graph.Target(given, slices.ContainsFunc(values, holdsWhatCounts))] = use
		for _, v := range values {
			for _, property := range t.Properties(v) {
				if v.Kind == flow.Object && (slices.Contains(use.Keys, property.Key) || property.Computed && use.Keys != nil ||
					property.Key == "path" && use.Sink == "url") {
					t.sinks[t.graph.Target(property.Value, true)] = use
				}
			}
		}
	}
}

// holdsWhatCounts is true of a list of arguments or a URL, and not of options.
func holdsWhatCounts(v *flow.Value) bool { return v.IsList() || v.Kind == flow.External }

// hiddenCallee names what a call may run that is neither the app's nor the host's.
func (t *tracer) hiddenCallee(c *flow.Call) (what string, isPackage bool) {
	if !c.IsOpaque || len(c.Args) == 0 && c.Rest == 0 {
		return "", false
	}
	callees := t.Values(c.Callee).Defined()
	if len(callees) == 0 && !c.Node.Has(ast.Optional) {
		// The call would throw, so what it calls has more likely been missed.
		callees = flow.Values{{Kind: flow.Unknown}}
	}
	for _, callee := range callees {
		switch {
		case callee.Kind != flow.Unknown && callee.Kind != flow.External, flow.IsStandard(callee, c.Key):
		case callee.Kind == flow.External:
			return apis.PackageOf(callee.Module), true
		default:
			return modules.CalleeName(callee, c), false
		}
	}
	return "", false
}

func (t *tracer) noteLoss(from source, lost loss) {
	// An answer to a page gives it nothing new.
	if lost.what == sentOn && from.Fact == overview.IPC {
		return
	}
	key := lossKey{lost.what, lost.at.Node}
	if lost.isPackage {
		key.node = nil
	}
	index, isNoted := t.unfollowed[key]
	if !isNoted {
		index = len(t.result.Unfollowed)
		t.unfollowed[key], t.result.Unfollowed = index, append(t.result.Unfollowed, Unfollowed{Step: t.step(lost.what, lost.at)})
	}
	if sources := &t.result.Unfollowed[index].Sources; len(*sources) == 0 || (*sources)[len(*sources)-1] != from.name {
		*sources = append(*sources, from.name)
	}
}
