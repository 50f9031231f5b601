package versions

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/base/profiletext"
)

func TestEveryProfileIsWhole(t *testing.T) {
	for _, name := range Nearest(Version{}) {
		p := Load(name)
		minor, _, _ := strings.Cut(name, "-")
		if p.Name != name || parseVersion(minor).milestone() != p.Version.milestone() || p.Compressed != strings.Contains(name, "-compressed") {
			t.Errorf("%s holds %s, V8 %s, compressed %t", name, p.Name, p.Version, p.Compressed)
		}
		if len(p.Opcodes) < 160 || p.Opcodes[0].Name != "Wide" || p.Opcodes[len(p.Opcodes)-1].Name != "Illegal" {
			t.Errorf("%s: the opcodes do not run from Wide to Illegal", name)
		}
		roots := map[string]Root{}
		for _, root := range p.Roots {
			if _, seen := roots[root.Name]; seen {
				t.Errorf("%s has two roots named %s", name, root.Name)
			}
			roots[root.Name] = root
		}
		for root, text := range map[string]string{"empty_string": "", "length_string": "length", "dot_result_string": ".result"} {
			if got := roots[root]; !got.IsString || got.Text != text {
				t.Errorf("%s: %s is %+v; want %q", name, root, got, text)
			}
		}
		// A HeapNumber is a map and a double.
		want := 16
		if p.Compressed {
			want = 12
		}
		if got := roots["heap_number_map"].InstanceSize; got != want {
			t.Errorf("%s: a HeapNumber has %d bytes; want %d", name, got, want)
		}
		if !slices.Contains(p.Intrinsics, "_CreateAsyncFromSyncIterator") {
			t.Errorf("%s: the intrinsics are only %v", name, p.Intrinsics)
		}
	}
}

func TestEverySupportedReleaseHasAProfile(t *testing.T) {
	supported := map[string]span{"node": {62, 146}, "electron": {87, 156}}
	for _, s := range releaseData().shipments {
		if supported[s.product].distance(s.version) == 0 {
			if got := Load(Nearest(s.version)[0]); got.Version.milestone() != s.version.milestone() {
				t.Errorf("%s %v has V8 %s, and the nearest profile is %s", s.product, s.releases, s.version, got.Name)
			}
		}
	}
}

func TestNearestOrdersByDistance(t *testing.T) {
	var minors []string
	for _, name := range Nearest(Version{Major: 9, Minor: 4}) {
		minor, _, _ := strings.Cut(name, "-")
		minors = append(minors, minor)
	}
	if got, want := slices.Compact(minors)[:5], []string{"9.4", "9.3", "9.5", "9.2", "9.6"}; !slices.Equal(got, want) {
		t.Errorf("got %v; want %v", got, want)
	}
	if Load("1.0") != nil {
		t.Error("loaded a profile that does not exist")
	}
}

func TestParseProfileNamesTheBadLine(t *testing.T) {
	for _, line := range []string{"roots x", "root x 1.5", `root x "open`, "opcode Ldar -w- Reg", "runtime Abort", "build 9.4 zz Node"} {
		if _, err := ParseProfile("# comment\r\nname x\r\n" + line); err == nil || !strings.HasPrefix(err.Error(), "line 3:") {
			t.Errorf("%q: got error %v", line, err)
		}
	}
}

// BenchmarkLoadProfile compares a profile's stored form with the same tables written out whole.
func BenchmarkLoadProfile(b *testing.B) {
	files, err := fs.Sub(profileFiles, profileDir)
	if err != nil {
		b.Fatal(err)
	}
	for _, name := range []string{"12.4", "13.6", "14.6"} {
		lines, _ := profiletext.Read(files, name)
		whole := []byte(strings.Join(lines, "\n"))
		for form, load := range map[string]func() (*Profile, error){
			"stored": func() (*Profile, error) { return readProfile(files, name) },
			"whole":  func() (*Profile, error) { return ParseProfile(string(whole)) },
		} {
			b.Run(name+"/"+form, func(b *testing.B) {
				for b.Loop() {
					if _, err := load(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
