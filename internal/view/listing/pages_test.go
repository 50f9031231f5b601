package listing

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/jscls/jscls/decode"
)

// slowlyCounted is the stream view as it is for a large cache.
type slowlyCounted struct{ Layout }

func (slowlyCounted) Paging() Paging { return CountedLater }

func TestFirstPageLaysOutNoOther(t *testing.T) {
	data, err := os.ReadFile("../../../testdata/caches/node-24.12.0/features.jsc")
	if err != nil {
		t.Fatal(err)
	}
	c, err := decode.Decode(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	for once := c.Tags[1 : len(c.Tags)-1]; len(c.Tags) < 3*tagsPerStep; {
		c.Tags = append(c.Tags[:len(c.Tags)-1:len(c.Tags)-1], append(once[:len(once):len(once)], c.Tags[len(c.Tags)-1])...)
	}
	l := New(c, nil)
	r, pages := l.Renderer(), Paginate(slowlyCounted{l.Layout(StreamView)}, 100)
	for row := range pages.Rows(0) {
		r.Row(pages, 0, row)
	}
	if links := string(r.Row(pages, 0, 0).Text); !strings.HasSuffix(links, "next  last") {
		t.Errorf("the links are %q", links)
	}
	if numbered := len(l.tagLines.sofar()); numbered > tagsPerStep+1 {
		t.Errorf("%d of %d tags were laid out", numbered, len(c.Tags))
	}

	rows := 0
	for page := 0; pages.Has(page); page++ {
		rows += pages.Rows(page) - 2
	}
	if want := New(c, nil).Layout(StreamView).LinesUpTo(math.MaxInt); rows != want || !pages.Has(pages.Count()-1) || pages.Has(pages.Count()) {
		t.Errorf("page by page there are %d lines, and %d at once", rows, want)
	}
}
