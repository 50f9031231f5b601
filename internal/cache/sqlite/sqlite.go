// Package sqlite reads the rows of a table in an SQLite file, and nothing else. An
// engine would add megabytes and start-up time, and would want to write beside the file.
package sqlite

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// Magic begins every database.
const Magic = "SQLite format 3\x00"

const (
	headerSize   = 100
	interiorPage = 5
	leafPage     = 13
	maxDepth     = 32
	maxRowSize   = 1 << 30
)

var be = binary.BigEndian

// A Database is read once: no page is given out twice, so that every walk ends.
type Database struct {
	file, log        *io.SectionReader
	pageSize, usable int
	logged           map[uint32]int64 // where the log has a newer page
	visited          map[uint32]bool
}

// Open takes the file and its write-ahead log, which may be empty.
func Open(file, log *io.SectionReader) (*Database, error) {
	const smallestUsable = 480
	var header [headerSize]byte
	if _, err := file.ReadAt(header[:], 0); err != nil {
		return nil, errors.New("it is cut short in its header")
	}
	d := &Database{file: file, log: log, pageSize: int(be.Uint16(header[16:])), logged: map[uint32]int64{}, visited: map[uint32]bool{}}
	if d.pageSize == 1 {
		d.pageSize = 1 << 16
	}
	if d.usable = d.pageSize - int(header[20]); d.usable < smallestUsable {
		return nil, errors.New("its page size is damaged")
	}
	d.readLog()
	return d, nil
}

// readLog takes the pages of complete transactions. Those left from before the last checkpoint have another salt.
func (d *Database) readLog() {
	var header [32]byte
	var frame [24]byte
	if _, err := d.log.ReadAt(header[:], 0); err != nil || int(be.Uint32(header[8:])) != d.pageSize {
		return
	}
	pending, step := map[uint32]int64{}, int64(len(frame)+d.pageSize)
	for at := int64(len(header)); at+step <= d.log.Size(); at += step {
		if _, err := d.log.ReadAt(frame[:], at); err != nil || be.Uint64(frame[8:]) != be.Uint64(header[16:]) {
			return
		}
		pending[be.Uint32(frame[:])] = at + int64(len(frame))
		if isCommit := be.Uint32(frame[4:]) != 0; isCommit {
			for number, offset := range pending {
				d.logged[number] = offset
			}
			pending = map[uint32]int64{}
		}
	}
}

func (d *Database) page(number uint32) ([]byte, error) {
	if d.visited[number] {
		return nil, fmt.Errorf("page %d is used twice", number)
	}
	d.visited[number] = true
	source, offset := d.file, (int64(number)-1)*int64(d.pageSize)
	if at, isLogged := d.logged[number]; isLogged {
		source, offset = d.log, at
	}
	page := make([]byte, d.usable)
	if _, err := source.ReadAt(page, offset); err != nil {
		return nil, fmt.Errorf("page %d lies past the end", number)
	}
	return page, nil
}

// Table returns the first page of the table of that name.
func (d *Database) Table(name string) (root uint32, err error) {
	const schemaPage, kind, nameColumn, rootColumn = 1, 0, 1, 3
	err = d.Rows(schemaPage, func(row [][]byte) error {
		if len(row) > rootColumn && string(row[kind]) == "table" && string(row[nameColumn]) == name {
			for _, b := range row[rootColumn] {
				root = root<<8 | uint32(b)
			}
		}
		return nil
	})
	if err == nil && root == 0 {
		err = fmt.Errorf("it has no table %s", name)
	}
	return root, err
}

// Rows calls visit with the bytes of each row's values.
func (d *Database) Rows(root uint32, visit func(row [][]byte) error) error {
	return d.walk(root, 0, visit)
}

func (d *Database) walk(number uint32, depth int, visit func([][]byte) error) error {
	page, err := d.page(number)
	if err != nil {
		return err
	}
	damaged, header := fmt.Errorf("page %d is damaged", number), page
	if number == 1 {
		header = page[headerSize:]
	}
	kind, cells, pointers := header[0], int(be.Uint16(header[3:])), header[8:]
	if kind == interiorPage {
		pointers = header[12:]
	}
	if kind != interiorPage && kind != leafPage || 2*cells > len(pointers) || depth > maxDepth {
		return damaged
	}
	room := len(page) // cells that overlap would make a page stand for any amount
	for i := 0; i < cells && err == nil; i++ {
		cell := page[min(int(be.Uint16(pointers[2*i:])), len(page)):]
		switch {
		case len(cell) < 4 || room < 0:
			return damaged
		case kind == interiorPage:
			err = d.walk(be.Uint32(cell), depth+1, visit)
		default:
			record, local, recordErr := d.record(cell)
			row, ok := values(record)
			if room -= local; recordErr != nil || !ok {
				return errors.Join(damaged, recordErr)
			}
			err = visit(row)
		}
	}
	if err == nil && kind == interiorPage {
		err = d.walk(be.Uint32(header[8:]), depth+1, visit)
	}
	return err
}

// record joins the part of a row that is in its cell, of local bytes, with the rest in a chain of pages.
func (d *Database) record(cell []byte) (record []byte, local int, err error) {
	size, cell := varint(cell)
	if _, cell = varint(cell); size > maxRowSize { // skips the row's number
		return nil, 0, errors.New("a row is larger than the limit of 1 GiB")
	}
	local = int(size)
	if most, least := d.usable-35, (d.usable-12)*32/255-23; local > most {
		if local = least + (local-least)%(d.usable-4); local > most {
			local = least
		}
	}
	if local > len(cell) || local < int(size) && local+4 > len(cell) {
		return nil, 0, errors.New("a row passes its end")
	}
	record = cell[:local:local]
	for next := cell[local:]; len(record) < int(size); {
		if next, err = d.page(be.Uint32(next)); err != nil {
			return nil, 0, err
		}
		record = append(record, next[4:]...)
	}
	return record[:size], local, nil
}

func values(record []byte) (row [][]byte, ok bool) {
	const mostColumns, firstVariableType = 2000, 12
	length, types := varint(record)
	if length > uint64(len(record)) || int(length) < len(record)-len(types) {
		return nil, false
	}
	data := record[length:]
	for types = types[:len(types)-len(data)]; len(types) > 0; {
		var size uint64
		if size, types = varint(types); size < firstVariableType {
			size = [firstVariableType]uint64{0, 1, 2, 3, 4, 6, 8, 8}[size]
		} else {
			size = (size - firstVariableType) / 2
		}
		if size > uint64(len(data)) || len(row) == mostColumns {
			return nil, false
		}
		row, data = append(row, data[:size]), data[size:]
	}
	return row, true
}

// varint reads SQLite's own kind, which is big-endian and has eight bits in a ninth byte.
func varint(data []byte) (value uint64, rest []byte) {
	for i, b := range data {
		if i == 8 {
			return value<<8 | uint64(b), data[i+1:]
		}
		if value = value<<7 | uint64(b&0x7f); b < 0x80 {
			return value, data[i+1:]
		}
	}
	return value, nil
}
