package diff

import (
	"slices"
	"testing"
)

func TestPairsFollowPathsThatChangedInPart(t *testing.T) {
	old := []string{"out/main.jsc", "out/chunks/store-B2x_9kQe.jsc", "a/index.jsc", "b/index.jsc", "gone.jsc"}
	new := []string{"app.asar/b/index.jsc", "app.asar/a/index.jsc", "out/chunks/store-Dk3-77aa.jsc", "out/main.jsc", "fresh.jsc"}
	want := []Pair{{2, 1}, {3, 0}, {-1, 4}, {4, -1}, {1, 2}, {0, 3}}
	if got := Pairs(old, new); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
