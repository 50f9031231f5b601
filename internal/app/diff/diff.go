// Package diff finds the functions whose own JavaScript differs between two versions of a cache
// or an app. It is blind to the names of variables and functions, unless the program depends on them.
package diff

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/base/parallel"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/bundle"
)

// Side is one version of a cache or a script. The zero value stands for one that is not there.
type Side struct {
	Cache   *decode.Cache // nil for a script
	Program *ast.Program
	Bundle  *bundle.Bundle
	// Doubts says, by function, why its JavaScript is missing or may be wrong.
	Doubts map[int]modules.Doubt
}

// SideOf takes nil for a file that is not there.
func SideOf(code *modules.Code) Side {
	if code == nil {
		return Side{}
	}
	side := Side{Program: code.Program.Program, Bundle: code.Bundle(), Doubts: code.Doubts()}
	if code.Cache != nil {
		side.Cache = code.Cache.Cache
	}
	return side
}

// The kinds of change, in the order in which they are listed.
const (
	Added   = "added"
	Removed = "removed"
	Changed = "changed"
	// Unknown is a function that could not be decompiled, verified or fully named on one side, and so may have changed.
	Unknown = "unknown"
)

// Kinds has them in that order.
var Kinds = []string{Added, Removed, Changed, Unknown}

// Change is a function that differs. Its texts are hostile.
type Change struct {
	Kind        string
	Name, Label string
	Old, New    int // in Cache.Functions, or -1
	// Before and After are its own code, with the new names in both. They are empty for a
	// function that is shown inside another that was added or removed.
	Before, After string
	Reason        string // why it is Unknown, how a file differs, or which package it modifies
	// Package is "" unless it is that package's on each side that has it.
	Package string

	isOfPackage bool
}

// Unified is the change as a unified diff, or "" if it has no text.
func (c Change) Unified(oldName, newName string) string {
	// The edits are the library's own, so they apply.
	text, _ := udiff.ToUnified(oldName, newName, c.Before, udiff.Lines(c.Before, c.After), udiff.DefaultContextLines)
	return text
}

// Caches compares two versions of one cache or script. If ctx ends, changes may be missing.
func Caches(ctx context.Context, old, new Side) (changes []Change) {
	if old.Cache != nil && new.Cache != nil && bytes.Equal(old.Cache.Data, new.Cache.Data) {
		return nil
	}
	var c comparison
	parallel.Both(func() { c.old = read(old) }, func() { c.new = read(new) })
	c.matchFunctions()
	c.matchVariables()
	c.findRenames(ctx)
	for _, a := range c.old.units {
		if a.match == nil && !isInUnknown(a) {
			change := c.old.change(Removed, a)
			change.Old, change.Before = a.f.Index, c.old.textAlone(a)
			changes = append(changes, change)
		}
	}
	for _, b := range c.new.units {
		var change Change
		switch a := b.match; {
		case a == nil && isInUnknown(b):
			continue
		case a == nil:
			change = c.new.change(Added, b)
			change.After = c.new.textAlone(b)
		case a.doubt != "" || b.doubt != "":
			change = c.new.change(Unknown, b)
			change.Old, change.Reason = a.f.Index, cmp.Or(b.doubt, a.doubt)
			if a.f.Failure == "" && b.f.Failure == "" {
				change.Before, change.After = text(a, old.Program.Form, c.renamer(a)), text(b, new.Program.Form, keepName)
			}
		case !c.isSame(a, b, isSameToken):
			change = c.new.change(Changed, b)
			change.Old, change.Before, change.After = a.f.Index, text(a, old.Program.Form, c.renamer(a)), text(b, new.Program.Form, keepName)
			if c.isSame(a, b, c.mayBeSameToken) {
				change.Kind, change.Reason = Unknown, "it differs only in built-in names that are not known; the runtime would tell"
			}
		default:
			continue
		}
		if change.New = b.f.Index; b.match != nil && c.old.packageOf(b.match) == "" {
			change.Package = ""
		}
		changes = append(changes, change)
	}
	// What was added to a package comes after the app's own functions.
	rank := func(c Change) int {
		if c.isOfPackage {
			return len(Kinds) + slices.Index(Kinds, c.Kind)
		}
		return slices.Index(Kinds, c.Kind)
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return rank(a) - rank(b) })
	return changes
}

// isInUnknown reports whether a function without a match may still be on the other side, inside one that was given up.
func isInUnknown(u *unit) bool {
	for u != nil && u.match == nil {
		u = u.parent
	}
	return u != nil && u.match.f.Failure != ""
}

func (v *version) change(kind string, u *unit) Change {
	c := Change{Kind: kind, Name: v.names.Name(u.f.Index), Label: v.names.Label(u.f.Index), Old: -1, New: -1, Package: v.packageOf(u)}
	if module := v.Bundle.ModuleOf(u.f.Index); checkedName(module) != "" {
		if c.isOfPackage = true; c.Package == "" {
			c.Reason = modification(module.Package)
		}
	}
	return c
}

// textAlone is that of a function without a match.
func (v *version) textAlone(u *unit) string {
	if u.parent != nil && u.parent.match == nil && u.part == "" {
		return ""
	}
	return text(u, v.Program.Form, keepName)
}
