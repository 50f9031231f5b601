package container

import (
	"bytes"
	"errors"
	"math"
	"path"
	"strings"

	"github.com/jscls/jscls/internal/cache/archive"
)

// nexe appends to a Node executable its loader, the app's files, a mark, and the two lengths as doubles.
// From nexe 4 on the files are a zip archive. Before, the loader begins with a table of them.
const (
	nexeMark  = "<nexe~~sentinel>"
	nexeTable = `process.__nexe = {"resources":`
)

// readNexe does nothing unless whole has the mark near its end, where only a signature may follow.
func (s *scan) readNexe(whole region) {
	const longestSignature, lengthsSize = 64 << 10, 16
	start := max(0, whole.size-longestSignature)
	tail := whole.bytes(start, longestSignature)
	at := bytes.LastIndex(tail, []byte(nexeMark))
	if at < 0 || at+len(nexeMark)+lengthsSize > len(tail) {
		return
	}
	s.beginPackage("nexe executable")
	end, lengths := start+int64(at), tail[at+len(nexeMark):]
	loaderSize, filesSize := math.Float64frombits(le.Uint64(lengths)), math.Float64frombits(le.Uint64(lengths[8:]))
	if fits := loaderSize >= 0 && filesSize >= 0 && loaderSize+filesSize <= float64(end); !fits {
		s.problem("the lengths at offset %d declare more bytes than precede them", end)
		return
	}
	files := whole.slice(end-int64(filesSize), int64(filesSize))
	loader := whole.slice(end-files.size-int64(loaderSize), int64(loaderSize))
	if table := bytes.Index(loader.bytes(0, maxNameSize), []byte(nexeTable)); table < 0 {
		s.readArchive(archive.Zip, files)
	} else if err := s.readNexeTable(loader.slice(int64(table+len(nexeTable)), maxIndexSize), files); err != nil && !errors.Is(err, errStopped) {
		s.problem("the table of files after offset %d cannot be read: %v", loader.offset, err)
	}
}

func (s *scan) readNexeTable(table, files region) error {
	j := newJSONReader(table)
	return j.object(func(name string) error {
		var place [2]int64
		if err := j.Decode(&place); err != nil {
			return err
		}
		if s.add(files, member{name: named(path.Clean(strings.ReplaceAll(name, `\`, "/"))), offset: place[0], size: place[1]}); s.stopped {
			return errStopped
		}
		return nil
	})
}
