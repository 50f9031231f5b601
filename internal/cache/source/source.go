// Package source ties a cache to the JavaScript file that it was compiled from.
package source

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/jscls/jscls/decode"
)

// maxSize is above the longest string that V8 can compile.
const maxSize = 1 << 30

// File is a source that fits a cache.
type File struct {
	Path string
	// Warning says why it may be another version of the source, although it fits; "" if nothing suggests that.
	// Its first call reads the whole file.
	Warning func() string
	text    string
	// The cache counts its offsets in UTF-16 units of what V8 compiled, which has this length.
	length int
	// lineStarts has the offset at which each of the file's lines starts, and end
	// that at which its own text ends.
	lineStarts []int
	end        int
	marks      []mark
}

// mark ties an offset to a byte of the text.
type mark struct{ offset, at int }

const bytesBetweenMarks = 256

// from returns the text from an offset on.
func (f *File) from(offset int) string {
	i := sort.Search(len(f.marks), func(i int) bool { return f.marks[i].offset > offset }) - 1
	if i < 0 {
		return f.text
	}
	rest, reached := f.text[f.marks[i].at:], f.marks[i].offset
	for at, char := range rest {
		if reached >= offset {
			return rest[at:]
		}
		reached += utf16.RuneLen(char)
	}
	return ""
}

// Position is a place in the file: a line and a UTF-16 column, both from 0.
type Position struct{ Line, Column int }

var extensions = []string{".js", ".cjs", ".mjs"}

// Beside returns the paths at which a cache's source may lie next to it.
func Beside(cachePath string) (paths []string) {
	stem := strings.TrimSuffix(cachePath, filepath.Ext(cachePath))
	for _, extension := range extensions {
		paths = append(paths, stem+extension)
	}
	// electron-vite leaves a loader under the source's name, and the source under that name with a _ before it.
	for _, extension := range extensions {
		paths = append(paths, filepath.Join(filepath.Dir(stem), "_"+filepath.Base(stem)+extension))
	}
	return append(paths, stem)
}

// CachesBeside is the inverse of Beside.
func CachesBeside(sourcePath string) []string {
	stem := strings.TrimSuffix(sourcePath, filepath.Ext(sourcePath))
	paths := []string{stem + ".jsc", stem + ".JSC", stem + ".cjsc", sourcePath + ".jsc"}
	if name, isKept := strings.CutPrefix(filepath.Base(stem), "_"); isKept {
		stem = filepath.Join(filepath.Dir(stem), name)
		paths = append(paths, stem+".jsc", stem+".cjsc")
	}
	return paths
}

// Open reads the source at path, and fails with the reason if it does not fit the cache.
func Open(c *decode.Cache, path string) (*File, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	return Fit(c, path, text)
}

// Fit is Open for a text that has been read.
func Fit(c *decode.Cache, path, text string) (*File, error) {
	reason := fmt.Errorf("it has %d characters and the cache's source had %d, of which %d may be the CommonJS wrapper; no shebang or line ending explains the rest",
		utf16Length(text), c.Header.SourceLength, len(commonJSStart+commonJSEnd))
	if c.Header.SourceLength < 0 {
		reason = errors.New("its SHA-256 digest is not the one in the cache's header")
	}
	for _, form := range compiledForms(text) {
		if length := c.Header.SourceLength; length >= 0 && form.length != length || length < 0 && !digestMatches(c, form.units()) {
			continue
		}
		file := form.file(path)
		if reason = file.checkFunctions(c); reason == nil {
			file.Warning = sync.OnceValue(func() string { return file.checkStrings(c) })
			return file, nil
		}
	}
	return nil, fmt.Errorf("%s is not the source of this cache: %w", filepath.Base(path), reason)
}

func readText(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > maxSize {
		return "", fmt.Errorf("%s is not a regular file of at most 1 GiB", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	var text strings.Builder
	text.Grow(int(info.Size()))
	_, err = io.Copy(&text, io.LimitReader(file, maxSize))
	return text.String(), err
}

func utf16Length(text string) (length int) {
	for _, char := range text {
		length += utf16.RuneLen(char)
	}
	return length
}

// checkFunctions guards against another file of the same length: a function's range
// runs from the parenthesis of its parameters to its closing brace.
func (f *File) checkFunctions(c *decode.Cache) error {
	for i := range c.Functions {
		function := &c.Functions[i]
		kind := c.FunctionKind(function)
		isWrapper := int(function.Start) < f.lineStarts[0] && int(function.End) > f.end || function.Start == 0 && int(function.End) == f.length
		if function.IsTopLevel() || function.Start < 0 || isWrapper ||
			!slices.Contains([]string{"NormalFunction", "ConciseMethod", "AsyncFunction", "GeneratorFunction"}, kind) {
			continue
		}
		if function.Start >= function.End || !strings.HasPrefix(f.from(int(function.Start)), "(") || !strings.HasPrefix(f.from(int(function.End)-1), "}") {
			place, _ := f.Position(int(function.Start))
			return fmt.Errorf("its length fits, but the cache has a function at line %d, column %d, and the file has none there", place.Line+1, place.Column+1)
		}
	}
	return nil
}

// Position converts one of the cache's source offsets. One that lies in the wrapper
// gives the nearest end of the file, and false.
func (f *File) Position(offset int) (Position, bool) {
	inside := min(max(offset, f.lineStarts[0]), f.end)
	line := sort.SearchInts(f.lineStarts, inside+1) - 1
	return Position{line, inside - f.lineStarts[line]}, inside == offset
}

// Offset is the inverse of Position.
func (f *File) Offset(p Position) int {
	line := min(max(p.Line, 0), len(f.lineStarts)-1)
	return min(f.lineStarts[line]+max(p.Column, 0), f.lineEnd(line))
}

func (f *File) lineEnd(line int) int {
	if line+1 < len(f.lineStarts) {
		return f.lineStarts[line+1] - 1
	}
	return f.end
}

// Text returns the file's text between two offsets, cut to at most limit units.
func (f *File) Text(from, to, limit int) (text string, cut bool) {
	from = min(max(from, f.lineStarts[0]), f.end)
	to = min(max(to, from), f.end)
	text = f.from(from)
	return text[:len(text)-len(f.from(min(to, from+limit)))], to > from+limit
}

// Excerpt returns the line that an offset is on or, if that is longer than limit,
// the part of it from the offset on.
func (f *File) Excerpt(offset, limit int) string {
	place, _ := f.Position(offset)
	from, to, before := f.lineStarts[place.Line], f.lineEnd(place.Line), ""
	if to-from > limit && place.Column > limit/2 {
		from, before = offset, "…"
	}
	text, cut := f.Text(from, to, limit)
	if text = before + strings.TrimSpace(text); cut {
		text += "…"
	}
	return text
}

// Size returns the bytes that the file takes in memory.
func (f *File) Size() int { return len(f.text) + 8*len(f.lineStarts) + 16*len(f.marks) }
