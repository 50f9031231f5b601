package hover

import (
	"os"
	"strings"
	"testing"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/versions"
)

func TestEveryTagAndHeaderWordIsExplained(t *testing.T) {
	wanted := map[string]bool{"header magic": true, "header version_hash": true, "header reservation": true, "header stub_key": true, "header padding": true}
	sets := versions.TagSets(versions.Version{})
	for _, set := range versions.ReservationTagSets(versions.Version{}) {
		sets = append(sets, &set.TagSet)
	}
	for _, set := range sets {
		for _, name := range set.Names {
			wanted["tag "+name] = name != ""
		}
		for _, header := range versions.TraitsOf(set.Since).Headers {
			for _, field := range header {
				wanted["header "+field.Name] = true
			}
		}
	}
	if !wanted["tag Backref"] || !wanted["header flag_hash"] {
		t.Fatal("the tables were not read")
	}
	for key, isUsed := range wanted {
		if isUsed && meanings()[key] == "" {
			t.Errorf("%s has no text", key)
		}
	}
}

func TestEveryTypeAndFieldIsExplained(t *testing.T) {
	layouts, err := os.ReadFile("../versions/data/layouts.txt")
	if err != nil {
		t.Fatal(err)
	}
	typeName, fields := "", 0
	for line := range strings.Lines(string(layouts)) {
		switch words := strings.Fields(line); {
		case strings.HasPrefix(line, "type "):
			// One without maps only lends its fields to others.
			if typeName = words[1]; len(words) > 2 && meanings()["type "+typeName] == "" {
				t.Errorf("the type %s has no text", typeName)
			}
		case strings.HasPrefix(line, "  ") && words[0] != "require":
			for name := range strings.SplitSeq(words[0], ",") {
				if fields++; fieldMeaning(typeName, name) == "" {
					t.Errorf("the field %s.%s has no text", typeName, name)
				}
			}
		}
	}
	if fields < 200 {
		t.Errorf("only %d fields were read", fields)
	}
}

func TestOnlyATaggedPointerIsCalledOne(t *testing.T) {
	data, err := os.ReadFile("../testdata/caches/chromium-15.0/sample.jsc")
	if err != nil {
		t.Fatal(err)
	}
	c, err := decode.Decode(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	// As V8's bytecode-array.tq and shared-function-info.tq declare them.
	wanted := map[string]string{
		"self_indirect_pointer": "handle", "trusted_function_data": "handle", "bytecode": "handle",
		"constant_pool": "protected pointer", "wrapper": "lowest bit is 1",
	}
	seen := map[string]bool{}
	for i, tag := range c.Tags {
		if tag.Owner < 0 || !c.FillsWithReference(i) {
			continue
		}
		shape := c.Shape(int(tag.Owner))
		field := shape.FieldOfSlot(int(tag.Slot))
		if want := wanted[field.Name]; want != "" {
			seen[field.Name] = true
			if text := reference(c, int(tag.Owner), field, "X"); !strings.Contains(text, want) {
				t.Fatalf("%s: %s", field.Name, text)
			}
		}
	}
	if len(seen) != len(wanted) {
		t.Errorf("the cache has only %v", seen)
	}
}
