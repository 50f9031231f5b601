package explore

import (
	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/check"
	"github.com/jscls/jscls/internal/listing"
	"github.com/jscls/jscls/internal/safetext"
)

// Diagnostic is a finding on a whole row of the stream view.
type Diagnostic struct {
	Location
	IsError bool
	Message string
}

// Diagnostics returns what is wrong with the cache and, if a runtime is configured
// or was found, what V8's checks would make of it there.
func (d *Document) Diagnostics() (found []Diagnostic) {
	q := d.begin()
	defer q.end()
	add := func(offset int, isError bool, message string) {
		line := q.r.OffsetLine(max(offset, 0))
		location, text := q.lineStart(listing.StreamView, line), q.r.Line(listing.StreamView, line).Text
		location.End = (&columns{text: text}).of(int32(len(text)))
		found = append(found, Diagnostic{location, isError, safetext.Line(message)})
	}
	for _, problem := range q.ContainerProblems {
		add(0, true, problem)
	}
	for _, problem := range q.Problems() {
		add(problem.Offset, problem.Severity == decode.Damage, problem.Message)
	}
	if q.RuntimeError != nil {
		add(0, false, "the runtime cannot be used: "+q.RuntimeError.Error())
	}
	if q.Names.RuntimePath == "" {
		return found
	}
	result, err := check.Runtime(q.Cache.Cache, q.Names.RuntimePath)
	if err != nil {
		add(0, false, "the runtime cannot be used: "+err.Error())
		return found
	}
	for _, c := range result.Checks {
		if c.Status == check.Fail && c.Name == result.Reason {
			add(c.Offset, true, "rejected by "+result.Target+": "+c.Message+" "+result.Advice)
		} else if c.Status == check.Fail {
			add(c.Offset, true, c.Message)
		}
	}
	sourceHash, _ := q.Header.Field("source_hash")
	for _, warning := range result.Warnings {
		if warning.Kind != check.Damaged {
			add(sourceHash.Offset, false, warning.Message)
		}
	}
	return found
}
