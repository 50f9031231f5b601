package explore

import (
	"context"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/xref"
	"github.com/jscls/jscls/internal/view/listing"
)

// codeView is the functions' instructions.
type codeView struct {
	*query
	id listing.View
}

// plainView is the code view with less on its lines.
type plainView struct{ codeView }

func (plainView) hints(Page, int, int) []Hint { return nil }

func (q codeView) layout() listing.Layout { return q.annotated[q.id] }

// widen makes an opcode and its operands stand for the instruction's label, variable or constant.
func (q codeView) widen(s listing.Subject) listing.Subject {
	if s.Kind == listing.AboutInstruction || s.Kind == listing.AboutOperand {
		return q.instructionSubject(s)
	}
	return s
}

func (q codeView) instructionSubject(s listing.Subject) listing.Subject {
	code := q.r.Code(int(s.A))
	in := &code.Instructions[s.B]
	op := code.Opcode(in)
	if variable := q.r.Variable(int(s.A), int(s.B)); variable.Name.Kind != decode.NoValue {
		return listing.Subject{Kind: listing.AboutVariable, A: variable.Scope, B: variable.Slot}
	}
	if op.IsJump() {
		return listing.Subject{Kind: listing.AboutLabel, A: s.A, B: in.Target}
	}
	for j := range op.Operands {
		if op.Roles[j] == decode.ConstantOperand && !op.IsSwitch() && (s.Kind == listing.AboutInstruction || int(s.C) == j) {
			return listing.ValueSubject(code.Constant(in.Operands[j]))
		}
	}
	return s
}

func (q codeView) definitions(ctx context.Context, at spot) []target {
	// A short Star is its own definition, which a long function's data flow is not needed for.
	if at.Kind == listing.AboutInstruction {
		code := q.r.Code(int(at.A))
		if op := code.Opcode(&code.Instructions[at.B]); keepsResult(op) && len(op.Operands) == 0 {
			return []target{q.instructionTarget(q.id, xref.Site{Function: at.A, Instruction: at.B}, listing.Subject{})}
		}
	}
	if use, ok := q.registerAt(at); ok && use.isParameter() {
		return q.registerTargets(use, nil, true)
	} else if ok {
		return q.registerTargets(use, use.writes(), false)
	}
	if s := q.widen(at.Subject); s.Kind == listing.AboutValue {
		var targets []target
		for _, method := range q.methodsLoaded(ctx, s.Value(), at.line) {
			targets = append(targets, q.functionTarget(q.id, method))
		}
		if targets != nil {
			return targets
		}
	}
	return only(q.definition(at))
}

func (q codeView) definition(at spot) (target, bool) {
	switch s := q.widen(at.Subject); s.Kind {
	case listing.AboutValue:
		if function := q.FunctionOf(s.Value()); function >= 0 {
			return q.functionTarget(q.id, function), true
		}
		return q.homeTarget(s.Value())
	case listing.AboutFunction:
		return q.functionTag(int(s.A)), true
	case listing.AboutBytecode:
		return q.functionTarget(q.id, int(s.A)), true
	case listing.AboutVariable:
		if store, ok := q.firstStore(s); ok {
			return store, true
		}
		return q.tagTarget(int(q.Objects[s.A].Tag)), true
	case listing.AboutLabel:
		i := q.r.Code(int(s.A)).InstructionAt(s.B)
		return q.instructionTarget(q.id, xref.Site{Function: s.A, Instruction: int32(i)}, s), i >= 0
	}
	return target{}, false
}

func (q codeView) uses(s spot, scope useScope) []target {
	if use, ok := q.registerAt(s); ok {
		return q.registerTargets(use, use.web(), scope.withDeclaration)
	}
	u := useList{query: q.query, useScope: scope, code: q.id}
	u.collect(spot{Subject: q.widen(s.Subject)})
	return u.targets
}

func (q codeView) functionOn(line int) int { return q.listing.FunctionOnLine(line) }

func (q codeView) anchorAt(line int, _ spot) anchor {
	a := anchor{function: q.functionOn(line)}
	if a.function < 0 {
		return a
	}
	if i, code := line-q.listing.FunctionLine(a.function)-1, q.r.Code(a.function); i >= 0 && i < len(code.Instructions) {
		a.offsets = []int32{code.Instructions[i].Offset}
	}
	return a
}

func (q codeView) show(a anchor) (found []Location) {
	for _, offset := range a.offsets {
		if i := q.r.Code(a.function).InstructionAt(offset); i >= 0 {
			site := xref.Site{Function: int32(a.function), Instruction: int32(i)}
			found = append(found, q.locate(q.instructionTarget(q.id, site, listing.Subject{})))
		}
	}
	if found == nil {
		found = append(found, q.locate(q.functionTarget(q.id, a.function)))
	}
	return found
}

func (q codeView) folds(page Page) []Block {
	first, end := q.functionsOn(page)
	return tallBlocks(page, first, end, q.functionBlock)
}

func (q codeView) outline(page Page) []*Symbol {
	var tree outline
	for i, end := q.functionsOn(page); i < end; i++ {
		if block, ok := q.functionBlock(page, i); ok {
			symbol := q.functionSymbol(i)
			symbol.Block = block
			tree.add(symbol, func(open *Symbol) bool { return q.isAncestor(open.function, i) })
		}
	}
	return tree.roots
}

func (q codeView) functionBlock(page Page, function int) (Block, bool) {
	return q.block(page, q.listing.FunctionLine(function), q.listing.FunctionLine(function+1)-1)
}

// functionsOn returns the range of the functions that have a line on a page of the code view.
func (q codeView) functionsOn(page Page) (first, end int) {
	firstLine, endLine := q.pages(page.View).Span(page.Number)
	return max(q.listing.FunctionOnLine(firstLine), 0), q.listing.FunctionOnLine(endLine-1) + 1
}

func (q codeView) isAncestor(ancestor, function int) bool {
	for range outlineDepth {
		if function = int(q.Functions[function].Parent); function < 0 || function == ancestor {
			return function >= 0
		}
	}
	return false
}
