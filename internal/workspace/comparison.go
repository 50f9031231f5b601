package workspace

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/app/diff"
	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/app/overview"
)

// CompareOptions say what to compare.
type CompareOptions struct {
	// Own leaves out the packages, and Secrets keeps the passwords in URLs.
	Own, Secrets bool
}

// A pair is the two versions of a file. One has no File if it was added or removed.
type pair struct{ old, new Part }

type pairOutcome struct {
	changes  []diff.AppChange
	packages []diff.PackageChange
	isSame   bool
	fatal    error
	failures []modules.Unread
}

type comparer struct {
	old, new *Contents
	isLone   bool
}

// CompareApps compares caches and scripts by function, other text by line, and the rest by digest.
func CompareApps(ctx context.Context, old, new *Contents, options CompareOptions) (*diff.Apps, error) {
	c := &diff.Apps{Unread: slices.Concat(old.Unread, new.Unread)}
	r := comparer{old, new, len(old.Parts) == 1 && len(new.Parts) == 1}
	var same []pair
	mayChangeFacts := false
	size := func(p pair) int64 { return p.old.Size + p.new.Size }
	err := EachOf(ctx, r.pairs(options.Own), size, r.compare, func(p pair, o pairOutcome) error {
		if o.fatal != nil {
			return o.fatal
		}
		c.Changes, c.Packages = append(c.Changes, o.changes...), append(c.Packages, o.packages...)
		if c.Unread = append(c.Unread, o.failures...); o.isSame && p.old.IsCode() && p.old.Package() == "" {
			same = append(same, p)
		}
		isOwn := func(c diff.AppChange) bool { return c.Package == "" }
		mayChangeFacts = mayChangeFacts || (p.old.hasFacts() || p.new.hasFacts()) && slices.ContainsFunc(o.changes, isOwn)
		return nil
	})
	if err != nil {
		return nil, err
	}
	c.Changes = slices.DeleteFunc(c.Changes, func(c diff.AppChange) bool { return options.Own && c.Package != "" })
	slices.SortStableFunc(c.Changes, func(a, b diff.AppChange) int { return cmp.Compare(a.Package, b.Package) })
	if c.CountPackages(); !options.Secrets {
		c.Mask()
	}
	// With a part missing, its facts would seem to have come or gone.
	if len(c.Unread) == 0 && mayChangeFacts {
		c.Facts, err = r.facts(ctx, same, options)
	}
	return c, err
}

func (r comparer) pairs(isOwnOnly bool) (pairs []pair) {
	names := func(c *Contents) (names []string) {
		for _, p := range c.Parts {
			names = append(names, p.Name)
		}
		return names
	}
	for _, indexes := range diff.Pairs(names(r.old), names(r.new)) {
		var p pair
		if indexes.Old >= 0 {
			p.old = r.old.Parts[indexes.Old]
		}
		if indexes.New >= 0 {
			p.new = r.new.Parts[indexes.New]
		}
		if !isOwnOnly || p.file().Package() == "" {
			pairs = append(pairs, p)
		}
	}
	return pairs
}

func (p Part) hasFacts() bool { return p.File != nil && (p.IsCode() || p.isPage()) }

func (p pair) file() *modules.File { return cmp.Or(p.new.File, p.old.File) }

func (r comparer) compare(ctx context.Context, p pair) (o pairOutcome) {
	var data [2][]byte
	isCode := true
	for i, part := range []Part{p.old, p.new} {
		if part.File == nil {
			// It may be among what could not be listed.
			if len([]*Contents{r.old, r.new}[i].Unread) > 0 {
				o.changes = []diff.AppChange{r.fileChange(p, diff.Change{Kind: diff.Unknown, Reason: "one side could not be read whole"})}
				return o
			}
			continue
		}
		if part.isDamaged() {
			o.changes = []diff.AppChange{r.fileChange(p, diff.Change{Kind: diff.Unknown, Reason: "one side is damaged"})}
			return o
		}
		var err error
		if data[i], err = part.Read(); err != nil {
			o.failures = append(o.failures, part.Failure(err))
		}
		isCode = isCode && part.IsCode()
	}
	hasBoth := p.old.File != nil && p.new.File != nil
	if hasBoth && p.old.Name != p.new.Name && !r.isLone {
		o.changes = append(o.changes, r.fileChange(p, diff.Change{Kind: diff.Changed, Reason: "renamed from " + p.old.Name}))
	}
	if o.isSame = hasBoth && bytes.Equal(data[0], data[1]); o.isSame || o.failures != nil {
		return o
	}
	if isCode {
		failures := r.compareCode(ctx, p, &o)
		// A script that cannot be parsed is still text.
		if isText := p.file().IsScript && (!hasBoth || p.old.IsScript); failures == nil || !isText {
			o.failures = failures
			return o
		}
	}
	o.changes = append(o.changes, r.fileChange(p, diff.Files(data[0], data[1], p.old.File != nil, p.new.File != nil)))
	if name := p.file().Package(); name != "" && strings.HasSuffix(p.file().Name, "node_modules/"+name+"/package.json") {
		o.packages = append(o.packages, diff.PackageChange{Name: name, Old: installedVersion(p.old), New: installedVersion(p.new)})
	}
	return o
}

func installedVersion(p Part) []string {
	if p.File == nil {
		return nil
	}
	m, _ := p.manifest()
	return []string{cmp.Or(m.Version, diff.UnknownVersion)}
}

func (r comparer) change(p pair, found diff.Change) diff.AppChange {
	c := diff.AppChange{Change: found}
	if !r.isLone {
		c.Path = p.file().Name
	}
	return c
}

func (r comparer) fileChange(p pair, found diff.Change) diff.AppChange {
	found.Name, found.Label, found.Old, found.New = p.file().Name, p.file().Name, -1, -1
	c := r.change(p, found)
	if c.IsFile, c.Package = true, p.file().Package(); p.old.File != nil {
		c.OldAt = modules.PlaceOfFile(p.old.File)
	}
	if p.new.File != nil {
		c.NewAt = modules.PlaceOfFile(p.new.File)
	}
	return c
}

func (r comparer) compareCode(ctx context.Context, p pair, o *pairOutcome) (failures []modules.Unread) {
	var codes [2]*modules.Code
	for i, part := range []Part{p.old, p.new} {
		if part.File == nil {
			continue
		}
		contents := []*Contents{r.old, r.new}[i]
		code, err := contents.Code(ctx, part)
		if _, isFatal := errors.AsType[FatalError](err); isFatal {
			o.fatal = err
			return nil
		} else if err != nil {
			failures = append(failures, part.Failure(err))
		} else if codes[i] = code; part.Package() == "" {
			contents.kept.Store(part.File, code)
		}
	}
	if failures != nil {
		return failures
	}
	isDamaged := func(code *modules.Code) bool {
		return code != nil && code.Cache != nil && len(code.Cache.Problems()) > 0
	}
	for _, found := range diff.Caches(ctx, diff.SideOf(codes[0]), diff.SideOf(codes[1])) {
		if found.Kind == diff.Added && isDamaged(codes[0]) || found.Kind == diff.Removed && isDamaged(codes[1]) {
			found.Kind, found.Reason = diff.Unknown, "it may be in the damaged part of the other side"
		}
		c := r.change(p, found)
		c.OldAt, c.NewAt = placeIn(codes[0], &c.Old), placeIn(codes[1], &c.New)
		c.Package = cmp.Or(p.file().Package(), found.Package)
		o.changes = append(o.changes, c)
	}
	o.packages, o.fatal = diff.Packages(codes[0], codes[1]), ctx.Err()
	return nil
}

// placeIn also takes away the index of a script's function, which no view has.
func placeIn(code *modules.Code, function *int) (at modules.Place) {
	if *function >= 0 {
		if at = code.PlaceOfFunction(*function); code.Cache == nil {
			*function = -1
		}
	}
	return at
}

func (r comparer) facts(ctx context.Context, same []pair, options CompareOptions) ([]diff.FactChange, error) {
	before, err := r.old.App(ctx, false)
	if err != nil {
		return nil, err
	}
	read := map[*modules.File]*modules.Code{}
	for _, code := range before.Code {
		read[code.File] = code
	}
	for _, p := range same {
		if code := read[p.old.File]; code != nil {
			r.new.kept.Store(p.new.File, &modules.Code{File: p.new.File, Program: code.Program, Cache: code.Cache})
		}
	}
	after, err := r.new.App(ctx, false)
	if err != nil {
		return nil, err
	}
	wanted := overview.Options{Own: true, Secrets: true}
	old, oldFailure := overview.Facts(ctx, before, wanted)
	new, newFailure := overview.Facts(ctx, after, wanted)
	changes := diff.Facts(old, new)
	for i := range changes {
		if !options.Secrets {
			changes[i].Mask()
		}
	}
	return changes, cmp.Or(oldFailure, newFailure)
}
