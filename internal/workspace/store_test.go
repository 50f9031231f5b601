package workspace

import (
	"fmt"
	"os"
	"slices"
	"testing"
)

func open(t *testing.T) *Workspace {
	w := New(t.Context(), Settings{PageSize: 1000}, Hooks{
		Changed: func(Ref) {}, Recover: func(string, *error) {}, NotWatched: func(err error) { t.Log(err) },
	})
	t.Cleanup(w.Close)
	return w
}

func TestContainerIsReadOnceUntilItChanges(t *testing.T) {
	w, path := open(t), put(t.TempDir(), "app.asar", fixture("containers/asar/app.asar"))
	index := must(w.Get(t.Context(), Ref{Path: path})).Index
	for _, entry := range index.Entries {
		stored := must(w.Get(t.Context(), Ref{path, entry.Name})).Doc.Stored
		if &stored.Head[0] != &entry.Head[0] {
			t.Errorf("%s comes from another reading of the archive", entry.Name)
		}
	}
	must(0, os.WriteFile(path, sample, 0o600))
	if must(w.Get(t.Context(), Ref{Path: path})).Doc == nil {
		t.Error("the file is still taken for an archive")
	}
}

func TestSearchesPushOutNoCacheInUse(t *testing.T) {
	w, folder := open(t), t.TempDir()
	w.budget = 1 << 20
	used := Ref{Path: put(folder, "used.jsc", sample)}
	before := must(w.Get(t.Context(), used))
	const visited = 200
	for i := range visited {
		must(w.Visit(t.Context(), Ref{Path: put(folder, fmt.Sprint(i, ".jsc"), sample)}))
	}
	w.Trim()
	weight := 0
	for _, l := range w.loaded {
		weight += l.result.weight()
	}
	if weight > w.budget || weight < w.budget/2 {
		t.Errorf("%d bytes are kept, with a budget of %d", weight, w.budget)
	}
	if must(w.Get(t.Context(), used)) != before || !slices.Equal(w.Opened(), []Ref{used}) {
		t.Errorf("the cache in use was loaded again; open are %v", w.Opened())
	}
}
