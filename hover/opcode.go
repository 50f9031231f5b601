package hover

import (
	"fmt"
	"strings"

	"github.com/jscls/jscls/versions"
)

const unknownOperandRole = "meaning not known"

// Opcode explains an opcode: its effect, its operands, its use of the accumulator
// and the JavaScript that gives rise to it. If the name is new, or the operands
// are not those of any known version, it says only what the profile does.
func Opcode(op versions.Opcode) (markdown string) {
	text, _, ok := opcodeTexts().find(op)
	if !ok {
		text.does = "The effect of this opcode, with these operands, is not known."
	}
	var b strings.Builder
	fmt.Fprintf(&b, "**`%s`**\n\n%s\n\n", op.Name, text.does)
	for i, role := range OperandRoles(op) {
		fmt.Fprintf(&b, "%d. `%s`: %s\n", i+1, op.Operands[i].Name, role)
	}
	if len(op.Operands) > 0 {
		b.WriteString("\n")
	}
	fmt.Fprintf(&b, "Accumulator: %s.\n", accumulatorUse(op))
	if text.js != "" {
		fmt.Fprintf(&b, "\nComes from code such as:\n\n```js\n%s\n```\n", text.js)
	} else if text.from != "" {
		fmt.Fprintf(&b, "\n%s\n", text.from)
	}
	return b.String()
}

// OperandRoles says what each of op.Operands means, as a Markdown phrase such as
// "register holding the object". A register list and its count have one each.
func OperandRoles(op versions.Opcode) []string {
	_, roles, ok := opcodeTexts().find(op)
	if !ok {
		for range op.Operands {
			roles = append(roles, unknownOperandRole)
		}
	}
	return roles
}

func accumulatorUse(op versions.Opcode) string {
	switch {
	case op.Reads && op.Writes:
		return "read, then written"
	case op.Reads && op.Clobbers:
		return "read, then left with no useful value"
	case op.Reads:
		return "read, and left unchanged"
	case op.Writes:
		return "written"
	case op.Clobbers:
		return "left with no useful value"
	}
	return "not used"
}
