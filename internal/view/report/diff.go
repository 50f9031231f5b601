package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/jscls/jscls/internal/app/diff"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/view/listing"
)

// Change is a function that differs between two caches.
type Change struct {
	Change    string        `json:"change"`
	Name      safetext.JSON `json:"name"`
	Label     safetext.JSON `json:"label"`
	OldObject *int32        `json:"oldObject,omitempty"`
	NewObject *int32        `json:"newObject,omitempty"`
	Reason    safetext.JSON `json:"reason,omitempty"`
	Diff      safetext.JSON `json:"diff,omitempty"`
	Origin                  // the new cache, or the old one of a function that was removed
}

// Changes compares two subjects that have their JavaScript. One is nil if the cache was added or removed.
func Changes(old, new *Subject) (changes []Change) {
	side := func(s *Subject) diff.Side {
		if s == nil {
			return diff.Side{}
		}
		return diff.Side{Cache: s.Cache.Cache, Program: s.JS.Program}
	}
	for _, found := range diff.Caches(side(old), side(new)) {
		change := Change{Change: found.Kind, Reason: safetext.JSON(found.Reason)}
		describe := func(s *Subject, function int) (object *int32, title string) {
			if function < 0 {
				return nil, "/dev/null"
			}
			number := s.Functions[function].Object
			change.Name, change.Label, change.Origin = safetext.JSON(s.Name(function)), safetext.JSON(s.Label(function)), s.Origin
			return &number, fmt.Sprintf("%s: %s #%d", s.Origin, safetext.Line(s.Label(function)), number)
		}
		var oldTitle, newTitle string
		change.OldObject, oldTitle = describe(old, found.Old)
		change.NewObject, newTitle = describe(new, found.New)
		change.Diff = safetext.JSON(found.Unified(oldTitle, newTitle))
		changes = append(changes, change)
	}
	return changes
}

// ChangeList writes a line for each change.
func ChangeList(w io.Writer, changes []Change) error {
	for _, change := range changes {
		reason := ""
		if len(change.Reason) > 0 {
			reason = " (" + string(change.Reason) + ")"
		}
		if _, err := fmt.Fprintf(w, "%-8s %s%s\n", change.Change, change.prefix(), safetext.Line(string(change.Label)+reason)); err != nil {
			return err
		}
	}
	return nil
}

var diffColours = map[byte]string{'+': "32", '-': "31", '@': ansiColours[listing.Type]}

// ChangeTexts writes each change as a unified diff.
func ChangeTexts(w io.Writer, changes []Change, colour bool) error {
	for _, change := range changes {
		if len(change.Diff) == 0 {
			continue
		}
		text := []byte{'\n'}
		for line := range strings.Lines(string(change.Diff)) {
			if code := diffColours[line[0]]; colour && code != "" {
				text = append(appendColoured(text, code, []byte(strings.TrimSuffix(line, "\n"))), '\n')
			} else {
				text = append(text, line...)
			}
		}
		if _, err := w.Write(text); err != nil {
			return err
		}
	}
	return nil
}
