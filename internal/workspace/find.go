// Package workspace deals with many caches, for the command line and the server alike.
// It finds them in folders and containers, loads them, keeps the open ones within a
// memory budget, watches their files, and answers the questions that cross them.
package workspace

import (
	"cmp"
	"context"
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

	"github.com/jscls/jscls/internal/container"
)

// Ref names a cache: a file, or an entry of one.
type Ref struct {
	Path  string
	Entry string // "" for the file itself
}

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
	Problems []string // of the file around the cache; its entries share them
	Err      error

	file *container.File
}

// Find lists the caches in files, containers and folders: the paths in the order given,
// a folder's files by name, and a container's entries in its own order. Inside a folder
// it passes over the files that are simply something else. It fails only if ctx ends.
func Find(ctx context.Context, paths []string) ([]Found, error) {
	var all []Found
	for _, root := range paths {
		found, err := findUnder(ctx, root, openContainer)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// opener scans a file. What it returns holds no descriptor.
type opener func(path string) (*container.File, error)

func openContainer(path string) (*container.File, error) {
	file, err := container.Open(path)
	if err != nil {
		return nil, err
	}
	return file, file.Close()
}

func findUnder(ctx context.Context, root string, open opener) ([]Found, error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return cachesOf(Found{Ref: Ref{Path: root}, Root: root, Name: filepath.Base(root)}, open), ctx.Err()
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
			inside[i] = slices.DeleteFunc(cachesOf(file, open), Found.isSomethingElse)
			return nil
		})
	}
	_ = group.Wait() // a file's failure is in its row
	return withoutRepeats(slices.Concat(inside...)), ctx.Err()
}

func cachesOf(place Found, open opener) []Found {
	if place.Err == nil {
		place.file, place.Err = open(place.Path)
	}
	if place.Err != nil {
		return []Found{place}
	}
	place.Kind, place.Problems = place.file.Kind, place.file.Problems
	found := make([]Found, len(place.file.Entries))
	for i, entry := range place.file.Entries {
		found[i] = place
		found[i].Size, found[i].Wrapping = entry.Size, entry.Wrapping
		if place.file.IsIndex() {
			found[i].Entry, found[i].Name = entry.Name, place.Name+"/"+strings.TrimPrefix(entry.Name, "/")
		}
	}
	return found
}

// isSomethingElse reports whether a file is no cache, and is not named like one.
func (f Found) isSomethingElse() bool {
	_, unreadable := errors.AsType[syscallError](f.Err)
	return f.Err != nil && !unreadable && !errors.Is(f.Err, errLinkLoop) && !isNamedLikeCache(f.Path)
}

type syscallError interface {
	error
	Timeout() bool
}

func isNamedLikeCache(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".jsc" || extension == ".cjsc"
}

// withoutRepeats drops the caches that a walk meets twice: an archive's unpacked
// files, which are also its entries, and a store's, through both of its two files.
func withoutRepeats(found []Found) []Found {
	entries := map[string]bool{}
	for _, f := range found {
		if f.Entry != "" {
			entries[f.Name] = true
		}
	}
	return slices.DeleteFunc(found, func(f Found) bool {
		if archive, rest, isUnpacked := strings.Cut(f.Name, ".unpacked/"); isUnpacked && entries[archive+"/"+rest] {
			return true
		}
		store, rest, isMap := strings.Cut(f.Name, ".MAP/")
		return isMap && entries[store+".BLOB/"+rest]
	})
}

var errLinkLoop = errors.New("is a link to a folder that it lies in, and was passed over")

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
			w.fail(link, errLinkLoop)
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
