package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/jscls/jscls/internal/app/overview"
	"github.com/jscls/jscls/internal/base/safetext"
)

type factJSON struct {
	Kind      string                   `json:"kind"`
	Value     safetext.JSON            `json:"value"`
	Computed  bool                     `json:"computed,omitempty"`
	Inferred  bool                     `json:"inferred,omitempty"`
	Detail    safetext.JSON            `json:"detail,omitempty"`
	Handler   safetext.JSON            `json:"handler,omitempty"`
	Options   map[string]safetext.JSON `json:"options,omitempty"`
	Effective map[string]string        `json:"effective,omitempty"`
	Channels  []channelJSON            `json:"channels,omitempty"`
	appPlaceJSON
}

type channelJSON struct {
	Name    safetext.JSON `json:"name"`
	Detail  safetext.JSON `json:"detail"`
	Handler *appPlaceJSON `json:"handler,omitempty"`
}

// Overview writes what an app requires, exports, listens to and contacts.
func (s AppStyle) Overview(w io.Writer, facts []overview.Fact) (err error) {
	encoder := NewEncoder(w)
	var packages folded
	var end strings.Builder
	for _, fact := range facts {
		switch {
		case s.JSON:
			err = encoder.Encode(s.factJSON(fact))
		case s.Fold && fact.At.Package != "":
			packages.add(fact.At.Package, fact.Kind)
		case fact.Kind == overview.Unfollowed || fact.Kind == overview.Unread:
			end.WriteString(s.factText(fact))
		default:
			_, err = io.WriteString(w, s.factText(fact))
		}
		if err != nil {
			return err
		}
	}
	if err = packages.write(w); err == nil {
		_, err = io.WriteString(w, end.String())
	}
	return err
}

func (s AppStyle) factJSON(fact overview.Fact) factJSON {
	row := factJSON{
		Kind: fact.Kind, Value: safetext.JSON(fact.Value), Computed: fact.Computed, Inferred: fact.Inferred,
		Detail: safetext.JSON(fact.Detail), Handler: safetext.JSON(fact.Handler.Name),
		Options: map[string]safetext.JSON{}, Effective: map[string]string{}, appPlaceJSON: s.placeJSON(fact.At),
	}
	for _, option := range fact.Options {
		if row.Options[safetext.Line(option.Name)] = safetext.JSON(option.Value); option.Effective != "" {
			row.Effective[option.Name] = option.Effective
		}
	}
	for _, channel := range fact.Channels {
		joined := channelJSON{Name: safetext.JSON(channel.Name), Detail: safetext.JSON(channel.Detail)}
		if channel.Handler.File != nil {
			joined.Handler = new(s.placeJSON(channel.Handler))
		}
		row.Channels = append(row.Channels, joined)
	}
	return row
}

// factHead is a fact's value and detail, in one safe line.
func factHead(fact overview.Fact) string {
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
	if fact.Kind == "sql" {
		value = strings.Join(strings.Fields(value), " ")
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
	return value
}

func (s AppStyle) factText(fact overview.Fact) string {
	value := factHead(fact)
	if fact.Handler.File != nil {
		value += " → " + function(fact.Handler)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%-8s %-48s  in %s\n", fact.Kind, value, s.where(fact.At))
	for _, option := range fact.Options {
		fmt.Fprintf(&text, "%-10s %s\n", fact.Kind, safetext.Line(option.String()))
	}
	for _, channel := range fact.Channels {
		fmt.Fprintf(&text, "%-10s %-21s  %s", fact.Kind, safetext.Line(channel.Name), safetext.Line(channel.Detail))
		if channel.Handler.File != nil {
			text.WriteString(" → " + s.where(channel.Handler))
		}
		text.WriteString("\n")
	}
	return text.String()
}
