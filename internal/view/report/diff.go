package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/app/diff"
	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/app/overview"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/view/listing"
)

type changeJSON struct {
	Change      string           `json:"change"`
	Name        safetext.JSON    `json:"name"`
	Label       safetext.JSON    `json:"label"`
	Kind        string           `json:"kind"`
	OldObject   *int32           `json:"oldObject,omitempty"`
	NewObject   *int32           `json:"newObject,omitempty"`
	OldLine     int              `json:"oldLine,omitempty"`
	NewLine     int              `json:"newLine,omitempty"`
	Reason      safetext.JSON    `json:"reason,omitempty"`
	Diff        safetext.JSON    `json:"diff,omitempty"`
	Package     safetext.JSON    `json:"package"`
	OldVersions []string         `json:"oldVersions,omitempty"`
	NewVersions []string         `json:"newVersions,omitempty"`
	Facts       []factChangeJSON `json:"facts,omitempty"`
	Origin                       // the new file, or the old one of what was removed
}

type factChangeJSON struct {
	Change string `json:"change"`
	factJSON
}

func placeOfChange(c diff.AppChange) modules.Place { return cmp.Or(c.NewAt, c.OldAt) }

func (s AppStyle) unified(c diff.AppChange) string {
	title := func(at modules.Place) string {
		switch {
		case at.File == nil:
			return "/dev/null"
		case c.IsFile:
			return s.origin(at.File).String()
		}
		return s.origin(at.File).String() + ": " + function(at)
	}
	return c.Unified(title(c.OldAt), title(c.NewAt))
}

func (s AppStyle) changeJSON(c diff.AppChange) changeJSON {
	at := placeOfChange(c)
	row := changeJSON{
		Change: c.Kind, Kind: "function", Name: safetext.JSON(cmp.Or(at.Name, c.Name)), Label: safetext.JSON(cmp.Or(at.Label, c.Label)),
		OldLine: c.OldAt.Line, NewLine: c.NewAt.Line, Reason: safetext.JSON(c.Reason), Diff: safetext.JSON(s.unified(c)),
		Package: safetext.JSON(c.Package), Origin: s.origin(at.File),
	}
	if c.IsFile {
		row.Kind = "file"
	}
	if c.Old >= 0 {
		row.OldObject = &c.OldAt.Object
	}
	if c.New >= 0 {
		row.NewObject = &c.NewAt.Object
	}
	return row
}

func (s AppStyle) diffJSON(d *diff.Apps) (rows []changeJSON) {
	versions := map[string]diff.PackageChange{}
	for _, p := range d.Packages {
		versions[p.Name] = p
	}
	type function struct {
		file  modules.File
		label string
	}
	rowOf := map[function]int{}
	for i, c := range slices.Backward(d.Changes) {
		for _, at := range []modules.Place{c.OldAt, c.NewAt} {
			if at.File != nil {
				rowOf[function{*at.File, at.Label}] = i
			}
		}
	}
	for _, c := range d.Changes {
		row := s.changeJSON(c)
		row.OldVersions, row.NewVersions = versions[c.Package].Old, versions[c.Package].New
		rows = append(rows, row)
	}
	// A fact goes with the function that has it, or else with the first row.
	for _, fact := range d.Facts {
		row := &rows[rowOf[function{*fact.At.File, fact.At.Label}]]
		row.Facts = append(row.Facts, factChangeJSON{fact.Change, s.factJSON(fact.Fact)})
	}
	for _, u := range d.Unread {
		name := safetext.JSON(cmp.Or(u.At.File.Name, u.At.File.Path))
		rows = append(rows, changeJSON{
			Change: diff.Unknown, Kind: "file", Name: name, Label: name, Reason: safetext.JSON(u.Reason),
			Package: safetext.JSON(u.At.Package), Origin: s.origin(u.At.File),
		})
	}
	return rows
}

// Diff writes a line for each change, for each fact that came or went and for each package; then, unless it is brief,
// each change as a unified diff; and last what could not be compared.
func (s AppStyle) Diff(w io.Writer, d *diff.Apps, isBrief, colour bool) error {
	if s.JSON {
		return EncodeAll(w, s.diffJSON(d))
	}
	own, ofPackages := d.Changes, []diff.AppChange(nil)
	if i := slices.IndexFunc(own, func(c diff.AppChange) bool { return c.Package != "" }); i >= 0 {
		own, ofPackages = own[:i], own[i:]
	}
	if s.Fold {
		ofPackages = nil
	}
	var text []byte
	list := func(changes []diff.AppChange) {
		for _, c := range changes {
			text = fmt.Appendf(text, "%-8s %s\n", c.Kind, s.describeChange(c))
		}
	}
	show := func(changes []diff.AppChange) {
		for _, c := range changes {
			if !isBrief {
				text = appendUnified(text, s.unified(c), colour)
			}
		}
	}
	list(own)
	for _, fact := range d.Facts {
		text = fmt.Appendf(text, "%-8s %s\n", "fact", DescribeFact(fact))
	}
	for _, p := range d.Packages {
		text = fmt.Appendf(text, "%-8s %s: %s\n", "package", safetext.Line(p.String()), counted(p.Changes, "change"))
	}
	show(own)
	if len(ofPackages) > 0 && len(own) > 0 && !isBrief {
		text = append(text, '\n')
	}
	list(ofPackages)
	show(ofPackages)
	for _, u := range d.Unread {
		text = fmt.Appendf(text, "%-8s %s\n", diff.Unknown, safetext.Line(u.Error()))
	}
	_, err := w.Write(text)
	return err
}

func (s AppStyle) describeChange(c diff.AppChange) string {
	at := placeOfChange(c)
	text := s.origin(at.File).prefix() + safetext.Line(at.Label)
	if c.IsFile {
		text = s.origin(at.File).String()
	}
	if c.Reason != "" {
		text += " (" + safetext.Line(c.Reason) + ")"
	}
	return text + inPackage(c.Package)
}

// DescribeFact spells a fact that came or went, in one safe line.
func DescribeFact(fact diff.FactChange) string {
	text := factHead(fact.Fact)
	if fact.Kind == overview.Window {
		text += " " + safetext.Line(fact.Value)
	}
	for _, channel := range fact.Channels {
		text += " → " + safetext.Line(channel.Name)
	}
	return map[string]string{diff.Added: "+", diff.Removed: "-"}[fact.Change] + " " + fact.Kind + " " + strings.Join(strings.Fields(text), " ")
}

var diffColours = map[byte]string{'+': "32", '-': "31", '@': ansiColours[listing.Type]}

func appendUnified(text []byte, unified string, colour bool) []byte {
	if unified != "" {
		text = append(text, '\n')
	}
	for line := range strings.Lines(unified) {
		if code := diffColours[line[0]]; colour && code != "" {
			text = append(appendColoured(text, code, []byte(strings.TrimSuffix(line, "\n"))), '\n')
		} else {
			text = append(text, line...)
		}
	}
	return text
}
