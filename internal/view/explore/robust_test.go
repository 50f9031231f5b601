package explore

import (
	"io"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/view/listing"
	"github.com/jscls/jscls/internal/view/report"
)

// failer is what testing and rapid both offer.
type failer interface {
	Fatalf(format string, args ...any)
}

type byteCounter int

func (c *byteCounter) Write(p []byte) (int, error) {
	*c += byteCounter(len(p))
	return len(p), nil
}

func isUnsafe(char rune) bool { return char != '\n' && !unicode.IsPrint(char) }

var codeSpans = regexp.MustCompile("(?s)```js\n.*?\n```|`[^`\n]*`")

// exercise asks everything of a cache, and checks what must hold for any input. It
// asks about one span in every stride, and returns the document and the bytes printed.
func exercise(t testing.TB, data []byte, stride int) (*Document, int) {
	c, err := load.FromBytes(t.Context(), data, load.Request{})
	if err != nil {
		return nil, 0
	}
	d := open(c, 5000, "")
	requireTiling(t, d)
	for _, view := range listing.Views {
		requireReady(t, d, view)
		for _, number := range slices.Compact([]int{0, d.PageCount(view) - 1}) {
			page := Page{view, number}
			exerciseRows(t, d, page, Block{0, 5000}, stride)
			d.Folds(page)
			d.Outline(page)
		}
	}
	d.Diagnostics(js)
	must(d.FindSymbols(t.Context(), "a", js))
	_, _, _ = d.Strings(t.Context(), "", 0, math.MaxInt)
	_, _, _ = d.Sizes(t.Context())
	var printed byteCounter
	functions := make([]int, len(d.Functions))
	for i := range functions {
		functions[i] = i
	}
	must(0, report.Functions(&printed, d.listing, functions))
	strings := &report.StringList{Code: &modules.Code{File: &modules.File{}, Cache: c, Notes: d.now.Load().notes}}
	must(0, strings.Make(t.Context()))
	must(printed.Write(new(report.PackageStrings).Keep(strings)))
	must(0, report.Tags(&printed, d.listing, 0, min(len(d.Tags), 100_000/stride)))
	must(0, report.Info(io.Discard, c))
	return d, int(printed)
}

// requireReady allows a cache that cannot be decompiled, but not a decompiler that crashes.
func requireReady(t testing.TB, d *Document, view listing.View) {
	if err := d.Ready(t.Context(), view); err != nil && strings.HasPrefix(err.Error(), "internal error") {
		t.Fatal(err)
	}
}

func exerciseRows(t testing.TB, d *Document, page Page, rows Block, stride int) {
	sheet, spans := d.Sheet(page), len(d.Tags)
	defer sheet.Close()
	must(0, sheet.each(t.Context(), rows.First, rows.Last, func(row int, line *listing.Line) {
		requireSoundLine(t, line)
		for _, span := range line.Spans {
			if spans++; spans%stride == 0 {
				ask(t, d, page, Position{row, rangeOf(line, row, span).Start})
			}
		}
	}))
}

// isText allows a tab, which a tagged template must keep as it is.
func isText(text []byte) bool {
	for _, char := range string(text) {
		if (char < ' ' || char > '~') && char != '│' && char != '\t' && !unicode.IsPrint(char) {
			return false
		}
	}
	return utf8.Valid(text)
}

func requireSoundLine(t failer, line *listing.Line) {
	if !isText(line.Text) {
		t.Fatalf("a line has characters that are not text: %q", line.Text)
	}
	end := int32(0)
	for _, span := range line.Spans {
		if span.Start < end || span.End <= span.Start || int(span.End) > len(line.Text) {
			t.Fatalf("the span %v overlaps another or lies outside %q", span, line.Text)
		}
		end = span.End
	}
}

func ask(t testing.TB, d *Document, page Page, position Position) {
	markdown, _ := d.Hover(page, position)
	if outside := codeSpans.ReplaceAllString(markdown, ""); strings.ContainsFunc(markdown, isUnsafe) || strings.ContainsAny(outside, "<`") || strings.Contains(outside, "](") {
		t.Fatalf("a hover has markup from the file:\n%s", markdown)
	}
	if at, ok := d.Definition(page, position); ok && d.IsReady(at.View) && at.Row >= d.pages(at.View).Rows(at.Number) {
		t.Fatalf("a definition lies outside its page: %+v", at)
	}
	must(d.Highlights(t.Context(), page, position))
	d.Counterpart(page, position)
	_, _ = d.Across(t.Context(), page, position, listing.JavaScriptView)
	_, _ = d.NameAt(t.Context(), page, position)
	_, _ = d.CommentAt(t.Context(), page, position)
	if item, ok, _ := d.CallItemAt(t.Context(), page, position); ok {
		must(d.Incoming(t.Context(), page.View, item.Function))
		must(d.Outgoing(t.Context(), page.View, item.Function))
	}
}

// requireTiling checks that header fields, tags, raw fields and the rest cover each byte once.
func requireTiling(t failer, d *Document) {
	at := 0
	cover := func(offset, end int) {
		if offset != at || end <= offset {
			t.Fatalf("an item covers %d to %d, after one that ended at %d", offset, end, at)
		}
		at = end
	}
	for _, field := range d.Header.Fields {
		cover(field.Offset, field.Offset+field.Size)
	}
	r := d.listing.Renderer()
	for tag := range d.Tags {
		start, raw := d.RawData(tag)
		if len(raw) == 0 {
			start = d.TagEnd(tag)
		}
		cover(int(d.Tags[tag].Offset), start)
		for n := range d.listing.TagLine(tag+1) - d.listing.TagLine(tag) - 1 {
			field, offset := r.Field(tag, n)
			cover(offset, offset+field.Size)
		}
	}
	if at != d.End || d.End > len(d.Data) || d.End < len(d.Data) && len(d.Problems()) == 0 {
		t.Fatalf("the items end at %d, the stream at %d and the file at %d; problems: %v", at, d.End, len(d.Data), d.Problems())
	}
}

func TestFixturesAreSound(t *testing.T) {
	for _, data := range fixtureBytes(math.MaxInt) {
		exercise(t, data, 997)
	}
}

// features.js has terminal escapes, bidirectional overrides, Markdown and lone surrogates.
func TestHostileStringsStayText(t *testing.T) {
	d, _ := exercise(t, must(os.ReadFile(fixturePath("node-24.12.0/features"))), 1)
	listed := strings.Join(rowsOf(t, d, Page{View: listing.PlainView}), "\n")
	for _, escape := range []string{`\x1b[`, `\u202e`, `\ud800`, `\x00`} {
		if !strings.Contains(listed, escape) {
			t.Errorf("the listing lacks the escape %s", escape)
		}
	}
}

// withoutLookAhead drops what a line says of bytes that come after its own.
func withoutLookAhead(line string) string {
	if at := strings.IndexByte(line, '#'); at >= 0 {
		line = line[:len(line)-len(strings.TrimLeft(line[at+1:], "0123456789"))]
	}
	line, _, _ = strings.Cut(line, "RegisterPendingForwardRef ")
	return strings.TrimSuffix(line, " → code view")
}

func streamLines(d *Document) (lines []string) {
	r := d.listing.Renderer()
	for n := range d.listing.Lines(listing.StreamView) {
		if line := string(r.Line(listing.StreamView, n).Text); line != "" && line[0] != ';' {
			lines = append(lines, withoutLookAhead(line))
		}
	}
	return lines
}

func requireCutLikeWhole(t testing.TB, fail failer, data []byte, whole []string, length int) {
	// Without names, which for a handful of references can fit several builds.
	d := open(&load.Cache{Cache: must(decode.Decode(t.Context(), data[:length]))}, math.MaxInt32, "")
	if problems := d.Problems(); len(problems) != 1 || !strings.Contains(problems[0].Message, "cut short") {
		fail.Fatalf("cut at %d: the problems are %v", length, problems)
	}
	lines := streamLines(d)
	if _, stopped := d.StreamEnd(); stopped {
		lines = lines[:len(lines)-1]
	}
	for i, line := range lines {
		if line != whole[i] {
			fail.Fatalf("cut at %d: %q, but in the whole file %q", length, line, whole[i])
		}
	}
	if next := must(strconv.ParseInt(whole[min(len(lines), len(whole)-1)][:8], 16, 64)); int(next) != d.End && d.End < length {
		fail.Fatalf("cut at %d: the lines stop at %d and the stream at %d", length, next, d.End)
	}
}

func wholeLines(t testing.TB, data []byte) []string {
	return streamLines(open(&load.Cache{Cache: must(decode.Decode(t.Context(), data))}, math.MaxInt32, ""))
}

// The first eight bytes name the version, without which the rest has no meaning.
const shortestCut = 8

func TestEveryTruncationOfASample(t *testing.T) {
	data := must(os.ReadFile(fixturePath("node-24.12.0/sample")))
	whole := wholeLines(t, data)
	for length := shortestCut; length < len(data); length++ {
		requireCutLikeWhole(t, t, data, whole, length)
	}
}

func TestTruncationsOfAllFixtures(t *testing.T) {
	caches := fixtureBytes(20_000)
	rapid.Check(t, func(fail *rapid.T) {
		data := caches[rapid.IntRange(0, len(caches)-1).Draw(fail, "fixture")]
		requireCutLikeWhole(t, fail, data, wholeLines(t, data), rapid.IntRange(shortestCut, len(data)-1).Draw(fail, "length"))
	})
}
