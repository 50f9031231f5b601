package where

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/base/lazy"
)

// Line is a line of a log, or a frame that was packed into the lines before it.
type Line struct {
	Text string
	Frame
	IsFrame bool
}

// ReadLog finds the frames of a log, the innermost of each trace first. Those of a trace that stands on
// one line or in JSON, as loggers and Sentry write it, get lines of their own after that.
func ReadLog(text string) (lines []Line) {
	// Each opening brace is tried, which text that is nearly JSON must not make quadratic.
	budget := 8*len(text) + 1<<16
	for text != "" {
		end := lineEnd(text, 0)
		var packed []string
		isJSON := false
		if brace := strings.IndexByte(text[:end], '{'); brace >= 0 && budget > 0 {
			rest := strings.NewReader(text[brace:])
			decoder := json.NewDecoder(rest)
			var value any
			if decoder.Decode(&value) != nil {
				budget -= int(rest.Size()) - rest.Len()
			} else if packed = framesIn(value); packed != nil {
				end, isJSON = lineEnd(text, brace+int(decoder.InputOffset())), true
			}
		}
		if !isJSON {
			if packed = framesOn(text[:end]); len(packed) < 2 {
				packed = nil
			}
		}
		for line := range strings.Lines(text[:end]) {
			lines = append(lines, readLine(line, packed == nil))
		}
		for _, frame := range packed {
			lines = append(lines, readLine("    "+frame, true))
		}
		text = text[end:]
	}
	return lines
}

func lineEnd(text string, from int) int {
	if length := strings.IndexByte(text[from:], '\n'); length >= 0 {
		return from + length + 1
	}
	return len(text)
}

func readLine(text string, mayBeFrame bool) Line {
	line := Line{Text: strings.TrimRight(text, "\r\n")}
	if mayBeFrame {
		line.Frame, line.IsFrame = ParseFrame(text)
	}
	return line
}

// frameStart is the `at` of a frame, after a blank or an escaped line break.
var frameStart = lazy.Regexp(`(?:\\n|\s)\s*at `)

func framesOn(text string) (frames []string) {
	for _, part := range frameStart().Split(" "+text, -1)[1:] {
		part, _, _ = strings.Cut(part, "\n")
		if _, ok := ParseFrame("at " + part); ok {
			frames = append(frames, "at "+strings.TrimSpace(part))
		}
	}
	return frames
}

func framesIn(value any) (frames []string) {
	switch value := value.(type) {
	case string:
		return framesOn(value)
	case []any:
		for _, element := range value {
			frames = append(frames, framesIn(element)...)
		}
	case map[string]any:
		if frame, ok := sentryFrame(value); ok {
			return []string{frame}
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			inside := framesIn(value[key])
			if key == "frames" {
				slices.Reverse(inside) // Sentry has the innermost last
			}
			frames = append(frames, inside...)
		}
	}
	return frames
}

func sentryFrame(fields map[string]any) (string, bool) {
	text := func(key string) string { value, _ := fields[key].(string); return value }
	line, hasLine := fields["lineno"].(float64)
	column, hasColumn := fields["colno"].(float64)
	location := fmt.Sprintf("%s:%.0f:%.0f", cmp.Or(text("abs_path"), text("filename"), anonymousScript), line, column)
	if function := text("function"); function != "" && function != "?" {
		location = function + " (" + location + ")"
	}
	return "at " + location, hasLine && hasColumn
}
