package explore

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/view/listing"
)

var sixLines = []string{"node-16.20.2", "node-18.20.5", "node-20.20.2", "node-22.12.0", "node-24.12.0", "node-26.10.0"}

func TestDefinitionsOfTagsAcrossPages(t *testing.T) {
	for _, build := range append(sixLines, "node-8.17.0", "node-12.22.6", "qt-8.7", "chromium-15.6") {
		d := openFixture(t, build+"/deep", 100)
		seen := map[decode.TagKind]int{}
		for tag := range d.Tags {
			kind, value := d.TagKind(tag), d.Tags[tag].Value()
			want := ""
			switch {
			case kind == decode.RegisterPendingForwardRef:
				want = "ResolvePendingForwardRef"
			case kind == decode.ResolvePendingForwardRef:
				want = "RegisterPendingForwardRef"
			case kind != decode.Backref && kind != decode.HotObject || value.Kind == decode.ReadOnlyHeap:
				continue
			case value.Kind == decode.RootRef:
				root, _ := d.Root(value)
				want = "RootArray " + root.Name
			default:
				want = fmt.Sprintf("NewObject #%d ", value.N)
			}
			seen[kind]++
			from := d.Locate(int(d.Tags[tag].Offset))
			fromRow, name := textAt(t, d, from)
			if !strings.HasPrefix(fromRow, fmt.Sprintf("%08x ", d.Tags[tag].Offset)) || name != d.TagName(tag) {
				t.Fatalf("%s: offset 0x%x is located at %q in %q", build, d.Tags[tag].Offset, name, fromRow)
			}
			to, ok := d.Definition(from.Page, Position{from.Row, from.Start})
			if row, _ := textAt(t, d, to); !ok || !strings.Contains(row, want) {
				t.Fatalf("%s: %q leads to %q, not to %s", build, fromRow, row, want)
			}
		}
		if seen[decode.Backref] == 0 || seen[decode.HotObject] == 0 || slices.Contains(sixLines, build) && seen[decode.ResolvePendingForwardRef] == 0 {
			t.Errorf("%s: the fixture lacks a kind of reference: %v", build, seen)
		}
	}
}

func TestDefinitionsInCode(t *testing.T) {
	for _, build := range sixLines {
		d := openFixture(t, build+"/sample", 100)
		for _, c := range []struct {
			view             listing.View
			text, word, want string
		}{
			{listing.CodeView, "JumpLoop", "JumpLoop", "L1:"},
			{listing.CodeView, "; function parsePrice", "parsePrice", "function parsePrice(a0)"},
			{listing.CodeView, `; "3 EUR"`, "3 EUR", `OneByteString "3 EUR"`},
			{listing.CodeView, "; prefix", "prefix", "StaCurrentContextSlot"},
			{listing.CodeView, `; "total"`, "total", "function total()"},
			{listing.CodeView, "Ldar a0", "a0", "function "},
			{listing.CodeView, "function makeCounter(a0)", "makeCounter", "SharedFunctionInfo makeCounter"},
			{listing.StreamView, "SharedFunctionInfo total   ;", "total", "function total()"},
		} {
			to, ok := d.Definition(find(t, d, c.view, c.text, c.word))
			if row, _ := textAt(t, d, to); !ok || !strings.Contains(row, c.want) {
				t.Errorf("%s: %q leads to %q, not to %q", build, c.text, row, c.want)
			}
		}
	}
}

func TestReferencesOfAString(t *testing.T) {
	for _, build := range sixLines {
		d := openFixture(t, build+"/sample", 100)
		page, position := find(t, d, listing.CodeView, `; "EUR"`, "EUR")
		var inFunctions []string
		for _, at := range must(d.References(t.Context(), page, position, true)) {
			if _, covered := textAt(t, d, at); covered != `"EUR"` {
				t.Errorf("%s: a reference covers %q", build, covered)
			}
			function := d.listing.FunctionOnLine(d.pages(at.View).LineAt(at.Number, at.Row))
			inFunctions = append(inFunctions, d.listing.Renderer().Name(function))
		}
		// sample.js has the literal 'EUR' at the top, in add's object literal, and in parsePrice.
		if want := []string{"(anonymous)", "add", "parsePrice"}; !slices.Equal(inFunctions, want) {
			t.Errorf("%s: \"EUR\" is used in %v, not in %v", build, inFunctions, want)
		}
	}
}

func TestEveryDefinitionListsItsUse(t *testing.T) {
	for _, name := range []string{"node-24.12.0/features", "node-16.20.2/module", "node-12.22.6/deep", "node-22.12.0/deep"} {
		d := openFixture(t, name, 1000)
		references := map[Location][]Location{}
		for _, view := range []listing.View{listing.StreamView, listing.CodeView} {
			for number := range d.PageCount(view) {
				page := Page{view, number}
				rows := rowsOf(t, d, page)
				err := d.Sheet(page).Spans(t.Context(), 0, math.MaxInt, func(at Range, span listing.Span) {
					to, ok := d.Definition(page, Position{at.Row, at.Start})
					if !ok || isLink(span, rows[at.Row], to.View != view) || to.Page == page && to.Row == at.Row {
						return
					}
					if _, known := references[to]; !known {
						references[to] = must(d.References(t.Context(), to.Page, Position{to.Row, to.Start}, true))
					}
					if !slices.ContainsFunc(references[to], func(use Location) bool { return use.Page == page && use.Row == at.Row }) {
						row, _ := textAt(t, d, to)
						t.Fatalf("%s: %q leads to %q, which does not list it", name, rows[at.Row], row)
					}
				})
				if err != nil {
					t.Fatal(err)
				}
			}
		}
		if len(references) < 20 {
			t.Errorf("%s: only %d definitions", name, len(references))
		}
	}
}

// isLink is true of what leads elsewhere without using it: page links, the way from
// bytecode's bytes to its instructions, a function's parent, and a string's own characters.
func isLink(span listing.Span, row string, changesView bool) bool {
	return span.Subject.Kind == listing.AboutView || span.Subject.Kind == listing.AboutBytecode ||
		changesView && strings.Contains(row, "BytecodeArray") ||
		span.Subject.Kind == listing.AboutValue && (strings.HasPrefix(row, "function ") || strings.Contains(row, " chars: "))
}

func TestHovers(t *testing.T) {
	d := openFixture(t, "node-24.12.0/sample", 100)
	for _, c := range []struct {
		view       listing.View
		text, word string
		want       []string
	}{
		{listing.StreamView, "version_hash", "version_hash", []string{"V8 13.6.233.17", "`fa 8c 33 dc`"}},
		{listing.StreamView, "NewObject #0", "NewObject", []string{"`old`", "low bits `00` mean 1 byte; `0x24 >> 2`", "**9**", "72 bytes", "Used 1 time."}},
		{listing.StreamView, "HotObject 0", "HotObject", []string{"| ▶ 0 | `bytecode_array_map` | `RootArray` at `0x25` |", "| 7 | empty |"}},
		{listing.StreamView, "ReadOnlyHeapRef", "ReadOnlyHeapRef", []string{"lives in the runtime", `"count"`}},
		{listing.StreamView, "length: 6", "length", []string{"Offset 8 in object #1, 8 bytes wide", "`0x600000000 >> 32` = **6**"}},
		{listing.CodeView, "GetNamedProperty", "GetNamedProperty", []string{"Accumulator", "```js", "Source position "}},
		{listing.CodeView, `"padStart"`, "padStart", []string{"read-only heap"}},
	} {
		markdown, _ := d.Hover(find(t, d, c.view, c.text, c.word))
		for _, want := range c.want {
			if !strings.Contains(markdown, want) {
				t.Errorf("the hover on %q lacks %q:\n%s", c.text, want, markdown)
			}
		}
	}
	handlers := openFixture(t, "node-24.12.0/classic", 10_000)
	if markdown, _ := handlers.Hover(find(t, handlers, listing.CodeView, ", prediction", "prediction")); !strings.Contains(markdown, "debugger") {
		t.Errorf("a prediction is explained as:\n%s", markdown)
	}
	compressed := openFixture(t, "chromium-12.0/sample", 100)
	if markdown, _ := compressed.Hover(find(t, compressed, listing.StreamView, "length: 6", "length")); !strings.Contains(markdown, "`0xc >> 1` = **6**") {
		t.Errorf("a Smi in a 4-byte slot is explained as:\n%s", markdown)
	}
}

func TestPositionsAfterNonBMPText(t *testing.T) {
	d := openFixture(t, "node-24.12.0/sample", 10_000)
	rows := rowsOf(t, d, Page{})
	row := slices.IndexFunc(rows, func(line string) bool {
		return strings.Contains(line, "NewObject") && columnsOf(line) > len([]rune(line))
	})
	start := columnsOf(rows[row][:strings.LastIndex(rows[row], "; old")])
	markdown, at := d.Hover(Page{}, Position{row, start})
	if want := (Range{row, start, columnsOf(rows[row])}); at != want || !strings.Contains(markdown, "NewObject") {
		t.Errorf("the hover after the string covers %v, not %v", at, want)
	}
}

func TestOutlineIsTheFunctionTree(t *testing.T) {
	var describe func(symbols []*Symbol) string
	describe = func(symbols []*Symbol) string {
		var names []string
		for _, symbol := range symbols {
			names = append(names, symbol.Name+describe(symbol.Children))
		}
		return strings.TrimSuffix("["+strings.Join(names, " ")+"]", "[]")
	}
	for name, want := range map[string]string{
		"sample":          "[(top level)[(anonymous)[Invoice add total makeCounter[next] parsePrice banner]]]",
		"sample-function": "[(top level)[(anonymous)[Invoice add total makeCounter[next] parsePrice banner]]]",
	} {
		for _, build := range sixLines {
			if got := describe(openFixture(t, build+"/"+name, 10_000).Outline(Page{View: listing.CodeView})); got != want {
				t.Errorf("%s/%s: the outline is %s", build, name, got)
			}
		}
	}
}

func TestSizesShareOutThePayload(t *testing.T) {
	d := openFixture(t, "node-24.12.0/deep", 100)
	types, _, _ := d.Sizes(t.Context())
	total := 0
	for _, row := range types {
		total += row.Bytes
	}
	for tag, at := range d.Tags {
		if at.Owner < 0 && d.TagKind(tag) != decode.NewObject {
			total += d.TagEnd(tag) - int(at.Offset)
		}
	}
	if total != d.Header.PayloadLength {
		t.Errorf("the types and the closing tags have %d bytes, and the payload %d", total, d.Header.PayloadLength)
	}
}

func TestPlainViewIgnoresShiftedIndices(t *testing.T) {
	// The same program, once inside the CommonJS wrapper and once compiled as a function.
	from := func(name string) string {
		text := strings.Join(rowsOf(t, openFixture(t, "node-24.12.0/"+name, 100), Page{View: listing.PlainView}), "\n")
		return text[strings.Index(text, "function Invoice("):]
	}
	if wrapped, function := from("sample"), from("sample-function"); wrapped != function {
		t.Errorf("the views differ:\n%s\n---\n%s", wrapped, function)
	}
}

func TestARegisterHasOnlyTheReferencesOfOneUse(t *testing.T) {
	for _, build := range sixLines {
		d := openFixture(t, build+"/sample", 10_000)
		page, declaration := find(t, d, listing.CodeView, "function total(", "total")
		rows := rowsOf(t, d, page)
		instructions := func(at []Location) (found []string) {
			for _, use := range at {
				found = append(found, strings.TrimSuffix(strings.Fields(rows[use.Row][33:])[0], "0"))
			}
			return found
		}
		// let sum = 0; for (…) sum += …; return sum * 1.19
		sum := Position{declaration.Row + 2, strings.Index(rows[declaration.Row+2], "Star0")}
		uses := must(d.References(t.Context(), page, sum, true))
		if got := strings.Join(instructions(uses), " "); strings.Replace(got, " Mov", "", 1) != "Star Add Star Mul" {
			t.Fatalf("%s: sum is used by %v", build, got)
		}
		last := uses[len(uses)-1]
		if got := instructions(d.Definitions(t.Context(), page, Position{last.Row, last.Start})); !slices.Equal(got, []string{"Star", "Star"}) {
			t.Errorf("%s: the sum that is returned comes from %v", build, got)
		}
		// The register for this.lines in the loop's test holds other things later.
		scratch := Position{declaration.Row + 6, strings.Index(rows[declaration.Row+6], "Star")}
		if got := instructions(must(d.References(t.Context(), page, scratch, true))); len(got) != 2 || !strings.HasSuffix(got[1], "NamedProperty") {
			t.Errorf("%s: a temporary is used by %v", build, got)
		}
	}
}
