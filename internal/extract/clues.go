package extract

import (
	"bytes"
	"encoding/json"
	"iter"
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
	// owner is the cache that it is the text or a part of, if any.
	owner *plan
	// unhidden is the text that the clues are from, if the file has an obfuscated one.
	unhidden []byte
}

// Each pattern that runs over a whole text begins with a plain word, which keeps it quick.
type cluePatterns struct {
	hook, cacheName, computedRequire, ownFolder *regexp.Regexp
	// These match what comes just before a cache's name.
	inRequire, inRead *regexp.Regexp
}

var patterns = sync.OnceValue(func() cluePatterns {
	return cluePatterns{
		hook:            regexp.MustCompile(`extensions\s*\[[^\]\n]{1,60}\]\s*=[^=]`),
		cacheName:       regexp.MustCompile(`\.c?jsc\b`),
		computedRequire: regexp.MustCompile(`require(\(\s*([^\s"')]|["'][^"'\n]*["']\s*[+.])|\s*\))`),
		ownFolder:       regexp.MustCompile(`__dirname\s*([);]|,\s*[{(])`),
		inRequire:       regexp.MustCompile(`(require\(|extensions\[)\s*([\w$.]*(join|resolve)\()?[^()\n;]*$`),
		inRead:          regexp.MustCompile(`(readFile(Sync)?|createReadStream|runBytecodeFile)\(\s*([\w$.]*(join|resolve)\()?[^()\n;]*$`),
	}
})

func isInPackage(name string) bool { return strings.Contains("/"+name, "/node_modules/") }

// firstOf returns where the first of the words that is in a text stands, or -1.
func firstOf(text []byte, words ...string) int {
	for _, word := range words {
		if at := bytes.Index(text, []byte(word)); at >= 0 {
			return at
		}
	}
	return -1
}

func cluesOf(name string, text []byte) clues {
	c, p := clues{path: name, usesBytenode: firstOf(text, "bytenode") >= 0}, patterns()
	mentionsCaches := firstOf(text, ".jsc", ".cjsc") >= 0
	c.hooksRequire = mentionsCaches && p.hook.Match(text)
	if strings.Contains("/"+name, "/node_modules/bytenode/") {
		return c
	}
	if mentionsCaches {
		c.noteCacheNames(text)
	}
	c.loadsListing = firstOf(text, "readdir", "opendir", "globSync", "glob.sync", "glob(") >= 0 && p.computedRequire.Match(text)
	return c
}

func (c *clues) noteCacheNames(text []byte) {
	const lookedBack = 200
	p, readsAt := patterns(), -1
	for _, at := range p.cacheName.FindAllIndex(text, -1) {
		before := text[max(0, at[0]-lookedBack):at[0]]
		if c.namesCacheFile = c.namesCacheFile || !p.inRequire.Match(before); p.inRead.Match(before) {
			readsAt = at[0]
			break
		}
	}
	if readsAt < 0 && c.namesCacheFile && !c.hooksRequire {
		readsAt = firstOf(text, "runBytecodeFile(", "runBytecode(", "cachedData")
	}
	if readsAt >= 0 {
		c.readsCacheAt = 1 + bytes.Count(text[:readsAt], []byte("\n"))
	}
}

// lastParts gives what comes before each quotation mark, as far back as it can be the name of a file or folder.
func lastParts(text []byte) iter.Seq[[]byte] {
	const longest, marks = 100, "\"'`"
	return func(yield func([]byte) bool) {
		for end := bytes.IndexAny(text, marks); end >= 0; end = bytes.IndexAny(text, marks) {
			part := bytes.TrimRight(text[max(0, end-longest):end], `/\*`)
			for _, ending := range []string{"/*.jsc", "/**"} { // of a glob
				part = bytes.TrimSuffix(part, []byte(ending))
			}
			if text = text[end+1:]; !yield(part[bytes.LastIndexAny(part, `/\`)+1:]) {
				return
			}
		}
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
	if !slices.ContainsFunc(o.clues, func(c clues) bool { return c.loadsListing }) {
		return nil
	}
	// Only the parts of the caches' own paths are looked for.
	named, listedByName, listedFromInside := map[string]bool{}, map[string]bool{}, map[string][]*plan{}
	for _, p := range o.written() {
		for part := range strings.SplitSeq(p.name+"/"+stemOf(path.Base(p.name)), "/") {
			named[part] = false
		}
	}
	for _, c := range o.clues {
		if isInPackage(c.path) && !c.isCode() {
			continue
		}
		text := c.unhidden
		if text == nil {
			text, _ = o.root.ReadFile(c.path) // one that is missing has been told of
		}
		for part := range lastParts(text) {
			if _, isWanted := named[string(part)]; isWanted {
				named[string(part)], listedByName[string(part)] = true, listedByName[string(part)] || c.loadsListing
			}
		}
		if c.loadsListing && patterns().ownFolder.Match(text) {
			listedFromInside[path.Dir(c.path)] = append(listedFromInside[path.Dir(c.path)], c.owner)
		}
	}
	listed, entries := map[string]bool{}, map[string]bool{}
	for folder, m := range o.manifests {
		entries[stemOf(path.Join(folder, m.Main))] = m.Main != ""
	}
	for _, p := range o.written() {
		folder, file := path.Dir(p.name), path.Base(p.name)
		isListed := slices.ContainsFunc(listedFromInside[folder], func(lister *plan) bool { return lister != p })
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

// isCode reports whether the script is a cache's own text.
func (c clues) isCode() bool { return c.owner != nil && c.owner.code == c.path }
