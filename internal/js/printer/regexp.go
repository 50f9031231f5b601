package printer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/jscls/jscls/internal/base/lazy"
	"github.com/jscls/jscls/internal/base/safetext"
)

// isRegExpLiteral reports whether /pattern/flags surely parses as one token that can be seen.
// It says no to some rare valid ones, for which a constructor call does as well.
func isRegExpLiteral(pattern, flags string) bool {
	for i, flag := range flags {
		if !strings.ContainsRune("dgimsuvy", flag) || strings.ContainsRune(flags[:i], flag) {
			return false
		}
	}
	s := patternScanner{rest: pattern, hasSets: strings.Contains(flags, "v"), isUnicode: strings.Contains(flags, "u")}
	if pattern == "" || s.hasSets && s.isUnicode || safetext.Line(pattern) != pattern {
		return false
	}
	s.isUnicode = s.isUnicode || s.hasSets
	return s.scan()
}

type patternScanner struct {
	rest               string
	isUnicode, hasSets bool
	names              map[string]bool
	references         []string
	groups, highest    int  // capturing groups, and the highest one referred to
	hasBareK           bool // a `\k` that is no reference
}

// Results of atom that are no character.
const (
	characterClass rune = -1 - iota
	assertion
	invalid
)

var (
	bracedQuantifier = lazy.Regexp(`^\{(\d+)(?:,(\d*))?\}`)
	groupName        = lazy.Regexp(`^<([A-Za-z_$][\w$]*)>`)
	hexEscape        = lazy.Regexp(`^(?:x([[:xdigit:]]{2})|u([[:xdigit:]]{4}))`)
	bracedEscape     = lazy.Regexp(`^u\{([[:xdigit:]]{1,6})\}`)
	propertyEscape   = lazy.Regexp(`^[pP]\{(?:(\w+)=)?(\w+)\}`)
)

func (s *patternScanner) take(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

func (s *patternScanner) match(pattern *regexp.Regexp) []string {
	found := pattern.FindStringSubmatch(s.rest)
	if found != nil {
		s.rest = s.rest[len(found[0]):]
	}
	return found
}

func (s *patternScanner) scan() bool {
	const maxDepth, maxGroups = 200, 30000
	var open []bool // whether each group may be repeated
	canRepeat := false
	for s.rest != "" && len(open) < maxDepth {
		if isQuantifier, isOrdered := s.quantifier(); isQuantifier {
			if !canRepeat || !isOrdered {
				return false
			}
			canRepeat = false
			continue
		}
		isValid := true
		switch {
		case s.take("(?="), s.take("(?!"):
			open, canRepeat = append(open, !s.isUnicode), false
		case s.take("(?<="), s.take("(?<!"):
			open, canRepeat = append(open, false), false
		case s.take("("):
			open, canRepeat, isValid = append(open, true), false, s.groupStart()
		case len(open) > 0 && s.take(")"):
			open, canRepeat = open[:len(open)-1], open[len(open)-1]
		case s.take("|"), s.take("^"), s.take("$"):
			canRepeat = false
		case s.take("["):
			canRepeat, isValid = true, s.class()
		case s.rest[0] == ')', s.rest[0] == '/', s.isUnicode && strings.ContainsAny(s.rest[:1], "{}]"):
			return false
		default:
			char := s.atom(false)
			canRepeat, isValid = char != assertion, char != invalid
		}
		if !isValid {
			return false
		}
	}
	if s.isUnicode || len(s.names) > 0 {
		if s.hasBareK || slices.ContainsFunc(s.references, func(name string) bool { return !s.names[name] }) {
			return false
		}
	}
	return len(open) == 0 && s.groups < maxGroups && (!s.isUnicode || s.highest <= s.groups)
}

func (s *patternScanner) quantifier() (isQuantifier, isOrdered bool) {
	isOrdered = true
	if s.rest[0] == '{' {
		bounds := s.match(bracedQuantifier())
		if bounds == nil {
			return false, false
		}
		least, _ := strconv.ParseFloat(bounds[1], 64)
		most, _ := strconv.ParseFloat(bounds[2], 64)
		isOrdered = bounds[2] == "" || least <= most
	} else if !s.take("*") && !s.take("+") && !s.take("?") {
		return false, false
	}
	s.take("?")
	return true, isOrdered
}

func (s *patternScanner) groupStart() bool {
	if s.take("?:") {
		return true
	}
	s.groups++
	if !s.take("?") {
		return true
	}
	name := s.match(groupName())
	if name == nil || s.names[name[1]] {
		return false
	}
	if s.names == nil {
		s.names = map[string]bool{}
	}
	s.names[name[1]] = true
	return true
}

func (s *patternScanner) class() bool {
	s.take("^")
	for !s.take("]") {
		low := s.classAtom()
		if low == invalid {
			return false
		}
		if strings.HasPrefix(s.rest, "-]") || !s.take("-") {
			continue
		}
		high := s.classAtom()
		switch {
		case high == invalid, !s.isUnicode && max(low, high) > 0xffff:
			return false
		case low == characterClass || high == characterClass:
			if s.isUnicode {
				return false
			}
		case low > high:
			return false
		}
	}
	return true
}

func (s *patternScanner) classAtom() rune {
	if s.rest == "" {
		return invalid
	}
	if first := s.rest[:1]; s.hasSets && (strings.ContainsAny(first, "()[{}/-|") ||
		strings.ContainsAny(first, "&!#$%*+,.:;<=>?@^`~") && strings.HasPrefix(s.rest[1:], first)) {
		return invalid
	}
	return s.atom(true)
}

// atom reads a character or an escape.
func (s *patternScanner) atom(inClass bool) rune {
	isEscape := s.take(`\`)
	if isEscape {
		if char, isLong := s.longEscape(inClass); isLong {
			return char
		}
	}
	char, size := utf8.DecodeRuneInString(s.rest)
	s.rest = s.rest[size:]
	switch {
	case size == 0:
		return invalid
	case !isEscape, strings.ContainsRune(`^$\.*+?()[]{}|/`, char), inClass && char == '-':
		return char
	case strings.ContainsRune("dDsSwW", char):
		return characterClass
	case strings.ContainsRune("tnvfr", char):
		return '\t' + rune(strings.IndexRune("tnvfr", char))
	case char == 'b' && inClass:
		return '\b'
	case (char == 'b' || char == 'B') && !inClass:
		return assertion
	case s.isUnicode, char == 'c':
		return invalid
	}
	s.hasBareK = s.hasBareK || char == 'k'
	return char
}

func (s *patternScanner) longEscape(inClass bool) (char rune, isLong bool) {
	if s.rest == "" {
		return invalid, true
	}
	switch first := s.rest[0]; {
	case '0' <= first && first <= '9':
		return s.numberEscape(inClass), true
	case first == 'c' && len(s.rest) > 1 && 'a' <= s.rest[1]|0x20 && s.rest[1]|0x20 <= 'z':
		char, s.rest = rune(s.rest[1]%32), s.rest[2:]
		return char, true
	case first == 'k' && !inClass && groupName().MatchString(s.rest[1:]):
		s.take("k")
		s.references = append(s.references, s.match(groupName())[1])
		return characterClass, true
	case first == 'x' || first == 'u':
		return s.codeEscape()
	case s.isUnicode && first|0x20 == 'p':
		if property := s.match(propertyEscape()); property != nil && isUnicodeProperty(property[1], property[2]) {
			return characterClass, true
		}
	}
	return 0, false
}

func (s *patternScanner) numberEscape(inClass bool) rune {
	digits := s.rest[:len(s.rest)-len(strings.TrimLeft(s.rest, "0123456789"))]
	s.rest = s.rest[len(digits):]
	number, err := strconv.Atoi(digits)
	switch {
	case digits == "0":
		return 0
	case err != nil, s.isUnicode && (inClass || digits[0] == '0'):
		return invalid
	case inClass:
		if octal, err := strconv.ParseUint(digits, 8, 8); err == nil && len(digits) <= 3 {
			return rune(octal)
		}
		return invalid
	}
	s.highest = max(s.highest, number)
	return characterClass
}

func (s *patternScanner) codeEscape() (char rune, isLong bool) {
	parse := func(digits string) rune {
		value, _ := strconv.ParseUint(digits, 16, 32)
		return rune(value)
	}
	if s.isUnicode {
		if code := s.match(bracedEscape()); code != nil {
			if char = parse(code[1]); char > unicode.MaxRune {
				return invalid, true
			}
			return char, true
		}
	}
	code := s.match(hexEscape())
	if code == nil {
		return 0, false
	}
	char = parse(code[1] + code[2])
	if s.isUnicode && strings.HasPrefix(s.rest, `\u`) {
		if low := hexEscape().FindStringSubmatch(s.rest[1:]); low != nil {
			if pair := utf16.DecodeRune(char, parse(low[2])); pair != unicode.ReplacementChar {
				char, s.rest = pair, s.rest[1+len(low[0]):]
			}
		}
	}
	return char, true
}

var commonProperties = strings.Fields(`Any ASCII Alphabetic Alpha Uppercase Lowercase White_Space ID_Start ID_Continue XID_Start
	XID_Continue Emoji Emoji_Presentation Emoji_Modifier Emoji_Modifier_Base Emoji_Component Extended_Pictographic Diacritic
	Ideographic Unified_Ideograph Default_Ignorable_Code_Point Regional_Indicator Hex_Digit ASCII_Hex_Digit`)

func isUnicodeProperty(name, value string) bool {
	isCategory := unicode.Categories[value] != nil || unicode.CategoryAliases[value] != ""
	switch name {
	case "":
		return isCategory || slices.Contains(commonProperties, value)
	case "gc", "General_Category":
		return isCategory
	case "sc", "scx", "Script", "Script_Extensions":
		return unicode.Scripts[value] != nil
	}
	return false
}
