package versions

import (
	"slices"
	"strconv"
	"strings"
)

// BitField is a named run of bits in a field.
type BitField struct {
	Name         string
	Shift, Width uint8
	Values       []string // the names of its values, "" where unknown; or nil
}

// Of extracts the bit field from a field's value.
func (b BitField) Of(value int64) int64 { return value >> b.Shift & (1<<b.Width - 1) }

// bitsLine is one "bits" line of the layouts file, parsed when it is needed.
type bitsLine struct {
	span
	words []string
}

func (f *layoutFile) parseBits(line bitsLine) []BitField {
	fields := make([]BitField, len(line.words))
	var shift uint8
	for i, word := range line.words {
		word, enum, _ := strings.Cut(word, "=")
		name, widthText, _ := strings.Cut(word, ":")
		width, _ := strconv.Atoi(widthText)
		fields[i] = BitField{name, shift, uint8(max(width, 1)), f.enums[enum]}
		shift += fields[i].Width
	}
	return fields
}

// bitsReadings returns the ways to read a bit field in version v. Where V8's
// source was seen there is one. In between, the first is what the lines on both
// sides agree on, and then come the two lines themselves, less the names that
// only one has, for a layout whose conditions need more than the first.
func (f *layoutFile) bitsReadings(name string, v Version) [][]BitField {
	var older, newer []BitField
	for _, line := range f.bits[name] {
		switch {
		case line.distance(v) == 0:
			return [][]BitField{f.parseBits(line)}
		case line.to < v.milestone():
			older = f.parseBits(line)
		case newer == nil:
			newer = f.parseBits(line)
		}
	}
	if older == nil {
		return [][]BitField{newer}
	}
	if newer == nil {
		return [][]BitField{older}
	}
	return [][]BitField{agreedBits(older, newer), bitsAlsoIn(older, newer), bitsAlsoIn(newer, older)}
}

func bitsAlsoIn(fields, other []BitField) []BitField {
	return slices.DeleteFunc(slices.Clone(fields), func(field BitField) bool {
		return !slices.ContainsFunc(other, func(o BitField) bool { return o.Name == field.Name })
	})
}

func agreedBits(a, b []BitField) (agreed []BitField) {
	for _, field := range a {
		at := slices.IndexFunc(b, func(o BitField) bool {
			return o.Name == field.Name && o.Shift == field.Shift && o.Width == field.Width
		})
		if at < 0 {
			continue
		}
		field.Values = slices.Clone(field.Values)
		for i, value := range field.Values {
			if i >= len(b[at].Values) || b[at].Values[i] != value {
				field.Values[i] = ""
			}
		}
		agreed = append(agreed, field)
	}
	return agreed
}

// parseEnum reads names in the order of their values; N=NAME skips ahead to N.
func parseEnum(words []string) (names []string) {
	for _, word := range words {
		if number, name, skips := strings.Cut(word, "="); skips {
			names, word = append(names, make([]string, firstNumber([]string{number})-len(names))...), name
		}
		names = append(names, word)
	}
	return names
}
