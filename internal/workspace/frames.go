package workspace

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/jscls/jscls/internal/app/where"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/cache/source"
	"github.com/jscls/jscls/internal/view/report"
)

// A Query is a position that was asked for, or a line of a trace, with what the caches have said to it.
type Query struct {
	where.Line
	// Failure says why a cache that is surely the frame's has no answer.
	Failure error

	// likeness is that of the caches whose names fit the frame's file best.
	likeness   int
	mutex      sync.Mutex
	candidates []candidate
}

type candidate struct {
	report.Answer
	hasFramesName bool
}

// A FrameSearch puts queries to the caches of an app, one cache at a time.
type FrameSearch struct {
	Queries []*Query

	reader          *Reader
	source          string
	isLone, isTrace bool
}

// SearchFrames takes the path of the source that V8 was given, or "". The lines of a trace may be about other code.
func (r *Reader) SearchFrames(in *Selection, lines []where.Line, source string, isTrace bool) *FrameSearch {
	search := &FrameSearch{reader: r, source: source, isLone: in.IsLone(), isTrace: isTrace}
	for _, line := range lines {
		q := &Query{Line: line}
		for i := 0; q.IsFrame && i < len(in.Caches); i++ {
			q.likeness = max(q.likeness, search.likeness(q.Frame, in.Caches[i]))
		}
		search.Queries = append(search.Queries, q)
	}
	return search
}

func (f *FrameSearch) likeness(frame where.Frame, found Found) int {
	if frame.NamesNoFile() {
		return 0
	}
	return max(frame.Likeness(found.Origin(true).String()), frame.Likeness(f.source))
}

// Ask adds what one cache has at each position. It decompiles only a cache that has something, and is safe for concurrent use.
func (f *FrameSearch) Ask(ctx context.Context, c *load.Cache, found Found) (err error) {
	var file *source.File
	if f.source != "" {
		if file, err = source.Open(c.Cache, f.source); err != nil {
			return err
		}
	}
	s := f.reader.Subject(c, found.Origin(!f.isLone))
	decompiled := sync.OnceValues(func() (*report.Subject, error) {
		other := f.reader.Subject(c, s.Origin)
		return other, f.reader.Decompile(ctx, other)
	})
	for _, q := range f.Queries {
		if !q.IsFrame || f.likeness(q.Frame, found) < q.likeness || strings.HasPrefix(q.File, "node:") {
			continue
		}
		// Without a doubt about the cache, even the nearest code is worth showing.
		isCertain := q.likeness > 0 || f.isLone && !f.isTrace
		hit, err := where.Find(c.Cache, q.Position, file)
		if err != nil && isCertain {
			q.add(nil, err)
		}
		if err != nil || !hit.Exact && !isCertain {
			continue
		}
		if s.JS == nil {
			if err := f.reader.Restore(ctx, s); err != nil {
				return err
			}
		}
		in, fits := s, q.FitsName(s.OwnName(hit.Function))
		if !isCertain && !f.isPlausible(q.Frame, fits) {
			continue
		}
		// Restoring removes the helpers of build tools, in which an error may be thrown all the same.
		if !s.Shows(hit) {
			if in, err = decompiled(); err != nil {
				return err
			}
		}
		q.add(&candidate{in.Answer(q.Position, hit), fits}, nil)
	}
	return nil
}

// isPlausible judges an exact position in a cache that the frame does not name.
func (f *FrameSearch) isPlausible(frame where.Frame, functionFits bool) bool {
	if frame.NamesNoFile() {
		return functionFits || f.isLone || frame.Function == ""
	}
	return functionFits && frame.Function != ""
}

func (q *Query) add(found *candidate, failure error) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.Failure = cmp.Or(q.Failure, failure); found != nil {
		q.candidates = append(q.candidates, *found)
	}
}

// Answers are the best of what the caches have said, in a fixed order.
func (q *Query) Answers() (answers []report.Answer) {
	anyFits := slices.ContainsFunc(q.candidates, func(c candidate) bool { return c.hasFramesName })
	for _, c := range q.candidates {
		if c.hasFramesName || !anyFits || q.File == "" {
			answers = append(answers, c.Answer)
		}
	}
	slices.SortFunc(answers, func(a, b report.Answer) int { return strings.Compare(a.String(), b.String()) })
	for i := range answers {
		answers[i].Possible = len(answers) > 1
	}
	return answers
}
