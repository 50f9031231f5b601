package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/jscls/jscls/internal/app/inventory"
	"github.com/jscls/jscls/internal/base/safetext"
)

type packageJSON struct {
	Name      safetext.JSON   `json:"name"`
	Versions  []safetext.JSON `json:"versions"`
	Stated    bool            `json:"stated,omitempty"`
	Bytes     int             `json:"bytes"`
	Reference *referenceJSON  `json:"reference,omitempty"`
	Modified  []modifiedJSON  `json:"modified,omitempty"`
	Origin
}

type referenceJSON struct {
	Version safetext.JSON `json:"version"`
	From    string        `json:"from"`
	Exact   bool          `json:"exact"`
}

type modifiedJSON struct {
	Module safetext.JSON   `json:"module"`
	Added  []safetext.JSON `json:"added"`
	appPlaceJSON
}

func textsJSON(texts []string) []safetext.JSON {
	list := []safetext.JSON{}
	for _, text := range texts {
		list = append(list, safetext.JSON(text))
	}
	return list
}

// Packages writes the packages in one file. A file that is no bundle has no line.
func (s AppStyle) Packages(w io.Writer, file *inventory.File) error {
	if s.JSON {
		return s.packagesJSON(w, file)
	}
	if !file.IsBundle {
		return nil
	}
	var text strings.Builder
	if s.Many {
		fmt.Fprintf(&text, "%s\n", s.origin(file.File))
	}
	const row = "%-28s %-20s %9d  %s\n"
	for _, p := range file.Packages {
		fmt.Fprintf(&text, row, safetext.Line(p.Name), versionsText(&p), p.Size, referenceText(&p))
		s.writeModified(&text, &p)
	}
	fmt.Fprintf(&text, row, "(the app)", "", file.OwnSize, "its own code, and all that is not recognised")
	_, err := io.WriteString(w, text.String())
	return err
}

func (s AppStyle) packagesJSON(w io.Writer, file *inventory.File) error {
	encoder := NewEncoder(w)
	for _, p := range file.Packages {
		row := packageJSON{Name: safetext.JSON(p.Name), Versions: textsJSON(p.Versions), Stated: p.Stated, Bytes: p.Size, Origin: s.origin(file.File)}
		if r := p.Reference; r != nil {
			row.Reference = &referenceJSON{safetext.JSON(r.Version), r.From, r.Exact}
		}
		for _, modified := range p.Modified {
			row.Modified = append(row.Modified, modifiedJSON{safetext.JSON(modified.Module), textsJSON(modified.Added), s.placeJSON(modified.At)})
		}
		if err := encoder.Encode(row); err != nil {
			return err
		}
	}
	return nil
}

func versionsText(p *inventory.Package) string {
	text := safetext.Line(strings.Join(p.Versions, ", "))
	if text != "" && !p.IsVersionKnown() {
		text = "like " + text
	}
	return cmp.Or(text, "unknown")
}

func referenceText(p *inventory.Package) string {
	r := p.Reference
	if r == nil {
		return "not checked: only its paths name it"
	}
	text := fmt.Sprintf("compared with %s (%s", safetext.Line(r.Version), r.From)
	switch {
	case r.Exact:
		return text + ", this very release)"
	case p.Stated:
		return text + ", another release)"
	case len(p.Modified) > 0:
		return text + ", perhaps another release)"
	}
	return text + ")"
}

// writeModified folds the list where it may only be how two releases differ.
func (s AppStyle) writeModified(text *strings.Builder, p *inventory.Package) {
	const mostFolded, mostAdded, longest = 5, 6, 60
	for index, modified := range p.Modified {
		if s.Fold && !p.Reference.Exact && index == mostFolded {
			fmt.Fprintf(text, "  modified  %d more; --expand lists them\n", len(p.Modified)-index)
			return
		}
		var added []string
		for _, one := range modified.Added[:min(len(modified.Added), mostAdded)] {
			if runes := []rune(one); len(runes) > longest {
				one = string(runes[:longest]) + "…"
			}
			added = append(added, string(safetext.AppendQuoted(nil, []byte(one))))
		}
		if more := len(modified.Added) - mostAdded; more > 0 {
			added = append(added, fmt.Sprintf("and %d more", more))
		}
		fmt.Fprintf(text, "  modified  %s in %s adds %s\n", function(modified.At), safetext.Line(modified.Module), strings.Join(added, ", "))
	}
}
