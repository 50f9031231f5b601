package listing

import (
	"sort"
	"sync"
	"sync/atomic"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/base/parallel"
)

// tagNumbering gives the tags their lines in the stream view, only as far as they are asked for.
type tagNumbering struct {
	mu sync.Mutex
	// known has the first line of each tag that is numbered, and then the line after them.
	known atomic.Pointer[[]int32]
}

// tagsPerStep keeps a walk through the lines from taking the lock for each.
const tagsPerStep = 4096

func (n *tagNumbering) sofar() []int32 {
	if known := n.known.Load(); known != nil {
		return *known
	}
	return nil
}

// numberTags gives a tag one line, and raw data one more for each of its fields. It
// numbers at least the first count tags.
func (l *Listing) numberTags(count int) []int32 {
	c, n := l.Cache, &l.tagLines
	n.mu.Lock()
	defer n.mu.Unlock()
	lines := n.sofar()
	if lines == nil {
		lines = append(make([]int32, 0, len(c.Tags)+1), int32(l.firstTagLine()))
	} else if len(lines) > min(count, len(c.Tags)) {
		return lines
	}
	from := len(lines) - 1
	lines = lines[:min(max(count, from+tagsPerStep), len(c.Tags))+1]
	parallel.Halves(len(lines)-1-from, func(first, end int) {
		shapes := shapeCache{c: c}
		for tag := from + first; tag < from+end; tag++ {
			if kind := c.TagKind(tag); kind == decode.FixedRawData || kind == decode.VariableRawData {
				lines[tag+1] = int32(shapes.of(c.Tags[tag].Owner).CountFields(rawRange(c, tag)))
			}
		}
	})
	for tag := from; tag+1 < len(lines); tag++ {
		lines[tag+1] += lines[tag] + 1
	}
	n.known.Store(new(lines))
	return lines
}

// tagLinesPast returns a numbering that reaches a line, or else has all tags.
func (l *Listing) tagLinesPast(line int) []int32 {
	lines := l.tagLines.sofar()
	if lines == nil {
		lines = l.numberTags(0)
	}
	for len(lines) <= len(l.Cache.Tags) && int(lines[len(lines)-1]) < line {
		const usualLinesPerTag = 2
		lines = l.numberTags(len(lines) + (line-int(lines[len(lines)-1]))/usualLinesPerTag)
	}
	return lines
}

// TagLine returns the line of a tag. For the number of tags, it is the line after the last.
func (l *Listing) TagLine(tag int) int {
	lines := l.tagLines.sofar()
	if tag >= len(lines) {
		lines = l.numberTags(tag)
	}
	return int(lines[tag])
}

// TagOnLine returns the tag that a line shows or is a field of; -1 before the
// first, and the number of tags after the last.
func (l *Listing) TagOnLine(line int) int {
	lines := l.tagLinesPast(line + 1)
	return sort.Search(len(lines), func(i int) bool { return int(lines[i]) > line }) - 1
}
