package report

import (
	"io"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/app/trace"
	"github.com/jscls/jscls/internal/base/safetext"
)

var sinkMeanings = map[string]string{
	"process": "a command or its arguments", "eval": "code that is run", "open": "something that the system opens",
	"file": "a file's path", "url": "an address that is loaded", "sql": "the text of an SQL statement",
}

// SARIF writes a trace as a log of SARIF 2.1.0. What could not be followed or read is in the run's notifications.
func SARIF(w io.Writer, result *trace.Result, version string) error {
	log, err := sarif.New(sarif.Version210)
	if err != nil {
		return err
	}
	run := sarif.NewRun(*sarif.NewTool(sarif.NewVersionedDriver("jscls", version)))
	for _, sink := range trace.Sinks {
		run.AddRule(sink).WithDescription("Outside input reaches " + sinkMeanings[sink] + ".")
	}
	for _, f := range result.Flows {
		steps := sarif.NewThreadFlow()
		for _, step := range f.Steps {
			steps.AddLocation(sarif.NewThreadFlowLocation().WithLocation(sarifLocation(step.At, step.What+": "+step.Text)))
		}
		found := run.CreateResultForRule(f.Sink).WithLevel("warning").WithMessage(sarifMessage(describeFlow(f)))
		found.AddLocation(sarifLocation(f.Steps[len(f.Steps)-1].At, f.Steps[len(f.Steps)-1].Text))
		found.WithCodeFlows([]*sarif.CodeFlow{sarif.NewCodeFlow().WithThreadFlows([]*sarif.ThreadFlow{steps})})
		for i, check := range f.Checks {
			found.AddRelatedLocation(sarifLocation(check.At, "check: "+check.Text).WithId(i))
		}
	}
	invocation := run.AddInvocation(!slices.ContainsFunc(result.Unread, func(u modules.Unread) bool { return u.IsFault }))
	notify := func(level, text string, at modules.Place) {
		note := sarif.NewNotification().WithLevel(level).WithMessage(sarifMessage(text))
		note.AddLocation(sarifLocation(at, text))
		invocation.AddTToolExecutionNotification(note)
	}
	for _, u := range result.Unfollowed {
		notify("note", "not followed: "+describeUnfollowed(u), u.At)
	}
	for _, u := range result.Unread {
		notify("warning", "not read: "+u.Reason, u.At)
	}
	log.AddRun(run)
	if err := log.PrettyWrite(w); err != nil {
		return err
	}
	_, err = io.WriteString(w, "\n")
	return err
}

// A viewer takes brackets for a link, and braces for a placeholder.
var sarifEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifMessage(text string) *sarif.Message {
	return sarif.NewTextMessage(sarifEscapes.Replace(safetext.Line(text)))
}

// sarifLocation has a line for a script. A cache has none, so its function and offset are a logical location.
func sarifLocation(at modules.Place, text string) *sarif.Location {
	address := url.URL{Path: path.Join(filepath.ToSlash(at.File.Path), path.Clean("/"+at.File.Entry))}
	if filepath.IsAbs(at.File.Path) {
		address.Scheme, address.Path = "file", path.Join("/", address.Path)
	}
	physical := sarif.NewPhysicalLocation().WithArtifactLocation(sarif.NewSimpleArtifactLocation(address.String())).
		WithRegion(sarif.NewRegion().WithStartLine(max(at.Line, 1)).WithStartColumn(max(at.Column, 1)))
	location := sarif.NewLocationWithPhysicalLocation(physical).WithMessage(sarifMessage(text))
	if at.Function >= 0 {
		location.AddLogicalLocations(sarif.NewLogicalLocation().WithKind("function").WithName(safetext.Line(at.Name)).
			WithFullyQualifiedName(AppStyle{}.where(at)))
	}
	return location
}
