package versions

import (
	"iter"
	"math"
	"strconv"
	"strings"
)

// span is a range of V8 minors, both ends included, counted in milestones.
type span struct{ from, to int }

var always = span{0, math.MaxInt32}

// parseSpan reads "@FROM-TO", either end of which may be missing.
func parseSpan(text string) span {
	from, to, _ := strings.Cut(strings.TrimPrefix(text, "@"), "-")
	s := always
	if from != "" {
		s.from = parseVersion(from).milestone()
	}
	if to != "" {
		s.to = parseVersion(to).milestone()
	}
	return s
}

// distance is 0 inside the span, and otherwise the number of minors to its nearer end.
func (s span) distance(v Version) int {
	return max(0, s.from-v.milestone(), v.milestone()-s.to)
}

// MinorString returns the first two numbers, as in "13.6".
func (v Version) MinorString() string { return strconv.Itoa(v.Major) + "." + strconv.Itoa(v.Minor) }

// IsTooOld reports whether v predates the oldest supported V8, that of Node 8.16.
func (v Version) IsTooOld() bool { return v.milestone() < Version{Major: 6, Minor: 2}.milestone() }

// Newest returns the newest minor that has a profile.
func Newest() Version {
	minor, _, _ := strings.Cut(Nearest(Version{Major: 1000})[0], "-")
	return parseVersion(minor)
}

// dataLines yields the words of each line of a data file that is not blank or a comment.
func dataLines(text string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for line := range strings.Lines(text) {
			if words := strings.Fields(line); len(words) > 0 && line[0] != '#' && !yield(words) {
				return
			}
		}
	}
}
