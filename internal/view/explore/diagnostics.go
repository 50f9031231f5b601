package explore

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/cache/check"
	"github.com/jscls/jscls/internal/view/listing"
)

// Diagnostic is a finding on a whole row.
type Diagnostic struct {
	Location
	IsError bool
	Message string
}

// finding is about the byte at an offset of the cache.
type finding struct {
	offset  int
	isError bool
	message string
}

// Diagnostics returns what is wrong with the cache, its source and its notes and, if a runtime is
// configured or was found, what V8's checks would make of it there. Once the JavaScript is
// ready, it also has the functions that could not be decompiled or may be wrong, in the form that a view has.
func (d *Document) Diagnostics(view listing.View) (found []Diagnostic) {
	q := d.beginIn(view)
	defer q.end()
	add := func(view listing.View, line int, isError bool, message string) {
		location := q.lineStart(view, line)
		location.End = width(q.line(view, line).Text)
		found = append(found, Diagnostic{location, isError, safetext.Line(message)})
	}
	for _, f := range q.findings() {
		add(listing.StreamView, q.r.OffsetLine(max(f.offset, 0)), f.isError, f.message)
	}
	if warning := q.SourceWarning(); warning != "" {
		sourceHash, _ := q.Header.Field("source_hash")
		add(listing.StreamView, q.r.OffsetLine(sourceHash.Offset), false, warning)
	}
	for _, problem := range q.notes.Problems {
		add(listing.StreamView, 0, true, "your notes are not shown: "+problem.Error())
		if q.js != nil {
			add(q.js.View(), 0, true, "your notes are not shown: "+problem.Error())
		}
	}
	for i := 0; q.js != nil && i < len(q.Functions) && len(found) < mostHighlights; i++ {
		if reason, offset := q.doubt(i); reason != "" {
			line := 0
			if shown := q.view(q.js.View()).show(anchor{i, []int32{offset}}); len(shown) > 0 {
				line = q.pages(q.js.View()).LineAt(shown[0].Number, shown[0].Row)
			}
			add(q.js.View(), line, false, q.label(i)+" "+reason)
		}
	}
	return found
}

// notice is the first error in the cache, or else why its runtime is of no use; "" if there is neither.
func (d *Document) notice() string {
	const longest = 160
	found := d.findings()
	i := slices.IndexFunc(found, func(f finding) bool { return f.isError })
	if i < 0 {
		i = slices.IndexFunc(found, func(f finding) bool { return strings.HasPrefix(f.message, unusableRuntime) })
	}
	if i < 0 {
		return ""
	}
	if message := []rune(safetext.Line(found[i].message)); len(message) > longest {
		return string(message[:longest]) + "… (see the stream view)"
	}
	return safetext.Line(found[i].message)
}

const unusableRuntime = "the runtime cannot be used: "

func (d *Document) findProblems() (found []finding) {
	add := func(offset int, isError bool, message string) {
		found = append(found, finding{offset, isError, message})
	}
	for _, problem := range d.ContainerProblems {
		add(0, true, problem)
	}
	for _, problem := range d.Problems() {
		add(problem.Offset, problem.Severity == decode.Damage, problem.Message)
	}
	if d.RuntimeError != nil {
		add(0, false, unusableRuntime+d.RuntimeError.Error())
	}
	if d.Names.RuntimePath == "" {
		return found
	}
	runtime, err := check.RuntimeOf(d.Cache)
	if err != nil {
		add(0, false, unusableRuntime+err.Error())
		return found
	}
	result := runtime.Check(d.Cache)
	for _, c := range result.Checks {
		if c.Name == "container" {
			continue // one of the ContainerProblems
		}
		if c.Status == check.Fail && c.Name == result.Reason {
			add(c.Offset, true, "rejected by "+result.Target+": "+c.Message+" "+result.Advice)
		} else if c.Status == check.Fail {
			add(c.Offset, true, c.Message)
		}
	}
	sourceHash, _ := d.Header.Field("source_hash")
	for _, warning := range result.Warnings {
		if warning.Kind != check.Damaged {
			add(sourceHash.Offset, false, warning.Message)
		}
	}
	return found
}
