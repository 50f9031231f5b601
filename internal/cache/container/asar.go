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
		s.gap("%d of its files belong in a .unpacked folder beside the archive, and were not found there: %s", w.missingCount, list)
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
	isEmpty := true
	defer func() {
		if w.path = w.path[:parent]; isEmpty && depth > 0 && w.keepOthers {
			w.listOther(Other{Name: w.name(), IsFolder: true})
		}
	}()
	return w.index.object(func(name string) error {
		if isEmpty = false; w.stopped {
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

// addUnpacked looks at a file that the archive keeps in NAME.unpacked.
func (w *asarWalk) addUnpacked() {
	add := w.addFromDisk
	if w.outer != nil && w.outer.resourceRoot == "" {
		add = w.addFromArchive
	}
	switch err := add(); {
	case errors.Is(err, fs.ErrNotExist):
		w.lacksCache = w.lacksCache || isNamedAsCache(w.name())
		if w.missingCount++; len(w.missing) < 10 {
			w.missing = append(w.missing, w.name())
		}
	case err != nil:
		w.problem("the unpacked file %s %v", quote(w.name()), err)
	}
}

func (w *asarWalk) addFromArchive() error {
	file, err := w.takeBeside(w.name())
	if err == nil {
		m := file.asMember(w.name())
		m.unpacked = true
		w.addApart(file.content, m)
	}
	return err
}

// addFromDisk is the one place where a name becomes a path, and it cannot leave the .unpacked folder.
func (w *asarWalk) addFromDisk() error {
	name, archive := filepath.FromSlash(w.name()), w.scan.path
	if w.outer != nil {
		archive = filepath.Join(w.outer.resourceRoot, filepath.FromSlash(w.nameInOuter))
	}
	if w.seen[name] {
		return fs.ErrNotExist
	}
	if !filepath.IsLocal(name) || filepath.Clean(name) != name {
		return errors.New("has a name that is no path inside the .unpacked folder")
	}
	file, err := openRegular(archive+".unpacked", name)
	if err != nil {
		return err
	}
	if w.seen[name] = true; w.outer != nil {
		w.outer.claimed[file.fullPath()] = true
		w.outer.file.Companions = append(w.outer.file.Companions, file.fullPath())
	}
	w.addDiskFile(file, member{name: w.name, unpacked: true})
	return nil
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
