package explore

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/testing/oracle"
	"github.com/jscls/jscls/internal/view/listing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fixturePath(name string) string {
	return filepath.Join("..", "..", "..", "testdata", "caches", filepath.FromSlash(name)+".jsc")
}

func programPath(name string) string {
	return filepath.Join("..", "..", "..", "testdata", "programs", name+".js")
}

func openFixture(t testing.TB, name string, pageSize int) *Document {
	t.Helper()
	return open(must(load.Open(t.Context(), load.Request{Path: fixturePath(name)})), pageSize, "")
}

// fixtureBytes returns the bare fixtures of at most maxSize bytes.
func fixtureBytes(maxSize int) (caches [][]byte) {
	for _, fixture := range must(oracle.Fixtures()) {
		if data := must(os.ReadFile(fixture.Path)); fixture.Mode != oracle.Brotli && len(data) <= maxSize {
			caches = append(caches, data)
		}
	}
	return caches
}

func rowsOf(t testing.TB, d *Document, page Page) []string {
	t.Helper()
	return strings.Split(strings.TrimSuffix(string(must(d.Sheet(page).Text(t.Context()))), "\n"), "\n")
}

func columnsOf(text string) int { return len(utf16.Encode([]rune(text))) }

// find returns where the word is in the first row of a view that holds the text.
func find(t testing.TB, d *Document, view listing.View, text, word string) (Page, Position) {
	t.Helper()
	for number := range d.PageCount(view) {
		for row, line := range rowsOf(t, d, Page{view, number}) {
			if at := strings.Index(line, text); at >= 0 {
				return Page{view, number}, Position{row, columnsOf(line[:at+strings.Index(text, word)])}
			}
		}
	}
	t.Fatalf("no line of the %v view holds %q", view, text)
	return Page{}, Position{}
}

// textAt returns a location's row, and the part of it that the location covers.
func textAt(t testing.TB, d *Document, at Location) (row, covered string) {
	t.Helper()
	sheet := d.Sheet(at.Page)
	defer sheet.Close()
	row = string(sheet.row(at.Row).Text)
	return row, string(utf16.Decode(utf16.Encode([]rune(row))[at.Start:at.End]))
}

func (d *Document) pages(view listing.View) listing.Pages { return d.begin().pages(view) }

func open(c *load.Cache, pageSize int, source string) *Document {
	return OpenWith(c, Options{PageSize: pageSize, Source: source})
}

func renameAt(ctx context.Context, d *Document, page Page, position Position, name string) (Change, error) {
	question, err := d.NameAt(ctx, page, position)
	if err != nil {
		return NoChange, err
	}
	return d.Rename(ctx, page.View, question.Thing, name)
}

func commentAt(ctx context.Context, d *Document, page Page, position Position, text string) (Change, error) {
	question, err := d.CommentAt(ctx, page, position)
	if err != nil {
		return NoChange, err
	}
	return d.Comment(ctx, question.Thing, text)
}

// Definition returns the first of the Definitions.
func (d *Document) Definition(page Page, position Position) (Location, bool) {
	if found := d.Definitions(context.Background(), page, position); len(found) > 0 {
		return found[0], true
	}
	return Location{}, false
}
