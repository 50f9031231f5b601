package bundle

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
)

// A plan says which statements of one scope can leave its file.
//
// Hoisted statements leave in runs, each of which is required where it stood, so that all runs in the same
// order. A run may use only earlier runs, which have then finished. A wrapped module runs when it is first
// required, so it may use only the runs that end before the first statement that can reach it.
type plan struct {
	items []*item
}

// item is one statement of a scope.
type item struct {
	node   *ast.Node
	index  int
	module *Module // whose it is, or which it defines
	// uses are the items that declare what it names, and users the reverse.
	uses, users []*item
	declares    []*ast.Variable
	// trigger is the first item that can run any of its code.
	trigger *item

	isLazy     bool // it defines a module that gets a file
	isWanted   bool // it belongs in another file
	isBound    bool // it cannot leave
	isCopyable bool // it is `const x = require("x")`, which any later file can repeat
	isOut      bool
	isGlued    bool // it has to be in one file with the item before it
	// after is the index of the last item that must have finished, as a file, before this one runs.
	after int
}

// maxPasses bounds the time. Each pass follows one more step of a chain of modules that cannot leave.
const maxPasses = 100

func (s *splitter) newPlan(in *ast.Function, home *Module, container *File) *plan {
	p, declarer := &plan{}, map[*ast.Variable]*item{}
	named := map[*item][]*ast.Variable{}
	for _, statement := range in.Body.Statements() {
		if s.headings[statement] {
			continue
		}
		it := s.newItem(statement, home)
		p.items = append(p.items, it)
		named[it] = s.survey(it)
		for _, v := range it.declares {
			if first := declarer[v]; first != nil && first != it {
				first.use(it)
				it.use(first)
			} else {
				declarer[v] = it
			}
		}
	}
	hasEval := slices.ContainsFunc(p.items, func(it *item) bool { return !it.isLazy && ast.Contains(it.node, scope.IsDirectEval) })
	for _, it := range p.items {
		it.isBound = it.isBound || hasEval && !it.isLazy
		for _, v := range named[it] {
			if other := declarer[v]; other == nil {
				it.isBound = it.isBound || !s.isReachable(v, container)
			} else if other != it {
				it.use(other)
			}
		}
		it.isCopyable = it.isCopyable && s.isStable(it.node.Target().Var(), func(writer *item) bool { return writer == it })
	}
	p.findTriggers()
	return p
}

func (s *splitter) newItem(statement *ast.Node, home *Module) *item {
	it := &item{node: statement, module: cmp.Or(s.owners[statement], home), after: -1}
	if statement.Is(ast.Declare) && statement.Target().Is(ast.Identifier) {
		if m := s.byLoader[statement.Target().Var()]; m != nil {
			it.module, it.isLazy = m, true
		}
		it.isCopyable = s.externalName(statement.Value()) != nil
	}
	it.isWanted = it.module != home
	holdsSpine := slices.Contains(s.spine, immediateCall(statement).Callee().Func())
	it.isBound = holdsSpine || usesFrame(statement) || countReturns(statement) > 0 || statement.Op == ast.Using
	return it
}

func (it *item) use(other *item) {
	if len(other.users) == 0 || other.users[len(other.users)-1] != it {
		it.uses, other.users = append(it.uses, other), append(other.users, it)
	}
}

// survey notes what an item declares and writes, and returns the variables that it names but does not declare.
func (s *splitter) survey(it *item) (named []*ast.Variable) {
	top := &ast.Function{Body: ast.Make(ast.Block, it.node)}
	isLocal := map[*ast.Variable]bool{}
	var writes []scope.Use
	scope.Walk(top, scope.Visitor{
		Declare: func(x scope.Declaration) {
			if isLocal[x.Variable] = true; x.Scope.Function == top {
				it.declares = append(it.declares, x.Variable)
			}
		},
		Use: func(u scope.Use) {
			if _, isSeen := isLocal[u.Variable()]; !isSeen {
				named, isLocal[u.Variable()] = append(named, u.Variable()), false
			}
			if u.Access&scope.Writes != 0 {
				writes = append(writes, u)
			}
		},
	})
	for _, u := range writes {
		if v := u.Variable(); !isLocal[v] || slices.Contains(it.declares, v) {
			s.writers[v] = append(s.writers[v], write{it, u.Scope.Function != top})
		}
	}
	if it.isLazy { // a file needs no defineModule
		isLocal[it.node.Value().Callee().Var()] = true
	}
	return slices.DeleteFunc(named, func(v *ast.Variable) bool { return isLocal[v] || v.Name == "arguments" })
}

// isInert reports whether running an item runs none of the program's functions.
func (it *item) isInert() bool {
	switch value := it.node.Value(); {
	case it.isLazy, it.isCopyable, it.node.Is(ast.DeclareFunction), it.node.Is(ast.Comment):
		return true
	case it.node.Is(ast.Declare):
		return it.node.Target().Is(ast.Identifier) && isInertValue(value)
	}
	return false
}

// findTriggers also moves each module's definition to its trigger, for the case that it has to stay.
func (p *plan) findTriggers() {
	var sorted []*item
	for _, start := range p.items {
		if start.isLazy {
			continue
		}
		for stack := []*item{start}; len(stack) > 0 && !start.isInert(); {
			it := stack[len(stack)-1]
			if stack = stack[:len(stack)-1]; it.trigger == nil {
				it.trigger, stack = start, append(stack, it.uses...)
				if it.isLazy {
					sorted = append(sorted, it)
				}
			}
		}
		sorted = append(sorted, start)
	}
	for _, it := range p.items {
		if it.isLazy && it.trigger == nil {
			sorted = append(sorted, it)
		}
	}
	for index, it := range sorted {
		it.index = index
	}
	p.items = sorted
}

// solve reports false if it gave up.
func (p *plan) solve(pin func(*item)) bool {
	for range maxPasses {
		p.spreadBound(pin)
		if p.moveOut() && p.checkLazy(pin) {
			return true
		}
	}
	return false
}

// needs reports whether an item depends on where another one runs.
func (it *item) needs(other *item) bool {
	canCopy := other.isCopyable && other.index < it.index
	return !other.isLazy && !canCopy
}

func (p *plan) spreadBound(pin func(*item)) {
	stack := slices.DeleteFunc(slices.Clone(p.items), func(it *item) bool { return !it.isBound })
	bind := func(it *item) {
		if !it.isBound {
			it.isBound, stack = true, append(stack, it)
		}
	}
	for len(stack) > 0 {
		it := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; it.isLazy {
			pin(it)
		}
		for _, user := range it.users {
			if user.needs(it) {
				bind(user)
			}
		}
		for _, used := range it.uses {
			if it.needs(used) && used.index > it.index {
				bind(used)
			}
		}
	}
}

// moveOut takes out what is wanted and all that it needs. What uses a later statement is glued to that,
// with all between them. It reports false, and binds the first, if one of those is bound.
func (p *plan) moveOut() (isSettled bool) {
	for _, it := range p.items {
		it.isOut, it.isGlued, it.after = false, false, -1
	}
	var stack []*item
	take := func(it *item) {
		if !it.isOut {
			it.isOut, stack = true, append(stack, it)
		}
	}
	// gluedTo skips what is glued already, which keeps the time linear.
	gluedTo := make([]int, len(p.items))
	isSettled = true
	glue := func(first, last *item) {
		take(first)
		for index := first.index + 1; index <= last.index; index++ {
			it := p.items[index]
			if it.isBound {
				first.isBound, isSettled = true, false
				return
			}
			take(it)
			it.isGlued = true
			index, gluedTo[index] = max(index, gluedTo[index]), max(gluedTo[index], last.index)
		}
	}
	for _, it := range p.items {
		if it.isWanted && !it.isBound {
			take(it)
		}
	}
	for len(stack) > 0 {
		it := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, used := range it.uses {
			if !it.needs(used) {
				continue
			}
			if take(used); !it.isLazy && used.index > it.index {
				glue(it, used)
			}
		}
		for _, user := range it.users {
			if !it.isLazy && !user.isLazy && user.index < it.index {
				glue(user, it)
			}
		}
	}
	return isSettled
}

// checkLazy pins each module that could run before something that it uses has.
func (p *plan) checkLazy(pin func(*item)) (isSettled bool) {
	starts := make([]*item, len(p.items))
	for index, it := range p.items {
		if starts[index] = it; it.isGlued {
			starts[index] = starts[index-1]
		}
	}
	isSettled = true
	for _, it := range p.items {
		if !it.isLazy || it.trigger == nil {
			continue
		}
		start := starts[it.trigger.index]
		for _, used := range it.uses {
			switch {
			case !it.isLazy || !it.needs(used):
			case used.index >= start.index:
				pin(it)
				isSettled = false
			default:
				start.after = max(start.after, used.index)
			}
		}
	}
	return isSettled
}

// runs returns the statements that leave together.
func (p *plan) runs() (runs [][]*item) {
	isOpen := false
	for index := 0; index < len(p.items); {
		end := index + 1
		for end < len(p.items) && p.items[end].isGlued {
			end++
		}
		after := p.items[index].after
		block := slices.DeleteFunc(slices.Clone(p.items[index:end]), func(it *item) bool { return it.isLazy })
		switch index = end; {
		case len(block) == 0:
		case !block[0].isOut:
			isOpen = false
		case isOpen && after < runs[len(runs)-1][0].index && runs[len(runs)-1][len(runs[len(runs)-1])-1].module == block[0].module &&
			(moduleOf(block).Package == nil) == (block[0].module.Package == nil):
			runs[len(runs)-1] = append(runs[len(runs)-1], block...)
		default:
			runs, isOpen = append(runs, block), true
		}
	}
	return runs
}

// moduleOf returns the module that most of a run is from. A function of the app never goes into a package's file.
func moduleOf(run []*item) *Module {
	sizes, largest := map[*Module]int{}, run[0].module
	for _, it := range run {
		if it.module.Package == nil && ast.Contains(it.node, func(n *ast.Node) bool { return n.Func() != nil }) {
			return it.module
		}
		if sizes[it.module] += countNodes(it.node); sizes[it.module] > sizes[largest] {
			largest = it.module
		}
	}
	return largest
}
