// Package container finds the V8 code caches in a file: a bare cache, a
// compressed or prefixed one, or those inside an archive or an executable.
//
// Formats are told apart by content alone. No file of the user's stays open between
// calls, and a container is read piece by piece.
package container

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/jscls/jscls/internal/cache/snapshot"
)

// The kinds of container that bring their own loader.
const (
	CompileCache     = "Node compile cache"
	ChromiumEntry    = "Chromium Code Cache entry"
	DenoCache        = "Deno code cache database"
	BlobStore        = "v8-compile-cache store"
	PkgExecutable    = "pkg executable"
	SingleExecutable = "Node single executable"
	SingleBlob       = "Node single executable blob"
)

// The wrappings that a loader takes off by itself.
const (
	Brotli     = string(brotliLayer)
	VitePrefix = string(viteLayer)
)

// OwnMark is near the start of the JavaScript that jscls writes under a cache's name.
const OwnMark = "Written by jscls"

// ErrNoCache is in the error for an undamaged file that is something else, or
// a container without caches.
var ErrNoCache = errors.New("no V8 code cache")

// ErrNoChoice is in the error for a file of several caches, of which none was named.
var ErrNoChoice = errors.New("pick one with --entry")

// otherFile adds ErrNoCache to an error without changing its words.
type otherFile struct{ error }

func (otherFile) Is(target error) bool { return target == ErrNoCache }

// An Entry is one cache in a File.
type Entry struct {
	// Name is unique in the file, never empty, and valid UTF-8. It is hostile
	// text, never a path. In a container inside another it is "inner.asar/main.jsc".
	Name string
	// Size is the length of what Read returns.
	Size int64
	// Head is the cache's first 64 bytes, which name its V8.
	Head []byte
	// Unread counts the bytes after the cache's end, if they are too many for
	// Read to return them too.
	Unread int64
	// Wrapping lists the layers around this cache, outermost first, such as
	// "Brotli". It is empty for a cache that is stored as it is.
	Wrapping string
	// Owner is the kind of container that made the cache and loads it, such as
	// CompileCache. It is empty for a file that a container merely carries.
	Owner string
	// PrefixLength is the source's length by electron-vite's prefix, if that is the outermost layer.
	PrefixLength uint32
	// Problems are those of the File's problems that concern this cache.
	Problems []string
	// Unpacked says that an asar keeps the file in its .unpacked folder.
	Unpacked bool
	// Source is the text that the container stores for the cache, if any.
	Source *Other
	// Runtime is the one in the same package, if any.
	Runtime *snapshot.Packaged

	stored region
	layers []layer
}

// A File is the table of contents of a cache or container. It has at least one
// entry, and does not hold its file open, so it can be kept for as long as it is useful.
// Its methods may be called from several goroutines.
type File struct {
	// Kind names the format, and is empty for a bare cache.
	Kind    string
	Entries []Entry
	// Problems describes damage and refused entries, with offsets. What could
	// be read is still listed. Text from the file is quoted and escaped.
	Problems []string
	// Notes tells of things that are not damage, such as files that are missing
	// beside an archive. Text from the file is quoted and escaped.
	Notes []string
	// Gaps are those of the Notes that tell of files which were not read.
	Gaps []string
	// Companions are the other files on disk that the entries depend on: an
	// asar's unpacked files, the rest of a pair. Their paths begin as this file's.
	Companions []string
	// Others are the files beside the caches, if OpenAll was asked.
	Others []Other
	// Held counts the bytes of compressed containers that are kept in memory.
	Held int64

	// AppFolder is the folder of an installer or archive that holds the app; "" for all of it.
	AppFolder string

	index     bool
	holdsApp  bool     // it is a format for apps, or has one inside, with or without caches
	isPackage bool     // it wraps an app, and has its Others whether or not they were asked for
	resources []string // the folders of resources of the apps in it
	byName    map[string]int
}

// Open finds the caches in the file at path. If there are none, the error
// begins with the path and names the cause.
func Open(path string) (*File, error) { return newScan(path).openFile() }

// Find is Open for a file that was met in a folder. It returns nil and no error
// for a file that has nothing to do with caches, unless it is named like one.
// A file among another's Companions repeats caches of that other.
func Find(path string) (*File, error) {
	s := newScan(path)
	s.inFolder = true
	file, err := s.openFile()
	if errors.Is(err, ErrNoCache) && (!isNamedAsCache(path) || s.isOwnText) && !s.lacksCache {
		return nil, nil
	}
	return file, err
}

func isNamedAsCache(path string) bool {
	extension := filepath.Ext(path)
	return strings.EqualFold(extension, ".jsc") || strings.EqualFold(extension, ".cjsc")
}

// IsIndex reports whether the file's format can hold several caches.
func (f *File) IsIndex() bool { return f.index }

// Entry returns the entry of that name. The empty name picks the only one.
func (f *File) Entry(name string) (Entry, error) {
	if len(f.Entries) == 1 && (name == "" || name == f.Entries[0].Name) {
		return f.Entries[0], nil
	}
	if i, ok := f.byName[name]; ok {
		return f.Entries[i], nil
	}
	if i, ok := f.byName[f.AppFolder+"/"+name]; ok && f.AppFolder != "" {
		return f.Entries[i], nil
	}
	if name == "" {
		return Entry{}, fmt.Errorf("the %s holds %d caches; %w: %s", f.Kind, len(f.Entries), ErrNoChoice, f.choices())
	}
	return Entry{}, fmt.Errorf("no entry is named %s; the choices are: %s", quote(name), f.choices())
}

// Read returns the named cache from its V8 header on.
func (f *File) Read(name string) ([]byte, error) {
	e, err := f.Entry(name)
	if err != nil {
		return nil, err
	}
	return e.Read()
}

// Close does nothing, as no file is held open.
func (f *File) Close() error { return nil }

func (f *File) choices() string {
	names := make([]string, len(f.Entries))
	for i, e := range f.Entries {
		names[i] = e.Name
	}
	return quoteList(names)
}

// Read returns the cache from its V8 header on, and reads no other part of its
// container. It allocates from a size that was measured, never a declared one.
func (e Entry) Read() ([]byte, error) {
	data := make([]byte, e.Size)
	err := readStored(e.stored, e.layers, maxCacheSize, func(r io.Reader) error {
		if n, err := io.ReadFull(r, data); err != nil {
			return fmt.Errorf("%w: only %d of the cache's %d bytes can be read now: %w", ErrChanged, n, e.Size, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return data, nil
}

// withOpen has the file open for as long as read runs.
func withOpen(stored region, read func(region) error) error {
	if file, ok := stored.source.(*diskFile); ok {
		again, err := file.reopen()
		if err != nil {
			return err
		}
		defer again.close()
		stored.source = again
	}
	return read(stored)
}

func readStored(stored region, layers []layer, allowance int64, read func(io.Reader) error) error {
	in := inflater{allowance: allowance}
	defer in.release()
	return withOpen(stored, func(stored region) error { return read(in.open(stored, layers)) })
}

// quote makes text from a file safe and short enough for a message.
func quote(text string) string {
	const shown = 200
	if len(text) > shown {
		return fmt.Sprintf("%q…", strings.ToValidUTF8(text[:shown], ""))
	}
	return fmt.Sprintf("%q", text)
}

func quoteList(names []string) string {
	const shown = 20
	var quoted []string
	for _, name := range names[:min(len(names), shown)] {
		quoted = append(quoted, quote(name))
	}
	if len(names) > shown {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-shown))
	}
	return strings.Join(quoted, ", ")
}
