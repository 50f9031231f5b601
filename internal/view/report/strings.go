package report

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/app/overview"
	"github.com/jscls/jscls/internal/app/place"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/bytecode/xref"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/view/listing"
)

type stringJSON struct {
	Value     safetext.JSON   `json:"value"`
	Offset    uint32          `json:"offset"`
	Uses      int             `json:"uses"`
	Where     string          `json:"where"`
	Inferred  bool            `json:"inferred,omitempty"`
	Truncated bool            `json:"truncated,omitempty"`
	Functions []safetext.JSON `json:"functions"`
	Origin
	Package safetext.JSON `json:"package"`
	Reason  safetext.JSON `json:"reason,omitempty"`
}

var homes = map[decode.ValueKind]string{decode.ObjectRef: "cache", decode.RootRef: "root", decode.ReadOnlyHeap: "read-only"}

// StringList makes the rows for the strings of one cache or script.
type StringList struct {
	AppStyle
	// Users adds to the text the functions that use each string. JSON always has them.
	Users bool
	// Code may lack its Program if it is a cache.
	Code *modules.Code

	// Rows has the text of each package's, and of the app's own under "". Counts says how many they are.
	Rows   map[string]*bytes.Buffer
	Counts map[string]int

	subject *Subject
	owners  map[string]string
}

// Make lists each string whole, with its offset and use count, and then those that the program computes. As text, it
// also lists the read-only references that have no name.
func (l *StringList) Make(ctx context.Context) error {
	l.Rows, l.Counts = map[string]*bytes.Buffer{}, map[string]int{}
	if l.Code.Cache == nil {
		l.addScript()
		return l.addHidden(ctx, func(at modules.Place) int { return int(at.Offset) })
	}
	l.subject = &Subject{Cache: l.Code.Cache, Notes: l.Code.Notes, JS: l.Code.Program}
	renderer := listing.New(l.Code.Cache.Cache, nil).Renderer()
	if l.addCache(renderer); l.Code.Program == nil {
		return nil
	}
	return l.addHidden(ctx, func(at modules.Place) int { return renderer.Code(at.Function).Offset + int(max(at.Offset, 0)) })
}

// packageOf is that of the code which has a text or a name. If the app's own code has it too, it is the app's.
func (l *StringList) packageOf(text []byte) string {
	if l.Code.Program == nil || l.Code.Bundle() == nil {
		return l.Code.Package()
	}
	if l.owners == nil {
		l.owners = map[string]string{}
		modules.Walk(l.Code.Program.Program, func(n *ast.Node, in *ast.Function) bool {
			at := place.Place{Function: in.Index, Offset: ast.NoOffset}
			if n.Origin.IsKnown() {
				at = place.Place{Function: int(n.Origin.Function), Offset: n.Origin.Offset}
			}
			if n.Is(ast.String) {
				l.noteOwner(n.Text(), at)
			} else if n.Var() != nil && n.Var().Source != ast.MadeUp {
				l.noteOwner(n.Var().Name, at)
			}
			if f := n.Func(); f != nil {
				l.noteOwner(f.Name, place.Place{Function: f.Index, Offset: ast.NoOffset})
			}
			return true
		})
	}
	return cmp.Or(l.owners[string(text)], l.Code.Package())
}

func (l *StringList) noteOwner(text string, at place.Place) {
	owner := l.Code.PackageAt(at)
	if _, isKnown := l.owners[text]; !isKnown || owner == "" {
		l.owners[text] = owner
	}
}

func quoted(text []byte) string { return string(safetext.AppendQuoted(nil, text)) }

func (l *StringList) addCache(renderer *listing.Renderer) {
	c := l.Code.Cache.Cache
	index, budget := xref.New(c), stringBudget(c)
	for _, found := range index.Strings() {
		text := spend(c, &budget, found.Value)
		row := stringJSON{
			Value: text.Bytes, Offset: c.Tags[found.Tag].Offset, Uses: found.Uses, Where: homes[found.Value.Kind],
			Inferred: text.Certainty == decode.Inferred, Truncated: text.Cut, Package: safetext.JSON(l.packageOf(text.Bytes)),
		}
		var users []modules.Place
		if l.JSON || l.Users {
			for _, site := range index.Instructions(found.Value) {
				if function := int(site.Function); len(users) == 0 || users[len(users)-1].Function != function {
					users = append(users, l.user(function))
				}
			}
		}
		switch {
		case l.JSON && text.Certainty == decode.Unknown:
		case text.Certainty == decode.Unknown || text.Cut:
			l.add(row, renderer.Literal(found.Value), users)
		default:
			l.add(row, quoted(text.Bytes)+map[decode.Certainty]string{decode.Inferred: " (inferred)"}[text.Certainty], users)
		}
	}
}

func (l *StringList) user(function int) modules.Place {
	return modules.Place{Place: place.Place{Function: function}, Name: l.subject.Name(function), Label: l.subject.Label(function)}
}

func (l *StringList) addScript() {
	var texts []string
	uses := map[string][]modules.Place{}
	modules.Walk(l.Code.Program.Program, func(n *ast.Node, in *ast.Function) bool {
		if n.Is(ast.String) && !n.Has(ast.Decoded) && n.Text() != "" {
			at := modules.Place{Place: place.Place{Function: in.Index, Offset: n.Origin.Offset}}
			at.Name, at.Label = l.Code.NamesOf(in.Index)
			if uses[n.Text()] = append(uses[n.Text()], at); len(uses[n.Text()]) == 1 {
				texts = append(texts, n.Text())
			}
		}
		return true
	})
	for _, text := range texts {
		row := stringJSON{Value: safetext.JSON(text), Offset: uint32(max(uses[text][0].Offset, 0)), Uses: len(uses[text]), Where: "script"}
		row.Package = safetext.JSON(l.packageOf(row.Value))
		l.add(row, quoted(row.Value), uses[text])
	}
}

func (l *StringList) addHidden(ctx context.Context, offsetOf func(modules.Place) int) error {
	texts, err := overview.Hidden(ctx, l.Code)
	for _, hidden := range texts {
		row := stringJSON{Value: safetext.JSON(hidden.Text), Offset: uint32(max(offsetOf(hidden.Places[0]), 0)), Uses: len(hidden.Places), Where: "hidden"}
		row.Package = safetext.JSON(slices.MinFunc(hidden.Places, func(a, b modules.Place) int { return cmp.Compare(a.Package, b.Package) }).Package)
		l.add(row, quoted(row.Value)+" (hidden)", hidden.Places)
	}
	return err
}

func (l *StringList) add(row stringJSON, text string, users []modules.Place) {
	const mostListed = 5
	pkg := string(row.Package)
	if l.Counts[pkg]++; l.Rows[pkg] == nil {
		l.Rows[pkg] = &bytes.Buffer{}
	}
	slices.SortStableFunc(users, func(a, b modules.Place) int { return a.Function - b.Function })
	users = slices.CompactFunc(users, func(a, b modules.Place) bool { return a.Function == b.Function })
	row.Origin, row.Functions = l.origin(l.Code.File), []safetext.JSON{}
	var labels []string
	for _, user := range users {
		if row.Functions = append(row.Functions, safetext.JSON(user.Name)); l.Users && len(labels) < mostListed {
			labels = append(labels, safetext.Line(user.Label))
		}
	}
	if l.JSON {
		_ = NewEncoder(l.Rows[pkg]).Encode(row) // a Buffer takes everything
		return
	}
	if len(labels) > 0 {
		if text += "  in " + strings.Join(labels, ", "); len(users) > mostListed {
			text += fmt.Sprintf(" and %d more", len(users)-mostListed)
		}
	}
	fmt.Fprintf(l.Rows[pkg], "%s%08x %6d  %s%s\n", row.prefix(), row.Offset, row.Uses, text, inPackage(pkg))
}

// PackageStrings holds the packages' rows until the app's own are written.
type PackageStrings struct {
	AppStyle
	rows   map[string][]byte
	counts map[string]int
}

// Keep takes a list's rows, and returns those of the app's own code.
func (p *PackageStrings) Keep(l *StringList) (own []byte) {
	if p.rows == nil {
		p.rows, p.counts = map[string][]byte{}, map[string]int{}
	}
	for name, rows := range l.Rows {
		if name == "" {
			own = rows.Bytes()
		} else if p.counts[name] += l.Counts[name]; !p.Fold {
			p.rows[name] = append(p.rows[name], rows.Bytes()...)
		}
	}
	return own
}

// Write writes the rows that were kept.
func (p *PackageStrings) Write(w io.Writer) error {
	for _, name := range slices.Sorted(maps.Keys(p.counts)) {
		rows := p.rows[name]
		if p.Fold {
			rows = fmt.Appendf(nil, "%-8s %6d  %s\n", "package", p.counts[name], safetext.Line(name))
		}
		if _, err := w.Write(rows); err != nil {
			return err
		}
	}
	return nil
}

// UnreadStrings ends a list of strings in JSON with the files whose strings are missing. Text has them on standard error.
func (s AppStyle) UnreadStrings(w io.Writer, unread []modules.Unread) error {
	var rows []stringJSON
	for _, u := range unread {
		if s.JSON {
			rows = append(rows, stringJSON{
				Where: "unread", Functions: []safetext.JSON{}, Package: safetext.JSON(u.At.Package), Reason: safetext.JSON(u.Reason),
				Origin: s.origin(u.At.File),
			})
		}
	}
	return EncodeAll(w, rows)
}
