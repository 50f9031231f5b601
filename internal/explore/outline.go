package explore

import (
	"fmt"
	"slices"
	"sort"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/listing"
)

// Block is the rows First to Last of a page.
type Block struct{ First, Last int }

// block clips the lines first to end of a view to a page; false if none is on it.
func (d *Document) block(page Page, first, end int) (Block, bool) {
	pages := d.pages(page.View)
	pageFirst, pageEnd := pages.Span(page.Number)
	first, end = max(first, pageFirst), min(end, pageEnd)
	_, firstRow := pages.Place(first)
	return Block{firstRow, firstRow + end - first - 1}, first < end
}

func (d *Document) objectBlock(page Page, object int) (Block, bool) {
	o := d.Objects[object]
	return d.block(page, d.listing.TagLine(int(o.Tag)), d.listing.TagLine(int(o.End)))
}

func (d *Document) functionBlock(page Page, function int) (Block, bool) {
	return d.block(page, d.listing.FunctionLine(function), d.listing.FunctionLine(function+1)-1)
}

// objectsOn returns the range of the objects that start on a page of the stream view.
func (d *Document) objectsOn(page Page) (first, end int) {
	firstLine, endLine := d.pages(page.View).Span(page.Number)
	from := func(line int) int {
		return sort.Search(len(d.Objects), func(i int) bool { return d.listing.TagLine(int(d.Objects[i].Tag)) >= line })
	}
	return from(firstLine), from(endLine)
}

// functionsOn returns the range of the functions that have a line on a page of the code view.
func (d *Document) functionsOn(page Page) (first, end int) {
	firstLine, endLine := d.pages(page.View).Span(page.Number)
	return max(d.listing.FunctionOnLine(firstLine), 0), d.listing.FunctionOnLine(endLine-1) + 1
}

// Folds returns the objects or functions of a page that have several rows.
func (d *Document) Folds(page Page) (folds []Block) {
	itemsOn, blockOf := d.functionsOn, d.functionBlock
	if page.View == listing.StreamView {
		itemsOn, blockOf = d.objectsOn, d.objectBlock
	}
	for i, end := itemsOn(page); i < end; i++ {
		if block, ok := blockOf(page, i); ok && block.Last > block.First {
			folds = append(folds, block)
		}
	}
	return folds
}

// Symbol is an entry in a page's outline.
type Symbol struct {
	Name, Detail string
	IsFunction   bool
	Block
	Children []*Symbol
	function int
}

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

// Outline returns a page's functions as a tree. The stream view's also has the
// header, the script and the deferred objects.
func (d *Document) Outline(page Page) []*Symbol {
	r, release := d.renderer()
	defer release()
	var tree outline
	if page.View != listing.StreamView {
		for i, end := d.functionsOn(page); i < end; i++ {
			if block, ok := d.functionBlock(page, i); ok {
				symbol := &Symbol{Name: r.Name(i), Detail: d.functionDetail(i), IsFunction: true, Block: block, function: i}
				tree.add(symbol, func(open *Symbol) bool { return d.isAncestor(open.function, i) })
			}
		}
		return tree.roots
	}
	if block, ok := d.block(page, 0, len(d.Header.Fields)); ok {
		tree.add(&Symbol{Name: "header", Detail: "V8 " + d.V8(), Block: block}, nil)
	}
	for _, i := range d.objectsShownOn(page) {
		v := decode.ObjectValue(i)
		block, _ := d.objectBlock(page, i)
		symbol := &Symbol{Name: r.Describe(v), Block: block}
		if function := d.FunctionOf(v); d.TypeOf(v) == "SharedFunctionInfo" {
			symbol.Name, symbol.Detail, symbol.IsFunction = r.Name(function), d.functionDetail(function), true
		} else if d.Objects[i].Depth > 0 && d.TypeOf(v) != "Script" {
			continue
		}
		tree.add(symbol, func(open *Symbol) bool { return block.First <= open.Last })
	}
	return tree.roots
}

// objectsShownOn also has the objects that are still open when the page begins.
func (d *Document) objectsShownOn(page Page) (objects []int) {
	firstLine, _ := d.pages(page.View).Span(page.Number)
	if tag := d.listing.TagOnLine(firstLine); tag >= 0 && tag < len(d.Tags) {
		for owner := d.Tags[tag].Owner; owner >= 0 && int(d.Objects[owner].End) > tag; owner = d.Tags[d.Objects[owner].Tag].Owner {
			objects = append(objects, int(owner))
		}
		slices.Reverse(objects)
	}
	for i, end := d.objectsOn(page); i < end; i++ {
		objects = append(objects, i)
	}
	return objects
}

func (d *Document) isAncestor(ancestor, function int) bool {
	for range outlineDepth {
		if function = int(d.Functions[function].Parent); function < 0 || function == ancestor {
			return function >= 0
		}
	}
	return false
}

func (d *Document) functionDetail(function int) string {
	f := &d.Functions[function]
	detail := fmt.Sprintf("#%d", f.Object)
	if kind := d.FunctionKind(f); kind != "" && kind != "NormalFunction" {
		detail += " " + kind
	}
	if f.IsLazy {
		detail += ", never compiled"
	}
	return detail
}
