package source

import (
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/heap"
)

// checkStrings looks for a string or name that a function has in the cache and not in the file. An
// edit that keeps the length, such as a new version number, passes every other check. It is missed
// if the old text still stands elsewhere in the function.
func (f *File) checkStrings(c *decode.Cache) (warning string) {
	if c.Header.SourceLength < 0 {
		return "" // a digest leaves no doubt
	}
	h, texts := heap.Of(c), f.ownTexts(c)
	checked := make([]*ownText, len(c.Objects))
	var code decode.Code
	for i := range c.Functions {
		if texts[i] == nil {
			continue
		}
		c.Disassemble(i, &code)
		for _, constant := range code.Constants {
			// The runtime's own strings may be there for what V8 does behind the scenes.
			if constant.Kind != decode.ObjectRef || checked[constant.N] == texts[i] {
				continue
			}
			checked[constant.N] = texts[i]
			if missing, ok := texts[i].lacks(h.Constant(constant)); ok {
				const mostShown = 60
				place, _ := f.Position(int(c.Functions[i].Start))
				return fmt.Sprintf("%s has the length of this cache's source, but may be another version of it: the function at line %d has %.*q in the cache, and not in the file",
					filepath.Base(f.Path), place.Line+1, mostShown, missing)
			}
		}
		texts[i].forget()
	}
	return ""
}

// ownText is a function's source without that of the functions inside it.
type ownText struct {
	parts []string
	// squeezed has the text as it is and, once that was not enough, with its escapes read. A large text also has its words.
	squeezed string
	words    map[string]bool
	// searched counts the bytes looked through, to keep the check linear.
	searched int
}

// ownTexts gives a class's constructor and initializers, whose ranges overlap, the text of the function around it.
func (f *File) ownTexts(c *decode.Cache) []*ownText {
	texts, reached := make([]*ownText, len(c.Functions)), map[*ownText]int32{}
	take := func(text *ownText, upTo int32) {
		part, _ := f.Text(int(reached[text]), int(upTo), math.MaxInt32)
		text.parts = append(text.parts, part)
	}
	ends := map[*ownText]int32{}
	for i, function := range c.Functions {
		var outer *ownText
		if function.Parent >= 0 {
			outer = texts[function.Parent]
		}
		if kind := c.FunctionKind(&function); kind == "" || function.Start < 0 || strings.Contains(kind, "Constructor") || strings.Contains(kind, "Initializer") {
			texts[i] = outer
			continue
		}
		texts[i] = &ownText{}
		reached[texts[i]], ends[texts[i]] = function.Start, function.End
		if outer != nil && function.Start >= reached[outer] {
			take(outer, function.Start)
			reached[outer] = function.End
		}
	}
	for text, end := range ends {
		take(text, end)
	}
	return texts
}

func (t *ownText) forget() {
	const small = 1 << 12
	if len(t.squeezed) < small {
		t.squeezed, t.words = "", nil
	}
}

// squeeze drops what differs between a string and its spelling, also where V8 has joined several.
func squeeze(text string) string {
	return strings.Map(func(char rune) rune {
		if char <= ' ' || strings.ContainsRune("\"'`\\+()", char) {
			return -1
		}
		return char
	}, text)
}

var escapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\(?:x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|u\{[[:xdigit:]]+\}|[0-7]{1,3})|(?s:/\*.*?\*/)|\s//.*`)
})

// unescaped also drops comments, which may stand between strings that are joined.
func unescaped(text string) string {
	return escapes().ReplaceAllStringFunc(text, func(escape string) string {
		base := map[byte]int{'x': 16, 'u': 16}[escape[1]]
		if escape[0] != '\\' {
			return ""
		} else if base == 0 {
			base = 8
		}
		char, _ := strconv.ParseInt(strings.Trim(escape, `\xu{}`), base, 32)
		return string(rune(char))
	})
}

func isNotInName(char rune) bool {
	return char != '_' && char != '$' && (char < '0' || char > '9') && (char|0x20 < 'a' || char|0x20 > 'z')
}

func (t *ownText) lacks(v heap.Value) (missing string, ok bool) {
	for _, element := range v.Elements {
		if missing, ok := t.lacks(element); ok {
			return missing, true
		}
	}
	// V8's own names begin with a dot or a bracket, and it spells a number that is a key anew.
	if _, err := strconv.ParseFloat(v.Text, 64); v.Kind != heap.String || v.Ref.Kind != decode.ObjectRef || err == nil || strings.IndexAny(v.Text, ".<*") == 0 {
		return "", false
	}
	for piece := range strings.FieldsFuncSeq(v.Text, func(char rune) bool { return char < ' ' || char > '~' }) {
		if !t.has(piece) {
			return v.Text, true
		}
	}
	return "", false
}

func (t *ownText) has(piece string) bool {
	const large, mostSearched = 1 << 12, 1 << 30
	if t.squeezed == "" {
		text := strings.Join(t.parts, "")
		if t.squeezed = squeeze(text); len(text) >= large {
			t.words = map[string]bool{}
			for word := range strings.FieldsFuncSeq(text, isNotInName) {
				t.words[word] = true
			}
		}
	}
	if t.words[piece] || t.searched > mostSearched {
		return true
	}
	piece, t.searched = squeeze(piece), t.searched+len(t.squeezed)
	if strings.Contains(t.squeezed, piece) {
		return true
	}
	if !strings.HasSuffix(t.squeezed, "\n") {
		t.squeezed += "\n" + squeeze(unescaped(strings.Join(t.parts, ""))) + "\n"
	}
	return strings.Contains(t.squeezed, piece)
}
