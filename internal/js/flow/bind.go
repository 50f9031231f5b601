package flow

import "slices"

// A binding is what bind or promisify fixes of a call.
type binding struct {
	target    *Value
	this      Cell
	arguments []Cell
	// isPromisified says that the call's result is what a callback after its arguments is given.
	isPromisified bool
	isCalled      bool
}

func bind(r *methodRun, function *Value) {
	b := &binding{this: r.Arg(0), arguments: r.Args[min(1, len(r.Args)):]}
	// A function that is bound again and again, as in a loop, would make new values for ever.
	if len(b.arguments) == 0 && (function.Kind == External || function.binding != nil) || function.timesBound() >= mostGenerations {
		r.add(r.Result, function)
		return
	}
	bound := r.bound(function, b)
	if r.add(r.Result, bound); function.Kind == External {
		r.later(missing, func() {
			if !b.isCalled {
				r.call(Call{Callee: r.cellOf(function), Args: b.arguments, skip: 1})
			}
		})
	}
}

func (v *Value) timesBound() (count int) {
	for ; v.binding != nil; v = v.binding.target {
		count++
	}
	return count
}

func (a *Analysis) bound(function *Value, b *binding) *Value {
	if b.target = function; function.Kind == External {
		return &Value{Kind: Function, object: &object{}, closure: &closure{code: &code{hasRest: true}, isSupplied: true}, binding: b}
	}
	return &Value{Kind: Function, Node: function.Node, object: function.object, closure: function.closure, binding: b}
}

func (a *Analysis) callBound(c *Call, b *binding) {
	b.isCalled = true
	made := Call{Callee: a.cellOf(b.target), This: b.this, Args: slices.Concat(b.arguments, c.Args), Rest: c.Rest, Result: c.Result}
	if b.isPromisified {
		made.This, made.Args, made.Result = c.This, append(made.Args, a.settler(a.rejection(c), c.Result)), 0
		a.settleAtLast(c.Result)
	}
	a.inner(c, made)
}
