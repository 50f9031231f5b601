package workspace

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// resolve returns the cache that a specifier leads to from another, as Node and
// Electron look for it: to them, a container is a folder.
func (w *Workspace) resolve(from Ref, specifier string) (Ref, bool) {
	entry := filepath.FromSlash(strings.ReplaceAll(from.Entry, `\`, "/"))
	folder, name := filepath.Dir(filepath.Join(from.Path, entry)), filepath.FromSlash(specifier)
	if first, _, _ := strings.Cut(specifier, "/"); first == "." || first == ".." {
		isFolder := strings.HasSuffix(specifier, "/") || strings.Trim(path.Base(specifier), ".") == ""
		return w.moduleAt(from, filepath.Join(folder, name), isFolder, true)
	}
	if !filepath.IsLocal(name) || strings.Contains(specifier, ":") {
		return Ref{}, false
	}
	hasSubpath := strings.Count(specifier, "/") > strings.Count(specifier[:1], "@")
	for ; ; folder = filepath.Dir(folder) {
		if ref, ok := w.moduleAt(from, filepath.Join(folder, "node_modules", name), false, hasSubpath); ok || filepath.Dir(folder) == folder {
			return ref, ok
		}
	}
}

// moduleAt tries a path as a file and as a folder. A package's index counts only if its
// manifest can be read and names no other file.
func (w *Workspace) moduleAt(from Ref, name string, isFolder, needsNoManifest bool) (Ref, bool) {
	if ref, ok := w.fileAt(from, name); ok && !isFolder {
		return ref, true
	}
	main, hasManifest := mainOf(name)
	if ref, ok := w.fileAt(from, filepath.Join(name, main)); ok && main != "" {
		return ref, true
	}
	if !hasManifest && !needsNoManifest {
		return Ref{}, false
	}
	return w.fileAt(from, filepath.Join(name, main, "index"))
}

func mainOf(folder string) (main string, isKnown bool) {
	const largest = 1 << 20
	name := filepath.Join(folder, "package.json")
	if info := stat(name); info == nil || !info.Mode().IsRegular() || info.Size() > largest {
		return "", false
	}
	var manifest struct{ Main string }
	text, err := os.ReadFile(name)
	if err != nil || json.Unmarshal(text, &manifest) != nil {
		return "", false
	}
	return filepath.FromSlash(manifest.Main), true
}

// fileAt also takes the cache beside a script, which is its source or its loader.
func (w *Workspace) fileAt(from Ref, name string) (Ref, bool) {
	names := []string{name, name + ".jsc", name + ".JSC", name + ".cjsc", name + ".js"}
	if extension := filepath.Ext(name); extension == ".js" || extension == ".cjs" || extension == ".mjs" {
		stem := strings.TrimSuffix(name, extension)
		names = append(names, stem+".jsc", stem+".JSC", stem+".cjsc")
	}
	for _, name := range names {
		if ref, ok := w.cacheAt(from, name); ok {
			return ref, true
		}
	}
	return Ref{}, false
}

func (w *Workspace) cacheAt(from Ref, name string) (Ref, bool) {
	if from.Entry == "" || !Contains(from.Path, name) {
		if info := stat(name); info == nil || !info.Mode().IsRegular() {
			return Ref{}, false
		}
		file, _ := w.scans.find(name)
		return Ref{Path: name}, file != nil && !file.IsIndex()
	}
	file, err := w.Container(from.Path)
	inside, _ := filepath.Rel(from.Path, name)
	if inside = filepath.ToSlash(inside); err != nil {
		return Ref{}, false
	}
	// Some containers name their entries by the paths that they had on the machine that made them.
	for _, spelling := range []string{inside, "/" + inside, strings.ReplaceAll(inside, "/", `\`)} {
		if entry, err := file.Entry(spelling); err == nil {
			return Ref{from.Path, entry.Name}, true
		}
	}
	return Ref{}, false
}
