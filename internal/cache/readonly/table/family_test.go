package table

import (
	"bytes"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jscls/jscls/internal/cache/snapshot"
	"github.com/jscls/jscls/versions"
)

func TestEmbeddedTablesAreInOrder(t *testing.T) {
	for _, name := range Families() {
		for _, table := range Load(name).Tables {
			layout := table.Layout()
			if len(layout) == 0 || len(table.Builds) == 0 {
				t.Fatalf("%s has an empty table", name)
			}
			for i := 1; i < len(layout); i++ {
				if layout[i].Address <= layout[i-1].Address {
					t.Fatalf("%s, %s: %q is out of order", name, table.Builds[0].Label, layout[i].Text)
				}
			}
		}
	}
}

func TestFileKeepsAwkwardEntries(t *testing.T) {
	layout := Layout{
		{Address: At(0, 16), Kind: snapshot.String, Text: "table\nbuild \"ÿ\x00"},
		{Address: At(0, 64), Kind: snapshot.HeapNumber, Number: math.Inf(-1)},
		{Address: At(6, 16), Kind: snapshot.String},
	}
	build := Build{V8: versions.Version{Major: 13, Minor: 6}, Magic: 0xc0de0688, Checksum: 7, Contexts: 1, Label: "A (b)"}
	family := &Family{PageHeader: 96}
	var file bytes.Buffer
	if err := family.Add(build, layout); err != nil {
		t.Fatal(err)
	}
	if family.Add(build, layout[1:]) == nil {
		t.Error("two heaps with one checksum were accepted")
	}
	if err := family.Encode(&file); err != nil {
		t.Fatal(err)
	}
	got, err := Decode("", file.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]any{uint32(96), []Build{build}, layout}, []any{got.PageHeader, got.Tables[0].Builds, got.Tables[0].Layout()}); diff != "" {
		t.Error(diff)
	}
}
