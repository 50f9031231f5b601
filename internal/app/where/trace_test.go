package where

import (
	"fmt"
	"strings"
	"testing"
)

func TestParseFrame(t *testing.T) {
	for line, want := range map[string]Frame{
		"1:152":                                  {Position: Position{1, 152}},
		"evalmachine.<anonymous>:1:152":          {"", "evalmachine.<anonymous>", Position{1, 152}},
		"    at evalmachine.<anonymous>:1:9\r\n": {"", "evalmachine.<anonymous>", Position{1, 9}},
		`    at async Shop.total [as sum] (C:\Program Files (x86)\a.jsc:1:7)`: {"Shop.total [as sum]", `C:\Program Files (x86)\a.jsc`, Position{1, 7}},
		"[10:02:03] error \x1b[90m    at new Cart (/a b/c.jsc:2:3)\x1b[39m {": {"Cart", "/a b/c.jsc", Position{2, 3}},
		"TypeError: at noon":             {},
		"    at Array.map (<anonymous>)": {},
		"0:5":                            {},
	} {
		if got, ok := ParseFrame(line); ok != (want != Frame{}) || ok && got != want {
			t.Errorf("%q gives %+v, %v", line, got, ok)
		}
	}
}

func TestFramesOfALog(t *testing.T) {
	const both = `save C:\app\store.jsc 1:20| /app/main.jsc 1:90`
	for log, want := range map[string]string{
		"Error: x\n    at save (C:\\app\\store.jsc:1:20)\n    at /app/main.jsc:1:90 {\n  code: 1\n}":                      both,
		`{"level":50,"err":{"stack":"Error: x\n    at save (C:\\app\\store.jsc:1:20)\n    at /app/main.jsc:1:90"}}`:       both,
		`12:00 error {"stack":"Error: x\n    at save (C:\\app\\store.jsc:1:20)\n    at /app/main.jsc:1:90"} and the rest`: both,
		`Error: x at save (C:\app\store.jsc:1:20) at /app/main.jsc:1:90 at Array.map (<anonymous>)`:                       both,
		`{"stacktrace": {"frames": [
			{"filename": "/app/main.jsc", "function": "?", "lineno": 1, "colno": 90, "vars": {"a": "{"}},
			{"abs_path": "C:\\app\\store.jsc", "filename": "store.jsc", "function": "save",
			 "lineno": 1, "colno": 20}]}}`: both,
		strings.Repeat("{\"a\":\n", 20_000): "",
	} {
		var frames []string
		for _, line := range ReadLog(log) {
			if line.IsFrame {
				frames = append(frames, fmt.Sprint(line.Function, " ", line.File, " ", line.Position))
			}
		}
		if got := strings.Join(frames, "|"); got != want {
			t.Errorf("%.200s gives %s", log, got)
		}
	}
}
