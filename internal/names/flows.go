package names

import "github.com/jscls/jscls/internal/js/ast"

// followHints passes names on from values to variables, and between arguments and parameters.
func (n *namer) followHints() {
	const rounds = 2
	n.followProperties()
	for range rounds {
		for _, f := range n.flows {
			h := n.describe(f.from, 0)
			if f.isElement {
				h = n.elementOf(h)
			}
			f.to.suggest(h.name, h.score, h.reason)
		}
		for _, call := range n.calls {
			n.followCall(call)
		}
	}
}

func (n *namer) followCall(call *ast.Node) {
	f := n.functionOf(call.Callee())
	if f == nil {
		return
	}
	for i, parameter := range f.Params[:min(len(f.Params), len(call.Parts())-1)] {
		argument := call.Parts()[i+1]
		if b := n.nameless(parameter); b != nil && b.best.score < likely {
			if h := n.describe(argument, 0); h.score >= habit {
				b.suggest(h.name, min(h.score-1, likely), "an argument that is passed for it")
			}
		}
		if b := n.nameless(argument); b != nil && b.best.score < likely {
			if h := n.describe(parameter, 0); h.score >= habit {
				b.suggest(h.name, min(h.score-1, likely), "the parameter that it is passed for")
			}
		}
	}
}

func (n *namer) elementOf(collection hint) hint {
	if name := n.word(collection.name, asSingular); name != "" && collection.score >= habit {
		return hint{name, min(collection.score, likely), byElements}
	}
	return hint{"item", shape, byElements}
}

// describe finds a name for a value.
func (n *namer) describe(value *ast.Node, depth int) hint {
	const maxDepth = 6
	if value == nil || depth > maxDepth {
		return hint{}
	}
	switch value.Kind {
	case ast.Identifier:
		if name := value.Var().Name; name != "" {
			if len(name) < n.shortest || name == "undefined" || value.Var().Source == ast.Placeholder || value.Var().Global {
				return hint{}
			}
			return hint{name, likely, byVariable}
		}
		if h := n.bindingOf(value.Var()).best; h.score > weak && len(h.name) >= shortest {
			return hint{h.name, min(h.score, likely), byVariable}
		}
	case ast.Member:
		if key := keyOf(value); key != "" && key != "default" && !value.Key().Has(ast.Unresolved) {
			return hint{n.word(key, asKey), strong, byKey}
		} else if key == "default" {
			return n.describe(value.Object(), depth+1)
		}
		return n.elementOf(n.describe(value.Object(), depth+1))
	case ast.Call, ast.ImportCall:
		return n.describeCall(value, depth)
	case ast.New:
		if name := keyOf(value.Callee()); len(name) >= n.shortest {
			return hint{n.word(name, asInstance), habit, "the class that it is an instance of"}
		}
		return hint{"instance", shape, byValue}
	case ast.Await, ast.Chain, ast.Default:
		return n.describe(value.First(), depth+1)
	case ast.Assign, ast.Sequence:
		return n.describe(value.Parts()[len(value.Parts())-1], depth+1)
	case ast.Conditional:
		return better(n.describe(value.Then(), depth+2), n.describe(value.Else(), depth+2))
	case ast.Binary, ast.Unary:
		switch {
		case value.Op == ast.And:
			return n.describe(value.Right(), depth+1)
		case value.Op.IsLogical():
			return better(n.describe(value.Left(), depth+2), n.describe(value.Right(), depth+2))
		case isText(value):
			return hint{"text", shape, byValue}
		}
		return hint{operatorResults[value.Op], shape, byValue}
	case ast.This:
		return hint{"self", exact, byValue}
	case ast.Closure, ast.Class:
		if value.Func() != nil && len(value.Func().Name) >= n.shortest {
			return hint{value.Func().Name, strong, "the function that it holds"}
		}
	}
	if name := literalNames[value.Kind]; value.Kind == ast.Number {
		return hint{name, weak, byValue}
	} else if name != "" {
		return hint{name, shape, byValue}
	}
	return hint{}
}

func better(first, second hint) hint {
	if second.score > first.score {
		return second
	}
	return first
}

func (n *namer) describeCall(call *ast.Node, depth int) hint {
	callee, argument := call.First(), call.Arg(0)
	if call.Kind == ast.ImportCall {
		argument = callee
	}
	method := keyOf(callee)
	if (method == "require" || call.Kind == ast.ImportCall) && argument.Is(ast.String) {
		return hint{n.word(argument.Text(), asModule), exact, byModule}
	}
	switch usual := results[method]; {
	case usual == same && callee.Is(ast.Member):
		return better(n.describe(callee.Object(), depth+1), hint{"copy", shape, byCall})
	case usual == element && callee.Is(ast.Member):
		return n.elementOf(n.describe(callee.Object(), depth+1))
	case usual == keyed && argument.Is(ast.String) && argument.Text() != "":
		return hint{n.word(argument.Text(), asKey), likely, "the key that it is looked up by"}
	case usual == keyed && callee.Is(ast.Member):
		return better(hint{"value", shape, byCall}, n.elementOf(n.describe(callee.Object(), depth+1)))
	case usual == converted, argument.Is(ast.Call) && keyOf(argument.Callee()) == "require":
		return n.describe(argument, depth+1)
	case usual != "" && usual[0] != '<':
		return hint{usual, likely, byCall}
	}
	if name := n.word(method, asResult); name != "" && (len(method) >= n.shortest || !callee.Is(ast.Identifier)) {
		return hint{name, likely, byCall}
	}
	return hint{"result", weak, byCall}
}
