package shift

import (
	"math/rand"
	"slices"
	"testing"

	"github.com/jscls/jscls/internal/cache/readonly/table"
)

// infer names the places of some entries, reports wrong names, and counts right ones.
func infer(t *testing.T, what string, entries []table.Entry, from []table.Layout, slot int) int {
	t.Helper()
	var refs []table.Address
	for _, e := range entries {
		refs = append(refs, e.Address)
	}
	names := Infer(from, refs, slot)
	for _, e := range entries {
		if got, ok := names[e.Address]; ok && !got.Same(e) {
			t.Errorf("%s, %d references: %q is named %q", what, len(refs), e.Text, got.Text)
		}
	}
	return len(names)
}

// program picks about n of the names that programs use.
func program(random *rand.Rand, l table.Layout, n int) []table.Entry {
	pool := ordinaryNames(l)
	return slices.DeleteFunc(slices.Clone(l), func(e table.Entry) bool {
		return oddness(e.Text) > 0 || e.Text == "" || random.Intn(pool) >= n
	})
}

// Each table in turn stands for a build that has none. Its entries come from
// that build's own snapshot.
func TestLeaveOneTableOut(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	covered := map[string]bool{"11.3": true, "12.4": true, "13.6": true, "14.6": true}
	for _, name := range table.Families() {
		family := table.Load(name)
		slot := 8
		if name != table.FamilyName(family.Tables[0].Builds[0].V8, 8, false) {
			slot = 4
		}
		layouts := make([]table.Layout, len(family.Tables))
		for i, tab := range family.Tables {
			layouts[i] = tab.Layout()
		}
		named, total := 0, 0
		for i, left := range family.Tables {
			var others []table.Layout
			for j, tab := range family.Tables {
				if j != i && tab.IsBare() {
					others = append(others, layouts[j])
				}
			}
			if len(others) == 0 {
				continue
			}
			label := left.Builds[0].Label
			large := program(random, layouts[i], 400)
			named, total = named+infer(t, label, large, others, slot), total+len(large)
			for _, n := range []int{3, 10, 20, 40, 80, 160} {
				for range 4 {
					one := random.Intn(len(others))
					infer(t, label, program(random, layouts[i], n), others[one:one+1], slot)
				}
			}
		}
		if covered[name] && (total == 0 || named*100 < total*90) {
			t.Errorf("V8 %s: only %d of %d references of large programs named", name, named, total)
		}
		delete(covered, name)
	}
	if len(covered) > 0 {
		t.Errorf("no tables for %v", covered)
	}
}

// The block of letters and the names after it moved apart by two letters between
// Node 20.18 and 20.20, so the one shift that fits all references is wrong.
func TestLettersDoNotFollowOtherNames(t *testing.T) {
	var before, after table.Layout
	for _, tab := range table.Load("11.3").Tables {
		for _, b := range tab.Builds {
			switch b.Label {
			case "Node 20.18.0 (linux-x64)":
				before = tab.Layout()
			case "Node 20.20.2 (linux-x64)":
				after = tab.Layout()
			}
		}
	}
	entries := slices.DeleteFunc(slices.Clone(before), func(e table.Entry) bool {
		return oddness(e.Text) > 0 || isLetter(e) && (e.Text < "e" || e.Text > "w")
	})
	if infer(t, "Node 20.18", entries, []table.Layout{after}, 8) == 0 {
		t.Error("not even the words are named")
	}
}

func TestRandomReferencesGetNoNames(t *testing.T) {
	random := rand.New(rand.NewSource(2))
	layouts := table.Load("13.6").BareLayouts()
	first, last := layouts[0][0].Address, layouts[0][len(layouts[0])-1].Address
	for n := 5; n < 2000; n += n / 2 {
		var refs []table.Address
		for range n {
			refs = append(refs, first+table.Address(random.Int63n(int64(last-first)/8)*8))
		}
		slices.Sort(refs)
		if names := Infer(layouts, slices.Compact(refs), 8); len(names) > 0 {
			t.Errorf("%d of %d random references named", len(names), n)
		}
	}
}
