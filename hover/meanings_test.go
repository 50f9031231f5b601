package hover

import (
	"testing"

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
