package versions

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed data/meanings.txt
var meaningsFile string

// Meaning is what an opcode does, whatever its version calls it and however short its form.
type Meaning struct {
	// Operation is, for example, "get" for GetNamedProperty and for LdaKeyedProperty.
	// Those that steer are "jump", "loop", "branch", "branch_unless", "switch",
	// "dispatch", "return", "throw" and "abort".
	Operation string
	Variant   string // such as the operator of "binary"
	// Terms are the inputs in order, and then the options, as data/meanings.txt explains them.
	Terms []string
}

var meanings = sync.OnceValue(func() map[string]Meaning {
	byName := map[string]Meaning{}
	for words := range dataLines(meaningsFile) {
		names := slices.Index(words, "=")
		operation, variant, _ := strings.Cut(words[names+1], ":")
		for _, name := range words[:names] {
			byName[name] = Meaning{operation, variant, words[names+2:]}
		}
	}
	return byName
})

// Meaning fails for an opcode that no known version has.
func (op Opcode) Meaning() (Meaning, bool) {
	if meaning, ok := meanings()[op.Name]; ok {
		return meaning, true
	}
	meaning, ok := meanings()[op.Name+"/"+strconv.Itoa(len(op.Operands))]
	return meaning, ok
}
