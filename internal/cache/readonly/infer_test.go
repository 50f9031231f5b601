package readonly

import (
	"encoding/binary"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/readonly/table"
)

var programName = regexp.MustCompile(`^([A-Za-z_$][\w$]*|[ -~])$`)

// programOf makes the query of a cache that a build wrote, with n of its names.
func programOf(random *rand.Rand, b table.Build, l table.Layout, n int) Query {
	q := Query{V8: b.V8, Magic: b.Magic, Checksum: b.Checksum, HasChecksum: b.Checksum != 0, SlotSize: 4}
	for _, i := range random.Perm(len(l)) {
		if len(q.Refs) < n && programName.MatchString(l[i].Text) {
			q.Refs = append(q.Refs, Ref{l[i].Address.Page(), l[i].Address.Offset()})
		}
	}
	return q
}

// rightNames counts the names, and reports those that the build's own table contradicts.
func rightNames(t *testing.T, label string, names *Names, truth table.Layout) int {
	t.Helper()
	for ref, o := range names.objects {
		if e, _ := truth.Find(ref.address()); e.Text != o.Text {
			t.Errorf("%s: %q is named %q (%s)", label, e.Text, o.Text, names.Source)
		}
	}
	return len(names.objects)
}

// findBuild returns the build's table that has the most names.
func findBuild(t *testing.T, family, label string) (b table.Build, l table.Layout) {
	t.Helper()
	for _, tab := range table.Load(family).Tables {
		for _, build := range tab.Builds {
			if strings.HasPrefix(build.Label, label) && len(tab.Layout()) > len(l) {
				b, l = build, tab.Layout()
			}
		}
	}
	if l == nil {
		t.Fatalf("no table for %s", label)
	}
	return b, l
}

// Each real snapshot in turn stands for a build that has no table, and then for
// one of an operating system that has none. Run it with -v for the figures.
func TestLeaveEachElectronOut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sizes := []int{1, 3, 10, 30, 100}
	var builds int
	var total, withoutHeap, withoutSystem [5]int
	for _, name := range table.Families() {
		if !strings.HasSuffix(name, "-compressed") {
			continue
		}
		family := table.Load(name)
		for _, tab := range family.Tables {
			for _, b := range tab.Builds {
				if !strings.HasPrefix(b.Label, "Electron") {
					continue
				}
				builds++
				_, platform, _ := strings.Cut(b.Label, "(")
				system, _, _ := strings.Cut(platform, "-")
				isHeap := func(o table.Build) bool { return o.Label == b.Label || b.Checksum != 0 && o.Checksum == b.Checksum }
				others := family.Without(isHeap)
				otherSystems := family.Without(func(o table.Build) bool { return isHeap(o) || strings.Contains(o.Label, "("+system) })
				for i, n := range sizes {
					q := programOf(random, b, tab.Layout(), n)
					total[i] += len(q.Refs)
					withoutHeap[i] += rightNames(t, b.Label, ResolveFrom(q, others), tab.Layout())
					withoutSystem[i] += rightNames(t, b.Label, ResolveFrom(q, otherSystems), tab.Layout())
				}
			}
		}
	}
	for i, n := range sizes {
		t.Logf("%d snapshots, %d references: %d%% named without the heap, %d%% without the system", builds, n, 100*withoutHeap[i]/total[i], 100*withoutSystem[i]/total[i])
		if 100*withoutHeap[i] < 85*total[i] {
			t.Errorf("programs with %d references: only %d of %d named", n, withoutHeap[i], total[i])
		}
	}
}

// Qt's V8 12.2 has Electron 29's magic number and branch, but many names have moved.
func TestAnotherEmbedderIsNotTakenForElectron(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	qt, layout := findBuild(t, "12.2-compressed", "Qt")
	qt.Checksum++
	for range 100 {
		rightNames(t, qt.Label, resolve(t, programOf(random, qt, layout, 1+random.IntN(4))), layout)
	}
}

func TestOneReferenceOfAnUnknownPatchRelease(t *testing.T) {
	b, layout := findBuild(t, "13.0-compressed", "Electron 33")
	b.Checksum, b.V8.Patch = 1, 99
	q := programOf(rand.New(rand.NewPCG(5, 6)), b, layout, 1)
	names := resolve(t, q)
	o, _ := names.Lookup(q.Refs[0])
	if rightNames(t, b.Label, names, layout) != 1 || !o.Inferred || !strings.HasPrefix(names.Source, "inferred from Electron 33") {
		t.Fatalf("got %+v from %q", o, names.Source)
	}
	for why, change := range map[string]func(*Query){
		"holds that name itself": func(q *Query) { q.Strings = func() []string { return []string{o.Text} } },
		"has another magic":      func(q *Query) { q.Magic += 100 },
		"is of another branch":   func(q *Query) { q.V8.Build-- },
		"also refers to no name": func(q *Query) { q.Refs = []Ref{q.Refs[0], {q.Refs[0].Page, q.Refs[0].Offset + 4}} },
	} {
		changed := q
		change(&changed)
		if names := resolve(t, changed); len(names.objects) > 0 {
			t.Errorf("a cache that %s has names: %v", why, names.objects)
		}
	}
}

func TestSiblingsThatShareTheHeapAreEvidence(t *testing.T) {
	large := largeQuery(t)
	_, layout := findBuild(t, "13.6", "Node 24.12.0 (conda-forge)")
	large.Checksum++
	small := large
	small.Refs = large.Refs[120:123]
	foreign := large
	foreign.Checksum++
	for _, test := range []struct {
		siblings []Query
		named    int
	}{{nil, 0}, {[]Query{foreign}, 0}, {[]Query{foreign, large}, 3}} {
		small.Siblings = func() []Query { return test.siblings }
		if got := rightNames(t, "Node 24", resolve(t, small), layout); got != test.named {
			t.Errorf("%d siblings: %d names, want %d", len(test.siblings), got, test.named)
		}
	}
}

func TestSiblingsChooseBetweenBuildsWithOneHeader(t *testing.T) {
	q := QueryFor(decodeFile(t, "../../../testdata/caches/node-20.20.2/module.jsc"))
	sibling := QueryFor(decodeFile(t, "../../../testdata/caches/node-20.20.2/features.jsc"))
	q.Siblings = func() []Query { return []Query{sibling} }
	_, layout := findBuild(t, "11.3", "Node 20.20.2 (conda-forge)")
	names := resolve(t, q)
	if o, _ := names.Lookup(q.Refs[0]); rightNames(t, "Node 20", names, layout) != len(q.Refs) || !o.Inferred {
		t.Errorf("got %+v for %v", names.objects, q.Refs)
	}
}

func TestAKeyChoosesBetweenBuildsWithOneHeader(t *testing.T) {
	q := QueryFor(decodeFile(t, "../../../testdata/caches/node-20.20.2/module.jsc"))
	q.Keys = func() []Ref { return q.Refs }
	_, layout := findBuild(t, "11.3", "Node 20.20.2 (conda-forge)")
	names := resolve(t, q)
	if o, _ := names.Lookup(q.Refs[0]); rightNames(t, "Node 20", names, layout) != len(q.Refs) || !o.Inferred {
		t.Errorf("got %+v for %v", names.objects, q.Refs)
	}
}

func TestSiblingsAreNotReadWhenATableSettlesAll(t *testing.T) {
	q := largeQuery(t)
	q.Siblings = func() []Query { t.Error("the siblings were read"); return nil }
	resolve(t, q)
}

// Notes hold these, so they must never change.
func TestHeapIdentity(t *testing.T) {
	for fixture, want := range map[string]string{"node-24.12.0": "c0de0688-0137d291", "node-20.20.2": "c0de05cc-00e4c20b-8"} {
		q := QueryFor(decodeFile(t, "../../../testdata/caches/"+fixture+"/features.jsc"))
		if got, exact := q.Heap(); got != want || exact != q.HasChecksum {
			t.Errorf("%s: got %s, %t; want %s", fixture, got, exact, want)
		}
	}
}

// Electron 43.2 has V8 15.0.1240245, an offshoot of Chromium 150's branch.
func TestACacheOfAnOffshootIsKnown(t *testing.T) {
	data := decodeFile(t, "../../../testdata/caches/chromium-15.0/features.jsc").Data
	binary.LittleEndian.PutUint32(data[4:], 0x85d3306f)
	c, err := decode.Decode(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	q := QueryFor(c)
	q.Checksum++
	_, electron := c.Build.Releases()
	if named := len(resolve(t, q).objects); !slices.Equal(electron, []string{"43.x"}) || c.Program().Opcodes != decode.Known || named == 0 || named != len(q.Refs) {
		t.Errorf("V8 %v, Electron %v, opcodes %v, %d of %d names", c.Build.Version, electron, c.Program().Opcodes, named, len(q.Refs))
	}
}
