package versions

import "testing"

// The bytes are those that each version's own caches were seen to hold.
func TestTagSets(t *testing.T) {
	for version, want := range map[string]map[byte]string{
		"9.4":  {0x03: "NewObject", 0x0c: "VariableRepeat", 0x0f: "VariableRawData", 0x16: "WeakPrefix", 0x19: "ResolvePendingForwardRef"},
		"10.2": {0x0c: "Synchronize", 0x11: "VariableRawData", 0x18: "WeakPrefix", 0x1b: "ResolvePendingForwardRef"},
		"11.3": {0x03: "Backref", 0x06: "RootArray", 0x19: "WeakPrefix", 0x1c: "ResolvePendingForwardRef", 0x8f: "FixedRepeat"},
		"12.4": {0x04: "Backref", 0x17: "WeakPrefix", 0x1e: "ProtectedPointerPrefix", 0x5f: "RootArrayConstant", 0x60: "FixedRawData"},
		"13.6": {0x0c: "VariableRepeatRoot", 0x21: "ProtectedPointerPrefix", 0x80: "FixedRepeatRoot", 0x97: "HotObject", 0x98: ""},
		"14.6": {0x19: "RegisterPendingForwardRef", 0x21: "ProtectedPointerPrefix"},
	} {
		sets := TagSets(parseVersion(version))
		if len(sets) != len(allTagSets()) {
			t.Errorf("%s: got %d of %d sets", version, len(sets), len(allTagSets()))
		}
		for b, name := range want {
			if got := sets[0].Names[b]; got != name {
				t.Errorf("%s: tag %02x is %q; want %q", version, b, got, name)
			}
		}
	}
}

func TestEachTagSetHasANewObjectTagPerSpace(t *testing.T) {
	for _, set := range allTagSets() {
		if n := len(set.Spaces); set.Names[n-1] != "NewObject" || set.Names[n] != "Backref" {
			t.Errorf("%s has %d spaces and the tags %q", set.Since, n, set.Names[:n+1])
		}
		if TagSets(set.Since)[0] != set {
			t.Errorf("%s does not get its own set first", set.Since)
		}
	}
}
