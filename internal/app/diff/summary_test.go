package diff

import (
	"slices"
	"strings"
	"testing"
)

func TestFilesGoByLineOrByDigest(t *testing.T) {
	// The SHA-256 of nothing.
	const empty = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
	for _, binary := range []string{"a\x00", "a\xff", strings.Repeat("a", mostText+1)} {
		if c := Files(nil, []byte(binary), true, true); c.After != "" || !strings.HasPrefix(c.Reason, "SHA-256 "+empty+" → ") {
			t.Errorf("%.10q gives %.200q", binary, c.Reason)
		}
	}
	if c := Files([]byte("a\n"), []byte("b\x1b\n"), true, true); c.Before != "a\n" || c.After != `b\x1b`+"\n" || c.Reason != "" {
		t.Errorf("texts give %+v", c)
	}
	if c := Files([]byte("a\n"), []byte("a\r\n"), true, true); c.Kind != Changed || c.Reason == "" {
		t.Errorf("line ends give %+v", c)
	}
}

func TestEachPackageIsCountedOnce(t *testing.T) {
	var apps Apps
	for _, name := range []string{"", "a", "a", "b"} {
		apps.Changes = append(apps.Changes, AppChange{Change: Change{Package: name}})
	}
	apps.CountPackages()
	if p := apps.Packages; len(p) != 2 || p[0].Changes != 2 || p[1].Name != "b" || p[1].Changes != 1 {
		t.Errorf("got %+v", p)
	}
}

func TestOnlyLoneFilesArePairedWhateverTheirNames(t *testing.T) {
	if got := Pairs([]string{"a.jsc"}, []string{"b.jsc"}); !slices.Equal(got, []Pair{{0, 0}}) {
		t.Errorf("lone files give %v", got)
	}
	if got := Pairs([]string{"a.jsc"}, []string{"b.jsc", "a.jsc"}); !slices.Contains(got, Pair{0, 1}) || !slices.Contains(got, Pair{-1, 0}) {
		t.Errorf("an added file gives %v", got)
	}
}
