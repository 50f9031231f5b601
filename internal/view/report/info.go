package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/cache/load"
)

type infoJSON struct {
	V8           string              `json:"v8"`
	Node         []string            `json:"node"`
	Electron     []string            `json:"electron"`
	SlotSize     int                 `json:"slotSize"`
	PointerSize  int                 `json:"pointerSize"`
	Sandbox      *bool               `json:"sandbox"`
	Container    string              `json:"container,omitempty"`
	Size         int                 `json:"size"`
	Header       map[string]uint32   `json:"header"`
	Tags         int                 `json:"tags"`
	Objects      int                 `json:"objects"`
	Functions    int                 `json:"functions"`
	Uncompiled   int                 `json:"uncompiled"`
	Instructions int                 `json:"instructions"`
	ReadOnly     load.ReadOnlyCounts `json:"readOnly"`
	Certainty    map[string]string   `json:"certainty"`
	Problems     []problemJSON       `json:"problems"`
}

type problemJSON struct {
	Offset   int    `json:"offset"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
}

var severityNames = map[decode.Severity]string{decode.Damage: "error", decode.Warning: "warning"}

// fixedHeaderFields leaves out the lists and the padding.
func fixedHeaderFields(c *load.Cache) (fields []decode.HeaderField) {
	for _, field := range c.Header.Fields {
		if field.Name != "reservation" && field.Name != "stub_key" && field.Name != "padding" {
			fields = append(fields, field)
		}
	}
	return fields
}

// InfoJSON writes a cache's header, build and counts as one object.
func InfoJSON(w io.Writer, c *load.Cache) error {
	b, program := c.Build, c.Program()
	node, electron := c.Releases()
	out := infoJSON{
		V8: c.V8(), Node: append([]string{}, node...), Electron: append([]string{}, electron...),
		SlotSize: b.SlotSize, PointerSize: b.PointerSize, Container: c.Container, Size: len(c.Data), Header: map[string]uint32{},
		Tags: len(c.Tags), Objects: len(c.Objects), Functions: len(c.Functions), Uncompiled: c.LazyFunctions(),
		Instructions: program.Instructions, ReadOnly: c.ReadOnly, Problems: []problemJSON{},
		Certainty: map[string]string{
			"tags": b.Tags.String(), "roots": b.Roots.String(), "layouts": b.Layouts.String(),
			"opcodes": program.Opcodes.String(), "runtimeFunctions": program.RuntimeNames.String(),
		},
	}
	if c.SandboxShows() {
		out.Sandbox = &b.Sandbox
	}
	for _, field := range fixedHeaderFields(c) {
		out.Header[field.Name] = field.Value
	}
	for _, problem := range c.Problems() {
		out.Problems = append(out.Problems, problemJSON{problem.Offset, severityNames[problem.Severity], problem.Message})
	}
	return NewEncoder(w).Encode(out)
}

// Info writes the same for people.
func Info(w io.Writer, c *load.Cache) error {
	var text strings.Builder
	row := func(label string, value any) { fmt.Fprintf(&text, "%-19s %v\n", label, value) }
	if c.Container != "" {
		row("container", c.Container)
	}
	for _, fact := range c.Summary() {
		row(fact.Label, fact.Value)
	}
	program := c.Program()
	row("bytecode", fmt.Sprintf("%d instructions; opcodes %v, runtime functions %v", program.Instructions, program.Opcodes, program.RuntimeNames))
	text.WriteString("\n")
	for _, field := range fixedHeaderFields(c) {
		row(field.Name, fmt.Sprintf("0x%08x  %d", field.Value, field.Value))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// Problems writes what is wrong with a cache, a line each, and reports whether anything is.
func Problems(w io.Writer, name string, c *load.Cache) bool {
	var lines []string
	if c.Runtime != "" && c.Names.Mismatch {
		lines = append(lines, "warning: "+c.Names.Hint)
	}
	for _, problem := range c.ContainerProblems {
		lines = append(lines, "error: "+problem)
	}
	for _, problem := range c.Problems() {
		lines = append(lines, fmt.Sprintf("%s at offset 0x%x (%[2]d): %s", severityNames[problem.Severity], problem.Offset, problem.Message))
	}
	for _, line := range lines {
		_, _ = fmt.Fprintln(w, safetext.Line("jscls: "+name+": "+line))
	}
	return len(lines) > 0
}
