package readonly

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/cache/readonly/table"
)

// Each build in turn has no table of its magic number or patch release.
func TestASmallProgramOfAnotherPatchRelease(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for _, name := range table.Families() {
		if !strings.HasSuffix(name, "-compressed") {
			continue
		}
		for _, own := range table.Load(name).Tables {
			b := own.Builds[0]
			others := table.Load(name).Without(func(o table.Build) bool { return o.Magic == b.Magic || o.V8 == b.V8 })
			for n := 6; n < refsToTrustAnotherMagic && len(others.Tables) > 0; n++ {
				rightNames(t, b.Label, ResolveFrom(programOf(random, b, own.Layout(), n), others), own.Layout())
			}
		}
	}
	// Electron 13.1 has one external function less than 13.6, and the same names.
	b, layout := findBuild(t, "9.1-compressed", "Electron 13.6")
	b.Magic, b.V8.Patch = b.Magic-1, 36
	for n, want := range map[int]int{8: 8, 5: 0} {
		if got := rightNames(t, b.Label, resolve(t, programOf(rand.New(rand.NewPCG(1, 1)), b, layout, n)), layout); got != want {
			t.Errorf("%d of %d named", got, n)
		}
	}
}
