package versions

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// Each hash is the second word of a cache that the build wrote.
var realHashes = map[uint32]Identity{
	0xacdd64ee: {Version: Version{9, 4, 146, 26}},
	0x3569a082: {Version: Version{10, 2, 154, 26}},
	0x91323c35: {Version: Version{10, 2, 154, 26}, Is32Bit: true},
	0x00e4c20b: {Version: Version{11, 3, 244, 8}},
	0x57d7970c: {Version: Version{12, 0, 267, 17}},
	0x79dafe74: {Version: Version{12, 4, 254, 21}},
	0xdc338cfa: {Version: Version{13, 6, 233, 17}},
	0xf324bc54: {Version: Version{15, 6, 75, 113}},
}

func TestIdentifyNamesRealBuilds(t *testing.T) {
	for hash, want := range realHashes {
		if got, ok := Identify(hash); !ok || got != want {
			t.Errorf("Identify(%08x) = %+v, %t; want %+v", hash, got, ok, want)
		}
	}
}

// versionHash follows V8's Version::Hash forwards.
func versionHash(id Identity) uint32 {
	v, m := id.Version, mixers()[0]
	if id.Is32Bit {
		m = mixers()[2]
	} else if v.milestone() >= 156 {
		m = mixers()[1]
	}
	numbers := []int{v.Major, v.Minor, v.Build, v.Patch}
	if v.milestone() <= 120 {
		slices.Reverse(numbers)
	}
	var state uint32
	for _, n := range numbers {
		state = m.mix(state ^ m.keyOf(n))
	}
	for _, c := range []byte(id.Embedder) {
		state = m.mix(state ^ m.key(uint32(c)))
	}
	return state
}

func TestIdentifyInvertsTheHashOfUnseenBuilds(t *testing.T) {
	for hash, id := range realHashes {
		if got := versionHash(id); got != hash {
			t.Fatalf("versionHash(%+v) = %08x; V8 wrote %08x", id, got, hash)
		}
	}
	for _, want := range []Identity{
		{Version: Version{5, 0, 71, 33}},
		{Version: Version{8, 8, 278, 14}, Is32Bit: true},
		{Version: Version{13, 6, 233, 301}},
		{Version: Version{15, 0, 1240245, 0}},
		{Version: Version{13, 8, 500258, 0}, Is32Bit: true},
		{Version: Version{15, 6, 900075, 1}, Embedder: "-electron.0"},
		{Version: Version{14, 9, 207, 5}, Is32Bit: true},
		{Version: Version{15, 6, 75, 60}, Embedder: "-node.7"},
		{Version: Version{15, 6, 75, 90}, Embedder: "-electron.0", Is32Bit: true},
		{Version: Version{16, 8, 91, 20}, Embedder: "-node.12"},
		{Version: Version{17, 2, 130, 4}, Embedder: "-rusty"},
		{Version: Version{19, 9, 250, 140}, Embedder: "-electron.0"},
	} {
		if got, ok := Identify(versionHash(want)); !ok || got != want {
			t.Errorf("got %+v, %t; want %+v", got, ok, want)
		}
	}
}

func TestIdentifyNamesEveryRelease(t *testing.T) {
	for _, s := range releaseData().shipments {
		if s.version.Build == 0 {
			continue
		}
		for _, is32Bit := range []bool{false, true} {
			want := Identity{Version: s.version, Is32Bit: is32Bit}
			if got, _ := Identify(versionHash(want)); got != want {
				t.Errorf("got %+v; want %+v", got, want)
			}
		}
	}
}

func TestIdentifyRejectsNearlyAllRandomHashes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	named := 0
	for range 300 {
		if _, ok := Identify(random.Uint32()); ok {
			named++
		}
	}
	if named > 7 {
		t.Errorf("%d of 300 random hashes were named", named)
	}
}

func TestReleases(t *testing.T) {
	for _, test := range []struct {
		id             Identity
		node, electron []string
	}{
		{Identity{Version: Version{9, 4, 146, 26}}, []string{"16.17.0–16.20.0"}, nil},
		{Identity{Version: Version{13, 0, 245, 25}}, nil, []string{"33.x"}},
		{Identity{Version: Version{15, 0, 1240245, 0}}, nil, []string{"43.x"}},
		{Identity{Version: Version{12, 4, 254, 14}}, []string{"22.0.0–22.2.0"}, []string{"30.x"}},
		{Identity{Version: Version{8, 9, 255, 19}}, nil, []string{"12.0.0"}},
		{Identity{Version: Version{15, 6, 75, 60}, Embedder: "-electron.0"}, nil, []string{"45.x"}},
		{Identity{Version: Version{15, 6, 75, 60}}, nil, nil},
	} {
		node, electron := test.id.Releases()
		if !slices.Equal(node, test.node) || !slices.Equal(electron, test.electron) {
			t.Errorf("%+v: got %q, %q; want %q, %q", test.id, node, electron, test.node, test.electron)
		}
	}
}

func BenchmarkIdentify(b *testing.B) {
	for name, hash := range map[string]uint32{
		"release":      0xacdd64ee,
		"unseen minor": versionHash(Identity{Version: Version{17, 2, 130, 4}, Embedder: "-electron.0"}),
		"no version":   1,
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Identify(hash)
			}
		})
	}
}
