package builders

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Options are a tool's own settings. They travel as JSON.
type Options map[string]any

// Step is one run of a tool. Tool names a file of testdata/builders/tools.
type Step struct {
	Tool    string  `json:"tool"`
	Options Options `json:"options"`
}

// The minifiers. Each treats the source as a CommonJS module, so it renames and drops what is at the top level.
var (
	Terser        = Step{Tool: "terser"}
	EsbuildMinify = Step{Tool: "esbuild-minify"}
	SWCMinify     = Step{Tool: "swc-minify"}
)

// TSC lowers TypeScript or JavaScript to a target such as "es5", and modules to CommonJS.
func TSC(target string) Step { return Step{"tsc", Options{"target": target}} }

// Babel lowers JavaScript to "es5" or "es2015", and modules to CommonJS.
func Babel(target string) Step { return Step{"babel", Options{"target": target}} }

// SWC lowers TypeScript or JavaScript to a target such as "es5", and modules to CommonJS.
func SWC(target string) Step { return Step{"swc", Options{"target": target}} }

// Esbuild lowers TypeScript or JavaScript to "es2015" or later, and modules to CommonJS.
func Esbuild(target string) Step { return Step{"esbuild", Options{"target": target}} }

// Obfuscator is a release of javascript-obfuscator, from 2 to 5, with a preset such as "default" or
// "high-obfuscation". The seed 0 would mean a random one.
func Obfuscator(release int, preset string, seed int) Step {
	return Step{"obfuscator", Options{"release": release, "optionsPreset": preset, "seed": seed}}
}

// With gives the step with more options.
func (s Step) With(more Options) Step {
	options := Options{}
	maps.Copy(options, s.Options)
	maps.Copy(options, more)
	return Step{s.Tool, options}
}

// String is fit for the name of a test.
func (s Step) String() string {
	parts := []string{s.Tool}
	for _, name := range slices.Sorted(maps.Keys(s.Options)) {
		parts = append(parts, fmt.Sprintf("%s=%v", name, s.Options[name]))
	}
	return strings.Join(parts, ",")
}
