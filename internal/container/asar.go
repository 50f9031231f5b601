package container

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
)

// An asar archive is two nested length-prefixed records around a JSON index,
// then the files' bytes.
const asarIndexOffset = 16

func isAsar(head []byte) bool {
	return len(head) > asarIndexOffset && le.Uint32(head) == 4 && head[asarIndexOffset] == '{' &&
		bytes.Contains(head[asarIndexOffset:], []byte(`"files"`))
}

func (s *scan) readAsar(whole region, head []byte) {
	s.file.Kind, s.file.index = "asar archive", true
	index := whole.slice(asarIndexOffset, int64(le.Uint32(head[12:])))
	if index.size > maxIndexSize {
		s.stop("its index has %d bytes, more than the limit of %d MiB", index.size, maxIndexSize>>20)
		return
	}
	w := asarWalk{scan: s, index: newJSONReader(index), data: whole.from(8 + int64(le.Uint32(head[4:])))}
	if err := w.node(0); err != nil && !s.stopped {
		s.problem("the index is damaged near offset %d: %v", w.index.offset(), err)
	}
	if w.unpackedCount > 0 {
		list := quoteList(w.unpacked)
		if w.unpackedCount > len(w.unpacked) {
			list += ", and more"
		}
		s.note("the .unpacked folder beside the archive has %d of its files, which were not looked at and can be opened there: %s", w.unpackedCount, list)
	}
}

// An asarWalk goes through the index as a stream, so that damage to it leaves
// the earlier files listed.
type asarWalk struct {
	*scan
	index jsonReader
	data  region
	path  []byte

	unpacked      []string // the first few
	unpackedCount int
}

func (w *asarWalk) name() string { return string(w.path) }

// node reads the description of a file, a link or a folder.
func (w *asarWalk) node(depth int) error {
	if depth > maxDepth {
		w.stop("at offset %d its folders nest deeper than the limit of %d", w.index.offset(), maxDepth)
		return errStopped
	}
	var offset, size json.RawMessage
	var unpacked bool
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
		default:
			return w.index.skip()
		}
	})
	switch {
	case err != nil || size == nil:
		return err
	case unpacked:
		if w.unpackedCount++; len(w.unpacked) < 10 {
			w.unpacked = append(w.unpacked, w.name())
		}
	default:
		w.addFile(offset, size)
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

func (w *asarWalk) addFile(offsetText, sizeText []byte) {
	// The offset is a string, since JavaScript's numbers end at 2^53.
	offset, offsetErr := strconv.ParseInt(string(bytes.Trim(offsetText, `"`)), 10, 64)
	size, sizeErr := strconv.ParseInt(string(sizeText), 10, 64)
	if errors.Join(offsetErr, sizeErr) != nil {
		w.problem("%s has no valid position and size in the index, before offset %d", quote(w.name()), w.index.offset())
		return
	}
	w.add(w.data, member{name: w.name, offset: offset, size: size})
}
