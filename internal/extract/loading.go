package extract

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/cache/container"
)

// Most apps only require their caches, and Node takes require("./x.jsc") to x.jsc.js if there is no x.jsc.
// An app that looks at the files themselves gets a file at each cache's own name instead. That holds
// JavaScript, so one line is added to the app's loaders, lest they take it for a cache.

const forwardingText = `// ` + container.OwnMark + `: a require of the cache by its full name ends here.
// Being forgotten at once lets modules that require each other see the real exports.
delete require.cache[__filename];
module.exports = require(%s);
`

const guardText = `/* ` + container.OwnMark + `: this folder's .jsc files hold JavaScript. */ ` +
	`for (const ending of [".jsc", ".cjsc"]) Object.defineProperty(require("module")._extensions, ending, { configurable: true, enumerable: true, ` +
	`get: () => (module, file) => module._compile(require("fs").readFileSync(file, "utf8"), file), set() {} });` + "\n"

// prologue matches what has to stay at the start of a script: a BOM, a shebang and directives.
var prologue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\x{FEFF}?(#!.*\n)?((\s|//.*\n|/\*(?s:.*?)\*/)*("use \w+"|'use \w+')(;[ \t]*\r?\n?|\r?\n))*`)
})

func (o *Output) forward(from, to string) error {
	target := safetext.AppendQuoted(nil, []byte(Specifier(from, to)))
	return o.write(from, strings.NewReader(fmt.Sprintf(forwardingText, target)), 0o666)
}

// written returns the plans of the caches that have a text, in the order of their names.
func (o *Output) written() []*plan {
	plans := slices.Concat(slices.Collect(maps.Values(o.plans)), slices.Collect(maps.Values(o.twins)))
	plans = slices.DeleteFunc(plans, func(p *plan) bool { return !p.isWritten })
	slices.SortFunc(plans, func(a, b *plan) int { return cmp.Compare(a.code, b.code) })
	return plans
}

// connect leads every way in which the app reached a cache to that cache's text.
func (o *Output) connect() {
	slices.SortFunc(o.clues, func(a, b clues) int { return cmp.Compare(a.path, b.path) })
	plans := o.written()
	var listed map[string]bool
	canKeepNames := slices.ContainsFunc(plans, func(p *plan) bool { return p.keepsName })
	if canKeepNames {
		listed = o.listedFolders()
	}
	keepsNames := canKeepNames && (len(listed) > 0 || o.needsFileNames(plans))
	if keepsNames {
		o.guardLoaders()
	}
	// A link comes after its target, which may yet be renamed.
	isLink := func(p *plan) bool { return p.sameAs != nil }
	isTarget := func(p *plan) bool { return p.sameAs == nil }
	for _, p := range append(slices.DeleteFunc(slices.Clone(plans), isLink), slices.DeleteFunc(plans, isTarget)...) {
		var err error
		if isLink(p) {
			err = o.forward(p.code, p.sameAs.code)
		}
		switch {
		case err != nil:
		case p.keepsName && listed[path.Dir(p.name)]:
			err = o.giveOwnName(p)
		case p.keepsName && keepsNames:
			err = o.forward(p.name, p.code)
		case p.alias != "":
			err = o.forward(p.alias, p.code)
		}
		if err != nil {
			o.problem("%s could not be written: %v", p.name, err)
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(listed)) {
		o.note("the app seems to load what it lists in %s, so each cache there keeps its name, and holds JavaScript", folder)
	}
	for _, c := range o.clues {
		if c.readsCacheAt > 0 && canKeepNames {
			o.problem("%s:%d reads a cache's bytes itself, and will not work until it is changed to require that file", c.path, c.readsCacheAt)
		}
	}
}

func (o *Output) needsFileNames(plans []*plan) bool {
	return o.linksToCache ||
		slices.ContainsFunc(plans, func(p *plan) bool { return p.keepsName && p.inModules }) ||
		slices.ContainsFunc(o.clues, func(c clues) bool { return c.namesCacheFile }) ||
		slices.ContainsFunc(slices.Collect(maps.Values(o.manifests)), manifest.namesCacheFile)
}

// giveOwnName leaves one file for the cache, so that a listing of its folder is as it was.
func (o *Output) giveOwnName(p *plan) error {
	if p.hasParts {
		o.problem("the app seems to load what it lists in %s, and will find more files there than it had", path.Dir(p.name))
		return o.forward(p.name, p.code)
	}
	err := o.makeWay(p.name)
	if err == nil {
		err = o.root.Rename(filepath.FromSlash(p.code), filepath.FromSlash(p.name))
	}
	if err == nil {
		p.code = p.name
	}
	return err
}

// guardLoaders also guards the caches' texts, which may be run without the loader.
func (o *Output) guardLoaders() {
	for i := range o.clues {
		c := &o.clues[i]
		isLoader := c.hooksRequire || !isInPackage(c.path) && (c.usesBytenode || c.loadsListing || c.namesCacheFile)
		isESModule := path.Ext(c.path) == ".mjs" || path.Ext(c.path) == ".js" && o.inModules(c.path)
		switch {
		case isESModule && c.hooksRequire:
			o.problem("%s loads .jsc files as caches, and will not work until that is taken out of it", c.path)
		case isESModule || !isLoader && !c.isCode():
		default:
			if err := o.guard(c); err != nil {
				o.problem("%s could not be written: %v", c.path, err)
			} else if !c.isCode() {
				o.note("%s has one line added, which has .jsc files loaded as JavaScript", c.path)
			}
		}
	}
}

func (o *Output) guard(c *clues) error {
	name := filepath.FromSlash(c.path)
	text, err := o.root.ReadFile(name)
	if err != nil {
		return err
	}
	at := len(prologue().Find(text))
	if c.readsCacheAt > bytes.Count(text[:at], []byte("\n")) {
		c.readsCacheAt++
	}
	return o.root.WriteFile(name, slices.Concat(text[:at], []byte(guardText), text[at:]), 0o666)
}
