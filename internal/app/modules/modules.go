// Package modules makes one program of an app: its caches, the modules of its bundles and its plain scripts.
package modules

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/jscls/jscls/internal/app/place"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/program"
	"github.com/jscls/jscls/internal/program/notes"
	"github.com/jscls/jscls/internal/restore/bundle"
	"github.com/jscls/jscls/internal/verify"
)

// File says which file of an app something is in. Its texts are hostile.
type File struct {
	// Path is on disk, and Entry is the file's name inside that, or "".
	Path, Entry string
	// Name is its place in the app, with slashes.
	Name     string
	IsScript bool
}

// Package names the package whose folder in node_modules holds the file, or is "".
func (f *File) Package() string {
	const folder = "/node_modules/"
	name := "/" + f.Name
	at := strings.LastIndex(name, folder)
	if at < 0 {
		return ""
	}
	parts := strings.Split(name[at+len(folder):], "/")
	if strings.HasPrefix(parts[0], "@") && len(parts) > 2 {
		return parts[0] + "/" + parts[1]
	}
	if len(parts) == 1 {
		return ""
	}
	return parts[0]
}

// Code is a cache or a script, with its JavaScript.
type Code struct {
	*File
	Program *program.Program
	// Cache and Notes are nil for a script.
	Cache *load.Cache
	Notes *notes.Set

	naming  sync.Once
	names   place.Names
	printer *printer.Printer
}

// Bundle is nil unless the code is one.
func (c *Code) Bundle() *bundle.Bundle {
	if c.Program.Restored == nil {
		return nil
	}
	return c.Program.Restored.Bundle
}

// Unread is a file, or a part of one, of which an answer knows nothing.
type Unread struct {
	At Place
	// Reason is hostile.
	Reason string
	// IsFault is false for what is never read, such as a native addon.
	IsFault bool
}

func (u Unread) Error() string {
	if u.At.File.Entry != "" {
		return u.At.File.Path + "/" + u.At.File.Entry + ": " + u.Reason
	}
	return u.At.File.Path + ": " + u.Reason
}

// App is the code that is analysed together.
type App struct {
	Code  []*Code
	Pages []Page
	// Data are the JSON files and native addons, which can be required.
	Data   []*File
	Unread []Unread
	// Electron is the major version that the app is made for, or 0.
	Electron int
	// Installed reads each package of node_modules as an app of its own, so that only one is in memory at a time.
	Installed []func(context.Context) (*App, error)
}

// Doubt is why a function's JavaScript is missing or may be wrong.
type Doubt struct {
	// Reason is hostile.
	Reason string
	// IsFault is false if it is only unverified.
	IsFault bool
}

// Doubts has them by function.
func (c *Code) Doubts() map[int]Doubt {
	doubts := map[int]Doubt{}
	for function, verdict := range c.Program.Verdicts {
		if verdict.Status == verify.Unverified {
			doubts[function] = Doubt{"it is not verified: " + verdict.Reason, false}
		}
	}
	for _, f := range c.Program.Marked {
		doubts[f.Index] = Doubt{"its JavaScript may be wrong: " + f.Warning, true}
	}
	for _, f := range c.Program.GivenUp {
		doubts[f.Index] = Doubt{"it could not be decompiled: " + f.Failure, true}
	}
	return doubts
}

// Flaws lists the parts of the code that are missing from its JavaScript, or may be wrong there.
func (c *Code) Flaws() (flaws []Unread) {
	doubts := c.Doubts()
	for _, function := range slices.Sorted(maps.Keys(doubts)) {
		flaws = append(flaws, Unread{c.PlaceOfFunction(function), doubts[function].Reason, doubts[function].IsFault})
	}
	if c.Program.Restored != nil {
		for _, remains := range c.Program.Restored.Remains {
			flaws = append(flaws, Unread{PlaceOfFile(c.File), "not undone: " + remains, false})
		}
	}
	if c.Cache != nil && len(c.Cache.Problems()) > 0 {
		flaws = append(flaws, Unread{PlaceOfFile(c.File), "it is damaged, or only partly decoded", true})
	}
	return flaws
}
