package explore

import (
	"maps"
	"slices"
	"strconv"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/bytecode/xref"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/program/notes"
	"github.com/jscls/jscls/internal/view/listing"
)

// dataFlow is a function's data flow; nil if its bytecode is too damaged to have one.
type dataFlow struct {
	function int
	*ir.Function
}

// flowOf keeps the last one, since a reader's cursor stays in one function.
func (q *query) flowOf(function int) *ir.Function {
	last := q.lastFlow.Load()
	if last == nil || last.function != function {
		code := &decode.Code{}
		q.Disassemble(function, code)
		if last = (&dataFlow{function, &ir.Function{}}); last.Build(q.listing.Heap, code) != nil {
			last.Function = nil
		}
		q.lastFlow.Store(last)
	}
	return last.Function
}

// registerUse is a register or parameter at an instruction or, for ir.None, in its function's declaration.
type registerUse struct {
	*ir.Function
	function int
	at       ir.Value
	register ir.Register
}

func (u registerUse) isParameter() bool { return u.register >= u.Locals }

func (u registerUse) word() string {
	if u.isParameter() {
		return "a" + strconv.Itoa(int(u.register-u.Receiver()-1))
	}
	return "r" + strconv.Itoa(int(u.register))
}

func (q codeView) registerAt(s spot) (use registerUse, ok bool) {
	use = registerUse{function: int(s.A), at: ir.Value(s.B)}
	number, err := strconv.Atoi(s.word[min(len(s.word), 1):])
	switch {
	case s.Kind == listing.AboutInstruction && keepsResult(q.r.Code(use.function).Opcode(&q.r.Code(use.function).Instructions[s.B])):
		// The short forms of Star have their register in their name.
		if use.Function = q.flowOf(use.function); use.Function == nil || use.Values[use.at].Op != ir.Move {
			return use, false
		}
		use.register = use.Values[use.at].Dest
	case err != nil || s.Kind != listing.AboutOperand && s.Kind != listing.AboutFunction:
		return use, false
	default:
		if use.Function = q.flowOf(use.function); use.Function == nil {
			return use, false
		}
		if use.register = ir.Register(number); s.word[0] == 'a' {
			use.register += use.Receiver() + 1
		} else if s.word[0] != 'r' || use.register >= use.Locals {
			return use, false
		}
		if s.Kind == listing.AboutFunction {
			use.at = ir.None
		}
	}
	return use, use.register >= 0 && use.register < use.Closure() && use.register != use.Receiver()
}

// read returns what an instruction reads from the register, or ir.None.
func (u registerUse) read(at ir.Value) ir.Value {
	for _, arg := range u.Values[at].Args {
		if arg >= 0 && u.Values[arg].Dest == u.register && (arg < u.Length || u.Values[arg].Op != ir.Constant) {
			return arg
		}
	}
	return ir.None
}

// sources visits the instructions whose writes may be in a value, and the joins on the way, but for those seen.
func (u registerUse) sources(value ir.Value, seen map[ir.Value]bool, visit func(from, source ir.Value)) {
	for pending := []ir.Value{value}; len(pending) > 0; {
		v := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; seen[v] {
			continue
		}
		switch seen[v] = true; u.Values[v].Op {
		case ir.Phi:
			for input := range u.Inputs(v) {
				// Unrelated uses of a register all begin with its being undefined.
				if u.Values[input].Op != ir.Entry {
					visit(v, input)
					pending = append(pending, input)
				}
			}
		case ir.Part:
			visit(v, u.Values[v].Target)
		}
	}
}

// writes returns the instructions whose value this one may read; itself if it only writes.
func (u registerUse) writes() []ir.Value {
	value := u.read(u.at)
	if value == ir.None {
		return []ir.Value{u.at}
	}
	found := map[ir.Value]bool{value: true}
	u.sources(value, map[ir.Value]bool{}, func(_, source ir.Value) { found[source] = true })
	return slices.DeleteFunc(slices.Sorted(maps.Keys(found)), func(v ir.Value) bool { return v >= u.Length })
}

// web returns the instructions that use the register for the same thing as this one: reads, the
// writes that may reach them, the reads that those may reach, and so on. V8 uses one register for many things.
func (u registerUse) web() (members []ir.Value) {
	leader := map[ir.Value]ir.Value{}
	find := func(v ir.Value) ir.Value {
		root := v
		for next, ok := leader[root]; ok; next, ok = leader[root] {
			root = next
		}
		for v != root {
			v, leader[v] = leader[v], root
		}
		return root
	}
	join := func(a, b ir.Value) {
		if a, b = find(a), find(b); a != b {
			leader[a] = b
		}
	}
	seen := map[ir.Value]bool{}
	for at := range u.Length {
		if value := u.read(at); value != ir.None {
			u.sources(value, seen, join)
		}
	}
	mine := u.at
	if mine != ir.None && u.read(mine) != ir.None {
		mine = u.read(mine)
	}
	isMine := func(v ir.Value) bool { return v != ir.None && (u.isParameter() || find(v) == find(mine)) }
	for at := range u.Length {
		if isMine(u.read(at)) || u.IsWritten(u.register, at, at+1) && isMine(at) {
			members = append(members, at)
		}
	}
	return members
}

// registerTargets puts a parameter's declaration first, if that is wanted.
func (q codeView) registerTargets(u registerUse, instructions []ir.Value, withDeclaration bool) (targets []target) {
	if withDeclaration && u.isParameter() {
		targets = append(targets, q.functionTarget(q.id, u.function))
	}
	for _, at := range instructions {
		targets = append(targets, q.instructionTarget(q.id, xref.Site{Function: int32(u.function), Instruction: int32(at)}, listing.Subject{}))
	}
	for i := range targets {
		targets[i].subject, targets[i].word = listing.Subject{}, u.word()
	}
	return targets
}

// registerVariable returns the variable of the JavaScript that a register is here; nil if it is none.
func (q codeView) registerVariable(u registerUse) *ast.Variable {
	if u.isParameter() {
		return q.parameterVariable(u.function, int32(u.register-u.Receiver()-1))
	}
	claims := javaScriptView{q.query}.claimsOf(u.function)
	for _, at := range u.web() {
		if !u.IsWritten(u.register, at, at+1) || len(claims) == 0 {
			continue
		}
		span := q.js.SpanAt(claims[at].start)
		for span >= 0 && !q.js.Spans[span].Node.Kind.IsStatement() {
			span = q.js.Parents[span]
		}
		if v := q.declaredBy(u, at, span); v != nil {
			return v
		}
	}
	return nil
}

// declaredBy returns the variable that an instruction is the first write of or, failing that, the one in
// the same register that its statement assigns to.
func (q codeView) declaredBy(u registerUse, at ir.Value, statement int32) *ast.Variable {
	first := notes.Target{On: notes.OnRegister, Function: int32(u.function), Index: int32(u.register), Offset: u.Code.Instructions[at].Offset}
	if v := q.decompiled.tree.Variable(first); v != nil || statement < 0 {
		return v
	}
	span := q.js.Spans[statement]
	for _, token := range q.js.Tokens[q.js.TokenFrom(span.Start):q.js.TokenFrom(span.End)] {
		if v := token.Var; v != nil && token.Role == printer.Writes && span.Node.Kind == ast.Expression &&
			v.Key.Kind == ast.Register && v.Key.Function == first.Function && v.Key.Index == first.Index {
			return v
		}
	}
	return nil
}
