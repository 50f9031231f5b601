// Package profiletext reads profiles that are stored as differences.
//
// A file's lines up to "base NAME" are its head: its name and builds. After that,
// "keep N" takes the next N lines of that profile's tables, "drop N" passes over
// them, and any other line stands for itself. A file with no base begins its
// tables with "base none".
package profiletext

import (
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
)

// The words of the format.
const (
	Base, Keep, Drop = "base ", "keep ", "drop "
	NoBase           = "none"
	Extension        = ".txt"
)

// MaxDepth is how many bases lie under a profile at most. Each adds to a start.
const MaxDepth = 5

// Read returns the lines of the profile with that name, without their ends.
func Read(files fs.FS, name string) ([]string, error) {
	head, pieces, err := read(files, name, 0)
	return slices.Concat(append([][]string{head}, pieces...)...), err
}

// read returns the tables as pieces of the files' lines, so that a base is never copied.
func read(files fs.FS, name string, depth int) (head []string, pieces [][]string, err error) {
	data, err := fs.ReadFile(files, name+Extension)
	if err != nil {
		return nil, nil, err
	}
	lines := Lines(string(data))
	at := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, Base) })
	if at < 0 {
		return nil, nil, fmt.Errorf("%s names no base", name)
	}
	head, base, edits := lines[:at], lines[at][len(Base):], lines[at+1:]
	switch {
	case base == NoBase:
		return head, [][]string{edits}, nil
	case depth == MaxDepth:
		return nil, nil, fmt.Errorf("%s lies more than %d bases deep", base, MaxDepth)
	}
	if _, pieces, err = read(files, base, depth+1); err != nil {
		return nil, nil, err
	}
	if pieces, err = apply(pieces, edits); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	return head, pieces, nil
}

func apply(base [][]string, edits []string) ([][]string, error) {
	pieces := make([][]string, 0, 2*len(base))
	start := 0 // of the lines that stand for themselves
	for i, edit := range edits {
		keep := strings.HasPrefix(edit, Keep)
		if !keep && !strings.HasPrefix(edit, Drop) {
			continue
		}
		if start < i {
			pieces = append(pieces, edits[start:i])
		}
		start = i + 1
		count, err := strconv.Atoi(edit[len(Keep):])
		for count > 0 && len(base) > 0 {
			n := min(count, len(base[0]))
			if keep {
				pieces = append(pieces, base[0][:n])
			}
			if count, base[0] = count-n, base[0][n:]; len(base[0]) == 0 {
				base = base[1:]
			}
		}
		if err != nil || count != 0 {
			return nil, fmt.Errorf("%q does not fit the base", edit)
		}
	}
	return append(pieces, edits[start:]), nil
}

// Lines splits a text into lines. A Windows checkout may have changed their ends.
func Lines(text string) []string {
	lines := make([]string, 0, strings.Count(text, "\n")+1)
	for text != "" {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		lines = append(lines, strings.TrimSuffix(line, "\r"))
	}
	return lines
}
