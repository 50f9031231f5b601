package bundletest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/go-sourcemap/sourcemap"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/bundle"
)

// wrapperStart is what Node puts before a CommonJS module's text.
const wrapperStart = "(function (exports, require, module, __filename, __dirname) { "

// owner is whose source some code is from. The zero value is the bundler's.
type owner struct {
	isApp        bool
	name, folder string // of a package
}

// key is the answer key: what the source map says of each place in a bundle.
type key struct {
	*sourcemap.Consumer
	cache      *decode.Cache
	text       []uint16
	lineStarts []int
	positions  map[int32][]decode.SourcePosition
	owners     map[string]owner
}

func (r *Restored) newKey() (*key, error) {
	consumer, err := sourcemap.Parse("", []byte(r.files[Entry+".map"]))
	k := &key{
		Consumer: consumer, cache: r.Heap.Cache, text: utf16.Encode([]rune(r.files[Entry])), lineStarts: []int{0},
		positions: map[int32][]decode.SourcePosition{}, owners: map[string]owner{},
	}
	for index, char := range k.text {
		if char == '\n' {
			k.lineStarts = append(k.lineStarts, index+1)
		}
	}
	return k, err
}

// at takes an index in text.
func (k *key) at(index int) owner {
	line, _ := slices.BinarySearch(k.lineStarts, index+1)
	if line == 0 {
		return owner{}
	}
	source, _, _, _, _ := k.Source(line, index-k.lineStarts[line-1])
	found, isKnown := k.owners[source]
	if !isKnown {
		found.folder, found.name, _ = bundle.SplitPackagePath(source)
		if start := strings.Index(found.folder, "node_modules/"); start >= 0 {
			found.folder = found.folder[start:]
		}
		found.isApp = found.name == "" && strings.Contains("/"+source, "/src/")
		k.owners[source] = found
	}
	return found
}

func (k *key) positionsOf(function int32) []decode.SourcePosition {
	positions, isKnown := k.positions[function]
	if !isKnown {
		var code decode.Code
		k.cache.Disassemble(int(function), &code)
		positions = code.SourcePositions()
		k.positions[function] = positions
	}
	return positions
}

// ofOrigin goes by the last position that V8 noted up to an instruction.
func (k *key) ofOrigin(origin ast.Origin) owner {
	if !origin.IsKnown() {
		return owner{}
	}
	positions := k.positionsOf(origin.Function)
	next, _ := slices.BinarySearchFunc(positions, origin.Offset+1, func(p decode.SourcePosition, offset int32) int {
		return cmp.Compare(p.Offset, offset)
	})
	if next == 0 {
		return owner{}
	}
	return k.at(int(positions[next-1].Position) - len(wrapperStart))
}

// ofFunction is the owner of all of a function's statements, or the zero value if they have several.
func (k *key) ofFunction(function int) (only owner) {
	for _, position := range k.positionsOf(int32(function)) {
		// The return at a function's end is often mapped to what follows.
		if position.Position >= k.cache.Functions[function].End-1 {
			continue
		}
		found := k.at(int(position.Position) - len(wrapperStart))
		if only != (owner{}) && found != only {
			return owner{}
		}
		only = found
	}
	return only
}

var declaredName = regexp.MustCompile(`(?:function\*?|class) +([\w$]+)|([\w$]+) *= *(?:async|function|class|\(|[\w$]+ *=>)`)

// isNamed reports whether the source has a function's name where that begins. A class begins at some line above its
// constructor. The name may have a number at its end, to tell it from another.
func (k *key) isNamed(f *ast.Function, name string) bool {
	if f == nil {
		return false
	}
	index := int(k.cache.Functions[f.Index].Start) - len(wrapperStart)
	line, _ := slices.BinarySearch(k.lineStarts, index+1)
	source, _, row, _, _ := k.Source(line, index-k.lineStarts[max(line-1, 0)])
	rows := strings.Split(k.SourceContent(source), "\n")
	for row = min(row, len(rows)); row > 0; row-- {
		found := declaredName.FindAllStringSubmatch(rows[row-1], -1)
		for _, parts := range found {
			if strings.TrimRight(parts[1]+parts[2], "_$0123456789") == strings.TrimRight(name, "_$0123456789") {
				return true
			}
		}
		if found != nil && !strings.Contains(rows[row-1], "constructor") {
			break
		}
	}
	return false
}

// sizes gives the characters that each copy of a package has in the bundle.
func (k *key) sizes() map[owner]int {
	const step = 16
	sizes := map[owner]int{}
	for index := 0; index < len(k.text); index += step {
		if found := k.at(index); found.name != "" {
			sizes[found] += step
		}
	}
	return sizes
}
