package container

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

// An Other is a file in a container that is not a cache, a link, or an empty folder.
type Other struct {
	// Name and Link are hostile text. Unlike an entry's name, Name may be
	// repeated. Link is the name that a link stands for, in the same terms.
	Name, Link string
	Executable bool
	IsFolder   bool
	// Unpacked is as in an Entry.
	Unpacked bool
	// Size is what the container stores, which may be compressed.
	Size int64
	// IsDamaged says that Read does not give all of it. The File's Problems say why.
	IsDamaged bool

	stored region
	layers []layer
}

// OpenAll is Open, and also fills in the File's Others. It opens an app of plain
// scripts too, so the File may have no entries.
func OpenAll(path string) (*File, error) { return newScan(path).openAll() }

// FindAll is OpenAll for a file that was met in a folder. It returns nil and no
// error for a file that holds no app.
func FindAll(path string) (*File, error) {
	s := newScan(path)
	s.inFolder = true
	file, err := s.openAll()
	if errors.Is(err, ErrNoCache) || err == nil && !file.isFolder() {
		return nil, nil
	}
	return file, err
}

func (s *scan) openAll() (*File, error) {
	s.keepOthers = true
	file, err := s.openFile()
	if err != nil && s.file.index && len(s.file.Others) > 0 && (!s.inFolder || s.file.holdsApp) {
		return s.file, nil
	}
	return file, err
}

// WithOthers returns the File of path, which f is, with its Others filled in.
func (f *File) WithOthers(path string) (*File, error) {
	if f.isPackage {
		return f, nil
	}
	return OpenAll(path)
}

// HasScripts reports whether JavaScript is among the Others.
func (f *File) HasScripts() bool {
	return slices.ContainsFunc(f.Others, func(o Other) bool { return matchesAny([]string{".js", ".[cm]js"}, path.Ext(o.Name)) })
}

// isFolder reports whether a container inside an app stands for its files. Otherwise it is just one of them.
func (f *File) isFolder() bool { return len(f.Entries) > 0 || f.holdsApp }

// InApp returns a name without the folders of the package around the app, and
// whether it lies in the app at all.
func (f *File) InApp(name string) (string, bool) {
	name = strings.TrimPrefix(name, "/")
	switch f.AppFolder {
	case "":
		return name, true
	case name:
		return ".", true
	}
	return strings.CutPrefix(name, f.AppFolder+"/")
}

// Read returns the file as the app sees it.
func (o Other) Read() ([]byte, error) {
	if o.Size > maxCacheSize {
		return nil, fmt.Errorf("it has %d bytes, more than the limit of 1 GiB", o.Size)
	}
	content := bytes.NewBuffer(make([]byte, 0, o.Size+bytes.MinRead))
	_, err := o.WriteTo(content)
	return content.Bytes(), err
}

// WriteTo writes the file as the app sees it.
func (o Other) WriteTo(w io.Writer) (n int64, err error) {
	if o.Size == 0 {
		return 0, nil
	}
	allowance := min(maxExpansion*min(o.Size, maxCacheSize)+freeExpansion, maxCacheSize)
	err = readStored(o.stored, o.layers, allowance, func(r io.Reader) error {
		n, err = io.Copy(w, r)
		return err
	})
	return n, err
}

func sourceAt(stored region, layers []layer) *Other {
	return &Other{Size: stored.size, stored: stored, layers: layers}
}

func (s *scan) keep(m member, stored region) {
	if s.keepOthers && m.owner == "" {
		s.listOther(Other{
			Name: m.name(), Executable: m.executable, Unpacked: m.unpacked, Size: stored.size,
			IsDamaged: m.damage != nil || stored.size < m.size, stored: stored, layers: m.layers,
		})
	}
}

func (s *scan) listOther(o Other) {
	switch s.nameBytes += len(o.Name) + len(o.Link); {
	case s.stopped:
	case len(s.file.Others) == maxMembers:
		s.stop("it holds more than the limit of %d files", maxMembers)
	case s.nameBytes > maxIndexSize:
		s.stop("its names take more than the limit of %d MiB", maxIndexSize>>20)
	default:
		s.file.Others = append(s.file.Others, o)
	}
}
