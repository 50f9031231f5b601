package versions

import (
	_ "embed"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed data/traits.txt
var traitsFile string

// Traits are the habits of one V8 version that are not tables. A list begins
// with the version's own value and goes on with the others, nearest first, for
// the decoder to try if that does not fit the file.
type Traits struct {
	Headers             [][]HeaderField
	FirstRegister       []int // the operand that means r0
	HandlerShift        []int
	PositionEncoding    []string
	ReversedParameters  bool
	BackingStoreWords   bool
	InvisibleSandbox    bool
	FirstPositionOffset int
	PositionShift       int
	ContextHeader       int
	FlagBase            int
	NoFeedback          string
	// Checked says that this minor's layouts were compared with V8's own output.
	Checked bool
}

// HeaderField is one field of a cache's header.
type HeaderField struct {
	Name string
	Size int
}

type traitValue struct {
	span
	words []string
}

var traitValues = sync.OnceValue(func() map[string][]traitValue {
	values := map[string][]traitValue{}
	for words := range dataLines(traitsFile) {
		values[words[0]] = append(values[words[0]], traitValue{parseSpan(words[1]), words[2:]})
	}
	return values
})

// trait returns every value that a trait has had, v's own first.
func trait[T any](name string, v Version, parse func([]string) T) []T {
	values := slices.Clone(traitValues()[name])
	slices.SortStableFunc(values, func(a, b traitValue) int { return a.distance(v) - b.distance(v) })
	parsed := make([]T, len(values))
	for i, value := range values {
		parsed[i] = parse(value.words)
	}
	return parsed
}

func firstWord(words []string) string { return words[0] }

func firstNumber(words []string) int {
	n, _ := strconv.Atoi(words[0])
	return n
}

// TraitsOf returns the traits of v.
func TraitsOf(v Version) Traits {
	return Traits{
		Headers:             trait("header", v, parseHeader),
		FirstRegister:       trait("first_register", v, firstNumber),
		HandlerShift:        trait("handler_shift", v, firstNumber),
		PositionEncoding:    trait("position_encoding", v, firstWord),
		ReversedParameters:  trait("reversed_parameters", v, firstWord)[0] == "true",
		BackingStoreWords:   trait("backing_store_words", v, firstWord)[0] == "true",
		InvisibleSandbox:    trait("invisible_sandbox", v, firstWord)[0] == "true",
		FirstPositionOffset: trait("first_position_offset", v, firstNumber)[0],
		PositionShift:       trait("position_shift", v, firstNumber)[0],
		ContextHeader:       trait("context_header", v, firstNumber)[0],
		FlagBase:            trait("flag_base", v, firstNumber)[0],
		NoFeedback:          trait("no_feedback", v, firstWord)[0],
		Checked: slices.ContainsFunc(traitValues()["checked"][0].words, func(minor string) bool {
			return parseVersion(minor).milestone() == v.milestone()
		}),
	}
}

func parseHeader(words []string) []HeaderField {
	fields := []HeaderField{{"magic", 4}, {"version_hash", 4}}
	for _, word := range words {
		field := HeaderField{word, 4}
		if name, size, ok := strings.Cut(word, ":"); ok {
			field = HeaderField{name, firstNumber([]string{size})}
		}
		fields = append(fields, field)
	}
	return fields
}

// constantOperandRules has, by a pattern of opcode names, how many of their Idx
// operands index the constant pool.
var constantOperandRules = sync.OnceValue(func() map[*regexp.Regexp]int {
	rules := map[*regexp.Regexp]int{}
	for _, rule := range traitValues()["constant_operands"] {
		rules[regexp.MustCompile(rule.words[1])] = firstNumber(rule.words)
	}
	return rules
})

// ConstantOperands returns a mask of the operands that index the constant pool.
func (op Opcode) ConstantOperands() (mask uint8) {
	wanted := -1
	for i, operand := range op.Operands {
		if operand.Name == "Idx" && wanted < 0 {
			wanted = 0
			for pattern, count := range constantOperandRules() {
				if pattern.MatchString(op.Name) {
					wanted = count
				}
			}
		}
		if operand.Name == "ConstantPoolIndex" || operand.Name == "Idx" && wanted > 0 {
			mask |= 1 << i
			wanted = max(wanted-1, 0)
		}
	}
	return mask
}

var calledRuntime = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(traitValues()["called_runtime"][0].words[0])
})

// IsCalledByBytecode reports whether compiling plain JavaScript can call f.
func (f RuntimeFunction) IsCalledByBytecode() bool { return calledRuntime().MatchString(f.Name) }
