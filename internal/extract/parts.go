package extract

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/workspace"
)

// Parts are the further files that one cache's text is split into. Ask for all their
// paths first, since the texts refer to each other by those, and then write them.
type Parts struct {
	output *Output
	owner  *plan // nil for a script
	entry  string
	given  map[string]bool
}

// PartsOf begins the further files of a cache. Several caches may do so at once.
func (o *Output) PartsOf(found workspace.Found) *Parts {
	return &Parts{output: o, owner: o.plans[found.Ref], entry: o.plans[found.Ref].code, given: map[string]bool{}}
}

// Entry is the path in the folder at which Write puts the cache's own text.
func (p *Parts) Entry() string { return p.entry }

// InModules reports whether a package.json of the app makes a .js file at that path an ES module.
func (p *Parts) InModules(name string) bool { return p.output.inModules(p.output.tree.clean(name)) }

// Reserve returns a path in the folder for a hostile name, which counts from the folder's top:
// that name if it is safe and free, or else the nearest that is.
func (p *Parts) Reserve(name string) string {
	p.output.mutex.Lock()
	defer p.output.mutex.Unlock()
	got := p.output.tree.file(p.output.tree.clean(name))
	p.given[got] = true
	return got
}

// ReserveFolder returns a folder, such as a package's, that no file of the app and no other cache has.
// Reserve gives the names below it.
func (p *Parts) ReserveFolder(name string) string {
	p.output.mutex.Lock()
	defer p.output.mutex.Unlock()
	return p.output.tree.newFolder(p.output.tree.clean(name))
}

// Write writes a file at a path that Reserve gave.
func (p *Parts) Write(reserved string, text []byte) error {
	if !p.given[reserved] {
		return errors.New("a part was written to a path that was not reserved")
	}
	if p.owner != nil {
		p.output.mutex.Lock()
		p.owner.hasParts = true
		p.output.mutex.Unlock()
	}
	if isScriptName(reserved) {
		return p.output.writeScript(reserved, text, 0o666, p.owner)
	}
	return p.output.write(reserved, bytes.NewReader(text), 0o666)
}

// Specifier returns what one file of the folder has to require or import to get another.
func Specifier(from, to string) string {
	var here []string
	if folder := path.Dir(from); folder != "." {
		here = strings.Split(folder, "/")
	}
	there := strings.Split(to, "/")
	for len(here) > 0 && len(there) > 1 && here[0] == there[0] {
		here, there = here[1:], there[1:]
	}
	if len(here) == 0 {
		return "./" + path.Join(there...)
	}
	return path.Join(append(slices.Repeat([]string{".."}, len(here)), there...)...)
}
