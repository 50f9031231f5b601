package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/jscls/jscls/versions"
)

// A heap is the memory of a running V8, which holds the values of the roots.
type heap struct {
	memory   io.ReaderAt
	roots    []uint64 // tagged pointers at full width, even where the heap compresses them
	slotSize int
}

// read returns n bytes at an offset in an object, or zeros if they are not mapped.
func (h *heap) read(object uint64, offset, n int) []byte {
	data := make([]byte, n)
	if _, err := h.memory.ReadAt(data, int64(object)-1+int64(offset)); err != nil {
		clear(data)
	}
	return data
}

// field returns the tagged pointer at an offset in an object.
func (h *heap) field(object uint64, offset int) uint64 {
	word := le.Uint64(h.read(object, offset, 8))
	if h.slotSize == 4 {
		return object&^0xffffffff | word&0xffffffff
	}
	return word
}

func (h *heap) mapOf(object uint64) uint64 {
	if object&1 == 0 {
		return 0
	}
	return h.field(object, 0)
}

// isMap relies on the map of a map being its own map.
func (h *heap) isMap(object uint64) bool {
	meta := h.mapOf(object)
	return meta&1 == 1 && h.mapOf(meta) == meta
}

// A region is one line of /proc/PID/maps.
type region struct {
	start, end  uint64
	permissions string
	path        string
}

func readRegions(pid int) []region {
	// The process may have ended, and then it has no regions.
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/maps", pid))
	var regions []region
	for line := range strings.Lines(string(text)) {
		var r region
		if _, err := fmt.Sscanf(line, "%x-%x %s", &r.start, &r.end, &r.permissions); err != nil {
			continue
		}
		if i := strings.IndexByte(line, '/'); i >= 0 {
			r.path = strings.TrimSpace(line[i:])
		}
		regions = append(regions, r)
	}
	return regions
}

// tableWords is more than any V8 has roots.
const tableWords = 2048

// findRoots searches a process's private memory for an isolate's root table.
// fits is shown each place that holds many heap pointers close together.
func findRoots(memory io.ReaderAt, regions []region, fits func(*heap) bool) *heap {
	const chunkWords, largestRegion = 1 << 17, 1 << 30
	data := make([]byte, 8*(chunkWords+tableWords))
	words := make([]uint64, chunkWords+tableWords)
	for _, r := range regions {
		if r.path != "" || r.permissions != "rw-p" || r.end-r.start > largestRegion {
			continue
		}
		for at := r.start; at < r.end; at += 8 * chunkWords {
			clear(data)
			if n, _ := memory.ReadAt(data[:min(uint64(len(data)), r.end-at)], int64(at)); n == 0 {
				continue
			}
			for i := range words {
				words[i] = le.Uint64(data[8*i:])
			}
			for i := range chunkWords {
				if !looksLikeRoots(words[i:]) {
					continue
				}
				for _, slotSize := range []int{8, 4} {
					if h := (&heap{memory, words[i : i+tableWords], slotSize}); fits(h) {
						return h
					}
				}
			}
		}
	}
	return nil
}

func looksLikeRoots(words []uint64) bool {
	for _, word := range words[:8] {
		if word&3 != 1 || word>>47 != 0 || word>>20 == 0 {
			return false
		}
	}
	return words[0] != words[1]
}

func rootIndex(roots []versions.Root, name string) int {
	return slices.IndexFunc(roots, func(root versions.Root) bool { return root.Name == name })
}

// fitsNames checks that a few roots are the maps of those that their names say.
func (h *heap) fitsNames(roots []versions.Root) bool {
	for _, pair := range [][2]string{
		{"fixed_array_map", "meta_map"}, {"undefined_value", "undefined_map"},
		{"empty_fixed_array", "fixed_array_map"}, {"empty_byte_array", "byte_array_map"},
	} {
		object, itsMap := rootIndex(roots, pair[0]), rootIndex(roots, pair[1])
		if object < 0 || itsMap < 0 || h.roots[itsMap]&1 == 0 || h.mapOf(h.roots[object]) != h.roots[itsMap] {
			return false
		}
	}
	// The read-only roots are set first, and V8 may still be starting.
	late := rootIndex(roots, "message_object_map")
	return late >= 0 && h.isMap(h.roots[late])
}

// A stringLayout says where a one-byte internalized string keeps its parts.
type stringLayout struct {
	itsMap uint64
	chars  int // the length is the 32 bits before them
}

// findStringLayout learns the layout from the root that spells "constructor".
func (h *heap) findStringLayout() (stringLayout, error) {
	const sample = "constructor"
	for _, root := range h.roots {
		data := h.read(root, 0, 40)
		if at := strings.Index(string(data), sample); at >= 8 && int(le.Uint32(data[at-4:])) == len(sample) && at <= 3*h.slotSize && h.isMap(h.mapOf(root)) {
			return stringLayout{h.mapOf(root), at}, nil
		}
	}
	return stringLayout{}, errors.New("no root is a string of a known layout")
}

func (h *heap) text(layout stringLayout, object uint64) (string, bool) {
	if h.mapOf(object) != layout.itsMap {
		return "", false
	}
	length := le.Uint32(h.read(object, layout.chars-4, 4))
	var text strings.Builder
	for _, latin1 := range h.read(object, layout.chars, int(length)) {
		text.WriteRune(rune(latin1))
	}
	return text.String(), true
}

// fillRoots gives each string its text and each map its instance size.
func (h *heap) fillRoots(roots []versions.Root) error {
	layout, err := h.findStringLayout()
	if err != nil {
		return err
	}
	for i := range roots {
		object := h.roots[i]
		if h.isMap(object) {
			roots[i].InstanceSize = h.slotSize * int(h.read(object, h.slotSize, 1)[0])
		} else if object&1 == 1 && isConstantString(roots[i].Name) {
			roots[i].Text, roots[i].IsString = h.text(layout, object)
		}
	}
	return nil
}

// isConstantString leaves out the mutable roots, one of which may hold a string for the moment.
func isConstantString(name string) bool {
	return strings.Contains(name, "_string") || !strings.HasSuffix(name, "_cache")
}
