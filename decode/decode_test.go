package decode

import (
	"os"
	"testing"

	"github.com/jscls/jscls/internal/testing/oracle"
)

// fixtures returns the recorded caches, or those in the folder that JSCLS_FIXTURES names.
func fixtures(t testing.TB) (bare []oracle.Fixture) {
	t.Helper()
	all, err := oracle.Fixtures()
	if dir := os.Getenv("JSCLS_FIXTURES"); dir != "" {
		all, err = oracle.FixturesIn(dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, fixture := range all {
		if fixture.Mode != oracle.Brotli {
			bare = append(bare, fixture)
		}
	}
	return bare
}

func read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func mustDecode(t testing.TB, data []byte) *Cache {
	t.Helper()
	c, err := Decode(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func eachFixture(t *testing.T, test func(t *testing.T, fixture oracle.Fixture, c *Cache)) {
	for _, fixture := range fixtures(t) {
		t.Run(fixture.String(), func(t *testing.T) {
			t.Parallel()
			test(t, fixture, mustDecode(t, read(t, fixture.Path)))
		})
	}
}

func TestFixturesDecodeWhole(t *testing.T) {
	eachFixture(t, func(t *testing.T, fixture oracle.Fixture, c *Cache) {
		if problems := c.Problems(); len(problems) > 0 {
			t.Fatalf("%d problems, first %+v", len(problems), problems[:min(len(problems), 3)])
		}
		if c.End != len(c.Data) || c.Build.SlotSize != fixture.Build.SlotSize {
			t.Errorf("read %d of %d bytes with %d-byte slots; V8 has %d", c.End, len(c.Data), c.Build.SlotSize, fixture.Build.SlotSize)
		}
		if b, p := c.Build, c.Program(); b.Tags != Known || b.Roots != Known || b.Layouts != Known || p.Opcodes != Known || p.RuntimeNames != Known {
			t.Errorf("tags %v, roots %v, layouts %v, opcodes %v, runtime %v", b.Tags, b.Roots, b.Layouts, p.Opcodes, p.RuntimeNames)
		}
	})
}
