package builders

import (
	"strings"
	"testing"
)

func TestEachToolChangesTheSource(t *testing.T) {
	const source = "function pick(longName) { return longName?.value; }\nexports.pick = pick;\n"
	gone := map[string][]Step{
		"?.":       {TSC("es5"), Babel("es2015"), SWC("es5"), Esbuild("es2015")},
		"longName": {Terser, EsbuildMinify, SWCMinify, Obfuscator(2, "default", 1), Obfuscator(5, "default", 1)},
	}
	for text, steps := range gone {
		for _, step := range steps {
			if output := Must(t, source, step); strings.Contains(output, text) || !strings.Contains(output, "exports") {
				t.Errorf("%s gave %s", step, output)
			}
		}
	}
}

func TestAnErrorNamesTheTool(t *testing.T) {
	if _, err := Build("let let =", Terser); err == nil || !strings.HasPrefix(err.Error(), "terser: ") {
		t.Errorf("the error is %v", err)
	}
}
