package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/cache/container"
)

// AppFile is a file of an app that is no cache, on disk or in a container.
type AppFile struct {
	// Ref, Root and Name are as in a Found, so the names of an app's caches and files lead to each other.
	Ref
	Root, Name string
	// NameInApp is Name without that of a container that is itself the app.
	NameInApp string
	// Size is what is stored, which may be compressed.
	Size int64

	other container.Other
}

// Read returns the file's bytes. It may be called from several goroutines.
func (f AppFile) Read() ([]byte, error) {
	if f.Entry == "" {
		return os.ReadFile(f.Path)
	}
	content, err := f.other.Read()
	if err != nil {
		return nil, fmt.Errorf("%s: %q: %w", f.Path, f.Entry, err)
	}
	return content, nil
}

// Files lists what Find leaves out: the scripts, manifests, addons and data in files, containers and
// folders, in Find's order. The paths need hold no cache. Unread says what could not be looked into, in
// messages that begin with a path; where there are caches, Find's rows have the same messages.
func Files(ctx context.Context, paths []string) (files []AppFile, unread []string) {
	for _, root := range paths {
		list := fileList{companions: map[string]bool{}}
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			list.add(Found{Ref: Ref{Path: root}, Root: root, Name: filepath.Base(root)}, container.OpenAll)
		} else {
			for _, place := range filesUnder(ctx, root) {
				if ctx.Err() == nil {
					list.add(place, container.FindAll)
				}
			}
		}
		files = append(files, slices.DeleteFunc(list.files, func(f AppFile) bool { return list.companions[f.Path] })...)
		unread = append(unread, list.unread...)
	}
	return files, unread
}

type fileList struct {
	files      []AppFile
	unread     []string
	companions map[string]bool
}

func (l *fileList) add(place Found, open opener) {
	if place.Err == nil {
		place.file, place.Err = open(place.Path)
	}
	switch {
	case errors.Is(place.Err, ErrLinkLoop):
	case place.Err != nil && !errors.Is(place.Err, container.ErrNoCache):
		l.unread = append(l.unread, place.Err.Error())
	case place.file != nil:
		l.addMembers(place)
	default:
		if info, err := os.Stat(place.Path); err == nil && info.Mode().IsRegular() {
			l.files = append(l.files, AppFile{Ref: place.Ref, Root: place.Root, Name: place.Name, NameInApp: place.Name, Size: info.Size()})
		}
	}
}

func (l *fileList) addMembers(place Found) {
	for _, problem := range place.Unread() {
		l.unread = append(l.unread, place.Path+": "+problem)
	}
	for _, companion := range place.file.Companions {
		l.companions[filepath.Clean(companion)] = true
	}
	for _, other := range place.file.Others {
		inApp, isInApp := place.file.InApp(other.Name)
		if other.Link != "" || other.IsFolder || !isInApp {
			continue
		}
		file := AppFile{Ref: Ref{place.Path, other.Name}, Root: place.Root, NameInApp: inApp, Size: other.Size, other: other}
		if file.Name = place.Name + "/" + strings.TrimPrefix(other.Name, "/"); place.Path != place.Root {
			file.NameInApp = file.Name
		}
		l.files = append(l.files, file)
	}
}
