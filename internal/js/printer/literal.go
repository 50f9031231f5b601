package printer

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/js/ast"
)

func (w *writer) number(n *ast.Node) {
	start, size := len(w.flat), math.Abs(n.Num())
	if isNegative(n) {
		w.text("-")
	}
	switch {
	case math.IsNaN(size) && w.hidden.nan:
		w.text("(0 / 0)")
	case math.IsNaN(size):
		w.text("NaN")
	case size > math.MaxFloat64 && w.hidden.infinity:
		w.text("1e999")
	case size > math.MaxFloat64:
		w.text("Infinity")
	case size < 1<<53 && size == math.Trunc(size):
		w.flat = strconv.AppendInt(w.flat, int64(size), 10)
	case 1e-6 <= size && size < 1e21:
		w.flat = strconv.AppendFloat(w.flat, size, 'f', -1, 64)
	default:
		w.text(exponentTidier.Replace(strconv.FormatFloat(size, 'e', -1, 64)))
	}
	w.endToken(start, Token{Node: n, Class: NumberToken})
}

var exponentTidier = strings.NewReplacer("e+", "e", "e-0", "e-")

func (w *writer) bigInt(n *ast.Node) {
	digits := strings.TrimPrefix(n.Text(), "-")
	if digits != "0" && (digits == "" || digits[0] == '0' || strings.Trim(digits, "0123456789") != "") {
		w.text("(BigInt(")
		w.stringLiteral(n)
		w.text("))")
		return
	}
	w.token(n.Text()+"n", NumberToken, n)
}

// stringValue prints a string where any expression may stand.
func (w *writer) stringValue(n *ast.Node) {
	if !n.Has(ast.Multiline) {
		w.stringLiteral(n)
		return
	}
	w.token("`", StringToken, n)
	w.templateText(n, false, true)
	w.token("`", StringToken, n)
	w.hugPoint = none
}

func (w *writer) stringLiteral(n *ast.Node) {
	start, quote := len(w.flat), byte('"')
	if doubles := strings.Count(n.Text(), `"`); doubles > 0 && doubles > strings.Count(n.Text(), "'") {
		quote = '\''
	}
	w.flat = append(appendEscaped(append(w.flat, quote), n.Text(), quote), quote)
	w.endToken(start, Token{Node: n, Class: StringToken})
}

var shortEscapes = [utf8.RuneSelf]byte{'\\': '\\', '\n': 'n', '\r': 'r', '\t': 't', '\b': 'b', '\f': 'f', '\v': 'v'}

// appendEscaped appends what stands between the quotes of a string or template.
func appendEscaped(out []byte, text string, quote byte) []byte {
	for i := 0; i < len(text); i++ {
		switch char := text[i]; {
		case char == quote, quote == '`' && strings.HasPrefix(text[i:], "${"):
			out = append(out, '\\', char)
		case ' ' <= char && char <= '~' && char != '\\':
			out = append(out, char)
		case char < utf8.RuneSelf && shortEscapes[char] != 0:
			out = append(out, '\\', shortEscapes[char])
		default:
			end := i + 1
			for end < len(text) && text[end] >= utf8.RuneSelf {
				end++
			}
			out = append(out, safetext.Line(text[i:end])...)
			i = end - 1
		}
	}
	return out
}

// hasManyLines is false of a template whose line breaks are so few that they were likely escapes.
func hasManyLines(n *ast.Node) bool {
	const manyLines = 3
	lines := 0
	for i := 0; i < len(n.Elements()); i += 2 {
		lines += strings.Count(n.Elements()[i].Text(), "\n")
	}
	return lines >= manyLines
}

func (w *writer) template(n *ast.Node, isRaw bool) {
	outer, keepsLines := w.inTemplate, isRaw || hasManyLines(n)
	w.inTemplate = true
	w.token("`", StringToken, n)
	for i, kid := range n.Elements() {
		if i%2 == 0 {
			w.templateText(kid, isRaw, keepsLines)
			continue
		}
		w.token("${", PunctuationToken, n)
		w.expression(kid, precedenceLowest)
		w.token("}", PunctuationToken, n)
	}
	w.token("`", StringToken, n)
	w.inTemplate, w.hugPoint = outer, none
}

func (w *writer) templateText(n *ast.Node, isRaw, keepsLines bool) {
	for rest, hasMore := n.Text(), true; hasMore; {
		start, line := len(w.flat), rest
		if hasMore = false; keepsLines {
			line, rest, hasMore = strings.Cut(rest, "\n")
		}
		if isRaw {
			w.text(line)
		} else {
			w.flat = appendEscaped(w.flat, line, '`')
		}
		w.endToken(start, Token{Node: n, Class: StringToken})
		if hasMore {
			w.mark(mark{kind: rawLineMark})
		}
	}
}

func (w *writer) taggedTemplate(n *ast.Node) {
	w.chainHead(n.Callee())
	if template := n.Template(); isSpellable(template) {
		w.template(template, true)
	} else {
		w.templateAsArguments(template)
	}
}

// isSpellable reports whether a template's raw strings, which admit no escapes, are safe as they are.
func isSpellable(template *ast.Node) bool {
	for i := 0; i < len(template.Elements()); i += 2 {
		if raw := template.Elements()[i].Text(); !bytes.Equal(escapeRaw(raw), []byte(raw)) {
			return false
		}
	}
	return true
}

// escapeRaw gives a raw string that is safe between backticks, and is cooked to the same.
func escapeRaw(raw string) []byte {
	var out []byte
	for raw != "" {
		escapes := raw[0] == '\\' && len(raw) > 1
		if escapes {
			raw = raw[1:]
		}
		char, size := utf8.DecodeRuneInString(raw)
		isMalformed := char == utf8.RuneError && size == 1
		for isMalformed && size < len(raw) && !utf8.RuneStart(raw[size]) {
			size++
		}
		isLineEnd := char == '\r' || char == '\u2028' || char == '\u2029'
		switch {
		case escapes && isLineEnd:
		case isMalformed, isLineEnd, unicode.IsControl(char) && char != '\n' && char != '\t', unicode.Is(unicode.Bidi_Control, char):
			out = append(out, safetext.Line(raw[:size])...)
		case escapes, char == '`', char == '\\', strings.HasPrefix(raw, "${"):
			out = append(append(out, '\\'), raw[:size]...)
		default:
			out = append(out, raw[:size]...)
		}
		raw = raw[size:]
	}
	return out
}

// templateAsArguments calls a tag with strings whose `raw` is put right by hand. They are frozen, and
// the same each time, as the harmless template that stands for their place is.
func (w *writer) templateAsArguments(n *ast.Node) {
	safe, raw := ast.Make(ast.Template).From(n), ast.Make(ast.Array).From(n)
	for i, kid := range n.Elements() {
		if i%2 == 1 {
			safe.Append(ast.NewNumber(0))
			continue
		}
		safe.Append(ast.NewString(string(escapeRaw(kid.Text()))).From(kid))
		raw.Append(kid)
	}
	w.text("(((site) => { const { freeze, defineProperty } = ({}).constructor, ")
	w.text("known = freeze.templates || (freeze.templates = new WeakMap()); ")
	w.text(`return known.get(site) || known.set(site, freeze(defineProperty([...site], "raw", { value: freeze(`)
	w.item(raw)
	w.text(") }))).get(site); })")
	w.template(safe, true)
	for i := 1; i < len(n.Elements()); i += 2 {
		w.text(", ")
		w.item(n.Parts()[i])
	}
	w.text(")")
}

func (w *writer) regExp(n *ast.Node) {
	pattern, flags := n.Pattern(), n.PatternFlags()
	if isRegExpLiteral(pattern.Text(), flags.Text()) {
		start := len(w.flat)
		w.text("/" + pattern.Text() + "/" + flags.Text())
		w.endToken(start, Token{Node: n, Class: RegExpToken})
		return
	}
	w.keywordAndSpace("new", n)
	if w.hidden.regExp {
		w.text("/(?:)/.constructor(")
	} else {
		w.text("RegExp(")
	}
	w.stringLiteral(pattern)
	if flags.Text() != "" {
		w.text(", ")
		w.stringLiteral(flags)
	}
	w.text(")")
}
