package workspace

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/base/lazy"
	"github.com/jscls/jscls/internal/cache/container"
	"github.com/jscls/jscls/internal/js/parse"
	"github.com/jscls/jscls/internal/program"
)

// Part is one file of an app.
type Part struct {
	*modules.File
	Size int64

	cache *Found
	other AppFile
}

// IsCode reports whether the part is a cache or a script.
func (p Part) IsCode() bool { return p.cache != nil || p.IsScript }

func (p Part) isDamaged() bool {
	return p.other.other.IsDamaged || p.cache != nil && len(p.cache.EntryProblems()) > 0
}

// Read returns its bytes.
func (p Part) Read() ([]byte, error) {
	if p.cache != nil {
		return p.cache.Read()
	}
	return p.other.Read()
}

// Contents are the files of an app, of which nothing has been decoded yet.
type Contents struct {
	// Parts has the caches first.
	Parts []Part
	// Unread is what could not be looked into.
	Unread []modules.Unread
	// ReadCache gives a cache its restored JavaScript, and Options are for a script's. ReadCache is called on several
	// goroutines.
	ReadCache func(context.Context, Found) (*modules.Code, error)
	Options   program.Options

	kept sync.Map // *modules.Code by *modules.File
}

// ContentsOf lists what Find found, and all other files under some paths.
func ContentsOf(ctx context.Context, found []Found, paths []string) *Contents {
	c, told, listed := &Contents{}, map[string]bool{}, map[Ref]bool{}
	tell := func(path, message string) {
		if !told[message] {
			told[message] = true
			at := modules.PlaceOfFile(&modules.File{Path: path})
			c.Unread = append(c.Unread, modules.Unread{At: at, Reason: strings.TrimPrefix(message, path+": "), IsFault: true})
		}
	}
	for i, f := range found {
		if f.Err == nil {
			file := &modules.File{Path: f.Path, Entry: f.Entry, Name: f.NameInApp()}
			c.Parts, listed[f.Ref] = append(c.Parts, Part{File: file, Size: f.Size, cache: &found[i]}), true
		}
		for _, problem := range f.Unread() {
			tell(f.Path, f.Path+": "+problem)
		}
	}
	files, unread := Files(ctx, paths)
	hasScripts := map[string]bool{}
	for _, f := range files {
		if !listed[f.Ref] {
			file := &modules.File{Path: f.Path, Entry: f.Entry, Name: f.NameInApp, IsScript: parse.IsScriptName(f.Name)}
			c.Parts, listed[f.Ref] = append(c.Parts, Part{File: file, Size: f.Size, other: f}), file.IsScript
			hasScripts[f.Path] = hasScripts[f.Path] || file.IsScript
		}
	}
	for _, f := range found {
		isOfScripts := hasScripts[f.Path] && errors.Is(f.Err, container.ErrNoCache)
		if f.Err != nil && !listed[f.Ref] && !isOfScripts && !errors.Is(f.Err, ErrLinkLoop) {
			tell(f.Path, f.Err.Error())
		}
	}
	for _, message := range unread {
		path, _, _ := strings.Cut(message, ": ")
		tell(path, message)
	}
	return c
}

// Code reads a part that IsCode.
func (c *Contents) Code(ctx context.Context, p Part) (code *modules.Code, err error) {
	if kept, isKept := c.kept.Load(p.File); isKept {
		return kept.(*modules.Code), nil
	}
	defer func() {
		// One file must not cost the answer about all others.
		if fault := recover(); fault != nil {
			code, err = nil, fmt.Errorf("reading it failed, which is a fault of jscls: %v", fault)
		}
	}()
	if p.cache != nil {
		if code, err = c.ReadCache(ctx, *p.cache); err == nil {
			code.File = p.File
		}
		return code, err
	}
	source, err := p.Read()
	if err != nil {
		return nil, err
	}
	script, err := program.Parse(p.Name, source)
	if err != nil {
		return nil, fmt.Errorf("it could not be parsed: %w", err)
	}
	return &modules.Code{File: p.File, Program: script}, script.Restore(ctx, c.Options)
}

// Failure is the Unread of a part that Code failed on.
func (p Part) Failure(err error) modules.Unread {
	return modules.Unread{At: modules.PlaceOfFile(p.File), Reason: strings.TrimPrefix(err.Error(), p.Path+": "), IsFault: true}
}

const inAnotherLanguage = "source that is not JavaScript"

// neverRead has the files that can hold code of other kinds, by extension.
var neverRead = map[string]string{
	".node": "a native addon", ".wasm": "WebAssembly",
	".ts": inAnotherLanguage, ".mts": inAnotherLanguage, ".cts": inAnotherLanguage, ".tsx": inAnotherLanguage,
	".jsx": inAnotherLanguage, ".vue": inAnotherLanguage, ".svelte": inAnotherLanguage, ".coffee": inAnotherLanguage,
}

func (p Part) extension() string { return strings.ToLower(path.Ext(p.Name)) }

func (p Part) isPage() bool {
	return !p.IsCode() && (p.extension() == ".html" || p.extension() == ".htm")
}

func (p Part) page() (modules.Page, error) {
	text, err := p.Read()
	return modules.ReadPage(p.File, text), err
}

// passed is the Unread of a part that holds code of another kind.
func (p Part) passed() (modules.Unread, bool) {
	reason := neverRead[p.extension()]
	switch {
	case p.isPage():
		if page, err := p.page(); err != nil {
			return p.Failure(err), true
		} else if page.HasScripts {
			reason = "a page, whose own scripts are not read"
		}
	case reason == inAnotherLanguage && (p.Package() != "" || strings.Contains(path.Base(p.Name), ".d.")):
		// Packages ship their sources and types beside the JavaScript that is made from them.
		reason = ""
	}
	return modules.Unread{At: modules.PlaceOfFile(p.File), Reason: reason}, reason != ""
}

// App reads the app's own code. Its packages wait until they are asked about; withPackages false leaves them out.
func (c *Contents) App(ctx context.Context, withPackages bool) (*modules.App, error) {
	byPackage := map[string][]Part{}
	var folders []string
	for _, p := range c.Parts {
		folder := ""
		if name := p.Package(); name != "" {
			folder = p.Name[:strings.LastIndex(p.Name, "node_modules/")] + name
		}
		if byPackage[folder] = append(byPackage[folder], p); len(byPackage[folder]) == 1 && folder != "" {
			folders = append(folders, folder)
		}
	}
	app, err := c.read(ctx, byPackage[""])
	if err != nil {
		return nil, err
	}
	app.Unread, app.Electron = slices.Concat(c.Unread, app.Unread), electronOf(app, byPackage[""])
	for _, folder := range folders {
		if withPackages {
			app.Installed = append(app.Installed, func(ctx context.Context) (*modules.App, error) { return c.read(ctx, byPackage[folder]) })
		}
	}
	return app, nil
}

func (c *Contents) read(ctx context.Context, parts []Part) (*modules.App, error) {
	app := &modules.App{}
	for _, p := range parts {
		if p.isPage() {
			page, _ := p.page() // EachCode tells of one that cannot be read
			app.Pages = append(app.Pages, page)
		} else if p.extension() == ".json" || p.extension() == ".node" {
			app.Data = append(app.Data, p.File)
		}
	}
	err := EachCode(ctx, c, parts, func(code *modules.Code) *modules.Code { return code },
		func(code *modules.Code) error {
			app.Code = append(app.Code, code)
			return nil
		}, func(u modules.Unread) { app.Unread = append(app.Unread, u) })
	return app, err
}

// EachCode is Each for the caches and scripts among some parts. It tells miss of those that it cannot read, and of the
// files with code of another kind.
func EachCode[T any](ctx context.Context, c *Contents, parts []Part, work func(*modules.Code) T, emit func(T) error, miss func(modules.Unread)) error {
	type result struct {
		value T
		err   error
	}
	var codes []Part
	for _, p := range parts {
		if p.IsCode() {
			codes = append(codes, p)
		} else if unread, isPassed := p.passed(); isPassed {
			miss(unread)
		}
	}
	return EachOf(ctx, codes, func(p Part) int64 { return p.Size }, func(ctx context.Context, p Part) (r result) {
		code, err := c.Code(ctx, p)
		if r.err = err; err == nil {
			r.value = work(code)
		}
		return r
	}, func(p Part, r result) error {
		if _, isFatal := errors.AsType[FatalError](r.err); isFatal {
			return r.err
		}
		if r.err != nil {
			miss(p.Failure(r.err))
			return nil
		}
		return emit(r.value)
	})
}

// FatalError is one of ReadCache that ends the work, since it is not about one cache.
type FatalError struct{ Err error }

func (e FatalError) Error() string { return e.Err.Error() }

// manifest is what matters of a package.json.
type manifest struct {
	Version                       string
	Dependencies, DevDependencies map[string]string
}

func (p Part) manifest() (m manifest, isOne bool) {
	if path.Base(p.Name) != "package.json" {
		return m, false
	}
	text, err := p.Read()
	return m, err == nil && json.Unmarshal([]byte(strings.TrimPrefix(string(text), "\ufeff")), &m) == nil
}

var firstNumber = lazy.Regexp(`\d+`)

// electronOf goes by the V8 that made a cache, or else by the app's manifest.
func electronOf(app *modules.App, parts []Part) int {
	version := ""
	for _, code := range app.Code {
		if code.Cache != nil && version == "" {
			if node, electron := code.Cache.Releases(); len(electron) > 0 && len(node) == 0 {
				version = electron[0]
			}
		}
	}
	for _, p := range parts {
		if m, isOne := p.manifest(); isOne {
			version = cmp.Or(version, m.DevDependencies["electron"], m.Dependencies["electron"])
		}
	}
	major, _ := strconv.Atoi(firstNumber().FindString(version)) // 0 stands for not known
	return major
}
