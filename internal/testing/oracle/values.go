package oracle

import (
	"encoding/json"
	"os"
	"path/filepath"
)

// Evaluated is what Node gave when it ran values.js and classic.js.
type Evaluated struct {
	// Values has what each function of values.js returns, and Classic some of classic.js's
	// literals, spelt as a listing should.
	Values, Classic map[string]string
	ClassicStrings  []string // in UTF-16, as hexadecimal
	ClassicLengths  map[string]int
}

// ValuesPath returns the path of a file in testdata/values. The name may be a pattern.
func ValuesPath(name string) string {
	return filepath.Join(testdata, "values", name)
}

// Evaluate returns the recorded values.
func Evaluate() (e Evaluated, err error) {
	data, err := os.ReadFile(ValuesPath("evaluated.json"))
	if err != nil {
		return e, err
	}
	err = json.Unmarshal(data, &e)
	return e, err
}
