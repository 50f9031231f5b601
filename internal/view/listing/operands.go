package listing

import (
	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/versions"
)

// operandConstant shows a constant with what the instruction that uses it adds; i is -1 if none does.
func (r *Renderer) operandConstant(i int, v decode.Value) {
	if r.scalar(v) {
		return
	}
	if i < 0 {
		r.constant(v)
		return
	}
	in, t := &r.code.Instructions[i], r.literal()
	op := r.code.Opcode(in)
	if op.Does == "object" {
		o := r.Heap.Outline(v, heap.InObjectOperand)
		o.NullPrototype = o.NullPrototype || hasFlag(in, op, "null_prototype")
		t.value(o)
		return
	}
	o := r.Heap.Outline(v, heap.InPool)
	if o.Kind == heap.ClassValue {
		t.class(v, r.constructorBefore(i))
		return
	}
	if op.Does == "array" {
		t.madeBy = i
	}
	t.value(o)
}

// constructorBefore finds a class's constructor: V8 makes it, and then loads the template.
func (r *Renderer) constructorBefore(i int) int {
	const movesBetween = 3
	for j := i - 1; j >= max(0, i-1-movesBetween); j-- {
		in := &r.code.Instructions[j]
		if r.code.Opcode(in).Does != "closure" {
			continue
		}
		if function := r.c.FunctionOf(r.code.Constant(in.Operands[0])); function >= 0 && r.Heap.Form(function) == heap.Constructor {
			return function
		}
	}
	return -1
}

// firstUse returns the first instruction of the current function that has a constant as an operand, or -1.
func (r *Renderer) firstUse(constant decode.Value) int {
	if r.firstUses == nil {
		r.firstUses = map[decode.Value]int{}
		for i := len(r.code.Instructions) - 1; i >= 0; i-- {
			in := &r.code.Instructions[i]
			for j, role := range r.code.Opcode(in).Roles {
				if role == decode.ConstantOperand {
					r.firstUses[r.code.Constant(in.Operands[j])] = i + 1
				}
			}
		}
	}
	return r.firstUses[constant] - 1
}

// maker finds the instruction that has a literal or class as its operand; -1 if none is found.
func (r *Renderer) maker(v decode.Value) (function, instruction int) {
	owner := func(v decode.Value) decode.Value {
		if v.Kind != decode.ObjectRef || r.c.Tags[r.c.Objects[v.N].Tag].Owner < 0 {
			return decode.Value{}
		}
		return decode.ObjectValue(int(r.c.Tags[r.c.Objects[v.N].Tag].Owner))
	}
	// A value that V8 deferred has no owner, but is usually asked about where it is used.
	for _, function := range [...]int{r.c.FunctionOf(owner(owner(v))), r.function} {
		if function < 0 || r.c.IsString(v) {
			continue
		}
		r.Code(function)
		if i := r.firstUse(v); i >= 0 {
			return function, i
		}
	}
	return -1, -1
}

// flagsOf returns an instruction's flag operand, and the names of its bits if they are known.
func flagsOf(op *decode.Opcode) (operand int, bits []versions.BitField) {
	for j := range op.Operands {
		if op.Roles[j] == decode.FlagOperand {
			return j, op.Flags
		}
	}
	return 0, nil
}

func hasFlag(in *decode.Instruction, op *decode.Opcode, name string) bool {
	operand, fields := flagsOf(op)
	for _, bits := range fields {
		if bits.Name == name {
			return bits.Of(int64(in.Operands[operand])) != 0
		}
	}
	return false
}

// flags spells out an instruction's flag operand, so that its number is not taken for an object's.
func (r *Renderer) flags(i int, begin func()) {
	l, in := &r.line, &r.code.Instructions[i]
	op := r.code.Opcode(in)
	operand, fields := flagsOf(op)
	start := -1
	for _, bits := range fields {
		value := bits.Of(int64(in.Operands[operand]))
		name := r.c.BitsValueName(bits, value)
		switch {
		case name == "" && (value == 0 || bits.Width > 1):
			continue
		case start < 0 && name != "":
			begin()
			start = len(l.Text)
			l.Plain(bits.Name + " ")
		case start < 0:
			begin()
			start = len(l.Text)
			l.Plain("flags ")
		case len(bits.Name) > 1: // a pattern's are letters
			l.Plain(" ")
		}
		if l.Plain(name); name == "" {
			l.Plain(bits.Name)
		}
	}
	if start >= 0 {
		l.mark(start, Constant, Subject{AboutOperand, int32(r.function), int32(i), int32(operand)})
	}
}
