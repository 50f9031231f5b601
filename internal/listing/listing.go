package listing

import (
	"sync"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/load"
)

// View is one way to list a cache.
type View uint8

// The views.
const (
	StreamView View = iota
	CodeView
	PlainView // the code without offsets and indices, for comparing caches
)

var viewNames = [...]string{"stream", "code", "plain"}

func (v View) String() string { return viewNames[v] }

// ParseView is the inverse of View.String.
func ParseView(name string) (View, bool) {
	for view, known := range viewNames {
		if name == known {
			return View(view), true
		}
	}
	return 0, false
}

// Fact is one line of a cache's summary.
type Fact = load.Fact

// Listing numbers the lines of a cache's views. It is safe for concurrent use.
type Listing struct {
	Cache   *decode.Cache
	summary []Fact
	// tagLines has each tag's first line in the stream view, and then the line after them.
	tagLines func() []int32
	// functionLines is the same for functions in the code view.
	functionLines func() []int32
	kept          sync.Map // function to a func() *keptCode
}

// New makes the listing of a cache. The summary's text must be safe to show.
func New(c *decode.Cache, summary []Fact) *Listing {
	l := &Listing{Cache: c, summary: summary}
	l.tagLines = sync.OnceValue(l.numberTags)
	l.functionLines = sync.OnceValue(l.numberFunctions)
	return l
}

// Lines returns how many lines a view has.
func (l *Listing) Lines(view View) int {
	if view == StreamView {
		return int(l.tagLines()[len(l.Cache.Tags)]) + l.trailerLines()
	}
	return int(l.functionLines()[len(l.Cache.Functions)])
}

// HeadLines returns how many lines of a view come before its first tag or function.
func (l *Listing) HeadLines(view View) int {
	if view == StreamView {
		return l.firstTagLine()
	}
	return firstFunctionLine
}

// Renderer makes lines. It remembers the object or function that it is in, so
// neighbouring lines are cheap. It is not safe for concurrent use.
type Renderer struct {
	*Listing
	c    *decode.Cache
	line Line
	view View

	shapes   shapeCache
	tag      int
	operands []decode.TagOperand
	text     []byte

	function  int
	code      *decode.Code
	variables []decode.Variable // nil until they are needed
	own       keptCode          // memory for the functions that the listing does not keep
}

// Renderer returns a new renderer.
func (l *Listing) Renderer() *Renderer {
	return &Renderer{Listing: l, c: l.Cache, function: -1, shapes: shapeCache{c: l.Cache}}
}

// Line returns line n of a view. It is valid until the renderer is used again.
func (r *Renderer) Line(view View, n int) *Line {
	r.line.Reset()
	r.view = view
	if view == StreamView {
		r.streamLine(n)
	} else {
		r.codeLine(n)
	}
	return &r.line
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
