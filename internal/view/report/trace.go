package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/app/trace"
	"github.com/jscls/jscls/internal/base/safetext"
)

type stepJSON struct {
	What safetext.JSON `json:"what"`
	Text safetext.JSON `json:"text"`
	appPlaceJSON
}

type flowJSON struct {
	Kind       string        `json:"kind"`
	Source     safetext.JSON `json:"source"`
	SourceKind string        `json:"sourceKind"`
	Sink       string        `json:"sink"`
	Detail     safetext.JSON `json:"detail"`
	Inferred   bool          `json:"inferred,omitempty"`
	Package    safetext.JSON `json:"package"`
	Steps      []stepJSON    `json:"steps"`
	Checks     []stepJSON    `json:"checks"`
	Origin
}

// remarkJSON is a row of trace that is no flow.
type remarkJSON struct {
	Kind    string          `json:"kind"`
	Reason  safetext.JSON   `json:"reason,omitempty"`
	Text    safetext.JSON   `json:"text,omitempty"`
	Sources []safetext.JSON `json:"sources,omitempty"`
	appPlaceJSON
}

func (s AppStyle) stepsJSON(steps []trace.Step) []stepJSON {
	rows := []stepJSON{}
	for _, step := range steps {
		rows = append(rows, stepJSON{safetext.JSON(step.What), safetext.JSON(step.Text), s.placeJSON(step.At)})
	}
	return rows
}

func (s AppStyle) traceJSON(result *trace.Result) (rows []any) {
	for _, f := range result.Reached {
		rows = append(rows, remarkJSON{Kind: "function", Text: safetext.JSON(f.Text), appPlaceJSON: s.placeJSON(f.At)})
	}
	for _, f := range result.Flows {
		rows = append(rows, flowJSON{
			"flow", safetext.JSON(f.Source), f.SourceKind, f.Sink, safetext.JSON(f.Detail), f.Inferred, safetext.JSON(f.Package),
			s.stepsJSON(f.Steps), s.stepsJSON(f.Checks), s.origin(f.Steps[0].At.File),
		})
	}
	for _, u := range result.Unfollowed {
		row := remarkJSON{"unfollowed", safetext.JSON("the input " + u.What), safetext.JSON(u.Text), nil, s.placeJSON(u.At)}
		for _, source := range u.Sources {
			row.Sources = append(row.Sources, safetext.JSON(source))
		}
		rows = append(rows, row)
	}
	for _, u := range result.Unread {
		rows = append(rows, remarkJSON{Kind: "unread", Reason: safetext.JSON(u.Reason), appPlaceJSON: s.placeJSON(u.At)})
	}
	return rows
}

// Trace writes the flows of an app, and then what could not be followed or read.
func (s AppStyle) Trace(w io.Writer, result *trace.Result) error {
	if s.JSON {
		return EncodeAll(w, s.traceJSON(result))
	}
	var text strings.Builder
	var packages folded
	for _, f := range result.Reached {
		fmt.Fprintf(&text, "// %s\n%s\n\n", s.where(f.At), strings.TrimSuffix(f.Text, "\n"))
	}
	for _, f := range result.Flows {
		if s.Fold && f.Package != "" {
			packages.add(f.Package, "to "+f.Sink)
		} else {
			s.writeFlow(&text, f)
		}
	}
	fmt.Fprintf(&text, "%s from %s of outside input\n", counted(len(result.Flows), "flow"), counted(result.Sources, "handler"))
	var end strings.Builder
	for _, u := range result.Unfollowed {
		if s.Fold && u.At.Package != "" {
			packages.add(u.At.Package, "unfollowed")
		} else {
			fmt.Fprintf(&end, "unfollowed %s: %s  in %s\n", safetext.Line(describeUnfollowed(u)), safetext.Line(u.Text), s.where(u.At))
		}
	}
	for _, u := range result.Unread {
		if s.Fold && u.At.Package != "" {
			packages.add(u.At.Package, "unread")
		} else {
			fmt.Fprintf(&end, "unread     %s  in %s\n", safetext.Line(u.Reason), s.where(u.At))
		}
	}
	_ = packages.write(&text) // a Builder takes everything
	_, err := io.WriteString(w, text.String()+end.String())
	return err
}

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}

func describeUnfollowed(u trace.Unfollowed) string {
	const mostListed = 3
	names := strings.Join(u.Sources[:min(len(u.Sources), mostListed)], ", ")
	if len(u.Sources) > mostListed {
		names += fmt.Sprintf(" and %d more", len(u.Sources)-mostListed)
	}
	return "the input of " + names + " " + u.What
}

func describeFlow(f trace.Flow) string {
	text := fmt.Sprintf("%s %s → %s: %s", f.SourceKind, f.Source, f.Sink, f.Detail)
	if f.Inferred {
		text += " (inferred)"
	}
	return text
}

func (s AppStyle) writeFlow(text *strings.Builder, f trace.Flow) {
	text.WriteString(safetext.Line(describeFlow(f)) + inPackage(f.Package) + "\n")
	for _, step := range slices.Concat(f.Steps, f.Checks) {
		fmt.Fprintf(text, "  %-8s %-56s  in %s\n", step.What, safetext.Line(step.Text), s.where(step.At))
	}
	text.WriteString("\n")
}
