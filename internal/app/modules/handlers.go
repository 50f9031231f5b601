package modules

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/internal/app/apis"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/flow"
)

// Callbacks are the calls that the host makes of a registration's handler.
func (a *Analysis) Callbacks(use apis.Use) []*flow.Call {
	handlers := a.Values(use.Arg(use.Index(use.Handler)))
	return slices.DeleteFunc(slices.Clone(use.Callbacks), func(c *flow.Call) bool {
		// A route may have several handlers, and a server its options first.
		return use.Handler != apis.Last && !slices.Contains(handlers, a.Values(c.Callee)[0])
	})
}

// HandlerOf is the function that a registration gives. If that is a shared one, which only passes the message on to a
// function from its wrapper's caller or its table's row, it is that other function.
func (a *Analysis) HandlerOf(use apis.Use) Place {
	isSupplied := a.Supplier(use.Arg(0), true) != nil
	isForOneChannel := use.ArgNode(0).Is(ast.String)
	for _, callback := range a.Callbacks(use) {
		for _, f := range callback.Targets {
			if isForOneChannel || !isSupplied && !f.IsOneOfSeveral() {
				continue
			}
			for _, c := range f.Calls() {
				given := a.PlaceOfFunction(a.Values(c.Callee))
				if given.File != nil && (a.isGiven(c.Callee, callback) || c.Parent == nil && c.Key != "" && a.isGiven(c.This, callback)) {
					return given
				}
			}
		}
	}
	return a.PlaceOfFunction(a.Values(use.Arg(use.Index(use.Handler))))
}

// isGiven reports whether a cell's value comes from a parameter of a function around a callback's.
func (a *Analysis) isGiven(c flow.Cell, callback *flow.Call) bool {
	supplier := a.Supplier(c, true)
	return supplier != nil && supplier != callback && a.DiffersByFrame(c)
}

// CalleeName is what to call a function that cannot be seen into.
func CalleeName(callee *flow.Value, c *flow.Call) string {
	if callee.Kind == flow.External {
		return cmp.Or(apis.Name(callee), "a global")
	}
	if c.Key != "" {
		return "an unknown object's " + c.Key
	}
	return "an unknown function"
}
