// Package container finds the V8 code caches in a file: a bare cache, a
// compressed or prefixed one, or those inside an archive or an executable.
//
// Formats are told apart by content alone. Nothing is written to disk, entry
// names are never used as paths, and a container is read piece by piece.
package container

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
)

// An Entry is one cache in a File.
type Entry struct {
	// Name is unique in the file, never empty, and valid UTF-8. It is hostile
	// text, never a path.
	Name string
	// Size is the length of what Read returns.
	Size int64
	// Wrapping lists the layers around this cache, outermost first, such as
	// "Brotli". It is empty for a cache that is stored as it is.
	Wrapping string

	stored region
	layers []layer
}

// A File is an opened cache or container. It has at least one entry.
// Read may be called from several goroutines.
type File struct {
	// Kind names the format, and is empty for a bare cache.
	Kind    string
	Entries []Entry
	// Problems describes damage and refused entries, with offsets. What could
	// be read is still listed. Text from the file is quoted and escaped.
	Problems []string
	// Notes tells of things that are not damage, such as files that an archive
	// keeps outside itself. Text from the file is quoted and escaped.
	Notes []string

	index  bool
	byName map[string]Entry
	files  []*os.File
}

// Open finds the caches in the file at path. If there are none, the error
// begins with the path and names the cause.
func Open(path string) (*File, error) {
	s := newScan(path)
	whole, err := s.open(path)
	if err == nil {
		err = s.run(whole)
	}
	if err != nil {
		_ = s.file.Close() // only read from, and err says more
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s.file, nil
}

// IsIndex reports whether the file's format can hold several caches.
func (f *File) IsIndex() bool { return f.index }

// Read returns the named cache from its V8 header on. The empty name picks the
// only entry.
func (f *File) Read(entry string) ([]byte, error) {
	if len(f.Entries) == 1 && (entry == "" || entry == f.Entries[0].Name) {
		return f.Entries[0].read()
	}
	if e, ok := f.byName[entry]; ok {
		return e.read()
	}
	if entry == "" {
		return nil, fmt.Errorf("the %s holds %d caches; pick one with --entry: %s", f.Kind, len(f.Entries), f.choices())
	}
	return nil, fmt.Errorf("no entry is named %s; the choices are: %s", quote(entry), f.choices())
}

// Close releases the file. What Read has returned stays valid.
func (f *File) Close() error {
	var err error
	for _, file := range f.files {
		err = errors.Join(err, file.Close())
	}
	f.files = nil
	return err
}

func (f *File) choices() string {
	names := make([]string, len(f.Entries))
	for i, e := range f.Entries {
		names[i] = e.Name
	}
	return quoteList(names)
}

// read allocates from a size that was measured, never a declared one.
func (e Entry) read() ([]byte, error) {
	in := inflater{allowance: maxCacheSize}
	data := make([]byte, e.Size)
	if n, err := io.ReadFull(in.open(e.stored, e.layers), data); err != nil {
		return nil, fmt.Errorf("only %d of the cache's %d bytes can be read now; the file may have changed since it was opened: %w", n, e.Size, err)
	}
	return data, nil
}

// open opens a regular file for the life of the File.
func (s *scan) open(path string) (region, error) {
	// Look first, as opening a device or a socket can have effects.
	info, err := os.Stat(path)
	if err = requireRegular(info, err); err != nil {
		return region{}, err
	}
	// Should a FIFO have taken its place since, opening must not block.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return region{}, unreadable(err)
	}
	s.file.files = append(s.file.files, file)
	info, err = file.Stat()
	if err = requireRegular(info, err); err != nil {
		return region{}, err
	}
	return region{source: file, size: info.Size()}, nil
}

func requireRegular(info fs.FileInfo, statErr error) error {
	switch {
	case statErr != nil:
		return unreadable(statErr)
	case info.Mode().IsRegular():
		return nil
	case info.IsDir():
		return errors.New("is a directory, not a file")
	case info.Mode()&fs.ModeNamedPipe != 0:
		return errors.New("is a named pipe (FIFO), not a regular file; save its content to a file first")
	default:
		return errors.New("is a device or a socket, not a regular file")
	}
}

// unreadable drops the path from err, since the caller names it.
func unreadable(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot be read: %w", err)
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
