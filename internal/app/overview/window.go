package overview

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jscls/jscls/internal/app/apis"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/flow"
)

// Option is an option of a window, or of its webPreferences.
type Option struct {
	Name string
	// Value is JavaScript, or NotSet, or begins with "computed".
	Value    string
	Computed bool
	// Effective is the value that applies in place of the one that is written, if it can be told, and Reason why.
	Effective, Reason string
}

func (o Option) identity() string {
	if o.Computed {
		return o.Name + ","
	}
	return o.Name + ":" + o.Value + ","
}

// NotSet is the value of an option that is left to Electron, whose defaults have changed over time.
const NotSet = "not set"

const preferences = "webPreferences"

// alwaysListed come first, even if they are not set.
var alwaysListed = []string{"nodeIntegration", "contextIsolation", "sandbox"}

func (s *survey) noteWindow(fact Fact, options flow.Values, of operand) {
	web := s.Member(options, preferences)
	inner, isInnerOpen := s.options(web, alwaysListed)
	outer, isOuterOpen := s.options(options, nil)
	s.applyDefaults(inner)
	// Electron ignores these outside webPreferences.
	outer = slices.DeleteFunc(outer, func(o Option) bool { return slices.Contains(alwaysListed, o.Name) })
	if fact.Options = slices.Concat(inner, outer); isInnerOpen || isOuterOpen {
		fact.Options = append(fact.Options, Option{Name: "…", Value: "computed", Computed: true})
	}
	var parts []string
	for _, option := range fact.Options {
		parts = append(parts, option.Name+": "+option.Value)
		fact.Computed = fact.Computed || option.Computed
	}
	at := of.at
	if supplier := s.Supplier(of.cell, false); supplier != nil {
		at = supplier.Site
	}
	fact.Value = strings.Join(parts, ", ")
	s.add(s.placed(fact, at))
	for _, object := range web {
		for _, property := range s.Properties(object) {
			if property.Key == "preload" {
				s.add(s.texts(Fact{Kind: Preload, Detail: preferences}, operand{property.Value, property.Site, property.Node.Value()})...)
			}
		}
	}
}

// noteOpenedWindows lists the options that a handler of window.open gives the new window.
func (s *survey) noteOpenedWindows(use apis.Use) {
	const key = "overrideBrowserWindowOptions"
	for _, callback := range use.Callbacks {
		for _, result := range s.Values(callback.Result) {
			for _, property := range s.Properties(result) {
				if property.Key == key {
					s.noteWindow(Fact{Kind: Window, Detail: "window.open"}, s.Values(property.Value), operand{at: property.Site})
				}
			}
		}
	}
}

// options lists some names, and then all that are written. isOpen says that there may be more.
func (s *survey) options(objects flow.Values, names []string) (options []Option, isOpen bool) {
	listed := len(names)
	names = slices.Clone(names)
	written := map[string]flow.Property{}
	for _, object := range objects.Defined() {
		isOpen = isOpen || object.Kind != flow.Object || object.IsHanded()
		for _, property := range s.Properties(object) {
			isOpen = isOpen || property.Computed
			if _, seen := written[property.Key]; !seen && !property.Computed && property.Key != preferences {
				if written[property.Key] = property; !slices.Contains(names[:listed], property.Key) {
					names = append(names, property.Key)
				}
			}
		}
	}
	for _, name := range names {
		option := Option{Name: name}
		option.Value, option.Computed = s.spell(s.Member(objects, name), written[name])
		options = append(options, option)
	}
	return options, isOpen
}

// spell gives the values that an option may have, and how it was written if some are not known.
func (s *survey) spell(values flow.Values, written flow.Property) (text string, computed bool) {
	var parts []string
	for _, v := range values {
		switch {
		case v.IsUndefined():
			parts = append(parts, NotSet)
		case v.Kind == flow.Literal:
			parts = append(parts, v.Text)
		case v.Kind == flow.Object && written.Frame != nil && (v.Node.Is(ast.Object) || v.Node.Is(ast.Array)):
			parts = append(parts, s.Excerpt(flow.Site{Frame: written.Frame, Node: v.Node}))
		case v.Kind == flow.Text && !v.Partial:
			parts = append(parts, string(safetext.AppendQuoted(nil, []byte(v.Text))))
		default:
			computed = true
		}
	}
	switch computed = computed || len(values) != 1; {
	case !computed:
		return parts[0], false
	case len(parts) == len(values) && len(parts) > 0:
		return "computed (" + strings.Join(parts, " or ") + ")", true
	case written.Node == nil:
		return "computed", true
	}
	expression := s.expression(operand{written.Value, written.Site, written.Node.Value()})
	if len(parts) == 1 && (parts[0] == expression || !s.Values(written.Value).Has(flow.Unknown) && len(s.Values(written.Value)) == 1) {
		return "computed (" + parts[0] + " unless it is replaced)", true
	}
	return "computed (" + expression + ")", true
}

// applyDefaults works out what the options of alwaysListed, which come first, amount to.
func (s *survey) applyDefaults(options []Option) {
	for i := range alwaysListed {
		option := &options[i]
		rule, _ := apis.DefaultOf(option.Name)
		switch {
		case option.Value != NotSet:
		case s.Electron == 0:
			option.Reason = fmt.Sprintf("%t from Electron %d on", rule.Value, rule.Since)
		default:
			option.Effective = strconv.FormatBool(rule.Value == (s.Electron >= rule.Since))
			option.Reason = fmt.Sprintf("the default of Electron %d", s.Electron)
		}
	}
	sandbox := &options[slices.Index(alwaysListed, "sandbox")]
	if s.isSandboxed && sandbox.Value != "true" {
		sandbox.Effective, sandbox.Reason = "true", "if app.enableSandbox() has run"
		return
	}
	for _, option := range options {
		switch {
		case sandbox.Value != NotSet || option.Name != "nodeIntegration" && option.Name != "nodeIntegrationInWorker":
		case option.Value == "true":
			sandbox.Effective, sandbox.Reason = "false", option.Name+" turns it off"
			return
		case option.Computed && sandbox.Effective != "false":
			sandbox.Effective, sandbox.Reason = "", "off if "+option.Name+" is on"
		}
	}
}

// String is such as "sandbox: not set (false: nodeIntegration turns it off)".
func (o Option) String() string {
	switch {
	case o.Effective != "":
		return fmt.Sprintf("%s: %s (%s: %s)", o.Name, o.Value, o.Effective, o.Reason)
	case o.Reason != "":
		return fmt.Sprintf("%s: %s (%s)", o.Name, o.Value, o.Reason)
	}
	return o.Name + ": " + o.Value
}
