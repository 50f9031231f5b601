package notes

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
)

// Load reads a cache's notes. Decompile the cache that it returns, which has the user's names for
// built-ins, and then call Apply. Folder is "" for beside the cache.
func Load(c *load.Cache, folder string) (*load.Cache, *Set) {
	set := Open(c, folder).Read()
	return set.Named(), set
}

// Apply gives a program the user's names. Printing it with the options returned adds their comments.
func (s *Set) Apply(program *ast.Program) printer.Options {
	if len(s.Notes) == 0 {
		return printer.Options{}
	}
	o := NewTree(program).Lay(s)
	if legend := o.Legend(s); legend != "" && program.Main.Body != nil {
		program.Main.Body.Append(ast.NewComment(legend).With(ast.ByUser))
	}
	for v, given := range o.Names {
		if v.Name = given.Name; given.Note != nil {
			v.Source = ast.FromUser
		}
	}
	return printer.Options{
		StatementComment: func(statement *ast.Node, _ *ast.Function) string { return commentText(o.Statements[statement]) },
		FunctionComment:  func(f *ast.Function) string { return commentText(o.Functions[f.Index]) },
	}
}

func commentText(notes []*Placed) string {
	var texts []string
	for _, note := range notes {
		texts = append(texts, note.AsComment())
	}
	return strings.Join(texts, "\n")
}

// AsComment returns a note as it stands above a function or statement.
func (n *Note) AsComment() string {
	if n.Kind == Name {
		return "name: " + n.Text
	}
	return n.Text
}

// Legend says which names are the user's, for where there are no colours to tell, and how many notes
// are not shown; "" if there is neither. It goes at the end of the text, so that a first rename moves no line.
func (o *Overlay) Legend(set *Set) string {
	legend, unplaced := o.usersNames(set), len(o.Refused)
	for _, note := range set.Notes {
		if note.Unplaced != "" {
			unplaced++
		}
	}
	if unplaced > 0 {
		legend = strings.TrimSpace(legend + "\nNotes that are unplaced, and not shown: " + strconv.Itoa(unplaced))
	}
	return legend
}

func (o *Overlay) usersNames(set *Set) string {
	const lineWidth = 72
	var names []string
	for _, given := range o.Names {
		if given.Note != nil {
			names = append(names, given.Name)
		}
	}
	for _, name := range set.BuiltIns() {
		if !isPropertyName(name) {
			name = strconv.Quote(name)
		}
		names = append(names, name)
	}
	if len(names) == 0 {
		return ""
	}
	slices.Sort(names)
	lines := []string{"Names from your notes:"}
	for _, name := range slices.Compact(names) {
		if last := &lines[len(lines)-1]; len(*last)+len(name) < lineWidth {
			*last += " " + name + ","
		} else {
			lines = append(lines, name+",")
		}
	}
	return strings.TrimSuffix(strings.Join(lines, "\n"), ",")
}
