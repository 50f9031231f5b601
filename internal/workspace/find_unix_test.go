//go:build unix

package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
)

func TestFindFollowsEachLinkOnce(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	put(root, "z/main.jsc", sample)
	put(outside, "far.jsc", sample)
	must(0, syscall.Mkfifo(filepath.Join(root, "pipe"), 0o600))
	for link, target := range map[string]string{"alias": "z", "z/loop": "..", "out": outside, "dead.jsc": "nowhere", "dead.txt": "nowhere"} {
		must(0, os.Symlink(target, filepath.Join(root, link)))
	}
	found := must(Find(t.Context(), []string{root}))
	if got, want := namesOf(found), []string{"dead.jsc!", "out/far.jsc", "z/loop!", "z/main.jsc"}; !slices.Equal(got, want) || !errors.Is(found[2].Err, ErrLinkLoop) {
		t.Errorf("found %q, want %q", got, want)
	}
}
