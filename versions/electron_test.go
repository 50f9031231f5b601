package versions

import "testing"

// The indexes are those of real Electron snapshots, at places where the profile
// of a neighbouring version has another root.
func TestDerivedProfilesHaveElectronsRoots(t *testing.T) {
	for minor, roots := range map[string]map[int]string{
		"9.8":  {326: ".static_home_object"},
		"10.4": {181: "full"},
		"14.4": {223: "format", 698: "get", 741: "keys", 846: "stack", 873: "toString"},
	} {
		for _, name := range []string{minor + "-compressed", minor + "-compressed-b"} {
			for index, want := range roots {
				if got := Load(name).Roots[index]; got.Text != want {
					t.Errorf("%s: root %d is %s; want %q", name, index, got.Name, want)
				}
			}
		}
	}
}
