package workspace

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/jscls/jscls/internal/js/parse"
)

// resolved is the file that a specifier leads to.
type resolved struct {
	Ref
	isCache bool
}

// resolve looks for a specifier from a cache as Node and Electron do: to them, a container is a folder.
func (w *Workspace) resolve(from Ref, specifier string) (resolved, bool) {
	entry := filepath.FromSlash(strings.ReplaceAll(from.Entry, `\`, "/"))
	folder, name := filepath.Dir(filepath.Join(from.Path, entry)), filepath.FromSlash(specifier)
	if first, _, _ := strings.Cut(specifier, "/"); first == "." || first == ".." {
		isFolder := strings.HasSuffix(specifier, "/") || strings.Trim(path.Base(specifier), ".") == ""
		return w.moduleAt(from, filepath.Join(folder, name), isFolder)
	}
	if !filepath.IsLocal(name) || strings.Contains(specifier, ":") {
		return resolved{}, false
	}
	for ; ; folder = filepath.Dir(folder) {
		if ref, ok := w.moduleAt(from, filepath.Join(folder, "node_modules", name), false); ok || filepath.Dir(folder) == folder {
			return ref, ok
		}
	}
}

// moduleAt tries a path as a file and as a folder.
func (w *Workspace) moduleAt(from Ref, name string, isFolder bool) (resolved, bool) {
	if found, ok := w.fileAt(from, name); ok && !isFolder {
		return found, true
	}
	main := w.mainOf(from, name)
	if found, ok := w.fileAt(from, filepath.Join(name, main)); ok && main != "" {
		return found, true
	}
	return w.fileAt(from, filepath.Join(name, main, "index"))
}

// mainOf returns the file that a folder's manifest names for requiring it, or "".
func (w *Workspace) mainOf(from Ref, folder string) string {
	var manifest struct {
		Main    string
		Exports any
	}
	// A manifest that is missing or broken names nothing.
	_ = json.Unmarshal(bytes.TrimPrefix(w.manifestAt(from, filepath.Join(folder, "package.json")), []byte("\ufeff")), &manifest)
	return filepath.FromSlash(cmp.Or(mainExport(manifest.Exports), manifest.Main))
}

func mainExport(exports any) string {
	if conditions, ok := exports.(map[string]any); ok {
		return cmp.Or(mainExport(conditions["."]), mainExport(conditions["node"]), mainExport(conditions["require"]), mainExport(conditions["default"]))
	}
	file, _ := exports.(string)
	return file
}

func (w *Workspace) manifestAt(from Ref, name string) (text []byte) {
	const largest = 1 << 20
	found, ok := w.exactly(from, name)
	switch {
	case !ok:
	case found.Entry != "":
		if other, ok := w.scans.get(found.Path).other(found.Entry); ok && other.Size <= largest {
			text, _ = other.Read()
		}
	default:
		if info := stat(name); info != nil && info.Size() <= largest {
			text, _ = os.ReadFile(name)
		}
	}
	return text
}

// fileAt prefers the cache beside a script, which is its source or its loader.
func (w *Workspace) fileAt(from Ref, name string) (script resolved, isThere bool) {
	names := []string{name, name + ".jsc", name + ".JSC", name + ".cjsc", name + ".js", name + ".json"}
	if extension := filepath.Ext(name); extension == ".js" || extension == ".cjs" || extension == ".mjs" {
		stem := strings.TrimSuffix(name, extension)
		names = append(names, stem+".jsc", stem+".JSC", stem+".cjsc")
	}
	for _, name := range names {
		switch found, ok := w.exactly(from, name); {
		case ok && found.isCache:
			return found, true
		case ok && !isThere && (parse.IsScriptName(name) || filepath.Ext(name) == ".json"):
			script, isThere = found, true
		}
	}
	return script, isThere
}

func (w *Workspace) exactly(from Ref, name string) (resolved, bool) {
	if from.Entry == "" || !Contains(from.Path, name) {
		if info := stat(name); info == nil || !info.Mode().IsRegular() {
			return resolved{}, false
		}
		file, _ := w.scans.find(name)
		return resolved{Ref{Path: name}, file != nil && !file.IsIndex()}, true
	}
	file, err := w.Container(from.Path)
	inside, _ := filepath.Rel(from.Path, name)
	if inside = filepath.ToSlash(inside); err != nil {
		return resolved{}, false
	}
	// Some containers name their entries by the paths that they had on the machine that made them.
	for _, spelling := range []string{inside, "/" + inside, strings.ReplaceAll(inside, "/", `\`)} {
		if entry, err := file.Entry(spelling); err == nil {
			return resolved{Ref{from.Path, entry.Name}, true}, true
		}
		if _, ok := w.scans.get(from.Path).other(spelling); ok {
			return resolved{Ref: Ref{from.Path, spelling}}, true
		}
	}
	return resolved{}, false
}
