package roundtrip

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/xref"
	"github.com/jscls/jscls/internal/cache/heap"
)

// Mismatch is a function that does not compile to the same instructions again.
type Mismatch struct {
	Function int // in the original
	// Kind is the first difference, without what is particular to the function.
	Kind      string
	Want, Got []string
}

// CompareCode compares each function of a cache with its counterpart in another, apart from the
// numbering of registers, context slots, constants and feedback slots, and the widths of operands.
func CompareCode(original, recompiled *heap.Heap) (functions int, mismatches []Mismatch) {
	a, b := newNormalizer(original), newNormalizer(recompiled)
	counterparts := b.counterparts()
	for i, identity := range a.identities {
		want := a.normalize(i)
		other, exists := counterparts[identity]
		if !exists {
			mismatches = append(mismatches, Mismatch{i, "no such function", want, nil})
			continue
		}
		got := b.normalize(other)
		for line := range min(len(want), len(got)) {
			if want[line] != got[line] {
				kind := strings.Fields(want[line])[0] + " became " + strings.Fields(got[line])[0]
				mismatches = append(mismatches, Mismatch{i, kind, want, got})
				break
			}
		}
	}
	return len(a.identities), mismatches
}

type normalizer struct {
	heap *heap.Heap
	// identities are paths of names, each with its place among the siblings of that name.
	identities []string
	code       decode.Code
	variables  []xref.Variable
	flow       xref.Flow
	registers  map[int32]int
}

func newNormalizer(h *heap.Heap) *normalizer {
	n := &normalizer{heap: h, identities: make([]string, len(h.Cache.Functions))}
	counts := map[string]int{}
	var identify func(int32) string
	identify = func(i int32) string {
		if i >= 0 && n.identities[i] == "" {
			f := h.Function(int(i))
			if f.Form == heap.MemberInitializer || f.Form == heap.StaticInitializer {
				f.Name.Text = "" // which is the class's only if that is declared
			}
			path := fmt.Sprint(identify(h.Cache.Functions[i].Parent), "/", f.Name.Text, ":", f.Form)
			counts[path]++
			n.identities[i] = fmt.Sprint(path, "#", counts[path])
		} else if i < 0 {
			return ""
		}
		return n.identities[i]
	}
	for i := range n.identities {
		identify(int32(i))
	}
	return n
}

func (n *normalizer) counterparts() map[string]int {
	byIdentity := map[string]int{}
	for i, identity := range n.identities {
		byIdentity[identity] = i
	}
	return byIdentity
}

func (n *normalizer) disassemble(function int) {
	n.heap.Cache.Disassemble(function, &n.code)
	n.flow.Enter(n.heap, &n.code)
	n.variables, n.registers = n.flow.Variables(n.variables), map[int32]int{}
}

var shortStar = regexp.MustCompile(`^Star(\d+)$`)

func (n *normalizer) normalize(function int) []string {
	f, code := n.heap.Function(function), &n.code
	n.disassemble(function)
	lines := []string{fmt.Sprint("header ", f.Async, f.Generator, f.Strict, f.Length, code.Parameters)}
	for i := range code.Instructions {
		lines = append(lines, n.instruction(i))
	}
	for _, handler := range code.Handlers {
		lines = append(lines, fmt.Sprint("handler ", code.InstructionAt(handler.Start), code.InstructionAt(handler.End), code.InstructionAt(handler.Target)))
	}
	// Targets come last, so that the first difference is the cause and not a jump across it.
	for i := range code.Instructions {
		in := &code.Instructions[i]
		if op := code.Opcode(in); op.IsJump() {
			lines = append(lines, fmt.Sprint("target ", i, code.InstructionAt(in.Target)))
		} else if op.IsSwitch() {
			for _, entry := range code.CasesOf(in) {
				lines = append(lines, fmt.Sprint("target ", i, entry.Value, code.InstructionAt(entry.Target)))
			}
		}
	}
	return append(lines, "end")
}

func (n *normalizer) register(operand int32) string {
	register := n.code.Register(operand)
	if register.Kind != decode.LocalRegister {
		return string(register.Append(nil))
	}
	return n.local(register.Index)
}

// local numbers registers in the order of their first use.
func (n *normalizer) local(index int32) string {
	if _, isKnown := n.registers[index]; !isKnown {
		n.registers[index] = len(n.registers)
	}
	return "r" + strconv.Itoa(n.registers[index])
}

func (n *normalizer) instruction(index int) string {
	in := &n.code.Instructions[index]
	op := n.code.Opcode(in)
	if short := shortStar.FindStringSubmatch(op.Name); short != nil {
		register, _ := strconv.Atoi(short[1])
		return "Star " + n.local(int32(register))
	}
	words := []string{op.Name}
	if op.IsJump() {
		words[0] = strings.TrimSuffix(op.Name, "Constant")
	}
	variable := n.heap.Constant(n.variables[index].Name)
	if variable.Kind == heap.String {
		words = append(words, variable.Text)
	}
	for i := range op.Operands {
		switch operand, role := in.Operands[i], op.Roles[i]; role {
		case decode.RegisterOperand, decode.RegisterPairOperand, decode.RegisterTripleOperand, decode.RegisterListOperand:
			if first, last, isEmpty := n.code.RegisterRange(in, i); !isEmpty {
				for register := first; register >= last; register-- {
					words = append(words, n.register(register))
				}
			}
		case decode.FeedbackSlotOperand, decode.EmbeddedFeedbackOperand:
		case decode.ConstantOperand:
			if !op.IsJump() && !op.IsSwitch() {
				words = append(words, n.constant(op.Name, n.code.Constant(operand)))
			}
		case decode.UnsignedOperand:
			// Older tables do not tell an index into the feedback vector from other indices.
			if op.UsesVariable() && variable.Kind != heap.String || strings.Contains(op.Name, "ContextSlot") && i == 2 {
				words = append(words, fmt.Sprint(operand))
			}
		default:
			if !op.IsJump() && (role != decode.SignedOperand || variable.Kind != heap.String) {
				words = append(words, fmt.Sprint(operand))
			}
		}
	}
	return strings.Join(words, " ")
}

func (n *normalizer) constant(opcode string, v decode.Value) string {
	if function := n.heap.Cache.FunctionOf(v); function >= 0 {
		return n.identities[function]
	}
	if class, ok := n.heap.Class(v); ok {
		var members []string
		for _, member := range class.Members {
			members = append(members, fmt.Sprint(spell(member.Key), member.Static, member.Form))
		}
		return strings.Join(members, ",")
	}
	if strings.HasSuffix(opcode, "ArrayLiteral") || strings.HasSuffix(opcode, "ObjectLiteral") || opcode == "SetPrototypeProperties" {
		return spell(n.heap.Literal(v, strings.HasSuffix(opcode, "ArrayLiteral")))
	}
	return spell(n.heap.Constant(v))
}

func spell(v heap.Value) string {
	switch v.Kind {
	case heap.String, heap.Symbol:
		return strconv.Quote(v.Text)
	case heap.Number:
		return fmt.Sprint(v.Number, map[bool]string{true: "-"}[v.Number == 0 && math.Signbit(v.Number)])
	case heap.BigInt:
		return v.BigInt.String() + "n"
	}
	text := fmt.Append(nil, "<", v.Kind, v.Bool, v.NullPrototype)
	for _, element := range v.Elements {
		text = append(append(text, ' '), spell(element)...)
	}
	return string(text) + ">"
}
