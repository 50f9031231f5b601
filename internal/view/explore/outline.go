package explore

import (
	"context"
	"fmt"

	"github.com/jscls/jscls/internal/view/listing"
)

// Block is the rows First to Last of a page.
type Block struct{ First, Last int }

// block clips the lines first to end of a view to a page; false if none is on it.
func (q *query) block(page Page, first, end int) (Block, bool) {
	firstRow, endRow := q.pages(page.View).Clip(page.Number, first, end)
	return Block{firstRow, endRow - 1}, firstRow < endRow
}

// Symbol is an entry in a page's outline.
type Symbol struct {
	Name, Detail string
	IsFunction   bool
	Kind         SymbolKind
	Block
	Children []*Symbol
	function int
	end      int32 // in the script
}

// SymbolKind is what a symbol is.
type SymbolKind uint8

// The kinds of symbol.
const (
	FunctionSymbol SymbolKind = iota
	ClassSymbol
	MethodSymbol
	ObjectSymbol
)

// outlineDepth is more than any editor shows, and less than a JSON parser refuses.
const outlineDepth = 100

// outline builds a tree from symbols that come in order.
type outline struct {
	roots []*Symbol
	open  []*Symbol
}

// add puts a symbol under the innermost open one that it is inside.
func (o *outline) add(symbol *Symbol, isInside func(*Symbol) bool) {
	for len(o.open) > 0 && (len(o.open) >= outlineDepth || !isInside(o.open[len(o.open)-1])) {
		o.open = o.open[:len(o.open)-1]
	}
	if len(o.open) == 0 {
		o.roots = append(o.roots, symbol)
	} else {
		parent := o.open[len(o.open)-1]
		parent.Children = append(parent.Children, symbol)
	}
	for _, ancestor := range o.open {
		ancestor.Last = max(ancestor.Last, symbol.Last)
	}
	o.open = append(o.open, symbol)
}

func (q *query) functionSymbol(function int) *Symbol {
	return &Symbol{Name: q.name(function), Detail: q.functionDetail(function), IsFunction: true, function: function}
}

func (q *query) functionDetail(function int) string {
	f := &q.Functions[function]
	detail := fmt.Sprintf("#%d", f.Object)
	if kind := q.FunctionKind(f); kind != "" && kind != "NormalFunction" {
		detail += " " + kind
	}
	if f.IsLazy {
		detail += ", never compiled"
	}
	if q.usersName(function) != "" {
		detail += ", " + listing.NoteMark + "your name for " + q.r.Name(function)
	} else if label := q.label(function); label != q.name(function) {
		detail += ", " + label
	}
	return detail
}

// Outline returns a page's functions as a tree.
func (d *Document) Outline(page Page) []*Symbol {
	d.wantLabels(context.Background())
	q := d.beginIn(page.View)
	defer q.end()
	return q.view(page.View).outline(page)
}

// Folds returns the objects, functions or statements of a page that have several rows.
func (d *Document) Folds(page Page) []Block {
	q := d.begin()
	defer q.end()
	return q.view(page.View).folds(page)
}

// tallBlocks returns the blocks of items first to end that have several rows.
func tallBlocks(page Page, first, end int, blockOf func(Page, int) (Block, bool)) (blocks []Block) {
	for i := first; i < end; i++ {
		if block, ok := blockOf(page, i); ok && block.Last > block.First {
			blocks = append(blocks, block)
		}
	}
	return blocks
}
