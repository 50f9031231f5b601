package listing

import (
	"sync"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/xref"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/cache/load"
)

// Fact is one line of a cache's summary.
type Fact = load.Fact

// Listing numbers the lines of a cache's views. It is safe for concurrent use.
type Listing struct {
	Cache    *decode.Cache
	Heap     *heap.Heap
	summary  []Fact
	tagLines tagNumbering
	// functionLines has each function's first line in the code view, and then the line after them.
	functionLines func() []int32
	plainIsWhole  func() bool
	kept          sync.Map // function to a func() *keptCode
}

// New makes the listing of a cache. The summary's text must be safe to show.
func New(c *decode.Cache, summary []Fact) *Listing {
	l := &Listing{Cache: c, Heap: heap.Of(c), summary: summary}
	l.functionLines, l.plainIsWhole = sync.OnceValue(l.numberFunctions), sync.OnceValue(l.measurePlain)
	return l
}

// Renderer makes lines. It remembers the object or function that it is in, so
// neighbouring lines are cheap. It is not safe for concurrent use.
type Renderer struct {
	*Listing
	c    *decode.Cache
	line Line
	view View
	// wholeUpTo is the length of line up to which values are not cut short, if it is not 0.
	wholeUpTo int

	shapes   shapeCache
	tag      int
	operands []decode.TagOperand
	text     []byte
	shown    shownTexts

	function int
	// lines are the first line of the function last rendered and the line after it.
	lines     [2]int
	linesOf   int
	nextLabel int
	code      *decode.Code
	variables []xref.Variable      // nil until they are needed
	firstUses map[decode.Value]int // likewise
	filled    filledArrays
	flow      xref.Flow
	own       keptCode // memory for the functions that the listing does not keep
}

// Renderer returns a new renderer.
func (l *Listing) Renderer() *Renderer {
	return &Renderer{Listing: l, c: l.Cache, function: -1, shapes: shapeCache{c: l.Cache}}
}

// shapeCache keeps the shape of the object last seen at each depth, which is what
// going through tags in order needs.
type shapeCache struct {
	c      *decode.Cache
	shapes [32]decode.Shape
	held   [32]int32 // each shape's object, plus one
}

func (s *shapeCache) of(object int32) *decode.Shape {
	i := int(s.c.Objects[object].Depth) % len(s.shapes)
	if s.held[i] != object+1 {
		s.shapes[i], s.held[i] = s.c.Shape(int(object)), object+1
	}
	return &s.shapes[i]
}
