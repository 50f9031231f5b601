package where

import (
	"strconv"
	"strings"

	"github.com/jscls/jscls/internal/base/lazy"
)

// Position is a place as a stack trace gives it, with both numbers from 1.
type Position struct{ Line, Column int }

func (p Position) String() string { return strconv.Itoa(p.Line) + ":" + strconv.Itoa(p.Column) }

// Frame is a line of a stack trace. Function and File may be empty.
type Frame struct {
	Function, File string
	Position
}

var (
	positionPattern = lazy.Regexp(`^(?:(.*):)?(\d{1,9}):(\d{1,9})$`)
	framePattern    = lazy.Regexp(`(?:^|\s)at (?:async )?(?:new )?(?:(.*?) \((.*:\d+:\d+)\)|(\S.*:\d+:\d+))`)
	colourPattern   = lazy.Regexp("\x1b\\[[0-9;]*m")
)

// WithoutColours takes a terminal's colours out of a line of a log.
func WithoutColours(line string) string { return colourPattern().ReplaceAllString(line, "") }

// ParseFrame reads "1:152", "main.jsc:1:152", or a line of a stack trace, also within a log's line.
func ParseFrame(line string) (Frame, bool) {
	var frame Frame
	location := strings.TrimSpace(WithoutColours(line))
	if parts := framePattern().FindStringSubmatch(location); parts != nil {
		frame.Function, location = parts[1], parts[2]+parts[3]
	}
	parts := positionPattern().FindStringSubmatch(location)
	if parts == nil {
		return Frame{}, false
	}
	frame.File = parts[1]
	frame.Line, _ = strconv.Atoi(parts[2])
	frame.Column, _ = strconv.Atoi(parts[3])
	return frame, frame.Line > 0 && frame.Column > 0
}

const anonymousScript = "evalmachine.<anonymous>"

// NamesNoFile reports whether the frame could be of any cache, as those of bytenode's loader often are.
func (f Frame) NamesNoFile() bool { return f.File == "" || f.File == anonymousScript }

// FitsName reports whether V8 could have written the frame for a function of that name. It puts
// the receiver's type before the name, and makes up a name for some anonymous functions.
func (f Frame) FitsName(name string) bool {
	written, _, _ := strings.Cut(f.Function, " [as ")
	return written == name || strings.HasSuffix(written, "."+name) || name == "" && strings.Contains(written, ".")
}

// Likeness says how well the frame's file fits a path: by the number of their last parts that
// agree. The trace may come from another machine, and another system.
func (f Frame) Likeness(path string) (parts int) {
	split := func(name string) []string {
		return strings.Split(strings.ToLower(strings.ReplaceAll(name, `\`, "/")), "/")
	}
	a, b := split(f.File), split(path)
	for parts < min(len(a), len(b)) && a[len(a)-1-parts] == b[len(b)-1-parts] {
		parts++
	}
	return parts
}
