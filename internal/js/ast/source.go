package ast

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
)

// SourceText is the text of a parsed program, which the origins of its nodes are offsets in.
type SourceText struct {
	Text string
	// Starts has the offset at which each of Program.Functions begins.
	Starts []int32

	once  sync.Once
	lines []int32
}

// Position gives the line and the column, in UTF-16 units, of an offset. Both count from 1.
func (s *SourceText) Position(offset int32) (line, column int) {
	s.once.Do(func() {
		start := 0
		for text := range strings.Lines(s.Text) {
			s.lines, start = append(s.lines, int32(start)), start+len(text)
		}
	})
	offset = min(max(offset, 0), int32(len(s.Text)))
	if line, _ = slices.BinarySearch(s.lines, offset+1); line == 0 {
		return 1, 1
	}
	for _, char := range s.Text[s.lines[line-1]:offset] {
		column += utf16.RuneLen(char)
	}
	return line, column + 1
}
