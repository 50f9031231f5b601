package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/jscls/jscls/internal/app/overview"
	"github.com/jscls/jscls/internal/base/safetext"
)

type factJSON struct {
	Kind     string                   `json:"kind"`
	Value    safetext.JSON            `json:"value"`
	Computed bool                     `json:"computed,omitempty"`
	Inferred bool                     `json:"inferred,omitempty"`
	Detail   safetext.JSON            `json:"detail,omitempty"`
	Handler  safetext.JSON            `json:"handler,omitempty"`
	Options  map[string]safetext.JSON `json:"options,omitempty"`
	placeJSON
	Origin
}

// Overview writes what the subject's program requires, exports, listens to and contacts.
func Overview(w io.Writer, s *Subject, asJSON bool) error {
	encoder := NewEncoder(w)
	for _, fact := range overview.Of(s.JS.Program).Facts() {
		var err error
		if asJSON {
			err = encoder.Encode(s.factJSON(fact))
		} else {
			_, err = io.WriteString(w, s.factText(fact))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Subject) factJSON(fact overview.Fact) factJSON {
	row := factJSON{
		Kind: fact.Kind, Value: safetext.JSON(fact.Value), Computed: fact.Computed, Inferred: fact.Inferred,
		Detail: safetext.JSON(fact.Detail), Options: map[string]safetext.JSON{}, placeJSON: s.placeJSON(fact.Place), Origin: s.Origin,
	}
	if fact.Handler >= 0 {
		row.Handler = safetext.JSON(s.Name(fact.Handler))
	}
	for _, option := range fact.Options {
		row.Options[safetext.Line(option.Name)] = safetext.JSON(option.Value)
	}
	return row
}

func (s *Subject) factText(fact overview.Fact) string {
	const longest = 300
	value, detail := fact.Value, fact.Detail
	switch runes := []rune(value); {
	case fact.Kind == overview.Window:
		value, detail = "new "+detail, ""
	case len(runes) > longest:
		value = fmt.Sprintf("%s… (%d characters)", string(runes[:longest]), len(runes))
	case value == "":
		value = `""`
	}
	if fact.Computed && fact.Kind != overview.Window {
		value += " (computed)"
	}
	if fact.Inferred {
		value += " (inferred)"
	}
	if value = safetext.Line(value); detail != "" {
		value = fmt.Sprintf("%-23s  %s", value, safetext.Line(detail))
	}
	if fact.Handler >= 0 {
		value += fmt.Sprintf(" → %s #%d", safetext.Line(s.Label(fact.Handler)), s.Functions[fact.Handler].Object)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%-8s %-48s  in %s%s\n", fact.Kind, value, s.Origin.prefix(), s.Where(fact.Place))
	for _, option := range fact.Options {
		fmt.Fprintf(&text, "%-10s %s\n", fact.Kind, safetext.Line(option.Name+": "+option.Value))
	}
	return text.String()
}
