package main

import (
	"bytes"
	"slices"
)

// V8 keeps several of its tables as switch statements that return a constant
// for each case. A compiler makes such a switch into an array of the constants
// or into a jump table whose targets each load one; this file reads both.

// load decodes an instruction that puts a constant in a register: lea relative
// to rip, or mov of a 32-bit immediate. Its length is 0 for any other instruction.
func (m *image) load(at int) (value, length int) {
	b := m.bytes(at, 3)
	switch {
	case b[0]&0xfb == 0x48 && b[1] == 0x8d && b[2]&0xc7 == 0x05:
		return at + 7 + m.int32(at+3), 7
	case b[0]&0xf8 == 0xb8:
		return m.int32(at + 1), 5
	case b[0] == 0x41 && b[1]&0xf8 == 0xb8:
		return m.int32(at + 2), 6
	case b[0] == 0x66 && b[1]&0xf8 == 0xb8:
		return m.int32(at+2) & 0xffff, 4
	}
	return 0, 0
}

// moveLength is the length of a move between registers, or between a register
// and the frame, and 0 for any other instruction.
func (m *image) moveLength(at int) int {
	b := m.bytes(at, 3)
	if b[0]&0xf8 != 0x48 || (b[1] != 0x89 && b[1] != 0x8b) {
		return 0
	}
	switch {
	case b[2] >= 0xc0:
		return 3
	case b[2]&0xc7 == 0x45:
		return 4
	case b[2]&0xc7 == 0x85:
		return 7
	}
	return 0
}

// fieldIntoRSI decodes mov offset(register), rsi. Its length is 0 for any other instruction.
func (m *image) fieldIntoRSI(at int) (offset, length int) {
	b := m.bytes(at, 3)
	if b[0]&0xfe != 0x48 || b[1] != 0x8b || b[2]&0x38 != 0x30 {
		return 0, 0
	}
	length = 3
	if b[2]&7 == 4 {
		length++ // a byte that names r12
	}
	switch b[2] >> 6 {
	case 1:
		return int(int8(m.byte(at + length))), length + 1
	case 2:
		return m.int32(at + length), length + 4
	}
	return 0, 0
}

// caseValue returns the first wanted constant that the code at an address loads
// before it does anything else.
func (m *image) caseValue(at int, wanted func(int) bool) (int, bool) {
	for m.code.has(at) {
		value, length := m.load(at)
		if length > 0 && wanted(value) {
			return value, true
		}
		if length == 0 {
			length = m.moveLength(at)
		}
		if length == 0 {
			break
		}
		at += length
	}
	return 0, false
}

// A jumpTable is a switch's table of code addresses.
type jumpTable struct {
	site     int // the instruction that refers to it
	address  int
	absolute bool
}

func (m *image) target(table jumpTable, i int) int {
	if table.absolute {
		return m.pointer(table.address + 8*i)
	}
	return table.address + m.int32(table.address+4*i)
}

// jumpTables lists the tables that a stretch of code may jump through.
func (m *image) jumpTables(code span) []jumpTable {
	var tables []jumpTable
	for at := code.start; at < code.end; at++ {
		table := jumpTable{site: at}
		if value, length := m.load(at); length == 7 {
			table.address = value
		} else if b := m.bytes(at, 3); b[0] == 0xff && b[1] == 0x24 && b[2]&0xc7 == 0xc5 {
			table.address, table.absolute = m.int32(at+3), true
		}
		if m.isData(table.address) && m.code.has(m.target(table, 0)) {
			tables = append(tables, table)
		}
	}
	return tables
}

// hoisted returns the wanted constant that is loaded around the jump itself.
// A compiler puts one case's value there and lets that case load nothing.
func (m *image) hoisted(table jumpTable, wanted func(int) bool) (int, bool) {
	end := table.site + 7
	if !table.absolute {
		end += max(0, bytes.IndexByte(m.bytes(end, 32), 0xff))
	}
	for at := end - 5; at > table.site-32; at-- {
		if value, length := m.load(at); length > 0 && at != table.site && wanted(value) {
			return value, true
		}
	}
	return 0, false
}

// caseValues returns the constants of a switch's first n cases, with 0 for a
// case that has none.
func (m *image) caseValues(table jumpTable, n int, wanted func(int) bool) []int {
	values := make([]int, n)
	spare, hasSpare := m.hoisted(table, wanted)
	cases := map[int]int{} // by target: only the default has several
	for i := range values {
		cases[m.target(table, i)]++
	}
	for i := range values {
		value, ok := m.caseValue(m.target(table, i), wanted)
		if !ok && hasSpare && cases[m.target(table, i)] == 1 {
			value, hasSpare = spare, false
		}
		values[i] = value
	}
	return values
}

// switchNames returns the first n cases of each switch that can return the
// string anchor, with "" for a case that has no string. Past the switch's last
// case the names mean nothing. An array has no marked start, so it is taken to
// begin with the name head.
func (m *image) switchNames(head, anchor string, n int) [][]string {
	var found [][]string
	add := func(address func(i int) int) {
		names := make([]string, n)
		for i := range names {
			names[i] = m.name(address(i))
		}
		if slices.Contains(names, anchor) {
			found = append(found, names)
		}
	}
	heads := slices.Collect(m.find([]byte(head + "\x00")))
	for at := range m.pointersTo(head) {
		add(func(i int) int { return m.pointer(at + 8*i) })
	}
	for at := range m.search(4, func(at int) bool { return slices.Contains(heads, at+m.int32(at)) }) {
		add(func(i int) int { return at + m.int32(at+4*i) })
	}
	const reach = 1 << 15 // from a case to its jump, even in a long function
	isName := func(address int) bool { return len(m.name(address)) > 1 }
	for _, site := range m.loadSites(anchor) {
		for _, table := range m.jumpTables(span{site - reach, site + reach}) {
			values := m.caseValues(table, n, isName)
			add(func(i int) int { return values[i] })
		}
	}
	return found
}

// loadSites lists the instructions that load the address of a C string.
func (m *image) loadSites(name string) []int {
	targets := slices.Collect(m.find([]byte(name + "\x00")))
	var sites []int
	code := m.mem[m.code.start:m.code.end]
	for i, b := range code {
		at := m.code.start + i
		if b == 0x8d {
			at--
		} else if !m.fixed || b&0xf8 != 0xb8 {
			continue
		}
		if value, length := m.load(at); length > 0 && slices.Contains(targets, value) {
			sites = append(sites, at)
		}
	}
	return sites
}
