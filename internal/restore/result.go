package restore

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/bundle"
)

// Result is what restoring found out.
type Result struct {
	// Tools are those that were detected. There is none if no build tool touched the program.
	Tools []Tool
	// Remains is what was recognised and could not be undone. It may quote the program, and so be hostile.
	Remains []string
	// Bundle is nil unless the program is one.
	Bundle *bundle.Bundle
}

// Tool is a build tool, and what of its work was undone.
type Tool struct {
	Name   string   `json:"name"`
	Undone []Undone `json:"undone"`
}

// Undone is one transform that changed the program.
type Undone struct {
	What  string `json:"what"`
	Count int    `json:"count"`
}

func (r *Result) detect(name string) *Tool {
	index := slices.IndexFunc(r.Tools, func(t Tool) bool { return t.Name == name })
	if index < 0 {
		index, r.Tools = len(r.Tools), append(r.Tools, Tool{Name: name, Undone: []Undone{}})
	}
	return &r.Tools[index]
}

func (r *Result) note(toolName, what string, count int) {
	tool := r.detect(toolName)
	index := slices.IndexFunc(tool.Undone, func(u Undone) bool { return u.What == what })
	if index < 0 {
		index, tool.Undone = len(tool.Undone), append(tool.Undone, Undone{What: what})
	}
	tool.Undone[index].Count += count
}

// comments are for the top of the text.
func (r *Result) comments() []*ast.Node {
	var lines []string
	for _, tool := range r.Tools {
		undone := make([]string, len(tool.Undone))
		for index, u := range tool.Undone {
			undone[index] = u.What
		}
		if len(undone) == 0 {
			undone = []string{"nothing"}
		}
		lines = append(lines, "Built with "+tool.Name+". Undone: "+strings.Join(undone, "; ")+".")
	}
	for _, remains := range r.Remains {
		lines = append(lines, "Not undone: "+remains+".")
	}
	comments := make([]*ast.Node, len(lines))
	for index, line := range lines {
		comments[index] = ast.NewComment(wrapped(line))
	}
	return comments
}

func wrapped(text string) string {
	const width = 100
	var out strings.Builder
	column := 0
	for word := range strings.FieldsSeq(text) {
		switch {
		case column == 0:
		case column+len(word) >= width:
			out.WriteString("\n  ")
			column = 1
		default:
			out.WriteByte(' ')
		}
		out.WriteString(word)
		column += len(word) + 1
	}
	return out.String()
}
