package container

import "io"

// An Other is a file in a container that is not a cache, or a link.
type Other struct {
	// Name and Link are hostile text. Unlike an entry's name, Name may be
	// repeated. Link is the name that a link stands for, in the same terms.
	Name, Link string
	Executable bool
	// Size is what the container stores, which may be compressed.
	Size int64

	stored region
	layers []layer
}

// OpenAll is Open, and also fills in the File's Others.
func OpenAll(path string) (*File, error) {
	s := newScan(path)
	s.keepOthers = true
	return s.openFile()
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

func (s *scan) keep(m member, stored region) {
	if s.keepOthers && m.owner == "" && !m.isSourceOfCache {
		s.listOther(Other{Name: m.name(), Executable: m.executable, Size: stored.size, stored: stored, layers: m.layers})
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
