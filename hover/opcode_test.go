package hover

import (
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/versions"
)

func opcodeWith(name string, operandTypes ...string) versions.Opcode {
	op := versions.Opcode{Name: name}
	for _, typeName := range operandTypes {
		op.Operands = append(op.Operands, versions.OperandType{Name: typeName})
	}
	return op
}

func TestEveryOpcodeOfEveryProfileIsExplained(t *testing.T) {
	names := versions.Nearest(versions.Version{})
	if len(names) == 0 {
		t.Fatal("no profiles")
	}
	for _, name := range names {
		profile := versions.Load(name)
		if len(profile.Opcodes) == 0 {
			t.Errorf("%s has no opcodes", name)
		}
		for _, op := range profile.Opcodes {
			text, _, ok := opcodeTexts().find(op)
			if !ok || text.does == "" || (text.js == "") == (text.from == "") {
				t.Errorf("%s: %s %v has no complete text", name, op.Name, op.Operands)
			}
			roles := OperandRoles(op)
			if len(roles) != len(op.Operands) || slices.Contains(roles, unknownOperandRole) {
				t.Errorf("%s: %s %v has the roles %q", name, op.Name, op.Operands, roles)
			}
			if usesIt := op.Reads || op.Writes || op.Clobbers; !usesIt && strings.Contains(text.does, "accumulator") && op.Name != "SuspendGenerator" {
				t.Errorf("%s: %s does not use the accumulator, but its text says %q", name, op.Name, text.does)
			}
		}
	}
}

func TestOpcodeHover(t *testing.T) {
	op := opcodeWith("TestEqualStrict", "Reg", "Idx")
	op.Reads, op.Writes = true, true
	want := "**`TestEqualStrict`**\n\n" +
		"Computes `register === accumulator`, and leaves `true` or `false` in the accumulator.\n\n" +
		"1. `Reg`: register holding the left operand\n" +
		"2. `Idx`: feedback slot, where V8 notes the types that it sees here\n\n" +
		"Accumulator: read, then written.\n\n" +
		"Comes from code such as:\n\n```js\na === b\n```\n"
	if got := Opcode(op); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestOpcodeTextFollowsTheOperands(t *testing.T) {
	for _, c := range []struct {
		op   versions.Opcode
		want string
	}{
		{opcodeWith("ForInStep", "Reg"), "into the accumulator"},
		{opcodeWith("ForInStep", "RegInOut"), "in its register"},
		{opcodeWith("GetIterator", "Reg", "Idx"), "without calling it"},
		{opcodeWith("CreateFunctionContext", "UImm"), "1. `UImm`: number of slots"},
		{opcodeWith("CreateFunctionContext", "Idx", "UImm"), "2. `UImm`: number of slots"},
		{opcodeWith("Add", "Reg", "EmbeddedFeedback"), "in the bytecode itself"},
		{opcodeWith("Add", "Reg", "Reg"), "with these operands, is not known"},
		{opcodeWith("FromTheFuture", "Reg"), "1. `Reg`: " + unknownOperandRole},
	} {
		if got := Opcode(c.op); !strings.Contains(got, c.want) {
			t.Errorf("%v: %q lacks %q", c.op, got, c.want)
		}
	}
}
