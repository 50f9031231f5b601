package container

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// pkg appends to a Node executable the files' bytes and then a prelude: a
// loader in JavaScript, called with JSON arguments that each have a line. They
// are the table of files, the entry point and, from pkg 5, the links, the
// dictionary of path parts and the compression.
const (
	preludeStart     = "(function(process, require, console, EXECPATH_FD, PAYLOAD_POSITION, PAYLOAD_SIZE) {"
	preludeEnd       = "\n);\n})"
	preludeSeparator = "\n,\n"
)

var pkgCompressions = map[string][]layer{"1": {gzipLayer}, "2": {brotliLayer}, "3": {zstdLayer}}

// A pkgFile has the position and size of each form in which a file is stored.
type pkgFile struct {
	Cache   *[2]int64 `json:"0"`
	Content *[2]int64 `json:"1"`
	Folder  *[2]int64 `json:"2"`
	Stat    *[2]int64 `json:"3"`
}

// readPkg does nothing unless whole has a prelude.
func (s *scan) readPkg(whole region) {
	// The last one, since a packed file may quote it, and a signature may follow.
	start := int64(-1)
	whole.find(preludeStart, func(offset int64) bool {
		start = offset
		return true
	})
	if start < 0 {
		return
	}
	s.file.Kind, s.file.index = PkgExecutable, true
	if err := s.readPrelude(whole, start); err != nil && !s.stopped {
		s.problem("the table of files after offset %d cannot be read: %v", start, err)
	}
}

func (s *scan) readPrelude(whole region, start int64) error {
	arguments, err := preludeArguments(whole.from(start))
	if err != nil {
		return err
	}
	names, err := readPkgNames(arguments)
	if err != nil {
		return err
	}
	// The payload ends where the prelude starts. Its position is also patched
	// into the host, but at no fixed place.
	var size int64
	err = eachPkgFile(arguments[0], func(_ string, f pkgFile) error {
		for _, place := range []*[2]int64{f.Cache, f.Content, f.Folder, f.Stat} {
			if place == nil {
				continue
			}
			if place[0] < 0 || place[1] < 0 || place[1] > start-place[0] {
				return errors.New("it declares more bytes than precede it")
			}
			size = max(size, place[0]+place[1])
		}
		return nil
	})
	if err != nil {
		return err
	}
	var layers []layer
	if len(arguments) >= 5 {
		layers = pkgCompressions[string(bytes.TrimSpace(arguments[4]))]
	}
	payload := whole.slice(start-size, size)
	return eachPkgFile(arguments[0], func(key string, f pkgFile) error {
		name := func() string { return names.expand(key) }
		switch {
		case f.Cache != nil:
			m := member{name: name, offset: f.Cache[0], size: f.Cache[1], owner: PkgExecutable}
			if f.Content != nil {
				m.source = sourceAt(payload.slice(f.Content[0], f.Content[1]), layers)
			}
			s.add(payload, m)
		case f.Content != nil:
			s.add(payload, member{name: name, offset: f.Content[0], size: f.Content[1], layers: layers})
		}
		if s.stopped {
			return errStopped
		}
		return nil
	})
}

// preludeArguments returns at least two arguments, the table of files first.
func preludeArguments(prelude region) ([][]byte, error) {
	end := int64(-1)
	prelude.slice(0, maxIndexSize).find(preludeEnd, func(offset int64) bool {
		end = offset
		return false
	})
	if end < 0 {
		return nil, fmt.Errorf("it is cut short, or longer than the limit of %d MiB", maxIndexSize>>20)
	}
	parts := bytes.SplitN(prelude.bytes(0, end), []byte(preludeSeparator), 16)
	if len(parts) < 2 {
		return nil, errors.New("the loader has too few arguments")
	}
	parts[0] = parts[0][bytes.LastIndexByte(parts[0], '\n')+1:]
	return parts, nil
}

func eachPkgFile(table []byte, visit func(key string, f pkgFile) error) error {
	j := newJSONReader(regionOf(table))
	return j.object(func(key string) error {
		var f pkgFile
		if err := j.Decode(&f); err != nil {
			return err
		}
		return visit(key, f)
	})
}

// pkgNames undoes the shortening of paths to a code for each part.
type pkgNames struct {
	parts map[string]string // by code
	slash string
}

func readPkgNames(arguments [][]byte) (pkgNames, error) {
	names := pkgNames{parts: map[string]string{}, slash: "/"}
	if len(arguments) < 5 {
		return names, nil
	}
	var entryPoint string
	if err := json.Unmarshal(arguments[1], &entryPoint); err != nil {
		return names, err
	}
	if !strings.HasPrefix(entryPoint, "/") {
		names.slash = `\`
	}
	j := newJSONReader(regionOf(arguments[3]))
	return names, j.object(func(part string) error {
		if len(names.parts) == maxMembers {
			return fmt.Errorf("it has more than the limit of %d path parts", maxMembers)
		}
		var code string
		err := j.Decode(&code)
		names.parts[code] = part
		return err
	})
}

// expand leaves a key as it is unless every code in it is known.
func (n pkgNames) expand(key string) string {
	var path []byte
	isSeparator := func(r rune) bool { return r == '/' || r == '$' } // the second in pkg 5.2
	for code := range strings.FieldsFuncSeq(key, isSeparator) {
		part, ok := n.parts[code]
		if !ok {
			return key
		}
		path = append(append(path, n.slash...), part[:min(len(part), maxNameSize+1)]...)
		if len(path) > maxNameSize+1 {
			break
		}
	}
	return strings.TrimPrefix(string(path), n.slash)
}
