package verify

import (
	"slices"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

// exit is a statement around the one at hand that a jump may leave, or must go through.
type exit struct {
	names []string // its labels
	// isBreakable says that a `break` without a label leaves it, and isLoop that it has a next turn.
	isBreakable, isLoop bool
	// isFunction says that it is a function whose statements are translated in place.
	isFunction bool
	end, next  label
	finally    *finally
}

type finally struct {
	entry       label
	token, kept operand
	jumps       []jump // that go through it, by token
}

// jump is a way out of the exits from depth on.
type jump struct {
	depth    int
	to       label
	isReturn bool
}

// The tokens of a `finally` that no jump has entered. Those of jumps count from 0.
const completedToken, thrownToken = -1, -2

func (t *tree) returnValue(returned operand) { t.leave(jump{isReturn: true}, returned) }

func (t *tree) leave(j jump, returned operand) {
	for _, e := range slices.Backward(t.exits[j.depth:]) {
		if e.isFunction {
			t.cannotModel("the text has a function that stands for a step of V8's own")
		}
		if f := e.finally; f != nil {
			token := slices.Index(f.jumps, j)
			if token < 0 {
				token, f.jumps = len(f.jumps), append(f.jumps, j)
			}
			t.move(f.kept, returned)
			t.move(f.token, t.integer(token))
			t.jump(f.entry)
			return
		}
	}
	if !j.isReturn {
		t.jump(j.to)
		return
	}
	if t.form == heap.Constructor && t.isDerived {
		given := t.newLabel()
		t.branch(returned, ^isUndefined, given)
		// Its handlers do not catch what a constructor throws for lack of `this`.
		region := t.region
		t.region = 0
		t.do(returning, t.this())
		t.region = region
		t.bind(given)
	}
	t.do(returning, returned)
}

func (t *tree) breakOrContinue(n *ast.Node) {
	for depth, e := range slices.Backward(t.exits) {
		fits := e.isLoop || e.isBreakable && n.Kind == ast.Break
		if n.Var() != nil {
			fits = slices.Contains(e.names, n.Var().Name) && (e.isLoop || n.Kind == ast.Break)
		}
		if !fits {
			continue
		}
		to := e.end
		if n.Kind == ast.Continue {
			to = e.next
		}
		t.leave(jump{depth: depth + 1, to: to}, t.constant(undefinedValue))
		return
	}
	t.differs("the text has a jump that leads nowhere")
}

// within translates some code that is inside an exit.
func (t *tree) within(e exit, body func()) {
	t.exits = append(t.exits, e)
	body()
	t.exits = t.exits[:len(t.exits)-1]
}

// guarded translates some code whose exceptions go to a handler.
func (t *tree) guarded(handler label, exception operand, body func()) {
	outer, live := t.region, t.live
	t.region = t.newRegion(region{handler: handler, exception: exception, parent: outer})
	body()
	t.region, t.live = outer, live
}

func (t *tree) tryCatch(body func(), handle func(exception operand)) {
	exception, handler, end := t.temporary(), t.newLabel(), t.newLabel()
	t.guarded(handler, exception, body)
	t.jump(end)
	t.bind(handler)
	handle(exception)
	t.bind(end)
	t.live = exception
}

func (t *tree) tryFinally(body func(), finalize func(*finally)) {
	f, handler := &finally{entry: t.newLabel(), token: t.temporary(), kept: t.temporary()}, t.newLabel()
	t.within(exit{finally: f}, func() { t.guarded(handler, f.kept, body) })
	t.move(f.token, t.integer(completedToken))
	t.jump(f.entry)
	t.bind(handler)
	t.move(f.token, t.integer(thrownToken))
	t.bind(f.entry)

	outer := t.region
	inside := t.regions[outer]
	inside.token, inside.parent = f.token, outer
	t.region = t.newRegion(inside)
	finalize(f)
	t.region = outer

	end, throws, jumps := t.newLabel(), t.newLabel(), make([]label, len(f.jumps))
	t.branchIfEqual(f.token, t.integer(thrownToken), throws)
	for token := range jumps {
		jumps[token] = t.newLabel()
		t.branchIfEqual(f.token, t.integer(token), jumps[token])
	}
	t.jump(end)
	t.bind(throws)
	t.throw(f.kept)
	for token, j := range f.jumps {
		t.bind(jumps[token])
		t.leave(j, f.kept)
	}
	t.bind(end)
	t.live = f.token
}
