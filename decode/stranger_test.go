package decode

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jscls/jscls/internal/testing/oracle"
)

// tally counts how the names of builds met as strangers compare with the truth.
type tally struct {
	mu     sync.Mutex
	counts map[string]*[3]int // right, withheld, wrong
}

func (t *tally) add(what string, isWithheld, isRight bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts[what] == nil {
		t.counts[what] = new([3]int)
	}
	switch {
	case isWithheld:
		t.counts[what][1]++
	case isRight:
		t.counts[what][0]++
	default:
		t.counts[what][2]++
	}
}

func requireSameReferences(t *testing.T, got, want *Cache) {
	t.Helper()
	if !slices.Equal(got.Tags, want.Tags) || !slices.Equal(got.ReadOnlyRefs, want.ReadOnlyRefs) || got.End != len(got.Data) {
		fatal, _ := got.StreamEnd()
		t.Fatalf("the stream reads differently: %d tags for %d; %+v", len(got.Tags), len(want.Tags), fatal)
	}
}

// The truth is the decoding with the profile, which the other tests compare with V8's output.
func TestEachProfileLeftOut(t *testing.T) {
	total := tally{counts: map[string]*[3]int{}}
	t.Run("fixtures", func(t *testing.T) {
		eachFixture(t, func(t *testing.T, _ oracle.Fixture, want *Cache) {
			got := must(decodeWith(t.Context(), want.Data, true))
			requireSameReferences(t, got, want)
			b, p := got.Build, got.Program()
			if slices.Contains([]Certainty{b.Tags, b.Roots, b.Layouts, p.Opcodes, p.RuntimeNames}, Known) {
				t.Errorf("something is shown as known: %+v, %+v", b, p)
			}
			if b.SlotSize != want.Build.SlotSize || b.Sandbox != want.Build.Sandbox {
				t.Errorf("the build is taken for %+v, and is %+v", b, want.Build)
			}
			compareStranger(t, got, want, &total)
		})
	})
	for what, counts := range total.counts {
		t.Logf("%s: %d right, %d withheld, %d wrong but marked as inferred", what, counts[0], counts[1], counts[2])
		if 100*counts[2] > counts[0] {
			t.Errorf("over 1%% of the inferred %s are wrong", what)
		}
	}
}

func compareStranger(t *testing.T, got, want *Cache, total *tally) {
	for tag := range want.Tags {
		total.add("tag names", false, got.TagName(tag) == want.TagName(tag))
		v := want.Tags[tag].Value()
		if root, certainty := got.Root(v); v.Kind == RootRef && !want.IsString(v) {
			total.add("other roots", certainty == Unknown, sameRoot(root, want.roots.entries[v.N]))
		} else if text := got.Text(nil, v, 100); v.Kind == RootRef {
			total.add("root strings", text.Certainty == Unknown, string(text.Bytes) == string(want.Text(nil, v, 100).Bytes))
		}
	}
	for object := range want.Objects {
		v := ObjectValue(object)
		name, certainty := got.Type(object)
		if certainty == Known {
			t.Fatalf("the type of object #%d is shown as known", object)
		}
		total.add("types", certainty == Unknown, name == want.TypeOf(v))
		if want.IsString(v) {
			text := got.Text(nil, v, 100)
			total.add("strings", text.Certainty == Unknown, string(text.Bytes) == string(want.Text(nil, v, 100).Bytes))
		}
	}
	var gotCode, wantCode Code
	for i, f := range want.Functions {
		want.Disassemble(i, &wantCode)
		gotCode.Instructions = nil
		if function := got.FunctionOf(ObjectValue(int(f.Object))); function >= 0 {
			got.Disassemble(function, &gotCode)
		}
		for j := range wantCode.Instructions {
			in := &wantCode.Instructions[j]
			at := gotCode.InstructionAt(in.Offset)
			total.add("opcodes", len(gotCode.Instructions) == 0, at >= 0 && gotCode.Opcode(&gotCode.Instructions[at]).Name == wantCode.Opcode(in).Name)
		}
	}
}

func TestUnknownVersionHash(t *testing.T) {
	eachFixture(t, func(t *testing.T, _ oracle.Fixture, want *Cache) {
		data := slices.Clone(want.Data)
		binary.LittleEndian.PutUint32(data[4:], 0x12345678)
		got := mustDecode(t, data)
		requireSameReferences(t, got, want)
		if got.Build.Identified || got.Build.Tags == Known || got.Build.Roots == Known {
			t.Errorf("the build is shown as known: %+v", got.Build)
		}
		if len(got.Functions) != len(want.Functions) {
			t.Errorf("%d functions of %d", len(got.Functions), len(want.Functions))
		}
	})
}

// A future V8 is made from a real cache by inserting tags into the enum.
func TestTagNumbersThatNoVersionHas(t *testing.T) {
	eachFixture(t, func(t *testing.T, _ oracle.Fixture, want *Cache) {
		data := slices.Clone(want.Data)
		for tag, at := range want.Tags {
			rank := slices.Index(cacheTags, strings.TrimSuffix(want.TagName(tag), "Root"))
			if rank > 0 && !want.Header.hasReservations() {
				data[at.Offset] += byte(1 + rank/4)
			}
		}
		got := must(decodeWith(t.Context(), data, true))
		requireSameReferences(t, got, want)
	})
}
