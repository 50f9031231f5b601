package transpiler

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

// A minifier puts a helper that is called once in the place of that call. Such code is made into a function again, with
// a parameter for each value that it takes from around it, and that must then have a helper's digest.
const (
	maxInlinedNodes      = 1200
	maxInlinedStatements = 4
	maxInlinedArgs       = 4
	// The search may take so many steps, and so many more for each variable of the program.
	inlinedSteps, inlinedStepsEach = 2_000_000, 40
)

// telltales are words of helpers that little other code has. Messages count too.
var telltales = map[string]bool{
	"__esModule": true, "defineProperty": true, "defineProperties": true, "getOwnPropertyDescriptor": true, "throw": true,
	"enumerable": true, "setPrototypeOf": true,
}

const shortestMessage = 24

// look is what a glance at some code tells.
type look struct {
	size                      int
	hasOtherWord, hasTelltale bool
}

func (l *look) add(part look) {
	l.size += part.size
	l.hasOtherWord, l.hasTelltale = l.hasOtherWord || part.hasOtherWord, l.hasTelltale || part.hasTelltale
}

func (l look) mayBeHelper() bool {
	return l.hasTelltale && !l.hasOtherWord && l.size <= maxInlinedNodes
}

type outliner struct {
	*job
	// looks has only the nodes that have a telltale, or are statements without another word.
	looks   map[*ast.Node]look
	changes []func()
}

// inlinedHelpers must be the first step, since the finder has the program as it was surveyed.
func (j *job) inlinedHelpers() {
	if j.finder == nil {
		return
	}
	if o := (&outliner{job: j, looks: map[*ast.Node]look{}}); j.Minified != nil || j.Obfuscated {
		j.finder.Limit(inlinedSteps + inlinedStepsEach*len(j.Scopes().Bindings))
		o.glance(j.Main.Body)
		o.search(j.Main.Body, j.Main)
		for _, change := range o.changes {
			change()
			j.Changed()
		}
	}
	j.finder = nil
}

func (o *outliner) glance(n *ast.Node) (l look) {
	if n == nil {
		return l
	}
	l.size = 1
	switch f := n.Func(); {
	case n.Kind == ast.String:
		l.hasOtherWord = !helper.IsWord(n.Text())
		l.hasTelltale = !l.hasOtherWord && (telltales[n.Text()] || len(n.Text()) >= shortestMessage)
	case n.Kind == ast.Identifier:
		l.hasOtherWord, l.hasTelltale = n.Var().Global && !helper.IsWord(n.Var().Name), o.holdsHelper[n.Var()]
	case n.Kind == ast.Await, n.Kind == ast.Yield, n.Kind == ast.Super, isClass(n):
		l.hasOtherWord = true
	case n.SpellsFunction() && o.isHelperCode[f]:
		l.size, l.hasTelltale = l.size+1, true
	case n.SpellsFunction():
		l.hasOtherWord = !isPlainFunction(f)
		l.add(o.glance(f.Body))
	}
	for _, part := range n.Parts() {
		l.add(o.glance(part))
	}
	if l.hasTelltale || n.Kind.IsStatement() && !l.hasOtherWord {
		o.looks[n] = l
	}
	return l
}

// search tries the largest pieces first.
func (o *outliner) search(n *ast.Node, in *ast.Function) {
	if !o.looks[n].hasTelltale || !o.finder.HasSteps() || n.SpellsFunction() && o.isHelperCode[n.Func()] || o.helperDefinedBy(n) != nil {
		return
	}
	branches := n.Is(ast.Conditional) || n.Is(ast.Binary) && n.Op.IsLogical()
	isWhole := branches || n.Is(ast.Closure) || n.Is(ast.New) || n.Is(ast.Call) && o.called(n) == ""
	if isWhole && o.looks[n].mayBeHelper() {
		if call := o.outline(returnOf(n, n), in); call != nil {
			o.changes = append(o.changes, func() { n.Become(call) })
			return
		}
	}
	switch {
	case n.SpellsFunction():
		o.search(n.Func().Body, n.Func())
	case n.Kind == ast.Block:
		o.searchList(n, in)
	case n.Kind != ast.Sequence || !o.searchSequence(n, in):
		for _, part := range n.Parts() {
			o.search(part, in)
		}
	}
}

// searchSequence tries the last elements, since the first ones may give the arguments.
func (o *outliner) searchSequence(n *ast.Node, in *ast.Function) bool {
	elements := n.Elements()
	for start := len(elements) - 2; start >= 0 && len(elements)-start <= maxInlinedStatements; start-- {
		var whole look
		for _, element := range elements[start:] {
			whole.add(o.glance(element))
		}
		if o.finder.Spend(whole.size); !whole.mayBeHelper() {
			continue
		}
		code := append(asStatements(elements[start:len(elements)-1]), ast.Make(ast.Return, last(elements)).From(n))
		if call := o.outline(code, in); call != nil {
			o.changes = append(o.changes, func() { n.SetElements(append(elements[:start:start], call)) })
			if start == 0 {
				o.changes = append(o.changes, func() { n.Become(call) })
			}
			for _, element := range elements[:start] {
				o.search(element, in)
			}
			return true
		}
	}
	return false
}

func (o *outliner) searchList(n *ast.Node, in *ast.Function) {
	var done []*ast.Node
	list, isChanged := n.Statements(), false
	for len(list) > 0 {
		call, count := o.outlineFirst(list, in)
		if call == nil {
			o.search(list[0], in)
			done, list = append(done, list[0]), list[1:]
			continue
		}
		done, list, isChanged = append(done, ast.NewStatement(call)), list[count:], true
	}
	if isChanged {
		o.changes = append(o.changes, func() { n.SetStatements(done) })
	}
}

// outlineFirst tries the statements that begin a list, and returns how many a call stands for.
func (o *outliner) outlineFirst(list []*ast.Node, in *ast.Function) (call *ast.Node, count int) {
	var whole look
	var counts []int
	for index, n := range list[:min(len(list), maxInlinedStatements)] {
		l, isKnown := o.looks[n]
		if whole.add(l); !isKnown || n.Is(ast.DeclareFunction) || index == 0 && n.Is(ast.Declare) || leaves(n) {
			break
		}
		if whole.mayBeHelper() && (index > 0 || o.called(expressionOf(n)) == "") {
			counts = append(counts, index+1)
		}
	}
	for _, count := range slices.Backward(counts) {
		if call := o.outline(list[:count], in); call != nil {
			return call, count
		}
	}
	return nil, 0
}

// leaves reports whether a statement has a jump, which may mean something else in a function.
func leaves(statement *ast.Node) (found bool) {
	walkOwn(statement, func(n *ast.Node) bool {
		found = found || n.Is(ast.Return) || n.Is(ast.Break) || n.Is(ast.Continue)
		return !found && n.Kind.IsStatement()
	})
	return found
}

// outline returns a call of a helper that does what some statements do; nil if there is none.
func (o *outliner) outline(code []*ast.Node, in *ast.Function) *ast.Node {
	from := code[0]
	f, args := o.functionOf(code, in)
	if f == nil {
		return nil
	}
	closure := ast.NewClosure(f).From(from)
	found, isFound := o.inSomeOrder(closure, args, 0)
	if null := onlyNull(f.Body); !isFound && null != nil && len(args) < maxInlinedArgs { // which may have been an argument
		args, f.Params = append(args, null.Shallow()), append(f.Params, use(new(ast.Variable), null))
		null.Become(last(f.Params).Shallow())
		found, isFound = o.inSomeOrder(closure, args, 0)
	}
	if !isFound {
		return nil
	}
	o.changes = append(o.changes, func() {
		o.helpers[f] = found.Helper
		o.keep(found)
		for _, statement := range code {
			ast.Walk(statement, func(n *ast.Node) bool {
				b := o.local(n.Var())
				if b != nil && b.Keyword != scope.Parameter && !hasAuthorsName(n.Var()) && !o.holdsHelper[n.Var()] {
					o.loose[n.Var()] = true
				}
				return true
			})
		}
	})
	return ast.NewCall(closure, args...)
}

func onlyNull(code *ast.Node) (null *ast.Node) {
	count := 0
	ast.Walk(code, func(n *ast.Node) bool {
		if isNull(n) {
			null, count = n, count+1
		}
		return true
	})
	if count != 1 {
		return nil
	}
	return null
}

// inSomeOrder tries each order of a function's parameters from an index on. It leaves them and args in the one that it finds.
func (o *outliner) inSomeOrder(closure *ast.Node, args []*ast.Node, index int) (helper.Found, bool) {
	params := closure.Func().Params
	if index >= len(params)-1 {
		o.finder.Spend(maxInlinedNodes / 4)
		found := o.finder.FindMade(closure)
		return found, found.Role != ""
	}
	for other := index; other < len(params) && o.finder.HasSteps(); other++ {
		params[index], params[other], args[index], args[other] = params[other], params[index], args[other], args[index]
		if found, isFound := o.inSomeOrder(closure, args, index+1); isFound {
			return found, true
		}
		params[index], params[other], args[index], args[other] = params[other], params[index], args[other], args[index]
	}
	return helper.Found{}, false
}

// functionOf copies some statements into a function, and gives the arguments with which that does the same.
func (o *outliner) functionOf(code []*ast.Node, in *ast.Function) (f *ast.Function, args []*ast.Node) {
	body := ast.Make(ast.Block, slices.Clone(code)...).From(code[0])
	if sameThisHas(func(n *ast.Node) bool { return dependsOnCall(n) && !isThis(n) }, body) {
		return nil, nil
	}
	f = &ast.Function{Index: in.Index, Strict: in.Strict}
	copies, temporaries := map[*ast.Variable]*ast.Variable{}, []*ast.Node{}
	for _, b := range scope.Analyze(&ast.Function{Body: body}).Bindings {
		v, outer := b.Variable, o.Scopes().Of(b.Variable)
		if outer == nil || outer.Scope == nil || b.Scope == nil && b.Writes == 0 && o.finder.IsPart(v, isCalled(b)) {
			continue
		}
		copies[v] = new(*v)
		switch isPrivate := !outer.IsExposed() && b.Reads == outer.Reads; {
		case b.Scope != nil && isPrivate && b.Writes == outer.Writes:
		case b.Scope != nil:
			return nil, nil
		case isPrivate && b.Writes > 0 && b.Writes == outer.Writes:
			temporaries = append(temporaries, declare(ast.Var, use(copies[v], body), nil))
		case b.Writes > 0 && !isPrivate, b.Writes == 0 && !isSettled(outer, b):
			return nil, nil
		default:
			f.Params, args = append(f.Params, use(copies[v], body)), append(args, use(v, body))
		}
	}
	f.Body = (&ast.Cloner{Variable: func(v *ast.Variable) *ast.Variable {
		if copies[v] == nil {
			return v
		}
		return copies[v]
	}}).Node(body)
	f.Body.SetStatements(append(temporaries, f.Body.Statements()...))
	if sameThisHas(isThis, f.Body) {
		this := new(ast.Variable)
		f.Params, args = append(f.Params, use(this, body)), append(args, ast.Make(ast.This).From(body))
		walkSameThis(f.Body, func(n *ast.Node) {
			if isThis(n) {
				n.Become(use(this, n))
			}
		})
	}
	if len(args) == 0 || len(args) > maxInlinedArgs {
		return nil, nil
	}
	return f, args
}

func isCalled(b *scope.Binding) bool {
	for u := range b.Uses() {
		if u.Parent.Callee() == u.Node {
			return true
		}
	}
	return false
}

// isSettled reports whether a variable keeps its value for as long as some code, which only reads it, can run.
func isSettled(outer, inCode *scope.Binding) bool {
	isReadLater := false
	for u := range inCode.Uses() {
		isReadLater = isReadLater || u.Scope.Hoisting().Depth > 1
	}
	if outer.IsExposed() || outer.Writes > 1 && (outer.Captured || isReadLater) {
		return false
	}
	return !isReadLater || outer.Writes == 0 || outer.Node.Is(ast.DeclareFunction) || isWrittenFirst(outer)
}

func isWrittenFirst(b *scope.Binding) bool {
	for u := range b.Uses() {
		if u.Access != scope.Declares {
			return u.Access&scope.Writes != 0
		}
	}
	return false
}
