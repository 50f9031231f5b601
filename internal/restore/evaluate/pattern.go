package evaluate

import (
	"regexp"
	"strings"

	"github.com/jscls/jscls/internal/base/lazy"
	"github.com/jscls/jscls/internal/js/ast"
)

// pattern is a RegExp's source and flags.
type pattern struct{ source, flags string }

func (c *compiler) regExp(n *ast.Node) expression {
	if !IsConstant(n.Pattern()) {
		return c.unknown("it uses a regular expression that is not known")
	}
	p := &pattern{n.Pattern().Text(), n.PatternFlags().Text()}
	return func(*frame) value { return c.m.newObject(object{pattern: p}) }
}

func newRegExp(m *Machine, _ value, args arguments) value {
	if len(args) != 1 {
		refuse("it uses a regular expression")
	}
	return m.newObject(object{pattern: &pattern{source: m.keyName(args[0])}})
}

var (
	printable = lazy.Regexp(`^[ -~]*$`)
	// dialect finds what JavaScript and Go may read differently: escaped letters and digits, special groups,
	// repeated groups, counts, classes that are empty or named, and several classes.
	dialect = lazy.Regexp(`\\\w|\(\?|\)[*+?]|\{\d|^[^\[]*\[\^?\]|\[.*\].*\[|\[:`)
)

// replace is String.prototype.replace for plain patterns on printable ASCII, as decoders strip padding with.
func replace(m *Machine, this value, args arguments) value {
	if args.at(0).kind != reference || args[0].object.pattern == nil || args.at(1).kind != text {
		refuse("it replaces other than a pattern by a text")
	}
	p, subject, replacement := args[0].object.pattern, m.keyName(this), m.keyName(args[1])
	isPlain := printable().MatchString(p.source+subject) && !dialect().MatchString(p.source) && (p.flags == "" || p.flags == "g")
	m.spend((len(subject) + stepsOfCompiling) * len(p.source))
	compiled, err := regexp.Compile(p.source)
	if !isPlain || err != nil {
		refuse("it uses a regular expression that is not plain")
	}
	found := compiled.FindStringIndex(subject)
	if found == nil {
		return this
	}
	if p.flags == "g" || strings.Contains(replacement, "$") {
		refuse("it replaces other than one match by a plain text")
	}
	m.allocate(len(subject) + len(replacement))
	return textValue(subject[:found[0]] + replacement + subject[found[1]:])
}

const stepsOfCompiling = 50
