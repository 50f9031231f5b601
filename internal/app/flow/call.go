package flow

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
)

// Callee works out what a Call or New calls, and which of its arguments that gets: f.call(x, y) calls f with y.
func (a *Analysis) Callee(call *ast.Node, in *ast.Function) (Values, Site) {
	a.fuel = fuelPerFrame
	values, site := a.callee(call, nil)
	site.In = in
	return settled(values), site
}

func (a *Analysis) callee(call *ast.Node, frame *Frame) (Values, Site) {
	n := call.Callee()
	if class := a.receivers[n].Node; n.Kind == ast.Super && class != nil && class.Kind != ast.Object {
		n = class.Heritage()
	} else if n.Kind == ast.Member && call.Kind == ast.Call {
		switch n.Key().Text() {
		case "call":
			return a.evaluate(n.Object(), frame), Site{Call: call, skip: 1}
		case "apply":
			spread := *call
			spread.SetParts([]*ast.Node{n.Object()})
			if list := call.Arg(1); list.Is(ast.Array) {
				spread.Append(list.Parts()...)
			} else if list != nil {
				spread.Append(ast.Make(ast.Spread, list).From(list))
			}
			return a.evaluate(n.Object(), frame), Site{Call: &spread}
		}
	}
	return a.evaluate(n, frame), Site{Call: call}
}

func (a *Analysis) result(call *ast.Node, frame *Frame) Values {
	if frame != nil {
		return a.called(call, frame)
	}
	if a.results[call] == nil {
		defer func(fuel int) { a.fuel = fuel }(a.fuel)
		a.results[call], a.fuel = unknown, fuelPerFrame
		if values := a.called(call, nil); len(values) > 0 {
			a.results[call] = slices.Clip(values)
		}
	}
	return a.results[call]
}

func (a *Analysis) called(call *ast.Node, frame *Frame) Values {
	if n := call.Callee(); n.Kind == ast.Member && call.Kind == ast.Call {
		switch key := n.Key().Text(); {
		case key == "bind" && len(call.Parts()) <= 2:
			return a.evaluate(n.Object(), frame)
		case key == "concat" && a.evaluate(n.Object(), frame).Has(Text):
			return a.joined(append([]*ast.Node{n.Object()}, call.Args()...), frame)
		}
	}
	callees, site := a.callee(call, frame)
	return callees.each(func(callee Value) Values {
		switch {
		case callee.Kind == External:
			return a.externalResult(callee, site, frame)
		case call.Kind == ast.New:
			return Values{instanceOf(callee)}
		case callee.Kind == Function:
			return a.ownResult(callee, site, frame)
		}
		return unknown
	})
}

func (a *Analysis) externalResult(callee Value, site Site, frame *Frame) Values {
	if callee.IsRequire() {
		specifier, _ := site.Argument(0)
		return a.required(specifier, frame)
	}
	switch callee.Module + callee.Text {
	case "module.createRequire":
		return Values{global(".require")}
	case ".String.fromCharCode", ".String.fromCodePoint":
		return a.fromCodes(site, frame, callee.Text == ".String.fromCodePoint")
	case ".Object.freeze", ".Object.seal", ".Object.assign", ".Promise.resolve", "util.promisify", "tslib.__importDefault", "tslib.__importStar":
		return a.argument(site, 0, frame)
	}
	if strings.HasPrefix(callee.Module, "@babel/runtime/helpers/interopRequire") {
		return a.argument(site, 0, frame)
	}
	return Values{callee.step("()")}
}

func (a *Analysis) required(specifier *ast.Node, frame *Frame) Values {
	return a.evaluate(specifier, frame).each(func(v Value) Values {
		if v.Kind != Text || v.Partial {
			return unknown
		}
		return Values{moduleNamed(v.Text)}
	})
}

func (a *Analysis) ownResult(callee Value, site Site, frame *Frame) Values {
	if bundled := a.bundled(callee.Func, site, frame); bundled != nil {
		return bundled
	}
	values := a.returned(callee, site, frame)
	isOfModule := func(v Value) bool { return v.Module != "" }
	if slices.ContainsFunc(values, isOfModule) || values.Has(Function) || !a.function(callee.Func).isInterop(callee.Func) {
		return values
	}
	// It makes a CommonJS module look like an ES module, by means too roundabout to follow.
	if module := a.argument(site, 0, frame); slices.ContainsFunc(module, isOfModule) {
		return module
	}
	return values
}

func (a *Analysis) returned(callee Value, site Site, caller *Frame) (values Values) {
	const mostReturns = 4
	returns := a.function(callee.Func).returns
	frame := &Frame{Site: site, function: callee.Func, caller: caller, outer: callee.frame}
	if caller != nil {
		frame.depth = caller.depth + 1
	}
	if callee.Func.Generator || len(returns) == 0 || len(returns) > mostReturns || frame.depth == mostFrames {
		return unknown
	}
	for _, statement := range returns {
		if statement.Value() != nil {
			values = values.with(a.evaluate(statement.Value(), frame)...)
		}
	}
	return settled(values)
}

// walkSmall visits the start of a function, which is all of a bundler's helper.
func walkSmall(f *ast.Function, visit func(*ast.Node)) {
	const mostNodes = 200
	visited := 0
	f.Walk(func(n *ast.Node) bool {
		if visited++; visited <= mostNodes {
			visit(n)
		}
		return visited <= mostNodes && len(n.Parts()) <= mostNodes
	})
}

// look notes what sort of bundler's helper the function is, if any.
func (f *function) look(at *ast.Function) {
	if f.looked {
		return
	}
	f.looked = true
	walkSmall(at, func(n *ast.Node) {
		f.interop = f.interop || n.Kind == ast.String && (n.Text() == "__esModule" || n.Text() == "default")
		if n.Kind != ast.Call || len(at.Params) != 1 || len(n.Parts()) < 4 {
			return
		}
		callee := n.Callee()
		if callee.Kind == ast.Member && callee.Key().Text() == "call" {
			callee = callee.Object()
		}
		if callee.Kind == ast.Member && callee.Key().Kind == ast.Identifier && callee.Key().Var() == at.Params[0].Var() {
			f.table = callee.Object()
		}
	})
}

func (f *function) isInterop(at *ast.Function) bool {
	f.look(at)
	return f.interop
}

// bundled follows webpack's require, which calls table[id](module, exports, require), to a
// module that does no more than hand on another.
func (a *Analysis) bundled(require *ast.Function, site Site, frame *Frame) (values Values) {
	f := a.function(require)
	id, _ := site.Argument(0)
	if f.look(require); f.table == nil || id == nil {
		return nil
	}
	for _, module := range a.members(a.evaluate(f.table, nil), id, frame) {
		if module.Kind != Function || len(module.Func.Params) == 0 {
			continue
		}
		walkSmall(module.Func, func(n *ast.Node) {
			if n.Kind != ast.Assign || n.Target().Kind != ast.Member {
				return
			}
			if object, key := n.Target().Object(), n.Target().Key(); key.Text() == "exports" && object.Var() != nil && object.Var() == module.Func.Params[0].Var() {
				values = values.with(a.evaluate(n.Value(), nil)...)
			}
		})
	}
	return values
}

// callbackParameter is a parameter of a function that is written as an argument of a call.
func (a *Analysis) callbackParameter(call *ast.Node, index int, frame *Frame) Values {
	if n := call.Callee(); n.Kind == ast.Member && index == 0 {
		switch n.Key().Text() {
		case "forEach", "map", "flatMap", "filter", "some", "every", "find":
			return a.evaluate(n.Object(), frame).each(func(v Value) Values { return a.element(v, anyElement) })
		case "then":
			return a.evaluate(n.Object(), frame)
		}
	}
	return a.evaluate(call.Callee(), frame).each(func(callee Value) Values {
		if callee.Kind != External {
			return unknown
		}
		return Values{callee.step("=>" + strconv.Itoa(index))}
	})
}
