package hover

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/jscls/jscls/versions"
)

//go:embed data/opcodes.txt
var opcodeFile string

// opcodeText describes one form of an opcode. The file's header explains the fields.
type opcodeText struct{ takes, does, js, from string }

// operandUse is an operand's key in the file, with a type that it can have.
type operandUse struct{ key, typeName string }

type opcodeTable struct {
	forms map[string][]opcodeText
	roles map[operandUse]string
}

var opcodeTexts = sync.OnceValue(func() opcodeTable {
	table := opcodeTable{forms: map[string][]opcodeText{}, roles: map[operandUse]string{}}
	// Indented lines belong to the line before.
	for entry := range strings.SplitSeq(strings.ReplaceAll(opcodeFile, "\n  ", "\t"), "\n") {
		switch keyword, rest, _ := strings.Cut(entry, " "); keyword {
		case "operand":
			table.addOperand(rest)
		case "opcode":
			table.addOpcodes(rest)
		}
	}
	return table
})

func (t opcodeTable) addOperand(entry string) {
	key, entry, _ := strings.Cut(entry, " ")
	typeNames, role, _ := strings.Cut(entry, " ")
	for typeName := range strings.SplitSeq(typeNames, ",") {
		t.roles[operandUse{key, typeName}] = role
	}
}

func (t opcodeTable) addOpcodes(entry string) {
	names, body, _ := strings.Cut(entry, "\t")
	for named := range strings.SplitSeq(names, "; ") {
		name, filling, _ := strings.Cut(named, "=")
		fields := map[string]string{}
		for line := range strings.SplitSeq(strings.ReplaceAll(body, "%s", filling), "\t") {
			field, value, _ := strings.Cut(line, " ")
			fields[field] = strings.TrimSpace(value)
		}
		t.forms[name] = append(t.forms[name], opcodeText{fields["takes"], fields["does"], fields["js"], fields["from"]})
	}
}

// find returns the form of op's name that has op's operands, and their roles.
func (t opcodeTable) find(op versions.Opcode) (text opcodeText, roles []string, ok bool) {
	for _, form := range t.forms[op.Name] {
		if roles, ok := t.match(form.takes, op.Operands); ok {
			return form, roles, true
		}
	}
	return opcodeText{}, nil, false
}

func (t opcodeTable) match(keys string, operands []versions.OperandType) (roles []string, ok bool) {
	for key := range strings.FieldsSeq(keys) {
		key, isOptional := strings.CutSuffix(key, "?")
		role := ""
		if len(roles) < len(operands) {
			role = t.roles[operandUse{key, operands[len(roles)].Name}]
		}
		if role != "" {
			roles = append(roles, role)
		} else if !isOptional {
			return nil, false
		}
	}
	return roles, len(roles) == len(operands)
}
