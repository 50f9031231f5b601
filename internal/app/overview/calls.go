package overview

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/app/apis"
	"github.com/jscls/jscls/internal/js/flow"
)

func (s *survey) noteCall(use apis.Use) {
	if use.Fact == "" {
		return
	}
	fact := Fact{Kind: use.Fact, Detail: use.Name, Inferred: use.IsGuess}
	if use.Handler != apis.None {
		fact.Handler = s.HandlerOf(use)
	}
	index := use.Index(use.Value)
	value := argument(use.Call, max(index, 0))
	switch {
	case use.Event != "":
		fact.Value = use.Event
		s.add(s.placed(fact, use.Site))
	case index == apis.None:
		fact.Value = cmp.Or(use.Source, use.Name[strings.LastIndex(use.Name, ".")+1:])
		s.add(s.placed(fact, use.Site))
		s.noteOpenedWindows(use)
	case use.Fact == Window:
		s.noteWindow(fact, s.Values(value.cell), value)
	case use.Fact == Bridge:
		s.noteBridge(fact, value, argument(use.Call, index+1))
	case use.Fact == "route" && len(use.Args) < 2:
		// With one argument, get reads a setting.
	default:
		for _, found := range s.values(fact, value, use.Keys) {
			// An address that is known is listed where it is written.
			if isListed := found.Kind == URL && urlPattern().MatchString(found.Value); !isListed || use.Name == "axios.create" {
				s.add(s.withDetails(found, use))
			}
		}
	}
}

// values is texts for an operand that may also be an object with the text under one of some keys, or a list of those.
func (s *survey) values(fact Fact, of operand, keys []string) (facts []Fact) {
	given := s.Values(of.cell).Defined()
	if keys == nil || len(given) != 1 || given[0].Kind != flow.Object {
		return s.texts(fact, of)
	}
	for _, property := range s.Properties(given[0]) {
		inner := operand{property.Value, of.at, cmp.Or(property.Node.Value(), of.node)}
		switch isNested := slices.ContainsFunc(s.Values(inner.cell), (*flow.Value).IsList); {
		case given[0].IsList() && !isNested:
			facts = append(facts, s.values(fact, inner, keys)...)
		case slices.Contains(keys, property.Key):
			if fact.Kind == URL && property.Key == "port" {
				fact.Kind = Listen
			}
			facts = append(facts, s.texts(fact, inner)...)
		}
	}
	// An instance without a base says nothing, and a WebSocket server without a port shares another's.
	if facts == nil && keys[0] != "baseURL" && !strings.HasPrefix(fact.Detail, "ws") {
		return s.texts(fact, of)
	}
	return facts
}

// withDetails adds what the other arguments say.
func (s *survey) withDetails(fact Fact, use apis.Use) Fact {
	next := argument(use.Call, 1)
	given := s.Texts(next.cell).Defined()
	isOptions := len(given) > 0 && given[0].Kind == flow.Object && !given[0].IsList()
	hasMore := next.cell != 0 && len(given) > 0 && !isOptions && !given.Has(flow.Function)
	switch {
	case fact.Kind == Process:
		if s.usesShell(use) {
			fact.Detail += " in a shell"
		}
		if hasMore && len(use.In) > 1 {
			fact.note = " with " + s.expression(next)
		}
	case fact.Kind == Switch && hasMore, fact.Kind == "socket" && hasMore:
		fact.Detail += " with " + s.spellAll(given)
	case fact.Kind == Listen && use.Handler == apis.None && slices.Contains(use.Keys, "port"), fact.Kind == Listen && strings.HasPrefix(use.Name, "ws"):
		if first := s.Values(use.Arg(0)); first.Has(flow.Object) {
			given = s.written(first, "host")
		} else if !hasMore {
			given = nil
		}
		if len(given) == 0 {
			fact.Detail += " on every interface"
		} else {
			fact.Detail += " on " + s.spellAll(given)
		}
	case fact.Kind == Listen && slices.Contains(use.Keys, "scheme"):
		fact.Detail += s.privileges(use, fact.Value)
	case use.Name == "axios.create":
		fact.Detail = "axios baseURL"
	}
	fact.Detail += fact.note
	return fact
}

// written is what objects are given under a key. Unlike Member, it disregards what the callee may do to them.
func (s *survey) written(objects flow.Values, key string) (values flow.Values) {
	for _, object := range objects {
		for _, property := range s.Properties(object) {
			if property.Computed {
				values = append(values, &flow.Value{})
			} else if property.Key == key {
				values = append(values, s.Texts(property.Value).Defined()...)
			}
		}
	}
	return values
}

func (s *survey) spellAll(values flow.Values) string {
	var texts []string
	for _, v := range values {
		text := v.Text
		if v.Kind != flow.Text && v.Kind != flow.Literal {
			text = flow.Gap
		}
		texts = append(texts, text)
	}
	return strings.Join(slices.Compact(texts), " or ")
}

func isFalse(v *flow.Value) bool { return v.Kind == flow.Literal && v.Text == "false" }

func (s *survey) usesShell(use apis.Use) bool {
	for _, options := range use.Args[min(1, len(use.Args)):] {
		for _, v := range s.Values(options) {
			if v.Kind == flow.Object && slices.ContainsFunc(s.Properties(v), func(p flow.Property) bool {
				return p.Key == "shell" && slices.ContainsFunc(s.Values(p.Value).Defined(), func(v *flow.Value) bool { return !isFalse(v) })
			}) {
				return true
			}
		}
	}
	return false
}

func (s *survey) privileges(use apis.Use, scheme string) (text string) {
	entries, _ := s.Elements(use.Arg(0))
	for _, entry := range entries {
		if name, _ := s.Member(s.Values(entry), "scheme").OneText(); name != scheme {
			continue
		}
		for _, privileges := range s.Member(s.Values(entry), "privileges") {
			for _, privilege := range s.Properties(privileges) {
				if given := s.Values(privilege.Value); len(given) > 1 || !isFalse(given[0]) {
					text += " " + privilege.Key
				}
			}
		}
	}
	return text
}
