package extract

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/jscls/jscls/internal/cache/container"
	"github.com/jscls/jscls/internal/workspace"
)

// An other is a file of the app that is no cache, or a link.
type other struct {
	ref                  workspace.Ref
	isWritten            bool   // in its restored form
	name                 string // in the app
	path                 string // in the folder
	source               string // on disk, if it is not in a container
	content              content
	size                 int64
	executable, isFolder bool
	link                 string // the name in the app that it stands for
	outside              string // or the path outside the app
}

type content interface {
	io.WriterTo
	Read() ([]byte, error)
}

type diskFile string

// Read looks first, since opening a pipe would block.
func (name diskFile) Read() ([]byte, error) {
	if info, err := os.Stat(string(name)); err == nil && (!info.Mode().IsRegular() || info.Size() > longestText) {
		return nil, errors.New("it is not a regular file of at most 512 MiB")
	}
	return os.ReadFile(string(name))
}

func (name diskFile) WriteTo(w io.Writer) (int64, error) {
	file, err := os.Open(string(name))
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	return io.Copy(w, file)
}

// A gatherer lists the files around the caches.
type gatherer struct {
	output   string // the real path of the folder that is written to
	prefixes map[string]string
	// holdsCaches has the files whose content is listed as caches, and withCaches the folders on the way to them.
	holdsCaches, withCaches map[string]bool
	others                  []other
	problems                []string
}

func realPath(name string) string {
	name, _ = filepath.Abs(name) // fails only without a working directory, and then so does all else
	if followed, err := filepath.EvalSymlinks(name); err == nil {
		return followed
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(realPath(parent), filepath.Base(name))
	}
	return name
}

// prefixesOf places each of several paths where it lies below the folder that has them all.
func prefixesOf(roots []string) map[string]string {
	prefixes := map[string]string{}
	if len(roots) == 1 {
		return prefixes
	}
	absolute := func(name string) string {
		name, _ = filepath.Abs(name)
		return name
	}
	common := filepath.Dir(absolute(roots[0]))
	for _, root := range roots {
		for !workspace.Contains(common, filepath.Dir(absolute(root))) && common != filepath.Dir(common) {
			common = filepath.Dir(common)
		}
	}
	for _, root := range roots {
		relative, _ := filepath.Rel(common, absolute(root))
		prefixes[root] = filepath.ToSlash(cmp.Or(relative, filepath.Base(root)))
	}
	return prefixes
}

// within is the name in the app of something that has another in a root.
func (g *gatherer) within(root, name string) string {
	if g.prefixes[root] == "" {
		return name
	}
	return g.prefixes[root] + "/" + name
}

func (g *gatherer) nameOf(found workspace.Found) string {
	if found.Path == found.Root && found.Entry == "" {
		return cmp.Or(g.prefixes[found.Root], found.Name)
	}
	return g.within(found.Root, found.NameInApp())
}

func (g *gatherer) gather(roots []string, all []workspace.Found, withScripts bool) {
	for _, found := range all {
		if found.Err != nil || g.holdsCaches[found.Path] {
			continue
		}
		g.holdsCaches[found.Path] = true
		for _, companion := range found.File().Companions {
			g.holdsCaches[companion] = true
		}
		for folder := filepath.Dir(found.Path); !g.withCaches[folder]; folder = filepath.Dir(folder) {
			g.withCaches[folder] = true
		}
		if found.Entry == "" {
			continue
		}
		if file, err := found.File().WithOthers(found.Path); err != nil {
			g.problems = append(g.problems, err.Error())
		} else {
			g.container(found, file)
		}
	}
	// Why a path is of no use has been told.
	for _, root := range roots {
		if g.holdsCaches[root] {
			continue
		}
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			g.folder(root, realPath(root), root, g.within(root, "."))
		} else if file, opening := container.OpenAll(root); opening == nil {
			g.container(workspace.Found{Ref: workspace.Ref{Path: root}, Root: root}, file)
		} else if err == nil && withScripts && isScriptName(root) {
			name := cmp.Or(g.prefixes[root], filepath.Base(root))
			g.others = append(g.others, other{ref: workspace.Ref{Path: root}, name: name, source: root, content: diskFile(root), size: info.Size()})
		}
	}
}

// unpackedName returns the second name of a file that an asar keeps beside it, or "" if the asar is the whole app.
func unpackedName(name string) string {
	const ending = ".asar/"
	if at := strings.LastIndex(name, ending); at >= 0 {
		return name[:at] + ".asar.unpacked/" + name[at+len(ending):]
	}
	return ""
}

func (g *gatherer) container(first workspace.Found, file *container.File) {
	// An archive stores equal files once, so a small one can stand for any amount.
	const mostBytes = 16 << 30
	total := int64(0)
	for _, member := range file.Others {
		if total += member.Size; total > mostBytes {
			g.problems = append(g.problems, fmt.Sprintf("%s: its other files take more than the limit of 16 GiB, and were left out", first.Path))
			return
		}
	}
	inApp := func(name string) (string, bool) {
		if first.Path == first.Root {
			name, ok := file.InApp(name)
			return g.within(first.Root, name), ok
		}
		return strings.TrimSuffix(g.nameOf(first), strings.TrimPrefix(first.Entry, "/")) + name, true
	}
	for _, member := range file.Others {
		name, isInApp := inApp(member.Name)
		if !isInApp {
			continue
		}
		o := other{ref: workspace.Ref{Path: first.Path, Entry: member.Name}, name: name, content: member, size: member.Size, executable: member.Executable, isFolder: member.IsFolder}
		if member.Link != "" {
			if o.link, isInApp = inApp(member.Link); !isInApp || strings.HasPrefix(path.Clean(member.Link)+"/", "../") {
				g.problems = append(g.problems, fmt.Sprintf("%s is a link to %s, outside the app, and was left out", name, member.Link))
				continue
			}
		}
		g.others = append(g.others, o)
		if o.name = unpackedName(name); member.Unpacked && o.name != "" {
			g.others = append(g.others, o)
		}
	}
}

func (g *gatherer) folder(root, realRoot, folder, name string) {
	// A folder that cannot be read has been told of by the search for caches.
	children, _ := os.ReadDir(folder)
	if len(children) == 0 && folder != root {
		g.others = append(g.others, other{name: name, source: folder, isFolder: true})
	}
	for _, child := range children {
		source := filepath.Join(folder, child.Name())
		o := other{ref: workspace.Ref{Path: source}, name: path.Join(name, child.Name()), source: source, content: diskFile(source)}
		info, err := os.Stat(source)
		if err != nil || g.holdsCaches[source] || child.Name() == ".git" {
			continue
		}
		if child.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 && !g.withCaches[source] {
			if target := realPath(source); workspace.Contains(realRoot, target) {
				relative, _ := filepath.Rel(realRoot, target)
				o.link = g.within(root, filepath.ToSlash(relative))
			} else {
				o.outside = target
			}
			g.others = append(g.others, o)
		} else if info.IsDir() && g.withCaches[source] && !workspace.Contains(realRoot, realPath(source)) {
			g.leaveOutside(source, o.name)
		} else if info.IsDir() && realPath(source) != g.output {
			g.folder(root, realRoot, source, o.name)
		} else if info.Mode().IsRegular() {
			o.executable, o.size = info.Mode()&0o100 != 0, info.Size()
			g.others = append(g.others, o)
		}
	}
}

// leaveOutside is for a link to a folder with caches. The rest of that folder is not the app's to give away.
func (g *gatherer) leaveOutside(link, name string) {
	_ = fs.WalkDir(os.DirFS(link), ".", func(inner string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || g.holdsCaches[filepath.Join(link, inner)] {
			return nil
		}
		g.problems = append(g.problems, fmt.Sprintf("%s is a link to %s, outside the app: the caches there are written, and its other files are not",
			name, realPath(link)))
		return fs.SkipAll
	})
}

// manifestsOf reads each package.json, by its folder.
func manifestsOf(others []other, r rules) map[string]manifest {
	const longest = 16 << 20
	manifests := map[string]manifest{}
	for _, o := range others {
		if path.Base(o.name) == "package.json" && !o.isLink() && !o.isFolder && o.size <= longest {
			text, _ := o.content.Read() // copying it will tell why not
			manifests[path.Dir(r.clean(o.name))] = manifestOf(text)
		}
	}
	return manifests
}

func (o other) isLink() bool { return o.link != "" || o.outside != "" }

func (o other) mode() fs.FileMode {
	if o.executable {
		return 0o777
	}
	return 0o666
}
