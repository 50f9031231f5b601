package trace

import (
	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/app/overview"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/flow"
	"github.com/jscls/jscls/internal/js/printer"
)

// Function is one that a handler reaches.
type Function struct {
	At modules.Place
	// Text is its JavaScript, with the functions inside it.
	Text string
}

// reached gives the handlers of some sources and all of the app's own functions that they call, nearest first.
func (t *tracer) reached(sources []source) (functions []Function) {
	var start, frames []*flow.Frame
	for _, from := range sources {
		for _, callback := range t.Callbacks(from.Use) {
			start = append(start, callback.Targets...)
		}
	}
	isReached := map[*ast.Function]bool{}
	flow.Reach(start, func(f *flow.Frame) bool {
		code := t.CodeOf(f.Unit())
		if !isReached[f.Func()] && f.Func().Body != nil && f.Func() != code.Program.Main {
			if code.PlaceOfFunction(f.Func().Index).Package != "" {
				return false
			}
			isReached[f.Func()], frames = true, append(frames, f)
		}
		return true
	})
	for _, f := range frames {
		outer := f.Func().Parent
		for outer != nil && !isReached[outer] {
			outer = outer.Parent
		}
		if outer == nil {
			functions = append(functions, t.function(t.CodeOf(f.Unit()), f.Func()))
		}
	}
	return functions
}

func (t *tracer) function(code *modules.Code, f *ast.Function) Function {
	text := string(code.Printer().Function(f, printer.Options{}).Text)
	if !t.Secrets {
		text = overview.Masked(text)
	}
	return Function{code.PlaceOfFunction(f.Index), text}
}
