package readonly

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/testing/oracle"
)

func decodeFile(t testing.TB, path string) *decode.Cache {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	c, err := decode.Decode(context.Background(), data)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func resolve(t testing.TB, q Query) *Names {
	t.Helper()
	names, err := Resolve(q)
	if err != nil {
		t.Fatal(err)
	}
	return names
}

// printedPools returns the constant pools of V8's --print-bytecode, by bytecode.
// Functions with equal bytecode have several.
func printedPools(t *testing.T, f oracle.Fixture) map[string][][]oracle.Object {
	functions, err := f.Functions()
	if err != nil {
		t.Fatal(err)
	}
	pools := map[string][][]oracle.Object{}
	for _, function := range functions {
		pools[string(function.Bytecode)] = append(pools[string(function.Bytecode)], function.Constants)
	}
	return pools
}

// Before V8 11.8 two builds can write the same header, and a cache with very few
// references can fit both. This one fits Node 20.18 as well, under another name.
var ambiguousFixtures = map[string]bool{"node-20.20.2/module": true}

// The tables alone name every reference of every fixture, and as V8 printed it.
func TestTablesNameTheFixtures(t *testing.T) {
	fixtures, err := oracle.Fixtures()
	if err != nil {
		t.Fatal(err)
	}
	compared := 0
	for _, f := range fixtures {
		if f.Mode == oracle.Brotli {
			continue
		}
		c := decodeFile(t, f.Path)
		q := QueryFor(c)
		names := resolve(t, q)
		if ambiguous := ambiguousFixtures[f.String()]; ambiguous != (len(names.objects) < len(q.Refs)) {
			t.Errorf("%v: %d of %d references named (%s)", f, len(names.objects), len(q.Refs), names.Hint)
		}
		for ref, o := range names.objects {
			if o.Inferred {
				t.Errorf("%v: %v is only inferred", f, ref)
			}
		}
		if len(q.Refs) > 0 && f.Has(oracle.BytecodeRecording) {
			compared += compareConstants(t, f, c, names)
		}
	}
	if compared < 500 {
		t.Errorf("only %d names were compared with V8's output", compared)
	}
}

func compareConstants(t *testing.T, f oracle.Fixture, c *decode.Cache, names *Names) (compared int) {
	pools := printedPools(t, f)
	var code decode.Code
	for i := range c.Functions {
		c.Disassemble(i, &code)
		for n, v := range code.Constants {
			if v.Kind != decode.ReadOnlyHeap {
				continue
			}
			o, named := names.Lookup(Ref(c.ReadOnlyRefs[v.N]))
			var printed []string
			matches := false
			for _, pool := range pools[string(code.Bytes)] {
				if n < len(pool) && pool[n].Kind == "String" {
					printed = append(printed, pool[n].Brief)
					matches = matches || pool[n].Matches(o.Text)
				}
			}
			if !named || len(printed) == 0 {
				continue // some builds do not print their pools
			}
			if compared++; !matches {
				t.Errorf("%v: function %d, constant %d is %q, but V8 printed %v", f, i, n, o.Text, printed)
			}
		}
	}
	return compared
}

func TestAmbiguousBuildsNameNothing(t *testing.T) {
	q := QueryFor(decodeFile(t, "../../../testdata/caches/node-20.20.2/module.jsc"))
	names := resolve(t, q)
	if o, ok := names.Lookup(q.Refs[0]); ok || !strings.Contains(names.Hint, "--runtime") {
		t.Errorf("got %+v with the hint %q", o, names.Hint)
	}
}

// largeQuery is from Node 24.12.0, for a program that uses 200 built-in names.
func largeQuery(t testing.TB) Query {
	q := QueryFor(decodeFile(t, "../../../testdata/caches/node-24.12.0/features.jsc"))
	q.Refs = nil
	for _, e := range newResolver(q).knownBuilds()[0].layout {
		if len(q.Refs) < 200 && !strings.ContainsAny(e.Text, " .") {
			q.Refs = append(q.Refs, Ref{e.Address.Page(), e.Address.Offset()})
		}
	}
	return q
}

func TestUnknownChecksumGivesOnlyInferredNames(t *testing.T) {
	q := largeQuery(t)
	known := resolve(t, q)
	q.Checksum++
	guessed := resolve(t, q)
	if len(guessed.objects) == 0 || !strings.HasPrefix(guessed.Source, "inferred") {
		t.Fatalf("%d names from %q", len(guessed.objects), guessed.Source)
	}
	var held []string
	for ref, o := range guessed.objects {
		if want := known.objects[ref]; !o.Inferred || o.Text != want.Text {
			t.Errorf("%v is %+v, want %q, inferred", ref, o, want.Text)
		}
		held = append(held, o.Text)
	}
	// A string that the cache holds cannot be in the read-only heap too.
	q.Strings = func() []string { return held }
	if n := len(resolve(t, q).objects); n != 0 {
		t.Errorf("%d names that the cache itself holds", n)
	}
}

func BenchmarkResolveFromTable(b *testing.B) {
	q := largeQuery(b)
	for b.Loop() {
		resolve(b, q)
	}
}

func BenchmarkResolveByInference(b *testing.B) {
	q := largeQuery(b)
	q.Checksum++
	for b.Loop() {
		resolve(b, q)
	}
}
