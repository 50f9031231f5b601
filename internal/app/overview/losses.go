package overview

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/app/apis"
	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/js/flow"
)

// noteLosses lists the powerful values that go where they cannot be followed.
func (s *survey) noteLosses() {
	note := func(v *flow.Value, how string, at flow.Site) {
		if apis.IsPowerful(v) {
			s.add(s.placed(Fact{Kind: Unfollowed, Value: apis.Name(v), Detail: how}, at))
		}
	}
	for _, loss := range s.Losses() {
		if loss.Into == nil {
			note(loss.Value, "is stored out of sight", loss.Site)
		} else {
			note(loss.Value, "is stored in "+cmp.Or(apis.Name(loss.Into), "the global object"), loss.Site)
		}
	}
	for c := range s.Calls() {
		if !c.IsOpaque {
			continue
		}
		for _, callee := range s.Values(c.Callee) {
			if callee.Kind == flow.Function || callee.Kind == flow.Literal || c.Key == "exposeInMainWorld" {
				continue
			}
			for _, given := range append(slices.Clip(c.Args), c.Rest) {
				s.eachWatched(given, func(v *flow.Value) { note(v, "is given to "+modules.CalleeName(callee, c), c.Site) })
			}
		}
		if c.Key == "" && c.This != 0 && c.Parent == nil && !slices.ContainsFunc(s.Values(c.Callee), isNamed) {
			for _, v := range s.Values(c.This) {
				note(v, "is called by a computed name", c.Site)
			}
		}
	}
	for _, unit := range s.Units {
		for _, exports := range s.Properties(unit.Module()) {
			if !unit.IsRequired() {
				s.eachWatched(exports.Value, func(v *flow.Value) {
					note(v, "is exported", flow.Site{Frame: unit.Frame(), Node: exports.Node})
				})
			}
		}
	}
}

func isNamed(v *flow.Value) bool {
	return v.Kind == flow.External && !strings.HasSuffix(v.Text, flow.AnyKey)
}

// eachWatched visits the watched Externals in a cell, and those that its objects hold directly.
func (s *survey) eachWatched(c flow.Cell, visit func(*flow.Value)) {
	for _, v := range s.Values(c) {
		for _, held := range s.Watched(v) {
			visit(held)
		}
	}
}
