package overview

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/app/flow"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/js/ast"
)

// Option is an option of a window, or of its webPreferences.
type Option struct {
	Name string
	// Value is JavaScript, or NotSet, or begins with "computed".
	Value    string
	Computed bool
}

// NotSet is the value of an option that is left to Electron, whose defaults have changed over time.
const NotSet = "not set"

const preferences = "webPreferences"

// alwaysListed come first, even if they are not set.
var alwaysListed = []string{"nodeIntegration", "contextIsolation", "sandbox"}

func (s *Survey) noteWindow(fact Fact, argument *ast.Node, at use) {
	var options, web flow.Values
	if argument != nil {
		options = s.flow.Values(argument, at.frame)
		web = s.flow.Member(options, preferences)
	}
	fact.Place = at.place
	fact.Options = slices.Concat(s.options(web, alwaysListed), s.options(options, nil))
	var parts []string
	for _, option := range fact.Options {
		parts = append(parts, option.Name+": "+option.Value)
		fact.Computed = fact.Computed || option.Computed
	}
	fact.Value = strings.Join(parts, ", ")
	s.add(fact)
}

func (s *Survey) options(objects flow.Values, names []string) (options []Option) {
	names = slices.Clone(names)
	written, open := map[string]*ast.Node{}, false
	for _, object := range objects {
		for _, property := range s.flow.Properties(object) {
			open = open || property.Computed
			if _, seen := written[property.Key]; !seen && !property.Computed && property.Key != preferences {
				if written[property.Key] = property.Node; !slices.Contains(alwaysListed, property.Key) || len(names) == 0 {
					names = append(names, property.Key)
				}
			}
		}
	}
	for _, name := range names {
		option := Option{Name: name, Value: NotSet}
		if objects != nil {
			option.Value, option.Computed = s.spell(s.flow.Member(objects, name), written[name])
		}
		options = append(options, option)
	}
	if open {
		options = append(options, Option{"…", "computed", true})
	}
	return options
}

// spell gives the values that an option may have, and how it was written if some are not known.
func (s *Survey) spell(values flow.Values, written *ast.Node) (text string, computed bool) {
	var parts []string
	for _, v := range values {
		switch {
		case v.IsUndefined():
			parts = append(parts, NotSet)
		case v.Kind == flow.Literal || v.Node.Is(ast.Object) || v.Node.Is(ast.Array):
			parts = append(parts, s.expression(v.Node))
		case v.Kind == flow.Text && !v.Partial:
			parts = append(parts, string(safetext.AppendQuoted(nil, []byte(v.Text))))
		default:
			computed = true
		}
	}
	if written.Is(ast.Property) {
		written = written.Value()
	}
	switch computed = computed || len(values) > 1; {
	case !computed:
		return parts[0], false
	case len(parts) == len(values):
		return "computed (" + strings.Join(parts, " or ") + ")", true
	case written == nil:
		return "computed", true
	case len(parts) == 1 && parts[0] == s.expression(written):
		return "computed (" + parts[0] + " unless it is replaced)", true
	}
	return "computed (" + s.expression(s.flow.Source(written, nil)) + ")", true
}
