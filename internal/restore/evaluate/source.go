package evaluate

import (
	"crypto/sha256"
	"fmt"

	"github.com/jscls/jscls/internal/js/ast"
)

// A decoder that defends itself looks at its own text to see whether somebody has formatted it. A
// cache has no text, so the machine answers only that one question, as for text on one line, and
// refuses any other use of it.

// oneLinePattern is the digest of the RegExp with which javascript-obfuscator asks.
const oneLinePattern = "523953440870c904d24dbd9158a2ecc14b2ad376427c1d5e3f2ba15b06724f1a"

// withSource works out `"" + f`, and `unit - 10 !== 0`.
func withSource(op ast.Op, a, b value) (result value, isSource bool) {
	isEquality := op == ast.Equal || op == ast.StrictEqual
	isInequality := op == ast.NotEqual || op == ast.StrictNotEqual
	switch {
	case op == ast.Add && (isEmpty(a) && hasPlainText(b) || hasPlainText(a) && isEmpty(b)):
		return value{kind: sourceText}, true
	case op == ast.Subtract && a.kind == sourceUnit && b.kind == number:
		return value{kind: sourceUnit, number: a.number - b.number}, true
	case (isEquality || isInequality) && (isNewlineOf(a, b) || isNewlineOf(b, a)):
		return booleanValue(isInequality), true
	}
	return value{}, false
}

func isEmpty(v value) bool { return v.kind == text && v.number == 0 }

// hasPlainText needs no look at `toString`, which the code cannot set.
func hasPlainText(v value) bool { return v.isFunction() }

// isNewlineOf reports whether a number is what a sourceUnit would be, had it been a newline.
func isNewlineOf(unit, v value) bool {
	return unit.kind == sourceUnit && v.kind == number && unit.number == v.number
}

var (
	functionMethods = natives(map[string]native{
		"toString": func(*Machine, value, arguments) value { return value{kind: sourceText} },
	})
	sourceMethods = natives(map[string]native{
		"charCodeAt": func(*Machine, value, arguments) value { return value{kind: sourceUnit, number: '\n'} },
		"indexOf": func(_ *Machine, _ value, args arguments) value {
			if !isSame(args.at(0), textValue("\n")) {
				refuse("it reads its own text")
			}
			return numberValue(-1)
		},
	})
	patternMethods = natives(map[string]native{
		"test": func(_ *Machine, this value, args arguments) value {
			digest := fmt.Sprintf("%x", sha256.Sum256([]byte(this.object.pattern.source)))
			if args.at(0).kind != sourceText || digest != oneLinePattern || this.object.pattern.flags != "" {
				refuse("it uses a regular expression")
			}
			return booleanValue(true)
		},
	})
)
