package notes

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
)

// TargetOf returns what a new name for a variable is noted on, or why it must keep its name.
func (t *Tree) TargetOf(v *ast.Variable) (Target, error) {
	b := t.scopes.Of(v)
	if b == nil {
		return Target{}, errors.New("it is not in the JavaScript")
	}
	if reason := t.whyFixed(b); reason != "" {
		return Target{}, fmt.Errorf("%s cannot be renamed: %s", v, reason)
	}
	if function := t.Holds(v); function >= 0 {
		return FunctionTarget(function), nil
	}
	if target, ok := keyTarget(v.Key); ok && t.byTarget[target] == v {
		return target, nil
	}
	return Target{}, fmt.Errorf("%s cannot be renamed: nothing in the cache tells it from another variable", v)
}

func (t *Tree) whyFixed(b *scope.Binding) string {
	switch v := b.Variable; {
	case v.Global:
		return "it is a global, which other scripts know by that name"
	case v.Key.Kind == ast.Arguments:
		return "JavaScript itself gives it that name"
	case b.Scope == t.scopes.Root:
		return "the loader supplies it under that name"
	case b.Node != nil && b.Node.Has(ast.Exported):
		return "it is exported under that name"
	case b.Keyword == scope.LabelName:
		return ""
	case b.Scope != nil && b.IsSeenByEval():
		return "a direct eval can see it"
	case b.IsInWith() && !isPrivate(b):
		return "it is used inside `with`, where a property of the new name would take its place"
	case v.Fixed:
		return "the program depends on the name: it is exported, at a script's top level, or seen by eval or `with`"
	}
	return ""
}

func isPrivate(b *scope.Binding) bool { return b != nil && b.Keyword == scope.PrivateName }

// CheckName refuses what cannot be the name of a variable everywhere, or of a private member.
func CheckName(name string, isPrivate bool) error {
	bare, hasMark := strings.CutPrefix(name, "#")
	switch {
	case isPrivate && !hasMark:
		return fmt.Errorf("a private member's name begins with #, as in %q", "#"+name)
	case isPrivate && isPropertyName(bare) && bare != "constructor":
		return nil
	case ast.IsReserved(name) || name == "async" || name == "#constructor":
		return fmt.Errorf("%q is a reserved word", name)
	case !ast.IsIdentifier(name):
		return fmt.Errorf("%q is no identifier", name)
	case slices.Contains([]string{"undefined", "NaN", "Infinity", "RegExp", "BigInt"}, name):
		return fmt.Errorf("%q would hide the global that constants are spelt with", name)
	}
	return nil
}

// Overlay is a set of notes laid on a program, which it leaves as it is.
type Overlay struct {
	// Names has the user's names, and new ones for the made-up names that were in their way.
	Names map[*ast.Variable]NewName
	// Statements and Functions have the comments that go before each. A function that no variable
	// can carry a name for has the name among them.
	Statements map[*ast.Node][]*Placed
	Functions  map[int][]*Placed
	// Refused says why a note that has its place in the cache has none in this program.
	Refused map[*Placed]string

	tree   *Tree
	byName map[string][]*scope.Binding
}

// NewName is a variable's name, and the note that gives it; nil if it only makes way for one.
type NewName struct {
	Name string
	Note *Placed
}

// Lay applies a set of notes. Its cost follows their number, and not the program's size.
func (t *Tree) Lay(set *Set) *Overlay {
	o, renamed := t.gather(set)
	// Taking a name back can bring about another clash.
	for again := true; again; {
		again = false
		for _, b := range renamed {
			if note := o.Names[b.Variable].Note; note != nil && !o.makeWayFor(b) {
				o.Refused[note], again = "the name clashes with another", true
				delete(o.Names, b.Variable)
			}
		}
	}
	return o
}

func (t *Tree) gather(set *Set) (o *Overlay, renamed []*scope.Binding) {
	o = &Overlay{
		Names: map[*ast.Variable]NewName{}, Statements: map[*ast.Node][]*Placed{}, Functions: map[int][]*Placed{},
		Refused: map[*Placed]string{}, tree: t, byName: map[string][]*scope.Binding{},
	}
	for _, note := range set.Notes {
		function, b := int(note.Target.Function), t.binding(note.Target)
		switch {
		case note.Unplaced != "" || note.On == OnBuiltIn:
		case note.On == OnInstruction && t.statementOf(note) != nil:
			statement := t.statementOf(note)
			o.Statements[statement] = append(o.Statements[statement], note)
		case note.Kind == Comment || note.On == OnFunction && (b == nil || t.whyFixed(b) != ""):
			o.Functions[function] = append(o.Functions[function], note)
		case b == nil:
			o.Refused[note] = "the JavaScript has no such variable"
		case t.whyFixed(b) != "":
			o.Refused[note] = t.whyFixed(b)
		case CheckName(note.Text, isPrivate(b)) != nil:
			o.Refused[note] = CheckName(note.Text, isPrivate(b)).Error()
		case o.Names[b.Variable].Note != nil:
			o.Refused[note] = "another note is in its place"
		default:
			o.name(b, NewName{note.Text, note})
			renamed = append(renamed, b)
		}
	}
	return o, renamed
}

func (o *Overlay) name(b *scope.Binding, name NewName) {
	o.Names[b.Variable], o.byName[name.Name] = name, append(o.byName[name.Name], b)
}

// Name returns a variable's name with the notes applied.
func (o *Overlay) Name(v *ast.Variable) string {
	if given, ok := o.Names[v]; ok {
		return given.Name
	}
	return v.Name
}

// Alternatives returns those of a variable's next best names that it could be given.
func (o *Overlay) Alternatives(v *ast.Variable) []string {
	b := o.tree.scopes.Of(v)
	return slices.DeleteFunc(slices.Clone(v.Alternatives), func(name string) bool {
		return name == o.Name(v) || CheckName(name, isPrivate(b)) != nil || len(o.rivalsFor(b, name)) > 0
	})
}

func (o *Overlay) rivals(b *scope.Binding) []*scope.Binding {
	return o.rivalsFor(b, o.Name(b.Variable))
}

func (o *Overlay) rivalsFor(b *scope.Binding, name string) (found []*scope.Binding) {
	for _, list := range [][]*scope.Binding{o.tree.byName[name], o.byName[name]} {
		for _, other := range list {
			if b.WouldClash(other) && o.Name(other.Variable) == name {
				found = append(found, other)
			}
		}
	}
	return found
}

// makeWayFor lets the user's name win over names that are only made up, as a later decompiler
// may make up others. It fails if any other is in the way.
func (o *Overlay) makeWayFor(b *scope.Binding) bool {
	rivals := o.rivals(b)
	for _, rival := range rivals {
		if rival.Variable.Source != ast.MadeUp || o.Names[rival.Variable].Note != nil || o.tree.whyFixed(rival) != "" {
			return false
		}
	}
	for _, rival := range rivals {
		for n := len(o.Names) + 1; o.Name(rival.Variable) == o.Name(b.Variable); n++ {
			if free := rival.Variable.Name + "_" + strconv.Itoa(n); o.tree.byName[free] == nil && o.byName[free] == nil {
				o.name(rival, NewName{Name: free})
			}
		}
	}
	return true
}

// Check refuses a set in which the name on a target, or its lack, makes a variable clash with another.
func (t *Tree) Check(set *Set, target Target) error {
	b, name := t.binding(target), set.Text(Name, target)
	if name != "" {
		if err := CheckName(name, isPrivate(b)); err != nil {
			return err
		}
	}
	if b == nil || t.whyFixed(b) != "" {
		return nil
	}
	o, _ := t.gather(set)
	for _, rival := range o.rivals(b) {
		switch shown := o.Name(b.Variable); {
		case name == "" && (b.Variable.Source == ast.MadeUp || o.Names[rival.Variable].Note == nil):
		case name == "":
			return fmt.Errorf("it would be %s again, which you have since named another variable in its scope", shown)
		case rival.Variable.Global:
			return fmt.Errorf("%q would hide the global of that name, which is used in this scope", shown)
		case rival.Home() == b.Home():
			return fmt.Errorf("%q clashes with another of that name in the same scope", shown)
		case rival.Home() == nil || rival.Home().Contains(b.Home()):
			return fmt.Errorf("%q would hide an outer %s that is used in this scope", shown, shown)
		default:
			return fmt.Errorf("%q would be hidden by an inner %s where it is used", shown, shown)
		}
	}
	return nil
}
