package helper

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/effect"
)

// value is a term, with what helps to decide a test of it.
type value struct {
	term       string // "" for a closure that has not been handed out yet
	isConstant bool
	isTrue     bool // of a constant
	isBuiltIn  bool
	not        *value // it is `!not`
	nullish    *value // it is `nullish == null`
	closure    *ast.Function
	made       *frame
}

var (
	undefined = &value{term: "undefined", isConstant: true}
	null      = &value{term: "null", isConstant: true}
	booleans  = map[bool]*value{false: {term: "false", isConstant: true}, true: {term: "true", isConstant: true, isTrue: true}}
)

// isStandard has the globals that are taken to stay as they are, with their properties.
var isStandard = map[string]bool{
	"Array": true, "Boolean": true, "Error": true, "Function": true, "Map": true, "Math": true, "Number": true,
	"Object": true, "Promise": true, "Proxy": true, "ReferenceError": true, "Reflect": true, "String": true,
	"Symbol": true, "TypeError": true, "WeakMap": true, "WeakSet": true, "Iterator": true, "AsyncIterator": true,
	"isNaN": true,
}

// needsNoNew has the constructors from which minifiers take `new`.
var needsNoNew = map[string]bool{"Array": true, "Error": true, "ReferenceError": true, "TypeError": true}

func isBuiltIn(n *ast.Node) bool {
	for n.Is(ast.Member) && n.Key().Is(ast.String) {
		n = n.Object()
	}
	return n.Is(ast.Identifier) && n.Var().Global && isStandard[n.Var().Name]
}

func constant(n *ast.Node) *value {
	isTrue, _ := effect.Truth(n)
	switch n.Kind {
	case ast.Undefined:
		return undefined
	case ast.Null:
		return null
	case ast.Number:
		return &value{term: strconv.FormatFloat(n.Num(), 'g', -1, 64), isConstant: true, isTrue: isTrue}
	case ast.String:
		return text(n.Text())
	case ast.BigInt:
		panic(notExplored)
	}
	return booleans[isTrue]
}

func text(s string) *value { return &value{term: strconv.Quote(s), isConstant: true, isTrue: s != ""} }

// term names a value. A closure gets its name when it is first handed out. One path goes into its function, at the
// first place where that happens, and knows nothing there of the variables around it.
func (e *explorer) term(v *value) string {
	if v.term != "" {
		return v.term
	}
	here := fmt.Sprint(e.count, e.choices[:e.chosen])
	first, isMet := e.closures[v.closure]
	if !isMet {
		first = meeting{len(e.closures), here}
		e.closures[v.closure] = first
	}
	v.term = e.note("closure " + strconv.Itoa(first.number) + " in " + e.nameOf(v.made)).term
	if first.place == here && e.choose() {
		e.enter(v)
	}
	return v.term
}

func (e *explorer) enter(v *value) {
	e.depth, e.clock, e.loops, e.entered = e.depth+1, e.clock+1, 0, nil
	clear(e.decided)
	clear(e.needed)
	for at := v.made; at != nil; at = at.parent {
		clear(at.slots)
	}
	prefix := "in" + strconv.Itoa(e.depth)
	args := make([]*value, len(v.closure.Params))
	for index := range args {
		args[index] = &value{term: prefix + "." + strconv.Itoa(index)}
	}
	in := &frame{this: &value{term: prefix + ".this"}, arguments: &value{term: prefix + ".all"}}
	e.end("return", e.run(v, in, args))
}

func (e *explorer) run(callee *value, in *frame, args []*value) *value {
	in.parent, in.function, in.self, in.passed = callee.made, callee.closure, callee, args
	in.depth, in.clock, in.loops, in.slots = e.depth, e.clock, e.loops, map[*ast.Variable]slot{}
	caller := e.frame
	e.frame, e.entered = in, append(e.entered, in.function)
	for index, param := range in.function.Params {
		if !param.Is(ast.Identifier) {
			panic(notExplored)
		}
		if index < len(args) {
			e.write(param.Var(), args[index])
		} else {
			e.write(param.Var(), undefined)
		}
	}
	for _, n := range in.function.Body.Statements() {
		if n.Is(ast.DeclareFunction) && isReassigned(e.finder.binding(n.Var())) {
			e.write(n.Var(), &value{closure: n.Func(), made: in})
		}
	}
	result := e.statement(in.function.Body, nil)
	e.frame, e.entered = caller, e.entered[:len(e.entered)-1]
	if result.kind == ast.Return {
		return result.value
	}
	return undefined
}

// pure is the result of an operation that runs no code. A long term is hashed, since terms share their parts.
func (e *explorer) pure(op string, a, b *value) *value {
	term := "(" + op + " " + e.term(a) + " " + e.term(b) + ")"
	if len(term) > 200 {
		sum := sha256.Sum256([]byte(term))
		term = hex.EncodeToString(sum[:])
	}
	return &value{term: term}
}

func (e *explorer) decide(v *value) bool {
	switch {
	case v.isConstant:
		return v.isTrue
	case v.closure != nil:
		return true
	case v.not != nil:
		return !e.decide(v.not)
	case v.nullish != nil:
		return e.isNullish(v.nullish)
	}
	outcome, isDecided := e.decided[v.term]
	if !isDecided {
		e.events = append(append(append(e.events, "if "...), v.term...), ' ')
		outcome = e.choose()
		e.decided[v.term] = outcome
	}
	return outcome
}

func (e *explorer) isNullish(v *value) bool {
	return e.decide(e.same(v, null)) || e.decide(e.same(v, undefined))
}

func (e *explorer) same(a, b *value) *value {
	if a.isConstant && b.isConstant && a.term != "-0" && b.term != "-0" && a.term != "NaN" {
		return booleans[a.term == b.term]
	}
	if e.term(a) > e.term(b) {
		a, b = b, a
	}
	return e.pure("===", a, b)
}

func (e *explorer) negate(v *value) *value {
	if v.isConstant {
		return booleans[!v.isTrue]
	}
	result := e.pure("!", v, undefined)
	result.not = v
	return result
}

func (e *explorer) evaluate(n *ast.Node) *value {
	e.step()
	switch n.Kind {
	case ast.Identifier:
		return e.read(n.Var())
	case ast.This:
		return e.ownerOfThis().this
	case ast.Closure, ast.DeclareFunction:
		return &value{closure: n.Func(), made: e.frame}
	case ast.Member, ast.Call:
		_, result := e.link(n)
		return result
	case ast.Chain:
		result := e.evaluate(n.Operand())
		e.isSkipped = false
		return result
	case ast.New:
		return e.construct(n)
	case ast.Unary:
		return e.unary(n)
	case ast.Binary:
		if left := e.evaluate(n.Left()); !n.Op.IsLogical() {
			return e.binary(n.Op, left, e.evaluate(n.Right()))
		} else if e.stopsAt(n.Op, left) {
			return left
		}
		return e.evaluate(n.Right())
	case ast.Conditional:
		if e.decide(e.evaluate(n.Test())) {
			return e.evaluate(n.Then())
		}
		return e.evaluate(n.Else())
	case ast.Assign, ast.Update:
		return e.assignment(n)
	case ast.Sequence:
		return e.values(n.Elements())[len(n.Elements())-1]
	case ast.Array, ast.RegExp:
		return e.note(n.Kind.String(), e.values(n.Parts())...)
	case ast.Template:
		return e.event("template", e.values(n.Parts())...)
	case ast.Object:
		return e.object(n)
	}
	if !n.Kind.IsLiteral() {
		panic(notExplored)
	}
	return constant(n)
}

func (e *explorer) values(list []*ast.Node) []*value {
	values := make([]*value, len(list))
	for index, n := range list {
		values[index] = e.evaluate(n)
	}
	return values
}

func (e *explorer) object(n *ast.Node) *value {
	var parts []*value
	for _, member := range n.Members() {
		if member.Kind != ast.Property {
			panic(notExplored)
		}
		op := member.Op
		if op == ast.Method {
			op = ast.Init
		}
		parts = append(parts, text(op.String()), booleans[member.Has(ast.Computed)], e.evaluate(member.Key()), e.evaluate(member.Value()))
	}
	return e.note("object", parts...)
}

func (e *explorer) stopsAt(op ast.Op, left *value) bool {
	if op == ast.Coalesce {
		return !e.isNullish(left)
	}
	return e.decide(left) == (op == ast.Or)
}

func (e *explorer) get(object, key *value) *value {
	if object.isBuiltIn && key.isConstant {
		return &value{term: object.term + "." + key.term, isBuiltIn: true}
	}
	return e.event("get", object, key)
}

// link evaluates a member or a call, and also returns what would be `this` in a call of it.
func (e *explorer) link(n *ast.Node) (this, result *value) {
	if !n.Is(ast.Member) && !n.Is(ast.Call) {
		return undefined, e.evaluate(n)
	}
	this, head := e.link(n.Head())
	if e.isSkipped = e.isSkipped || n.Has(ast.Optional) && e.isNullish(head); e.isSkipped {
		return undefined, undefined
	}
	if n.Kind == ast.Member {
		return head, e.get(head, e.evaluate(n.Key()))
	}
	args := e.values(n.Args())
	if e.isFollowed(n.Callee(), head) {
		return undefined, e.run(head, &frame{this: this}, args)
	}
	return undefined, e.event("call", append([]*value{head, this}, args...)...)
}

// isFollowed reports whether a path goes through the function that is called: one that a minifier may have inlined.
func (e *explorer) isFollowed(callee *ast.Node, v *value) bool {
	if v.closure == nil || slices.Contains(e.entered, v.closure) {
		return false
	}
	return callee.Is(ast.Closure) || callee.Is(ast.Identifier) && (v.made == e.outer || e.finder.binding(callee.Var()).Reads == 1)
}

func (e *explorer) construct(n *ast.Node) *value {
	parts := e.values(n.Parts())
	if parts[0].isBuiltIn && needsNoNew[parts[0].term] {
		return e.event("call", slices.Insert(parts, 1, undefined)...)
	}
	return e.event("new", parts...)
}

func (e *explorer) unary(n *ast.Node) *value {
	if operand := n.Operand(); n.Op == ast.Delete {
		if !operand.Is(ast.Member) {
			panic(notExplored)
		}
		return e.event("delete", e.values(operand.Parts())...)
	}
	operand := e.evaluate(n.Operand())
	switch {
	case n.Op == ast.Void:
		return undefined
	case n.Op == ast.Not:
		return e.negate(operand)
	case n.Op == ast.TypeOf:
		return e.pure("typeof", operand, undefined)
	case n.Op == ast.Negate && n.Operand().Is(ast.Number):
		return constant(ast.NewNumber(-n.Operand().Num()))
	}
	return e.event("unary"+n.Op.String(), operand)
}

func isType(v *value) bool { return strings.HasPrefix(v.term, "(typeof ") }

func isString(v *value) bool { return v.isConstant && v.term[0] == '"' || isType(v) }

func (e *explorer) binary(op ast.Op, a, b *value) *value {
	isCommutative := op == ast.Equal || op == ast.NotEqual || op == ast.BitAnd || op == ast.BitOr || op == ast.Multiply
	if isCommutative && a.isConstant {
		a, b = b, a
	}
	switch {
	case op == ast.NotEqual:
		return e.negate(e.binary(ast.Equal, a, b))
	case op == ast.StrictNotEqual:
		return e.negate(e.same(a, b))
	case op == ast.StrictEqual, op == ast.Equal && isString(a) && isString(b):
		return e.same(a, b)
	case op == ast.Equal && (b == null || b == undefined):
		result := e.pure("==", a, null)
		result.nullish = a
		return result
	case op == ast.Greater:
		return e.binary(ast.Less, b, a)
	case op == ast.Less && isType(a) && b.term == `"u"`:
		return e.negate(e.same(a, text("undefined")))
	case op == ast.Less && isType(b) && a.term == `"u"`:
		return e.same(b, text("undefined"))
	case op == ast.GreaterOrEqual:
		return e.event("<=", b, a)
	case op == ast.Add && a.isConstant && b.isConstant && isString(a) && isString(b):
		return &value{term: a.term[:len(a.term)-1] + b.term[1:], isConstant: true, isTrue: a.isTrue || b.isTrue}
	}
	return e.event(op.String(), a, b)
}

// place evaluates what a target names, and returns how to read and write it.
func (e *explorer) place(target *ast.Node) (get func() *value, set func(*value)) {
	switch target.Kind {
	case ast.Identifier:
		return func() *value { return e.read(target.Var()) }, func(to *value) { e.write(target.Var(), to) }
	case ast.Member:
		object, key := e.evaluate(target.Object()), e.evaluate(target.Key())
		return func() *value { return e.get(object, key) }, func(to *value) { e.event("set", object, key, to) }
	case ast.ObjectPattern:
		return nil, func(from *value) {
			for _, member := range target.Members() {
				if member.Kind != ast.Property || !member.Value().Is(ast.Identifier) {
					panic(notExplored)
				}
				e.write(member.Value().Var(), e.get(from, e.evaluate(member.Key())))
			}
		}
	}
	panic(notExplored)
}

func (e *explorer) assignment(n *ast.Node) (result *value) {
	get, set := e.place(n.Target())
	switch {
	case n.Kind == ast.Update:
		if result = e.event("step"+n.Op.String(), get()); !n.Has(ast.Prefix) {
			set(result)
			return e.pure("before", result, undefined)
		}
	case n.Op == ast.NoOp:
		result = e.evaluate(n.Value())
	case n.Op.IsLogical():
		if old := get(); e.stopsAt(n.Op, old) {
			return old
		}
		result = e.evaluate(n.Value())
	default:
		old := get()
		result = e.binary(n.Op, old, e.evaluate(n.Value()))
	}
	set(result)
	return result
}
