package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jscls/jscls/internal/cache/snapshot"
	"github.com/jscls/jscls/versions"
)

func TestWritingAProfileGivesTheCommittedText(t *testing.T) {
	var profiles []*versions.Profile
	for _, name := range versions.Nearest(versions.Version{}) {
		profiles = append(profiles, versions.Load(name))
	}
	for name, got := range encode(profiles) {
		want, err := os.ReadFile(filepath.Join("../../versions/data/profiles", name+".txt"))
		if err != nil {
			t.Fatal(err)
		}
		if got != strings.ReplaceAll(string(want), "\r\n", "\n") {
			t.Errorf("%s is not as the generator writes it", name)
		}
	}
}

func TestStoreMakesAVariantOnlyForOtherTables(t *testing.T) {
	dir := t.TempDir()
	for _, step := range []struct{ source, root, wantName string }{
		{"first", "a", "9.4"}, {"second", "a", "9.4"}, {"third", "b", "9.4-b"}, {"second", "a", "9.4"},
		{"third", "c", "9.4-b"}, // reading a profile's own build again replaces it
	} {
		v := versions.Version{Major: 9, Minor: 4}
		p := &versions.Profile{Version: v, Roots: []versions.Root{{Name: step.root}}, Builds: []versions.Build{{Source: step.source, Version: v}}}
		if err := store(dir, p, ""); err != nil || p.Name != step.wantName {
			t.Fatalf("%+v: stored as %s, error %v", step, p.Name, err)
		}
	}
	p, err := readProfile(dir, "9.4")
	if err != nil || len(p.Builds) != 2 || p.Source != "first" {
		t.Errorf("got %+v, %v; want the first two builds", p, err)
	}
}

func TestReplacingABaseKeepsTheProfilesOnIt(t *testing.T) {
	dir := t.TempDir()
	older, newer := *versions.Load("9.3"), *versions.Load("9.4")
	if err := writeProfiles(dir, []*versions.Profile{&older, &newer}); err != nil {
		t.Fatal(err)
	}
	if text, _ := os.ReadFile(filepath.Join(dir, "9.4.txt")); !strings.Contains(string(text), "base 9.3\n") {
		t.Fatal("9.4 is not stored as differences from 9.3")
	}
	older.Roots = older.Roots[1:]
	if err := store(dir, &older, "9.3"); err != nil {
		t.Fatal(err)
	}
	for _, want := range []*versions.Profile{&older, &newer} {
		if got, err := readProfile(dir, want.Name); err != nil || !cmp.Equal(got, want) {
			t.Errorf("%s has changed: %v", want.Name, err)
		}
	}
}

// The roots of V8 10.2 were read from a running build, so they show what naming a
// snapshot's from the neighbours alone achieves.
func TestRootsAreNamedFromTheNeighboursOrNotAtAll(t *testing.T) {
	truth := versions.Load("10.2-compressed").Roots[:700]
	objects := make([]snapshot.Object, len(truth))
	for i, root := range truth {
		objects[i] = snapshot.Object{Text: root.Text, InstanceSize: root.InstanceSize}
		for _, kind := range []snapshot.Kind{snapshot.HeapObject, snapshot.String, snapshot.Symbol, snapshot.Map} {
			if objects[i].Kind = kind; matchCost(objects[i], knownRoot{Root: root}) == 0 {
				break
			}
		}
	}
	unnamed := 0
	for i, root := range nameRoots(objects, merge(versions.Load("10.0-compressed").Roots, versions.Load("10.5-compressed").Roots)) {
		if strings.HasPrefix(root.Name, "unnamed_") {
			unnamed++
		} else if root != truth[i] {
			t.Errorf("root %d is %+v; want %+v", i, root, truth[i])
		}
	}
	if unnamed > 20 {
		t.Errorf("%d roots have no name", unnamed)
	}
}

func TestNamesAreBorrowedOnlyWhereBothNeighboursAgree(t *testing.T) {
	profile := func(minor int, kinds ...string) *versions.Profile {
		return &versions.Profile{Version: versions.Version{Major: 9, Minor: minor}, FunctionKinds: kinds}
	}
	profiles := []*versions.Profile{profile(0, "z"), profile(2, "a", "b", "c"), profile(3), profile(5, "a", "x", "c")}
	for minor, want := range map[int][]string{2: {"a", "b", "c"}, 3: {"a"}, 1: nil, 6: nil} {
		got := agreedNames(profiles, versions.Version{Major: 9, Minor: minor}, func(p *versions.Profile) []string { return p.FunctionKinds })
		if !slices.Equal(got, want) {
			t.Errorf("9.%d: got %v; want %v", minor, got, want)
		}
	}
}

// The switch is laid out as Clang does: the first case's string is loaded before the jump.
func TestSwitchNamesReadsAJumpTable(t *testing.T) {
	const code, data = 1 << 16, 1 << 17
	m := &image{mem: make([]byte, 1<<18), code: span{code, data}, data: []span{{data, data + 256}}}
	const table, first, second = data + 64, data, data + 6
	copy(m.mem[data:], "First\x00Second\x00")
	at := code
	emit := func(bytes ...byte) { at += copy(m.mem[at:], bytes) }
	lea := func(register byte, target int) {
		emit(le.AppendUint32([]byte{0x48, 0x8d, register<<3 | 5}, uint32(target-at-7))...)
	}
	lea(0, first)
	lea(2, table)
	emit(0x48, 0x63, 0x0c, 0x8a, 0x48, 0x01, 0xd1, 0xff, 0xe1) // movslq, add, jmp
	le.PutUint32(m.mem[table+4:], uint32(at-table))
	lea(0, second)
	le.PutUint32(m.mem[table:], uint32(at-table))
	emit(0xc3)
	if diff := cmp.Diff([][]string{{"First", "Second"}}, m.switchNames("First", "Second", 2)); diff != "" {
		t.Error(diff)
	}
}
