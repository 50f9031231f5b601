package where

import "testing"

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
