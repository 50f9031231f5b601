package apis

import (
	"iter"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/base/lazy"
	"github.com/jscls/jscls/internal/js/flow"
)

// Use is a call of a function of the table.
type Use struct {
	*API
	*flow.Call
	// Name is such as "ipcMain.handle", and Event what it listens to, if the table names that.
	Name, Event string
	// IsGuess says that it goes by the method's name, since the receiver is not known.
	IsGuess bool
}

// Index turns Last into a place among the call's arguments.
func (u Use) Index(index int) int {
	if index == Last {
		return max(len(u.Args)-1, 0)
	}
	return index
}

type matcher struct {
	*table
	analysis *flow.Analysis
	known    map[[2]string]target
}

// A target is a callee, as the table spells it.
type target struct{ key, name string }

// Uses finds the calls that the table knows.
func Uses(a *flow.Analysis) iter.Seq[Use] {
	m := matcher{data(), a, map[[2]string]target{}}
	return func(yield func(Use) bool) {
		for c := range a.Calls() {
			for _, use := range m.match(c) {
				if !yield(use) {
					return
				}
			}
		}
	}
}

func (m matcher) match(c *flow.Call) (uses []Use) {
	callees := m.analysis.Values(c.Callee)
	for _, callee := range callees {
		if callee.Kind != flow.External {
			continue
		}
		for _, use := range m.lookUp(c, m.targetOf(callee)) {
			if !slices.Contains(uses, use) {
				uses = append(uses, use)
			}
		}
	}
	if uses != nil || !c.IsOpaque || c.Key == "" {
		return uses
	}
	if api := m.functions["?."+c.Key]; api != nil && callees.Has(flow.Unknown) && !callees.Has(flow.Function) && m.fits(c, api) {
		return []Use{{API: api, Call: c, Name: "?." + c.Key, IsGuess: true}}
	}
	if api := m.functions["database."+c.Key]; api != nil && slices.ContainsFunc(m.analysis.Texts(c.Arg(0)), isSQL) {
		return []Use{{API: api, Call: c, Name: "?." + c.Key, IsGuess: true}}
	}
	return nil
}

var sqlPattern = lazy.Regexp(`(?is)^\s*(select\s.*\sfrom|insert\s.*into|update\s.*\sset|delete\s+from|(create|drop|alter)\s+table)\s`)

func isSQL(v *flow.Value) bool { return v.Kind == flow.Text && sqlPattern().MatchString(v.Text) }

// fits reports whether a call has the text and the function that a registration takes.
func (m matcher) fits(c *flow.Call, api *API) bool {
	return api.Fact != "ipc" ||
		len(c.Args) == 2 && m.analysis.Texts(c.Args[0]).Has(flow.Text) && m.analysis.Values(c.Args[1]).Has(flow.Function)
}

func (m matcher) targetOf(callee *flow.Value) target {
	id := [2]string{callee.Module, callee.Text}
	found, isKnown := m.known[id]
	if isKnown {
		return found
	}
	name, receiver, last := m.split(callee)
	switch {
	case listeners[last]:
		found = target{receiver + ".on", shown(receiver + last)}
	case m.functions[receiver+last] != nil && last != "()":
		found = target{receiver + last, shown(receiver + last)}
	case last == "" || last == "()" || strings.Contains(last, "=>"):
		found = target{name + "()", shown(name)}
	}
	m.known[id] = found
	return found
}

func (m matcher) lookUp(c *flow.Call, to target) (uses []Use) {
	if api := m.functions[to.key]; api != nil {
		return []Use{{API: api, Call: c, Name: to.name}}
	}
	if !strings.HasSuffix(to.key, ".on") {
		return nil
	}
	for _, event := range m.analysis.Texts(c.Arg(0)) {
		if api := m.functions[to.key+"<"+event.Text+">"]; api != nil && event.Kind == flow.Text {
			uses = append(uses, Use{API: api, Call: c, Name: to.name, Event: event.Text})
		}
	}
	return uses
}
