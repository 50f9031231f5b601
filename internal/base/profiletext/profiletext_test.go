package profiletext

import (
	"strings"
	"testing"
	"testing/fstest"
)

var files = fstest.MapFS{
	"a.txt":     {Data: []byte("name a\nbase none\n1\n2\n3\n4\n")},
	"b.txt":     {Data: []byte("name b\r\nbase a\r\nkeep 1\r\ndrop 1\r\nx\r\ny\r\nkeep 2\r\nz\r\n")},
	"c.txt":     {Data: []byte("name c\nbase b\nw\nkeep 2\ndrop 2\nkeep 2\n")},
	"long.txt":  {Data: []byte("base a\nkeep 5\n")},
	"minus.txt": {Data: []byte("base a\ndrop -1\n")},
	"loop.txt":  {Data: []byte("base loop\n")},
	"lost.txt":  {Data: []byte("base z\n")},
	"bare.txt":  {Data: []byte("name bare\n")},
}

func TestDifferencesApplyThroughSeveralBases(t *testing.T) {
	for name, want := range map[string]string{"a": "name a,1,2,3,4", "b": "name b,1,x,y,3,4,z", "c": "name c,w,1,x,4,z"} {
		if lines, err := Read(files, name); err != nil || strings.Join(lines, ",") != want {
			t.Errorf("%s: got %q, %v; want %s", name, lines, err, want)
		}
	}
}

func TestBadDifferencesAreErrors(t *testing.T) {
	for name, want := range map[string]string{"long": "keep 5", "minus": "drop -1", "loop": "deep", "lost": "z.txt", "bare": "no base"} {
		if _, err := Read(files, name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v; want %q", name, err, want)
		}
	}
}
