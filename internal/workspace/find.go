// Package workspace deals with many caches, for the command line and the server alike.
// It finds them in folders and containers, loads them, keeps the open ones within a
// memory budget, watches their files, and answers the questions that cross them.
package workspace

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/jscls/jscls/internal/cache/container"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/versions"
)

// Ref names a cache: a file, or an entry of one.
type Ref struct {
	Path  string
	Entry string // "" for the file itself
}

// key is equal for the spellings of a path that the system takes for one.
func (r Ref) key() Ref {
	if runtime.GOOS == "windows" {
		r.Path = strings.ToLower(r.Path)
	}
	return r
}

// IsSamePath reports whether the system takes two spellings for one, as Windows does c:\ and C:\.
func IsSamePath(a, b string) bool { return Ref{Path: a}.key() == Ref{Path: b}.key() }

// Found is a cache that Find came upon or, if Err is set, a file that it could not use.
type Found struct {
	Ref
	Root string // the path given to Find
	// Name is its place under Root, with "/" between the parts and the entry last. For
	// a Root that is a file, it begins with that file's name. It is hostile text.
	Name     string
	Kind     string // of the container or wrapping; "" for a bare cache
	Wrapping string
	Size     int64
	Head     []byte // the cache's first bytes, which name its V8
	Owner    string // the kind of container that loads it, if it is not just carried
	// Problems and Notes are those of the file around the cache; its entries share them.
	Problems, Notes []string
	Err             error

	file  *container.File
	entry container.Entry
	pool  *load.Pool
}

// File returns the table of contents of the file that holds the cache; nil if Err is set.
func (f Found) File() *container.File { return f.file }

// Unread says what of the file around the cache is damaged, missing or left closed.
func (f Found) Unread() []string {
	if f.file == nil {
		return nil
	}
	return slices.Concat(f.file.Problems, f.file.Gaps)
}

// NameInApp is Name without that of a container that is itself the app.
func (f Found) NameInApp() string {
	if f.Path == f.Root && f.Entry != "" {
		name, _ := f.file.InApp(f.Entry)
		return name
	}
	return f.Name
}

// V8Names remembers the version behind each version hash, as finding it is a search.
type V8Names map[uint32]string

// Of returns a cache's exact version, or "unknown", from its header alone.
func (names V8Names) Of(f Found) string {
	const unknown = "unknown"
	if len(f.Head) < 8 {
		return unknown
	}
	hash := binary.LittleEndian.Uint32(f.Head[4:])
	if names[hash] == "" {
		names[hash] = unknown
		if identity, ok := versions.Identify(hash); ok {
			names[hash] = identity.Version.String()
		}
	}
	return names[hash]
}

// IsUnpacked reports whether an asar keeps the cache in its .unpacked folder.
func (f Found) IsUnpacked() bool { return f.entry.Unpacked }

// EntryProblems returns those of Problems that concern this cache.
func (f Found) EntryProblems() []string { return f.entry.Problems }

// Find lists the caches in files, containers and folders: the paths in the order given,
// a folder's files by name, and a container's entries in its own order. Inside a folder
// it passes over the files that are simply something else. It fails only if ctx ends.
func Find(ctx context.Context, paths []string) ([]Found, error) {
	var all []Found
	for _, root := range paths {
		found, err := findUnder(ctx, root, container.Find)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// opener scans a file that was met in a folder, as container.Find does.
type opener func(path string) (*container.File, error)

func findUnder(ctx context.Context, root string, open opener) ([]Found, error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return cachesOf(Found{Ref: Ref{Path: root}, Root: root, Name: filepath.Base(root)}, container.Open), ctx.Err()
	}
	files := filesUnder(ctx, root)
	inside := make([][]Found, len(files))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		if ctx.Err() != nil {
			break
		}
		group.Go(func() error {
			inside[i] = cachesOf(file, open)
			return nil
		})
	}
	_ = group.Wait() // a file's failure is in its row
	found := withoutCompanions(inside)
	sharePool(found)
	return found, ctx.Err()
}

func cachesOf(place Found, open opener) []Found {
	if place.Err == nil && place.file == nil {
		place.file, place.Err = open(place.Path)
	}
	if place.Err != nil {
		return []Found{place}
	}
	if place.file == nil {
		return nil
	}
	place.Kind, place.Problems, place.Notes = place.file.Kind, place.file.Problems, place.file.Notes
	place.pool = poolOf(place.Path, place.file)
	found := make([]Found, len(place.file.Entries))
	for i, entry := range place.file.Entries {
		found[i] = place
		found[i].entry, found[i].Size, found[i].Head = entry, entry.Size, entry.Head
		found[i].Wrapping, found[i].Owner = entry.Wrapping, entry.Owner
		if place.file.IsIndex() {
			found[i].Entry, found[i].Name = entry.Name, place.Name+"/"+strings.TrimPrefix(entry.Name, "/")
		}
	}
	return found
}

func isNamedLikeCache(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".jsc" || extension == ".cjsc"
}

// withoutCompanions drops the files whose caches are also another's entries: an
// archive's unpacked files, and the second of a pair.
func withoutCompanions(inside [][]Found) (found []Found) {
	companions := map[string]bool{}
	for _, caches := range inside {
		if len(caches) == 0 || companions[caches[0].Path] {
			continue
		}
		if found = append(found, caches...); caches[0].file != nil {
			for _, companion := range caches[0].file.Companions {
				companions[filepath.Clean(companion)] = true
			}
		}
	}
	return slices.DeleteFunc(found, func(f Found) bool { return companions[f.Path] })
}

// ErrLinkLoop is in the Err of a link that would lead a walk in circles.
var ErrLinkLoop = errors.New("is a link to a folder that it lies in, and was passed over")

// folderWalk lists files. It follows links only after the real folders are done, so that
// a folder that can be reached in several ways is listed once, under its own name.
type folderWalk struct {
	files   []Found
	links   []Found
	visited map[string]bool // folders, by their real paths
}

func filesUnder(ctx context.Context, root string) []Found {
	w := folderWalk{visited: map[string]bool{}}
	w.links = []Found{{Ref: Ref{Path: root}, Root: root}}
	for i := 0; i < len(w.links) && ctx.Err() == nil; i++ {
		w.follow(ctx, w.links[i])
	}
	slices.SortFunc(w.files, func(a, b Found) int { return cmp.Compare(a.Name, b.Name) })
	return w.files
}

func (w *folderWalk) follow(ctx context.Context, link Found) {
	info, err := os.Stat(link.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !isNamedLikeCache(link.Path):
	case err != nil || info.Mode().IsRegular():
		w.files = append(w.files, link)
	case info.IsDir():
		target := realPath(link.Path)
		if link.Name != "" && Contains(target, realPath(filepath.Dir(link.Path))) {
			w.fail(link, ErrLinkLoop)
		} else {
			w.folder(ctx, link, target)
		}
	}
}

func (w *folderWalk) fail(place Found, err error) {
	place.Err = fmt.Errorf("%s: %w", place.Path, err)
	w.files = append(w.files, place)
}

func (w *folderWalk) folder(ctx context.Context, folder Found, target string) {
	if w.visited[target] || ctx.Err() != nil {
		return
	}
	w.visited[target] = true
	children, err := os.ReadDir(folder.Path)
	if err != nil {
		w.fail(folder, fmt.Errorf("cannot be read: %w", cmp.Or(errors.Unwrap(err), err)))
	}
	for _, child := range children {
		place := Found{Ref: Ref{Path: filepath.Join(folder.Path, child.Name())}, Root: folder.Root, Name: path.Join(folder.Name, child.Name())}
		switch {
		case child.Name() == ".git":
		case child.IsDir():
			w.folder(ctx, place, filepath.Join(target, child.Name()))
		case child.Type().IsRegular():
			w.files = append(w.files, place)
		default:
			w.links = append(w.links, place)
		}
	}
}

// realPath follows a path's links, as far as it can.
func realPath(name string) string {
	if absolute, err := filepath.Abs(name); err == nil {
		name = absolute
	}
	if followed, err := filepath.EvalSymlinks(name); err == nil {
		return followed
	}
	return name
}

// Contains reports whether a path is a folder, or lies under it.
func Contains(folder, name string) bool {
	relative, err := filepath.Rel(folder, name)
	return err == nil && relative != ".." && !strings.HasPrefix(relative, ".."+string(filepath.Separator))
}
