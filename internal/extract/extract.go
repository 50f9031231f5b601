// Package extract writes an app to a folder with JavaScript in place of each cache, so that it
// runs from there as it did before. No text of the app is changed for that: Node takes
// require("./x.jsc") to x.jsc.js if there is no x.jsc, and require("./x") to x.js.
package extract

import (
	"bytes"
	"cmp"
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

	"github.com/jscls/jscls/internal/base/safetext"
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
}

// Output is a folder that is being written to.
type Output struct {
	Request
	// Problems are files that could not be written, and Notes those that got other names. Both are hostile text.
	Problems, Notes []string

	root     *os.Root
	realPath string
	inputs   []string // the real paths of the roots
	others   []other
	plans    map[workspace.Ref]plan
	isModule map[string]bool // for each folder with a package.json
	mutex    sync.Mutex
	tree     *tree
}

// A plan says where a cache's text goes, and what leads there from the cache's own name.
type plan struct {
	code, alias string
	// inModules says that a package.json makes the .js files there ES modules.
	inModules bool
}

// Begin gives every file its path. It fails, before it writes anything, if one of them is taken.
func Begin(request Request) (*Output, error) { return begin(request, hostRules) }

func begin(request Request, r rules) (*Output, error) {
	o := &Output{Request: request, realPath: realPath(request.Folder), plans: map[workspace.Ref]plan{}, tree: newTree(r)}
	for _, root := range request.Roots {
		o.inputs = append(o.inputs, realPath(root))
	}
	g := gatherer{output: o.realPath, prefixes: prefixesOf(request.Roots), holdsCaches: map[string]bool{}, withCaches: map[string]bool{}}
	if !request.CodeOnly {
		g.gather(request.Roots, request.All)
	}
	o.Problems = g.problems
	o.placeOthers(g.others)
	o.isModule = modulePackages(o.others, r)
	// A cache that is called x.js has the first claim to that name.
	for _, isNamedAsScript := range []bool{true, false} {
		for _, found := range request.Caches {
			if name := g.nameOf(found); isScriptName(name) == isNamedAsScript {
				o.plans[found.Ref] = o.planFor(found, name)
			}
		}
	}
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
			seen[file.name], file.path = true, o.reserve(file.name, o.tree.clean(file.name))
			o.others = append(o.others, file)
		}
	}
}

// reserve tells of a file that cannot have its name, as whatever requires it will not find it.
func (o *Output) reserve(wanted, clean string) string {
	got := o.tree.file(clean)
	if got != path.Clean(strings.TrimLeft(strings.ReplaceAll(wanted, `\`, "/"), "/")) {
		o.Notes = append(o.Notes, fmt.Sprintf("%s cannot have that name here, and is written as %s", wanted, got))
	}
	return got
}

func isScriptName(name string) bool {
	return slices.Contains([]string{".js", ".cjs", ".mjs"}, strings.ToLower(path.Ext(name)))
}

func (o *Output) inModules(name string) bool {
	for folder := name; folder != "."; {
		folder = path.Dir(folder)
		if is, hasManifest := o.isModule[folder]; hasManifest {
			return is
		}
	}
	return false
}

func (o *Output) planFor(found workspace.Found, name string) (p plan) {
	clean := o.tree.clean(name)
	p.inModules = o.inModules(clean)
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
	switch isAlone := len(o.Roots) == 1 && found.Path == found.Root && found.Entry == ""; {
	case o.CodeOnly || isAlone:
	case p.inModules:
		p.alias = o.tree.file(clean + "/package.json")
	case p.code != clean+ending:
		p.alias = o.tree.file(clean + ending)
	}
	return p
}

func (o *Output) checkFree() error {
	var paths []string
	for _, found := range o.Caches {
		paths = append(paths, o.plans[found.Ref].code, o.plans[found.Ref].alias)
	}
	for _, file := range o.others {
		if !o.isInPlace(file) {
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

// Write writes a cache's text, and returns its path in the folder. It is safe for concurrent use.
func (o *Output) Write(found workspace.Found, isESModule bool, text []byte) (string, error) {
	p := o.plans[found.Ref]
	if extension := path.Ext(p.code); isESModule && extension != ".mjs" && !isScriptName(found.NameInApp()) {
		o.mutex.Lock()
		p.code, p.alias = o.tree.file(strings.TrimSuffix(p.code, extension)+".mjs"), ""
		o.mutex.Unlock()
	}
	if err := o.write(p.code, bytes.NewReader(text), 0o666); err != nil || p.alias == "" {
		return p.code, err
	}
	if p.inModules {
		target, _ := safetext.JSON("../" + path.Base(p.code)).MarshalJSON()
		return p.code, o.write(p.alias, strings.NewReader(fmt.Sprintf("{ \"main\": %s }\n", target)), 0o666)
	}
	target := safetext.AppendQuoted(nil, []byte("./"+path.Base(p.code)))
	return p.code, o.write(p.alias, strings.NewReader(fmt.Sprintf(aliasText, target)), 0o666)
}

const aliasText = `// Written by jscls: a require of the cache by its full name ends here.
// Being forgotten at once lets modules that require each other see the real exports.
delete require.cache[__filename];
module.exports = require(%s);
`

// Finish copies the app's other files. Links come last, so that nothing is written through one.
func (o *Output) Finish(step func()) {
	placed := map[string]string{}
	for _, file := range o.others {
		placed[o.tree.clean(file.name)] = file.path
	}
	for _, links := range []bool{false, true} {
		for _, file := range o.others {
			if file.isLink() != links || o.isInPlace(file) {
				continue
			}
			if err := o.copy(file, placed); err != nil {
				o.Problems = append(o.Problems, fmt.Sprintf("%s could not be written: %v", file.path, err))
			}
			step()
		}
	}
}

func (o *Output) copy(file other, placed map[string]string) error {
	switch {
	case file.executable && !file.isLink():
		return o.write(file.path, file.content, 0o777)
	case !file.isLink():
		return o.write(file.path, file.content, 0o666)
	}
	target := file.outside
	if target == "" {
		clean := o.tree.clean(file.link)
		var err error
		if target, err = filepath.Rel(filepath.FromSlash(path.Dir(file.path)), filepath.FromSlash(cmp.Or(placed[clean], o.tree.folders[clean], clean))); err != nil {
			return err
		}
	}
	if err := o.makeWay(file.path); err != nil {
		return err
	}
	return o.root.Symlink(target, filepath.FromSlash(file.path))
}

// Others counts the files that Finish has to copy.
func (o *Output) Others() int { return len(o.others) }

// Close lets go of the folder.
func (o *Output) Close() error { return o.root.Close() }
