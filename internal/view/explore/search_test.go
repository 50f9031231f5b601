package explore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/view/listing"
)

func openValues(t *testing.T) *Document {
	return open(must(load.Open(t.Context(), load.Request{Path: "../../../testdata/values/node-24.12.0.jsc"})), 1000, "")
}

func hitOf(m Match) string {
	return string(utf16.Decode(utf16.Encode([]rune(m.Excerpt))[m.HitStart:m.HitEnd]))
}

func TestTextLateInAValueIsFound(t *testing.T) {
	d := openValues(t)
	for _, needle := range []string{"needle-in-string", "needle-in-array"} {
		for _, view := range []listing.View{listing.StreamView, listing.CodeView, listing.PlainView} {
			if found := must(d.Search(t.Context(), view, strings.ToUpper(needle))); len(found) == 0 || hitOf(found[0]) != needle {
				t.Errorf("in the %v view, %s is found as %+v", view, needle, found)
			}
		}
		if found := must(d.FindSymbols(t.Context(), needle, js)); len(found) == 0 || !strings.Contains(found[0].Text, needle) {
			t.Errorf("the symbols for %s are %+v", needle, found)
		}
		at := must(d.Search(t.Context(), listing.CodeView, needle))[0]
		if markdown, _ := d.Hover(at.Page, Position{at.Row, at.Start + 1}); !strings.Contains(markdown, needle) {
			t.Errorf("the hover on the rest of %q is %s", at.Text, markdown)
		}
	}
}

func TestSymbolsMatchLoosely(t *testing.T) {
	d := openFixture(t, "node-24.12.0/sample", 100)
	for query, want := range map[string]string{
		"mkCnt": "makeCounter", "PARSEp": "parsePrice", "3 EUR": `"3 EUR"`, `"3 EUR"`: `"3 EUR"`, `'3 eu`: `"3 EUR"`, "EUR": `"EUR"`,
	} {
		if found := must(d.FindSymbols(t.Context(), query, js)); len(found) == 0 || found[0].Text != want {
			t.Errorf("%s finds %+v", query, found)
		}
	}
	if found := must(d.FindSymbols(t.Context(), "tnCkm", js)); len(found) > 0 {
		t.Errorf("letters in the wrong order find %+v", found)
	}
}

func TestRowsShowTheMatchAndItsFunction(t *testing.T) {
	d := openFixture(t, "node-24.12.0/sample", 100)
	page, position := find(t, d, listing.CodeView, `; "EUR"`, "EUR")
	rows := must(d.ReferenceRows(t.Context(), page, position))
	for _, row := range rows {
		if hitOf(row) != `"EUR"` || row.HitStart > 45 {
			t.Errorf("a row is %+v", row)
		}
	}
	if len(rows) != 3 || !strings.HasSuffix(rows[1].Function, "add") || rows[2].Function != "parsePrice" {
		t.Errorf("the rows are %+v", rows)
	}
	if markdown, _ := d.Hover(page, position); !strings.Contains(markdown, fmt.Sprintf("Used %d times", len(rows))) {
		t.Errorf("there are %d references, and the hover says:\n%s", len(rows), markdown)
	}
}

func TestStringsArePaged(t *testing.T) {
	d := openFixture(t, "node-24.12.0/sample", 100)
	all, _, _ := d.Strings(t.Context(), "", 0, 1000)
	if part, total, _ := d.Strings(t.Context(), "", 3, 4); total != len(all) || !slices.Equal(part, all[3:7]) {
		t.Errorf("rows 3 to 7 of %d are %v", total, part)
	}
	if part, total, _ := d.Strings(t.Context(), "3 eur", 0, 9); total != 1 || part[0].Name != `"3 EUR"` {
		t.Errorf("the filter leaves %v", part)
	}
}

func TestLongWorkStopsWhenCancelled(t *testing.T) {
	d := openFixture(t, "node-24.12.0/sample", 100)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for name, work := range map[string]func() error{
		"search":    func() error { _, err := d.Search(ctx, listing.StreamView, "x"); return err },
		"symbols":   func() error { _, err := d.FindSymbols(ctx, "x", js); return err },
		"strings":   func() error { _, _, err := d.Strings(ctx, "", 0, 1); return err },
		"functions": func() error { _, err := d.FunctionRowsIn(ctx, listing.CodeView); return err },
		"sizes":     func() error { _, _, err := d.Sizes(ctx); return err },
		"prepare":   func() error { return d.PrepareContext(ctx) },
		"decompile": func() error { return d.Ready(ctx, listing.JavaScriptView) },
	} {
		if err := work(); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestSharedWorkStopsWithItsLastWaiter(t *testing.T) {
	var s shared[int]
	started, stopped := make(chan context.Context), make(chan error)
	work := func(ctx context.Context) (int, error) {
		started <- ctx
		<-ctx.Done()
		return 0, ctx.Err()
	}
	wait := func() context.CancelFunc {
		ctx, cancel := context.WithCancel(t.Context())
		go func() { _, err := s.get(ctx, work); stopped <- err }()
		return cancel
	}
	cancelFirst := wait()
	running := <-started
	cancelSecond := wait()
	for waiters := 0; waiters < 2; {
		s.mu.Lock()
		waiters = s.current.waiters
		s.mu.Unlock()
	}
	if cancelFirst(); <-stopped == nil || running.Err() != nil {
		t.Error("the work stopped while one still waited for it")
	}
	if cancelSecond(); <-stopped == nil || running.Err() == nil {
		t.Error("the work goes on with no one waiting")
	}
	if got, err := s.get(t.Context(), func(context.Context) (int, error) { return 7, nil }); got != 7 || err != nil {
		t.Errorf("afterwards it gives %d, %v", got, err)
	}
}

func TestFinderAgreesWithLowerCase(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		letters := rapid.SampledFrom([]rune("aAzZ éÉ"))
		text, wanted := rapid.StringOfN(letters, 0, 300, -1).Draw(t, "text"), rapid.StringOfN(letters, 1, 3, -1).Draw(t, "wanted")
		want := strings.Index(strings.ToLower(text), strings.ToLower(wanted))
		if start, _, ok := newFinder(wanted).in([]byte(text)); ok != (want >= 0) || ok && int(start) != want {
			t.Fatalf("found at %d (%v), not at %d", start, ok, want)
		}
	})
}
