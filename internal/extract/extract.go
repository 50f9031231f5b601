// Package extract writes an app to a folder with JavaScript in place of each cache, so that it
// runs from there as it did before.
package extract

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/jscls/jscls/internal/workspace"
)

// Request says what to write where.
type Request struct {
	Folder string
	Roots  []string
	// All is what was found under the roots, and Caches those of them that are to be written.
	All, Caches []workspace.Found
	// Force allows files in the folder to be replaced, but never one of the app's own.
	Force bool
	// CodeOnly leaves out everything but one file for each cache.
	CodeOnly bool
	// WithScripts takes a root that is a plain script for a file of the app.
	WithScripts bool
}

// Output is a folder that is being written to.
type Output struct {
	Request
	// Problems are files that could not be written, and Notes those that got other names. Both are hostile text.
	Problems, Notes []string

	root            *os.Root
	realPath        string
	inputs          []string // the real paths of the roots
	others          []other
	plans           map[workspace.Ref]*plan
	twins           map[workspace.Ref]*plan // of the caches that are also in an asar's .unpacked folder
	manifests       map[string]manifest     // by folder
	linksToCache    bool
	originals       map[[sha256.Size]byte]bool
	originalsFolder string
	restoredMaps    []scriptMap

	mutex sync.Mutex
	tree  *tree
	clues []clues
}

// A plan says where a cache's text goes, and what leads there from the cache's own name.
type plan struct {
	name, code, alias string
	// keepsName says that a file can be written at name, should the app need one there.
	keepsName bool
	// inModules says that a package.json makes the .js files there ES modules.
	inModules           bool
	isWritten, hasParts bool
	// sameAs is the plan of the cache that this one is a link to. Node takes the two for one module.
	sameAs    *plan
	inlineMap []byte
}

// Begin gives every file its path. It fails, before it writes anything, if one of them is taken.
func Begin(request Request) (*Output, error) { return begin(request, hostRules) }

func begin(request Request, r rules) (*Output, error) {
	o := &Output{Request: request, realPath: realPath(request.Folder), tree: newTree(r)}
	o.plans, o.twins = map[workspace.Ref]*plan{}, map[workspace.Ref]*plan{}
	for _, root := range request.Roots {
		o.inputs = append(o.inputs, realPath(root))
	}
	g := gatherer{output: o.realPath, prefixes: prefixesOf(request.Roots), holdsCaches: map[string]bool{}, withCaches: map[string]bool{}}
	if !request.CodeOnly {
		g.gather(request.Roots, request.All, request.WithScripts)
	}
	o.Problems = g.problems
	o.placeOthers(g.others)
	o.manifests = manifestsOf(o.others, r)
	// A cache that is called x.js has the first claim to that name.
	for _, isNamedAsScript := range []bool{true, false} {
		for _, found := range request.Caches {
			if name := g.nameOf(found); isScriptName(name) == isNamedAsScript {
				o.plans[found.Ref] = o.planFor(found, name)
				if twin := unpackedName(name); found.IsUnpacked() && twin != "" && !request.CodeOnly {
					o.twins[found.Ref] = o.planFor(found, twin)
				}
			}
		}
	}
	o.noteLinksToCaches()
	if err := os.MkdirAll(request.Folder, 0o777); err != nil {
		return nil, err
	}
	var err error
	if o.root, err = os.OpenRoot(request.Folder); err != nil {
		return nil, err
	}
	if err := o.checkFree(); err != nil {
		return nil, errors.Join(err, o.root.Close())
	}
	return o, nil
}

func (o *Output) placeOthers(others []other) {
	seen := map[string]bool{}
	for _, file := range others {
		if !seen[file.name] {
			if seen[file.name] = true; file.isFolder {
				file.path = o.tree.folder(o.tree.clean(file.name))
			} else {
				file.path = o.reserve(file.name, o.tree.clean(file.name))
			}
			o.others = append(o.others, file)
		}
	}
}

func (o *Output) noteLinksToCaches() {
	isCache, byPath, links := map[string]bool{}, map[string]*plan{}, map[*plan]string{}
	for _, found := range o.Caches {
		p := o.plans[found.Ref]
		if isCache[p.name] = true; found.Entry != "" || o.CodeOnly {
			continue
		}
		if info, err := os.Lstat(found.Path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			links[p] = realPath(found.Path)
		} else {
			byPath[realPath(found.Path)] = p
		}
	}
	for p, target := range links {
		p.sameAs = byPath[target]
	}
	o.linksToCache = slices.ContainsFunc(o.others, func(file other) bool { return file.link != "" && isCache[o.tree.clean(file.link)] })
}

func (o *Output) problem(format string, args ...any) {
	o.Problems = append(o.Problems, fmt.Sprintf(format, args...))
}

func (o *Output) note(format string, args ...any) {
	o.Notes = append(o.Notes, fmt.Sprintf(format, args...))
}

// reserve tells of a file that cannot have its name, as whatever requires it will not find it.
func (o *Output) reserve(wanted, clean string) string {
	got := o.tree.file(clean)
	if got != path.Clean(strings.TrimLeft(strings.ReplaceAll(wanted, `\`, "/"), "/")) {
		o.note("%s cannot have that name here, and is written as %s", wanted, got)
	}
	return got
}

func isScriptName(name string) bool {
	return slices.Contains([]string{".js", ".cjs", ".mjs"}, strings.ToLower(path.Ext(name)))
}

func (o *Output) inModules(name string) bool {
	for folder := name; folder != "." && path.Base(folder) != "node_modules"; {
		folder = path.Dir(folder)
		if m, hasManifest := o.manifests[folder]; hasManifest {
			return m.Type == "module"
		}
	}
	return false
}

func (o *Output) planFor(found workspace.Found, name string) *plan {
	clean := o.tree.clean(name)
	p := &plan{name: clean, inModules: o.inModules(clean)}
	extension := path.Ext(clean)
	stem, ending := strings.TrimSuffix(clean, extension), ".js"
	if p.inModules {
		ending = ".cjs"
	}
	isTaken := func(ending string) bool { return o.tree.hasFile(stem + ending) }
	switch {
	case isScriptName(clean):
		p.code = o.reserve(name, clean)
		return p
	case !strings.EqualFold(extension, ".jsc") && !strings.EqualFold(extension, ".cjsc"):
		p.code = o.reserve(name+ending, clean+ending)
		return p
	case slices.ContainsFunc([]string{"", ".js", ".json", ".node", ending}, isTaken) || o.tree.has(stem+ending):
		// require("./x") led to that other file, which is often the cache's loader, and still has to.
		p.code = o.reserve(name+ending, clean+ending)
	default:
		p.code = o.reserve(strings.TrimSuffix(name, path.Ext(name))+ending, stem+ending)
	}
	if isAlone := len(o.Roots) == 1 && found.Path == found.Root && found.Entry == ""; o.CodeOnly || isAlone {
		return p
	}
	// In the app's own folder, the cache itself has that name.
	if isThere := realPath(filepath.Join(o.Folder, filepath.FromSlash(clean))) == realPath(found.Path); !isThere && !o.tree.has(clean) {
		p.name, p.keepsName = o.tree.file(clean), true
	}
	if !p.inModules && p.code != clean+ending {
		p.alias = o.tree.file(clean + ending)
	}
	return p
}

func (o *Output) checkFree() error {
	var paths []string
	for _, found := range o.Caches {
		for _, p := range []*plan{o.plans[found.Ref], o.twins[found.Ref]} {
			if p != nil && p.keepsName {
				paths = append(paths, p.name)
			}
			if p != nil {
				paths = append(paths, p.code, p.alias)
			}
		}
	}
	for _, file := range o.others {
		if !file.isFolder && !o.isInPlace(file) {
			paths = append(paths, file.path)
		}
	}
	for _, name := range paths {
		if _, err := o.root.Lstat(filepath.FromSlash(name)); name != "" && err == nil {
			if err := o.checkReplaceable(name); err != nil {
				return fmt.Errorf("%w; nothing was written", err)
			}
		}
	}
	return nil
}

func (o *Output) checkReplaceable(name string) error {
	shown := filepath.Join(o.Folder, filepath.FromSlash(name))
	target := filepath.Join(realPath(filepath.Dir(shown)), filepath.Base(shown))
	for _, input := range o.inputs {
		isOwnFolder := input != o.realPath && workspace.Contains(input, o.realPath)
		if workspace.Contains(input, target) && !isOwnFolder {
			return fmt.Errorf("%s is a file of the app itself, and is never replaced; choose another folder", shown)
		}
	}
	if !o.Force {
		return fmt.Errorf("%s is there already; --force replaces it", shown)
	}
	return nil
}

// isInPlace reports whether the folder is the app's own, so that the file needs no copy.
func (o *Output) isInPlace(file other) bool {
	if file.source == "" {
		return false
	}
	there, err := o.root.Lstat(filepath.FromSlash(file.path))
	if err != nil {
		return false
	}
	source, err := os.Lstat(file.source)
	return err == nil && os.SameFile(there, source)
}

// makeWay makes a path's folders, and removes what is there so that no link is written through.
func (o *Output) makeWay(name string) error {
	local := filepath.FromSlash(name)
	if err := o.root.MkdirAll(filepath.Dir(local), 0o777); err != nil {
		return err
	}
	if _, err := o.root.Lstat(local); err != nil {
		return nil
	}
	if err := o.checkReplaceable(name); err != nil {
		return err
	}
	return o.root.Remove(local)
}

func (o *Output) write(name string, content io.WriterTo, mode fs.FileMode) error {
	if err := o.makeWay(name); err != nil {
		return err
	}
	file, err := o.root.OpenFile(filepath.FromSlash(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = content.WriteTo(file)
	if err = errors.Join(err, file.Close()); err != nil {
		// Part of a file would pass for all of it.
		_ = o.root.Remove(filepath.FromSlash(name))
	}
	return err
}

// Write writes a cache's text, after any Parts of it. It is safe for concurrent use.
func (o *Output) Write(found workspace.Found, isESModule bool, text []byte) error {
	p := o.plans[found.Ref]
	if p.sameAs != nil && !isESModule {
		p.isWritten = true
		return nil
	}
	p.sameAs = nil
	if err := o.writeCode(p, isESModule, text); err != nil {
		return err
	}
	p.inlineMap = inlineMap(text)
	twin := o.twins[found.Ref]
	switch {
	case twin == nil:
		return nil
	case p.hasParts:
		twin.isWritten, twin.hasParts = true, true
		return o.forward(twin.code, p.code)
	default:
		return o.writeCode(twin, isESModule, text)
	}
}

func (o *Output) writeCode(p *plan, isESModule bool, text []byte) error {
	if extension := path.Ext(p.code); isESModule && extension != ".mjs" && !isScriptName(p.name) {
		o.mutex.Lock()
		p.code, p.alias, p.keepsName = o.tree.file(strings.TrimSuffix(p.code, extension)+".mjs"), "", false
		o.mutex.Unlock()
	}
	err := o.writeScript(p.code, text, 0o666, p)
	p.isWritten = err == nil
	return err
}

func (o *Output) writeScript(name string, text []byte, mode fs.FileMode, owner *plan) error {
	if err := o.write(name, bytes.NewReader(text), mode); err != nil {
		return err
	}
	found := cluesOf(name, text)
	found.owner = owner
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.clues = append(o.clues, found)
	return nil
}

// PathOf returns where in the folder a cache's text is. Finish may change that.
func (o *Output) PathOf(found workspace.Found) string { return o.plans[found.Ref].code }

// Others counts the files that Finish has to copy.
func (o *Output) Others() int { return len(o.others) }

// Close lets go of the folder.
func (o *Output) Close() error { return o.root.Close() }
