package main

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"iter"
	"strings"
)

var le = binary.LittleEndian

// An image is an x86-64 ELF file laid out as the loader would at base zero.
// An address is an index into mem.
type image struct {
	mem     []byte
	code    span
	data    []span
	symbols map[string]span // V8's only; empty if the file is stripped
	fixed   bool            // not position-independent: code holds absolute addresses
}

type span struct{ start, end int }

func (s span) has(address int) bool { return s.start <= address && address < s.end }

func openImage(path string) (*image, error) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if file.Machine != elf.EM_X86_64 {
		return nil, fmt.Errorf("%s is for %s: only x86-64 builds can be read", path, file.Machine)
	}
	m := &image{symbols: map[string]span{}, fixed: file.Type == elf.ET_EXEC}
	if err := m.loadSegments(file); err != nil {
		return nil, err
	}
	for _, section := range file.Sections {
		where := span{int(section.Addr), int(section.Addr + section.Size)}
		switch section.Name {
		case ".text":
			m.code = where
		case ".rodata", ".data.rel.ro", ".data":
			m.data = append(m.data, where)
		}
	}
	// A stripped file has no symbols, and its tables are found by their contents.
	static, _ := file.Symbols()
	dynamic, _ := file.DynamicSymbols()
	for _, symbol := range append(static, dynamic...) {
		if symbol.Value != 0 && strings.Contains(symbol.Name, "v8") {
			m.symbols[symbol.Name] = span{int(symbol.Value), int(symbol.Value + symbol.Size)}
		}
	}
	return m, m.relocate(file, dynamic)
}

func (m *image) loadSegments(file *elf.File) error {
	var size uint64
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_LOAD {
			size = max(size, segment.Vaddr+segment.Memsz)
		}
	}
	m.mem = make([]byte, size)
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_LOAD && segment.Filesz > 0 {
			if _, err := segment.ReadAt(m.mem[segment.Vaddr:][:segment.Filesz], 0); err != nil {
				return err
			}
		}
	}
	return nil
}

// relocate fills in pointers. Packed relocations need no work: at base zero
// their words are already right.
func (m *image) relocate(file *elf.File, dynamic []elf.Symbol) error {
	section := file.Section(".rela.dyn")
	if section == nil {
		return nil
	}
	entries, err := section.Data()
	if err != nil {
		return err
	}
	for ; len(entries) >= 24; entries = entries[24:] {
		at, info, addend := le.Uint64(entries), le.Uint64(entries[8:]), le.Uint64(entries[16:])
		switch elf.R_X86_64(elf.R_TYPE64(info)) {
		case elf.R_X86_64_RELATIVE:
			le.PutUint64(m.mem[at:], addend)
		case elf.R_X86_64_64:
			le.PutUint64(m.mem[at:], dynamic[elf.R_SYM64(info)-1].Value+addend)
		}
	}
	return nil
}

// bytes returns n bytes at an address, or zeros where it is outside the image:
// searches follow many words that turn out not to be pointers.
func (m *image) bytes(address, n int) []byte {
	if address < 0 || address > len(m.mem)-n {
		return make([]byte, n)
	}
	return m.mem[address : address+n]
}

func (m *image) byte(address int) int    { return int(m.bytes(address, 1)[0]) }
func (m *image) int32(address int) int   { return int(int32(le.Uint32(m.bytes(address, 4)))) }
func (m *image) pointer(address int) int { return int(le.Uint64(m.bytes(address, 8))) }

func (m *image) isData(address int) bool {
	for _, s := range m.data {
		if s.has(address) {
			return true
		}
	}
	return false
}

// name returns the C identifier at an address, or "" if there is none.
func (m *image) name(address int) string {
	if !m.isData(address) {
		return ""
	}
	text, _, ended := bytes.Cut(m.mem[address:min(address+160, len(m.mem))], []byte{0})
	if !ended || bytes.ContainsFunc(text, func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	}) {
		return ""
	}
	return string(text)
}

// find yields every address in the data sections that holds pattern.
func (m *image) find(pattern []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, s := range m.data {
			for at := s.start; ; at++ {
				i := bytes.Index(m.mem[at:s.end], pattern)
				if i < 0 {
					break
				}
				at += i
				if !yield(at) {
					return
				}
			}
		}
	}
}

// pointersTo yields every address in the data sections that points to the C string name.
func (m *image) pointersTo(name string) iter.Seq[int] {
	targets := map[int]bool{}
	for at := range m.find([]byte(name + "\x00")) {
		targets[at] = true
	}
	return m.search(8, func(at int) bool { return targets[m.pointer(at)] })
}

// search yields every aligned address in the data sections that fits.
func (m *image) search(align int, fits func(address int) bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, s := range m.data {
			for at := (s.start + align - 1) / align * align; at < s.end; at += align {
				if fits(at) && !yield(at) {
					return
				}
			}
		}
	}
}

// first returns the first address that a search yields.
func first(addresses iter.Seq[int]) (int, bool) {
	for address := range addresses {
		return address, true
	}
	return 0, false
}
