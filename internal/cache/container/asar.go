package container

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
)

// An asar archive is two nested length-prefixed records around a JSON index,
// then the files' bytes.
const asarIndexOffset = 16

func isAsar(head []byte) bool {
	return len(head) > asarIndexOffset && le.Uint32(head) == 4 && head[asarIndexOffset] == '{' &&
		bytes.Contains(head[asarIndexOffset:], []byte(`"files"`))
}

func (s *scan) readAsar(whole region, head []byte) {
	s.file.Kind, s.file.index, s.file.holdsApp = "asar archive", true, true
	index := whole.slice(asarIndexOffset, int64(le.Uint32(head[12:])))
	if index.size > maxIndexSize {
		s.stop("its index has %d bytes, more than the limit of %d MiB", index.size, maxIndexSize>>20)
		return
	}
	w := asarWalk{scan: s, seen: map[string]bool{}, index: newJSONReader(index), data: whole.from(8 + int64(le.Uint32(head[4:])))}
	if err := w.node(0); err != nil && !s.stopped {
		s.problem("the index is damaged near offset %d: %v", w.index.offset(), err)
	}
	if w.missingCount > 0 {
		list := quoteList(w.missing)
		if w.missingCount > len(w.missing) {
			list += ", and more"
		}
		s.note("%d of its files belong in a .unpacked folder beside the archive, and were not found there: %s", w.missingCount, list)
	}
}

// An asarWalk goes through the index as a stream, so that damage to it leaves
// the earlier files listed.
type asarWalk struct {
	*scan
	index jsonReader
	data  region
	path  []byte

	missing      []string // the first few of the unpacked files that were not found
	missingCount int
	seen         map[string]bool // so that an index cannot have one large file searched over and over
}

func (w *asarWalk) name() string { return string(w.path) }

// node reads the description of a file, a link or a folder.
func (w *asarWalk) node(depth int) error {
	if depth > maxDepth {
		w.stop("at offset %d its folders nest deeper than the limit of %d", w.index.offset(), maxDepth)
		return errStopped
	}
	var offset, size json.RawMessage
	var unpacked, executable bool
	var link string
	err := w.index.object(func(key string) error {
		switch key {
		case "files":
			return w.folder(depth)
		case "offset":
			return w.index.Decode(&offset)
		case "size":
			return w.index.Decode(&size)
		case "unpacked":
			return w.index.Decode(&unpacked)
		case "executable":
			return w.index.Decode(&executable)
		case "link":
			return w.index.Decode(&link)
		default:
			return w.index.skip()
		}
	})
	switch {
	case err == nil && link != "" && w.keepOthers:
		w.listOther(Other{Name: w.name(), Link: strings.ReplaceAll(link, `\`, "/")})
	case err != nil || size == nil:
		return err
	case unpacked:
		w.addUnpacked()
	default:
		w.addFile(offset, size, executable)
	}
	return nil
}

func (w *asarWalk) folder(depth int) error {
	parent := len(w.path)
	defer func() { w.path = w.path[:parent] }()
	return w.index.object(func(name string) error {
		if w.stopped {
			return errStopped
		}
		if w.path = w.path[:parent]; depth > 0 {
			w.path = append(w.path, '/')
		}
		w.path = append(w.path, name...)
		w.path = w.path[:max(parent, min(len(w.path), maxNameSize+1))]
		return w.node(depth + 1)
	})
}

// addUnpacked looks at a file that the archive keeps in NAME.unpacked. This is
// the one place where a name becomes a path, and it cannot leave that folder.
func (w *asarWalk) addUnpacked() {
	file, err := w.openUnpacked()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if w.missingCount++; len(w.missing) < 10 {
			w.missing = append(w.missing, w.name())
		}
	case err != nil:
		w.problem("the unpacked file %s %v", quote(w.name()), err)
	default:
		defer file.close()
		whole, listed := file.whole(), len(w.file.Entries)
		w.opened += whole.size
		// Its bytes are not the archive's, so they do not count as overlap.
		covered := w.covered
		w.covered = 0
		w.add(whole, member{name: w.name, size: whole.size, executable: file.info.Mode()&0o100 != 0})
		if w.covered = covered; w.keepOthers || len(w.file.Entries) > listed {
			w.file.Companions = append(w.file.Companions, file.fullPath())
		}
	}
}

func (w *asarWalk) openUnpacked() (*diskFile, error) {
	name := filepath.FromSlash(w.name())
	if w.scan.path == "" || w.seen[name] {
		return nil, fs.ErrNotExist
	}
	if !filepath.IsLocal(name) || filepath.Clean(name) != name {
		return nil, errors.New("has a name that is no path inside the .unpacked folder")
	}
	file, err := openRegular(w.scan.path+".unpacked", name)
	w.seen[name] = err == nil
	return file, err
}

func (w *asarWalk) addFile(offsetText, sizeText []byte, executable bool) {
	// The offset is a string, since JavaScript's numbers end at 2^53.
	offset, offsetErr := strconv.ParseInt(string(bytes.Trim(offsetText, `"`)), 10, 64)
	size, sizeErr := strconv.ParseInt(string(sizeText), 10, 64)
	if errors.Join(offsetErr, sizeErr) != nil {
		w.problem("%s has no valid position and size in the index, before offset %d", quote(w.name()), w.index.offset())
		return
	}
	w.add(w.data, member{name: w.name, offset: offset, size: size, executable: executable})
}
