package obfuscator

import (
	"errors"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/evaluate"
)

// site is a call that comes to one of a decoder with constants.
type site struct {
	call      *ast.Node
	decoder   *ast.Variable
	arguments []*ast.Node
	isOwn     bool // it is in a rotation
}

// route is how the arguments of a call reach a decoder: through a wrapper's call of the next, or,
// with no wrapper, as they are.
type route struct {
	decoder *ast.Variable
	wrapper *ast.Function
	call    *ast.Node
	next    *route
	length  int
}

// longestRoute is far more than the functions of real code nest, and keeps the time linear.
const longestRoute = 100

// callFinder follows a table's decoders through aliases and wrappers to their calls.
type callFinder struct {
	*table
	scopes       *scope.Analysis
	objects      *constantObjects
	holders      map[*ast.Function]*scope.Binding
	calledAtOnce map[*ast.Function]placedCall
	// literals are as passedLiterals gives them, and passed has the variables of those that were used.
	literals map[*ast.Node]*ast.Node
	passed   map[*ast.Variable]bool
	helpers  helpers
	sites    []site
	// choices has what is to stand for each call whose argument is `c ? 1 : 2` or `(x, 1)`.
	choices map[*ast.Node]*ast.Node
	// odd counts the uses that cannot be folded, where they cannot change what the others give.
	odd int
}

func holdersOf(scopes *scope.Analysis) map[*ast.Function]*scope.Binding {
	holders := map[*ast.Function]*scope.Binding{}
	for _, b := range scopes.Bindings {
		if value := onlyValue(b); value.SpellsFunction() && value.Func().Self == nil {
			holders[value.Func()] = b
		}
	}
	return holders
}

func (f *callFinder) follow(b *scope.Binding, way *route) error {
	if _, isFollowed := f.helpers[b.Variable]; isFollowed || way.length > longestRoute {
		return errors.New("its wrappers go round")
	}
	f.helpers.add(b.Variable)
	for use := range b.Uses() {
		index := f.home.indexOf(use)
		isOwn := f.own[index]
		if isOwn && !f.isInRotation(index) || use.Access == scope.Declares {
			continue // the evaluator deals with what a decoder does to itself
		}
		var err error
		switch {
		case use.Access&scope.Writes != 0 && b.Value() != nil:
		case use.IsCall():
			err = f.call(use, way, isOwn)
		case use.Parent.Value() == use.Node && onlyValue(f.scopes.Of(use.Parent.Target().Var())) == use.Node:
			err = f.follow(f.scopes.Of(use.Parent.Target().Var()), &route{decoder: way.decoder, next: way, length: way.length + 1})
		case !isOwn:
			err = f.tolerate(use, "a decoder is used other than in calls")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *callFinder) isInRotation(index int) bool {
	v, _ := definition(f.home.statements[index])
	return v == nil
}

func (f *callFinder) call(use scope.Use, way *route, isOwn bool) error {
	in, call := use.Scope.Function, use.Parent
	for f.holders[in] != nil || f.calledAtOnce[in].call != nil {
		if _, isConstant := f.constants(call.Args(), nil); isConstant || !f.isWrapper(in, call) || way.length > longestRoute {
			break
		}
		if way = (&route{way.decoder, in, call, way, way.length + 1}); f.holders[in] != nil {
			return f.follow(f.holders[in], way)
		}
		in, call = f.calledAtOnce[in].in, f.calledAtOnce[in].call
	}
	before := len(f.sites)
	switch folded := f.addSites(call, way, isOwn); {
	case folded == nil && isOwn:
		return errors.New("a rotation calls a decoder with what is not constant")
	case folded == nil:
		f.sites = f.sites[:before]
		return f.tolerate(use, "a decoder is called with what is not constant")
	case folded != call:
		f.choices[call] = folded
	}
	return nil
}

// addSites returns the call itself if its arguments are constant. If one only chooses among constants, it returns
// that choice with a call for each. Otherwise it returns nil.
func (f *callFinder) addSites(call *ast.Node, way *route, isOwn bool) *ast.Node {
	at := slices.IndexFunc(call.Args(), func(arg *ast.Node) bool { return f.constant(arg, nil) == nil })
	if at < 0 {
		arguments, isConstant := f.constants(call.Args(), nil)
		for step := way; step != nil && isConstant; step = step.next {
			if step.wrapper != nil {
				arguments, isConstant = f.constants(step.call.Args(), &binder{step.wrapper.Params, arguments})
			}
		}
		if !isConstant {
			return nil
		}
		f.sites = append(f.sites, site{call, way.decoder, arguments, isOwn})
		return call
	}
	choice, first := call.Arg(at), 1
	if choice.Is(ast.Sequence) {
		first = len(choice.Parts()) - 1
	}
	_, isOnlyOne := f.constants(call.Args()[at+1:], nil)
	if isOwn || !isOnlyOne || !choice.Is(ast.Sequence) && !choice.Is(ast.Conditional) {
		return nil
	}
	parts := slices.Clone(choice.Parts())
	for index := first; index < len(parts); index++ {
		arguments := slices.Clone(call.Args())
		arguments[at] = parts[index]
		if parts[index] = f.addSites(ast.NewCall(call.Callee(), arguments...).From(call), way, false); parts[index] == nil {
			return nil
		}
	}
	return ast.Make(choice.Kind, parts...).From(choice)
}

// tolerate lets a use stay if the decoders only read the table. Any other keeps what it has decoded, so
// that one call can change what another gives.
func (f *callFinder) tolerate(use scope.Use, problem string) error {
	if use.Access&scope.Writes != 0 || !f.isOnlyRead(f.scopes) {
		return errors.New(problem)
	}
	f.odd++
	return nil
}

// isWrapper reports whether a function does nothing but return the call, whose arguments only compute.
func (f *callFinder) isWrapper(wrapper *ast.Function, call *ast.Node) bool {
	body := wrapper.Body.Statements()
	last := body[len(body)-1]
	if wrapper.Async || wrapper.Generator || last.Kind != ast.Return || last.Value() != call {
		return false
	}
	for _, statement := range body[:len(body)-1] {
		if v, _ := definition(statement); v == nil || !f.holdsConstants(v) {
			return false
		}
	}
	for _, param := range wrapper.Params {
		if param.Kind != ast.Identifier {
			return false
		}
	}
	_, computes := f.constants(call.Args(), &binder{params: wrapper.Params})
	return computes
}

// holdsConstants reports whether a variable is an object that only keeps the arguments of calls.
func (f *callFinder) holdsConstants(v *ast.Variable) bool {
	if _, isKnown := f.helpers[v]; isKnown {
		return f.objects.of(v) != nil
	}
	if f.objects.of(v) == nil {
		return false
	}
	for _, member := range f.scopes.Of(v).Value().Members() {
		if !member.Value().Kind.IsLiteral() {
			return false
		}
	}
	f.helpers.add(v)
	return true
}

// binder gives a wrapper's parameters their values.
type binder struct{ params, arguments []*ast.Node }

func (b *binder) valueOf(v *ast.Variable) *ast.Node {
	if b == nil {
		return nil
	}
	for index := len(b.params) - 1; index >= 0; index-- {
		if b.params[index].Var() != v {
			continue
		}
		if index < len(b.arguments) {
			return b.arguments[index]
		}
		return ast.Make(ast.Undefined)
	}
	return nil
}

func (f *callFinder) constants(list []*ast.Node, params *binder) (values []*ast.Node, isConstant bool) {
	values = make([]*ast.Node, len(list))
	for index, n := range list {
		if values[index] = f.constant(n, params); values[index] == nil {
			return nil, false
		}
	}
	return values, true
}

func (f *callFinder) constant(n *ast.Node, params *binder) *ast.Node {
	switch {
	case n.Kind.IsLiteral():
		return n
	case f.literals[n] != nil:
		f.passed[n.Var()] = true
		return f.literals[n]
	case n.Kind == ast.Identifier:
		return params.valueOf(n.Var())
	case n.Kind == ast.Member && n.Object().Is(ast.Identifier) && f.holdsConstants(n.Object().Var()):
		key, _ := n.KeyName()
		return f.objects.of(n.Object().Var())[key]
	case n.Kind == ast.Unary || n.Kind == ast.Binary:
		operands, isConstant := f.constants(n.Parts(), params)
		if !isConstant {
			return nil
		}
		// A string could double at each wrapper.
		if result := evaluate.Operator(ast.Operation(n.Kind, n.Op, operands...)); len(result.Text()) <= longestKey {
			return result
		}
	}
	return nil
}

const longestKey = 100
