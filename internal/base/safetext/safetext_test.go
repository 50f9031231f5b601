package safetext

import (
	"encoding/json"
	"errors"
	"flag"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestEscapes(t *testing.T) {
	for text, want := range map[string]string{
		"Café 世界 🚀":             `"Café 世界 🚀"`,
		"a\n00000020 NewObject": `"a\n00000020 NewObject"`,
		"\x1b[31m\u009b\x00":    `"\x1b[31m\x9b\x00"`,
		"\u202e\u2066\u2028":    `"\u202e\u2066\u2028"`,
		"\u3164\ufe0f\u00a0":    `"\u3164\ufe0f\xa0"`,
		"\xed\xa0\x80":          `"\ud800"`,
		`" ; \`:                 `"\" ; \\"`,
		"\U000e0041":            `"\u{e0041}"`,
	} {
		if got := string(AppendQuoted(nil, []byte(text))); got != want {
			t.Errorf("%q is shown as %s, not %s", text, got, want)
		}
	}
}

func TestNamesThatCouldPassForSomethingElseAreQuoted(t *testing.T) {
	for name, isBare := range map[string]bool{"get área": true, "a.#b$": true, "(top level)": false, "f (inferred)": false, "": false, "a\u200db": false} {
		if got := string(AppendName(nil, []byte(name))); (got == name) != isBare {
			t.Errorf("%q is shown as %s", name, got)
		}
	}
}

func TestAnyTextStaysText(t *testing.T) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		t.Fatal(err)
	}
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"`", "```", "](", "command:", "\n", "|", "\xff", "\xed\xb0\x80"}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		encoded, err := json.Marshal(JSON(text))
		var decoded string
		if err != nil || json.Unmarshal(encoded, &decoded) != nil || utf8.ValidString(text) && decoded != text {
			t.Fatalf("as JSON: %s, %v", encoded, err)
		}
		code := Code(text)
		for _, shown := range []string{Line(text), code, string(AppendQuoted(nil, []byte(text))), string(encoded)} {
			if !utf8.ValidString(shown) || strings.ContainsFunc(shown, func(char rune) bool { return !unicode.IsPrint(char) }) {
				t.Fatalf("shown as %q", shown)
			}
		}
		if strings.Count(code, "`") != 2 || strings.Contains(code, "|") || strings.Contains(code, "](") {
			t.Fatalf("as a code span: %s", code)
		}
		if block := Block("js", []string{text}); strings.Count(block, "```") != 2 || strings.Count(block, "\n") != 2 {
			t.Fatalf("as a block: %s", block)
		}
	})
}
