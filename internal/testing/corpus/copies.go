package corpus

import (
	"bytes"
	"slices"
)

// Copies recognises files that are much like one that it has seen. The zero value has seen none.
type Copies struct{ runs map[uint64]bool }

// runsOf hashes each three telling lines that follow one another, without their spacing.
func runsOf(source []byte) (runs []uint64) {
	const shortestLine, run = 16, 3
	var lines [][]byte
	for line := range bytes.Lines(source) {
		if line = bytes.Join(bytes.Fields(line), nil); len(line) >= shortestLine && line[0] != '/' && line[0] != '*' {
			if lines = append(lines, line); len(lines) >= run {
				runs = append(runs, Hash(slices.Concat(lines[len(lines)-run:]...)))
			}
		}
	}
	return runs
}

// IsCopy reports whether more than a quarter of a file was seen before. It then remembers the file.
func (c *Copies) IsCopy(source []byte) bool {
	if c.runs == nil {
		c.runs = map[uint64]bool{}
	}
	runs, seen := runsOf(source), 0
	for _, run := range runs {
		if c.runs[run] {
			seen++
		}
	}
	for _, run := range runs {
		c.runs[run] = true
	}
	return 4*seen > len(runs)
}
