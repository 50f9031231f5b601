package extract

import (
	"bytes"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Clues are what one script shows of how the app finds its caches. They come from its text, and err
// towards seeing too much: that costs a file its usual name, where too little would break the app.
type clues struct {
	path string
	// hooksRequire says that it teaches require to load caches, and usesBytenode that it has bytenode do so.
	hooksRequire, usesBytenode bool
	// namesCacheFile says that a cache's name is in it other than as the argument of a require.
	namesCacheFile bool
	// loadsListing says that it both lists a folder and requires a name that is computed.
	loadsListing bool
	// readsCacheAt is the line, from 1, on which it takes a cache's bytes for itself.
	readsCacheAt int
	// names are the last parts of its strings, of which a path is made. Its own folder is ".".
	names map[string]bool
}

type cluePatterns struct {
	hook, cacheName, plainRequire, listing, computedRequire, readsCache, runsCache, lastPart, ownFolder *regexp.Regexp
}

var patterns = sync.OnceValue(func() cluePatterns {
	const quote, cacheEnding = "[\"'`]", `\.c?jsc`
	return cluePatterns{
		hook:            regexp.MustCompile(`extensions\s*\[[^\]\n]{1,60}\]\s*=[^=]`),
		cacheName:       regexp.MustCompile(cacheEnding + `\b`),
		plainRequire:    regexp.MustCompile(`(require\(|extensions\[)\s*([\w$.]*(join|resolve)\()?[^()\n;]*$`),
		listing:         regexp.MustCompile(`readdir|opendir|globSync|glob\.sync|glob\(`),
		computedRequire: regexp.MustCompile(`require(\(\s*([^\s"')]|["'][^"'\n]*["']\s*[+.])|\s*\))`),
		readsCache:      regexp.MustCompile(`(readFile(Sync)?|createReadStream|runBytecodeFile)\([^;\n]{0,200}` + cacheEnding + quote),
		runsCache:       regexp.MustCompile(`runBytecode(File)?\(|cachedData\b`),
		lastPart:        regexp.MustCompile("[\"'`/\\\\]([\\pL\\pN_.@ -]{1,100})[/\\\\*]*(?:\\.c?jsc)?" + quote),
		ownFolder:       regexp.MustCompile(`__dirname\s*[);]|__dirname,\s*[{(]`),
	}
})

func isInPackage(name string) bool { return strings.Contains("/"+name, "/node_modules/") }

func cluesOf(name string, text []byte, wantsNames bool) clues {
	has := func(word string) bool { return bytes.Contains(text, []byte(word)) }
	c, p := clues{path: name, usesBytenode: has("bytenode")}, patterns()
	mentionsCaches := has(".jsc") || has(".cjsc")
	c.hooksRequire = mentionsCaches && p.hook.Match(text)
	if strings.Contains("/"+name, "/node_modules/bytenode/") {
		return c
	}
	if mentionsCaches {
		c.noteCacheNames(text)
	}
	c.loadsListing = (has("readdir") || has("opendir") || has("glob")) && p.listing.Match(text) && p.computedRequire.Match(text)
	if wantsNames {
		c.names = map[string]bool{".": p.ownFolder.Match(text)}
		for _, match := range p.lastPart.FindAllSubmatch(text, -1) {
			c.names[string(match[1])] = true
		}
	}
	return c
}

func (c *clues) noteCacheNames(text []byte) {
	const lookedBack = 300
	p := patterns()
	for _, at := range p.cacheName.FindAllIndex(text, -1) {
		if !p.plainRequire.Match(text[max(0, at[0]-lookedBack):at[0]]) {
			c.namesCacheFile = true
			break
		}
	}
	at := p.readsCache.FindIndex(text)
	if at == nil && c.namesCacheFile && !c.hooksRequire {
		at = p.runsCache.FindIndex(text)
	}
	if at != nil {
		c.readsCacheAt = 1 + bytes.Count(text[:at[0]], []byte("\n"))
	}
}

// A manifest is what a package.json says of the files beside it.
type manifest struct {
	Type, Main            string
	Exports, Imports, Bin json.RawMessage
}

func manifestOf(text []byte) (m manifest) {
	// Node refuses a package whose manifest cannot be read, whatever is written for it.
	_ = json.Unmarshal(withoutBOM(text), &m)
	return m
}

func withoutBOM(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\uFEFF")) }

// namesCacheFile reports whether a cache is among the paths to which Node adds no ending.
func (m manifest) namesCacheFile() bool {
	return patterns().cacheName.Match(bytes.Join([][]byte{m.Exports, m.Imports, m.Bin}, nil))
}

// listedFolders returns the folders whose caches the app loads by listing them.
func (o *Output) listedFolders() map[string]bool {
	if !o.loadsAnyListing() {
		return nil
	}
	named, listedByName, listedFromInside := map[string]bool{}, map[string]bool{}, map[string][]string{}
	for _, script := range o.scriptsToReread() {
		text, _ := o.root.ReadFile(script) // one that is missing has been told of
		c := cluesOf(script, text, true)
		for name := range c.names {
			named[name], listedByName[name] = true, listedByName[name] || c.loadsListing
		}
		if c.loadsListing && c.names["."] {
			listedFromInside[path.Dir(script)] = append(listedFromInside[path.Dir(script)], script)
		}
	}
	listed, entries := map[string]bool{}, map[string]bool{}
	for folder, m := range o.manifests {
		entries[stemOf(path.Join(folder, m.Main))] = m.Main != ""
	}
	for _, p := range o.written() {
		folder, file := path.Dir(p.name), path.Base(p.name)
		isListed := slices.ContainsFunc(listedFromInside[folder], func(lister string) bool { return lister != p.code })
		// A cache that nothing names may also be reached from a folder above, or by a library's listing.
		isUnnamed := !named[file] && !named[stemOf(file)] && !strings.HasPrefix(file, "index.")
		for above := folder; above != "." && isUnnamed; above = path.Dir(above) {
			isListed = isListed || named[path.Base(above)] || above != folder && len(listedFromInside[above]) > 0
		}
		if isListed = isListed || folder != "." && listedByName[path.Base(folder)]; isListed && p.keepsName && !entries[stemOf(p.name)] {
			listed[folder] = true
		}
	}
	return listed
}

func stemOf(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func (o *Output) loadsAnyListing() bool {
	for _, c := range o.clues {
		if c.loadsListing {
			return true
		}
	}
	return false
}

// scriptsToReread are the app's own, and those of packages with caches.
func (o *Output) scriptsToReread() (paths []string) {
	for _, c := range o.clues {
		if !isInPackage(c.path) || o.isCode[c.path] {
			paths = append(paths, c.path)
		}
	}
	return paths
}
