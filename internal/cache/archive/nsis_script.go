package archive

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding/charmap"
)

// An installer has no table of files. Their names are in the instructions that write them.
const (
	nsisInstructionSize = 28
	nsisCreateFolder    = 11
	nsisExtractFile     = 20
	nsisAssign          = 25

	nsisSavedOutDir = 31
)

var nsisVariables = map[int]string{21: "$INSTDIR", 22: "$OUTDIR", 23: "$EXEDIR", 25: "$TEMP", 26: "$PLUGINSDIR", nsisSavedOutDir: "$_OUTDIR"}

type nsisFile struct {
	name   string
	offset int64
}

// nsisFiles follows the instructions in the order in which they are written.
func nsisFiles(script []byte) (files []nsisFile, err error) {
	instructions, texts, err := nsisTables(script)
	folder, saved := "$INSTDIR", "$INSTDIR"
	resolve := func(offset uint32) string {
		name := texts.at(offset)
		if rest, ok := strings.CutPrefix(name, "$OUTDIR"); ok {
			name = folder + rest
		} else if rest, ok := strings.CutPrefix(name, "$_OUTDIR"); ok {
			name = saved + rest
		} else if !strings.HasPrefix(name, "$") && !strings.Contains(name, ":") {
			name = folder + "/" + name
		}
		return name[:min(len(name), maxLinkSize)]
	}
	seen, nameBytes := map[nsisFile]bool{}, 0
	for ; len(instructions) >= nsisInstructionSize; instructions = instructions[nsisInstructionSize:] {
		operand := func(i int) uint32 { return le.Uint32(instructions[4+4*i:]) }
		switch opcode := le.Uint32(instructions); {
		case opcode == nsisCreateFolder && operand(1) != 0:
			folder = resolve(operand(0))
			nameBytes += len(folder)
		case opcode == nsisAssign && operand(0) == nsisSavedOutDir:
			saved = resolve(operand(1))
			nameBytes += len(saved)
		case opcode == nsisExtractFile:
			file := nsisFile{strings.TrimPrefix(resolve(operand(1)), "$INSTDIR/"), int64(operand(2))}
			if nameBytes += len(file.name); !seen[file] {
				seen[file], files = true, append(files, file)
			}
		}
		if nameBytes > maxIndexSize || len(files) > maxMembers {
			return nil, errIndexTooLarge
		}
	}
	return files, err
}

// nsisTables reads the places of the script's eight tables, which are 8 bytes wide for a 64-bit installer.
func nsisTables(script []byte) (instructions []byte, texts nsisTexts, err error) {
	const tables, instructionTable, textTable, narrow, wide = 8, 2, 3, 8, 12
	damaged := errors.New("its script is cut short or damaged")
	if len(script) < 4+tables*wide {
		return nil, texts, damaged
	}
	width := wide
	for i := range tables {
		if le.Uint32(script[4+i*wide+4:]) != 0 {
			width = narrow
		}
	}
	place := func(table int) int64 { return int64(le.Uint32(script[4+table*width:])) }
	start, middle, end := place(instructionTable), place(textTable), place(textTable+1)
	if start > middle || middle+2 > end || end > int64(len(script)) {
		return nil, texts, damaged
	}
	return script[start:middle], nsisTexts{data: script[middle:end], isUnicode: le.Uint16(script[middle:]) == 0}, nil
}

type nsisTexts struct {
	data      []byte
	isUnicode bool
}

// at returns a string with its variables by name, and "/" for each backslash.
func (t nsisTexts) at(offset uint32) string {
	const language, shellFolder, variable, literal = 1, 2, 3, 4
	position := int64(offset)
	next := func() (unit uint16) {
		if position++; t.isUnicode && 2*position <= int64(len(t.data)) {
			return le.Uint16(t.data[2*position-2:])
		} else if !t.isUnicode && position <= int64(len(t.data)) {
			return uint16(t.data[position-1])
		}
		return 0
	}
	var text []uint16
	for unit := next(); unit != 0 && len(text) < maxLinkSize; unit = next() {
		switch code := unit; code {
		case language, shellFolder, variable:
			packed := next()
			if !t.isUnicode {
				packed |= next() << 8
			}
			number := int(packed&0x7f | packed>>8&0x7f<<7)
			name := nsisVariables[number]
			if code != variable || name == "" {
				name = fmt.Sprintf("$_%d", number)
			}
			text = append(text, utf16.Encode([]rune(name))...)
			continue
		case literal:
			unit = next()
		}
		if !t.isUnicode {
			unit = uint16(charmap.Windows1252.DecodeByte(byte(unit)))
		}
		text = append(text, unit)
	}
	return strings.ReplaceAll(string(utf16.Decode(text)), `\`, "/")
}
