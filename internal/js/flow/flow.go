// Package flow is the value tracker. It works out what the expressions of an app may stand for: a text, a function,
// an object, or something that comes from outside the app.
//
// Each function is compiled once into operations on cells. A cell holds a bounded set of values, which only grows.
// A function gets fresh cells, a Frame, for each of its calls while a budget lasts, and shares frames after that;
// the body of a loop counts as a function of the element. So a wrapper's callers, and a table's rows, stay apart.
// The sets, the frames and the steps are each bounded by a multiple of the program's size, so the analysis ends in
// linear time whatever the input. What does not fit becomes Unknown.
package flow

import (
	"context"

	"github.com/jscls/jscls/internal/js/ast"
)

// Unit is one file of an app.
type Unit struct {
	Program *ast.Program
	// Bundled are the modules that the file holds.
	Bundled []Bundled
	// Packages names the package that a statement, and all inside it, belongs to. Other code sees what a package
	// declares as External, just as if the package had been left out of the bundle.
	Packages map[*ast.Node]string

	main   *code
	module *module
	joins  bool // another unit requires it
}

// Bundled is a module that is a function, which a call of its Loader stands for requiring.
type Bundled struct {
	Loader, Exports, Module *ast.Variable
	Wrapper                 *ast.Function
	Package                 string
}

// Options say how units lead to each other, and what the caller cares most about. All are optional.
type Options struct {
	// Resolve returns the unit that a specifier leads to, or nil for one outside the app.
	Resolve func(from *Unit, specifier string) *Unit
	// Watch picks the Externals that Losses reports. The callbacks that they are given have a budget of their own.
	Watch func(Value) bool
	// Keys are method names. The functions that call one have that budget too.
	Keys map[string]bool
}

// Analysis is the answer. It is not safe for concurrent use.
type Analysis struct {
	// Exhausted says that it ran out of steps, so that any value may be missing.
	Exhausted bool

	options Options
	units   []*Unit
	graph
	constants
	budget
	agenda

	frames  []*Frame
	calls   []*Call
	objects []*Value
	losses  []Loss
	// rejections are what promises are rejected with, and reasons the parameters that get those.
	rejections, reasons []reason
	variables           map[*ast.Variable]*variable
	// setters has the keys that any setter has.
	setters map[string]bool
	byNode  map[*ast.Node]position
	watched map[*Value]Values
}

// Analyse follows the values of units, which it does not change. Its only error is the context's.
func Analyse(ctx context.Context, units []*Unit, options Options) (*Analysis, error) {
	a := &Analysis{options: options, units: units, variables: map[*ast.Variable]*variable{}, setters: map[string]bool{}, watched: map[*Value]Values{}}
	a.prepare()
	size := 0
	for _, unit := range units {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		unit.module, unit.joins = a.newModule(), false
		unit.main = a.compile(unit)
		size += unit.main.size
	}
	a.allow(size)
	for _, unit := range units {
		a.newFrame(unit.main, nil, nil)
	}
	a.later(opening, func() {
		for _, unit := range units {
			if !unit.joins {
				a.export(unit.module.exports)
			}
		}
	})
	return a, a.solve(ctx)
}
