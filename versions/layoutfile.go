package versions

import (
	_ "embed"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed data/layouts.txt
var layoutsText string

// layoutFile is data/layouts.txt, whose head describes its syntax.
type layoutFile struct {
	types  map[string][]fieldLine
	maps   []mapPattern
	groups map[string]string
	bits   map[string][]bitsLine
	enums  map[string][]string
	// typesOfMaps remembers matches, since an unknown build has several profiles' maps looked up.
	typesOfMaps sync.Map
}

type mapPattern struct{ pattern, typeName string }

type fieldLine struct {
	span
	names, kind                string
	count, when, bits, targets string
	builds                     []string
	optional, pointers         bool
}

var layouts = sync.OnceValue(func() *layoutFile {
	file := &layoutFile{
		types: map[string][]fieldLine{}, groups: map[string]string{},
		bits: map[string][]bitsLine{}, enums: map[string][]string{},
	}
	var current string
	for words := range dataLines(layoutsText) {
		switch words[0] {
		case "type":
			current = words[1]
			for _, pattern := range words[2:] {
				file.maps = append(file.maps, mapPattern{pattern + "_map", current})
			}
		case "group":
			file.groups[words[1]] = words[2]
		case "bits":
			file.bits[words[1]] = append(file.bits[words[1]], bitsLine{parseSpan(words[2]), words[3:]})
		case "enum":
			file.enums[words[1]] = parseEnum(words[2:])
		default:
			file.types[current] = append(file.types[current], parseFieldLine(words))
		}
	}
	return file
})

func parseFieldLine(words []string) fieldLine {
	line := fieldLine{span: always, names: words[0], kind: words[1]}
	for _, option := range words[2:] {
		switch {
		case option[0] == '@':
			line.span = parseSpan(option)
		case option[0] == '[':
			line.count = strings.Trim(option, "[]")
		case option[0] == '=':
			line.bits = option[1:]
		case strings.HasPrefix(option, "if:"):
			line.when = option[3:]
		case strings.HasPrefix(option, "->"):
			line.targets = option[2:]
		case option == "optional":
			line.optional = true
		case option == "pointers":
			line.pointers = true
		default:
			line.builds = append(line.builds, option)
		}
	}
	return line
}

func (f *layoutFile) typeOfMap(root string) string {
	if !strings.HasSuffix(root, "_map") {
		return ""
	}
	typeName, seen := f.typesOfMaps.Load(root)
	if !seen {
		typeName = ""
		for _, m := range f.maps {
			if matches, _ := path.Match(m.pattern, root); matches {
				typeName = m.typeName
				break
			}
		}
		f.typesOfMaps.Store(root, typeName)
	}
	return typeName.(string)
}

// expand replaces the length that all arrays share with its fields.
func (f *layoutFile) expand(lines []fieldLine) []fieldLine {
	if lines[0].kind != "length" {
		return lines
	}
	return slices.Concat(f.types["ArrayLength"], lines[1:])
}

func (f *layoutFile) targets(list string) (types []string) {
	for name := range strings.SplitSeq(list, "|") {
		if group, ok := f.groups[name]; ok {
			types = append(types, f.targets(group)...)
		} else if name != "" {
			types = append(types, name)
		}
	}
	return types
}

// variant is one guess at a build's layouts.
type variant struct {
	Target
	flipped []int // the changes that are taken to lie on the other side of the version
	reading int   // of bit fields whose definition is in doubt
}

func (v variant) has(line fieldLine) bool {
	happened := func(change int) bool {
		return (v.Version.milestone() >= change) != slices.Contains(v.flipped, change)
	}
	if !happened(line.from) || line.to != always.to && happened(line.to+1) {
		return false
	}
	for _, build := range line.builds {
		name, negated := strings.CutPrefix(build, "!")
		is := name == "sandbox" && v.Sandbox || name == "compressed" && v.SlotSize < v.PointerSize || name == "slot8" && v.SlotSize == 8
		if is == negated {
			return false
		}
	}
	return !line.optional || slices.Contains(v.flipped, optionalChange)
}

func (v variant) kindAndSize(kind string) (FieldKind, int) {
	switch kind {
	case "ref":
		return RefField, v.SlotSize
	case "smi":
		return SmiField, v.SlotSize
	case "self":
		return SelfPointerField, v.SlotSize
	case "word":
		return UnsignedField, v.PointerSize
	case "pad":
		return PaddingField, 1
	case "bytes":
		return BytesField, 1
	case "code":
		return CodeField, 1
	case "latin1":
		return Latin1Field, 1
	case "utf16":
		return UTF16Field, 2
	}
	bits, err := strconv.Atoi(kind[1:])
	if err != nil {
		panic("layouts.txt: unknown kind " + kind)
	}
	return map[byte]FieldKind{'u': UnsignedField, 'i': SignedField, 'f': FloatField}[kind[0]], bits / 8
}

// build fails if a count or condition needs something that the variant lacks, or if
// the variant has one field in its old place and in its new one.
func (f *layoutFile) build(typeName string, lines []fieldLine, v variant) (*Layout, bool) {
	layout := &Layout{Type: typeName, Expected: !slices.ContainsFunc(v.flipped, func(change int) bool { return change != optionalChange })}
	for _, line := range lines {
		if !v.has(line) {
			continue
		}
		field := Field{Names: strings.Split(line.names, ","), Targets: f.targets(line.targets)}
		_, _, twice := layout.lookUp(field.Names[len(field.Names)-1])
		ok := !twice || line.names == "padding" || line.when != ""
		if line.names == "require" {
			field.Kind = Requirement
			field.Require, ok = layout.parseTest(line.kind)
		} else {
			field.Kind, field.Size = v.kindAndSize(line.kind)
		}
		if line.pointers {
			field.Unit = v.PointerSize
		}
		if line.bits != "" {
			readings := f.bitsReadings(line.bits, v.Version)
			field.Bits = readings[0]
			if layoutDependsOn(lines, line.names) {
				field.Bits = readings[min(v.reading, len(readings)-1)]
			}
		}
		if ok && line.count != "" {
			field.Count, ok = layout.parseCount(line.count)
		}
		if ok && line.when != "" {
			field.When, ok = layout.parseTest(line.when)
		}
		if !ok {
			return nil, false
		}
		layout.Fields = append(layout.Fields, field)
	}
	return layout, true
}

// layoutDependsOn reports whether a wrong reading of a field's bits would show as a misfit.
func layoutDependsOn(lines []fieldLine, name string) bool {
	return slices.ContainsFunc(lines, func(line fieldLine) bool {
		return strings.HasPrefix(line.when, name+".") || strings.HasPrefix(line.count, name+".")
	})
}

// lookUp finds FIELD or FIELD.BITS among the fields so far.
func (l *Layout) lookUp(name string) (field int, bits BitField, ok bool) {
	name, bitsName, hasBits := strings.Cut(name, ".")
	field = slices.IndexFunc(l.Fields, func(f Field) bool { return f.Names[len(f.Names)-1] == name })
	if field < 0 || !hasBits {
		return field, bits, field >= 0
	}
	for _, bits := range l.Fields[field].Bits {
		if bits.Name == bitsName {
			return field, bits, true
		}
	}
	return field, bits, false
}

// cutBefore splits text before the first of the given characters.
func cutBefore(text, characters string) (before, rest string) {
	if at := strings.IndexAny(text, characters); at >= 0 {
		return text[:at], text[at:]
	}
	return text, ""
}

func (l *Layout) parseCount(text string) (*Count, bool) {
	if text == "*" {
		return &Count{Field: -1}, true
	}
	name, steps := cutBefore(text, "-/%")
	field, bits, ok := l.lookUp(name)
	count := &Count{Field: field, bits: bits}
	for steps != "" {
		operand, rest := cutBefore(steps[1:], "-/%")
		count.steps = append(count.steps, countStep{steps[0], int64(firstNumber([]string{operand}))})
		steps = rest
	}
	return count, ok
}

func (l *Layout) parseTest(text string) (*Test, bool) {
	name, comparison := cutBefore(text, "=<>")
	field, bits, ok := l.lookUp(name)
	test := &Test{Field: field, bits: bits, min: 1, max: math.MaxInt64}
	operand := strings.TrimLeft(comparison, "=<>")
	switch strings.TrimSuffix(comparison, operand) {
	case "<":
		test.min, test.max = 0, int64(firstNumber([]string{operand}))-1
	case ">=":
		test.min = int64(firstNumber([]string{operand}))
	case "=":
		for value := range strings.SplitSeq(operand, "|") {
			number := slices.Index(bits.Values, value)
			if number < 0 {
				return nil, false
			}
			test.oneOf |= 1 << number
		}
	}
	return test, ok
}
