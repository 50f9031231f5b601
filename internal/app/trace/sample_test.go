//go:build !wine

package trace_test

import (
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/app/overview"
	"github.com/jscls/jscls/internal/app/trace"
	"github.com/jscls/jscls/internal/testing/apptest"
	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/nodetest"
	"github.com/jscls/jscls/internal/testing/sampleapp"
)

// A build is a bundler, or none, and then tools that each file goes through.
type build struct {
	builders.Bundling
	steps []builders.Step
}

func (b build) String() string {
	var parts []string
	if b.Bundler != "" {
		parts = append(parts, b.Bundling.String())
	}
	for _, step := range b.steps {
		parts = append(parts, step.String())
	}
	return strings.Join(parts, "+")
}

func byFile(steps ...builders.Step) build { return build{steps: steps} }

// builds are a few, or all with JSCLS_BUILDS=all.
func builds() []build {
	plain := builders.TSC("es2022")
	all := []build{
		byFile(plain), byFile(builders.TSC("es5")), byFile(plain, builders.Obfuscator(4, "medium-obfuscation", 1)),
		{Bundling: builders.Bundling{Bundler: "esbuild", Minify: true}},
	}
	if os.Getenv("JSCLS_BUILDS") != "all" {
		return all
	}
	all = all[:1]
	for _, target := range []string{"es5", "es2015"} {
		all = append(all, byFile(builders.TSC(target)), byFile(builders.SWC(target)), byFile(plain, builders.Babel(target)))
		all = append(all, byFile(builders.TSC(target), builders.Terser))
	}
	// swc's minifier inlines Babel's helpers for ES5, which are then not restored.
	all = append(all, byFile(plain, builders.Babel("es2015"), builders.SWCMinify))
	all = append(all, byFile(builders.Esbuild("es2015")), byFile(builders.Esbuild("es2015"), builders.EsbuildMinify))
	for _, minifier := range []builders.Step{builders.Terser, builders.EsbuildMinify, builders.SWCMinify} {
		all = append(all, byFile(plain, minifier))
	}
	for _, preset := range []string{"default", "low-obfuscation", "medium-obfuscation", "high-obfuscation"} {
		all = append(all, byFile(plain, builders.Obfuscator(4, preset, 1)))
	}
	all = append(all, byFile(builders.TSC("es5"), builders.Terser, builders.Obfuscator(5, "high-obfuscation", 1)))
	for _, bundler := range builders.Bundlers {
		all = append(all, build{Bundling: builders.Bundling{Bundler: bundler}}, build{Bundling: builders.Bundling{Bundler: bundler, Minify: true}})
	}
	return append(all,
		build{Bundling: builders.Bundling{Bundler: "webpack", Minify: true, CommonJS: true}},
		build{builders.Bundling{Bundler: "esbuild", Minify: true}, []builders.Step{builders.Obfuscator(4, "default", 1)}})
}

// compile gives a cache for each file of a build of the sample app.
func (b build) compile(t *testing.T) (code []*modules.Code) {
	t.Helper()
	files, err := builders.AppSources()
	if b.Bundler != "" {
		files, err = builders.BundleApp(b.Bundling)
	}
	if err != nil {
		t.Fatal(err)
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return path.Ext(name) != ".js" && path.Ext(name) != ".ts" })
	var texts []string
	for _, name := range names {
		texts = append(texts, builders.Must(t, files[name], b.steps...))
	}
	for i, data := range nodetest.Compile(t, texts...) {
		code = append(code, apptest.Cache(t, strings.TrimSuffix(names[i], path.Ext(names[i]))+".jsc", data))
	}
	return code
}

func TestTheSampleAppInEachBuild(t *testing.T) {
	answers := sampleapp.ReadAnswers(t)
	for _, b := range builds() {
		t.Run(b.String(), func(t *testing.T) {
			app := &modules.App{Code: b.compile(t)}
			facts := factsOf(t, app.Code...)
			for _, channel := range answers.Channels {
				if !slices.ContainsFunc(facts, func(f overview.Fact) bool { return f.Kind == overview.IPC && f.Value == channel && !f.Computed }) {
					t.Errorf("the channel %s is missing", channel)
				}
			}
			found := ends(traceOf(t, trace.Options{Own: true}, app.Code...))
			for _, planted := range answers.Flows {
				if i := slices.Index(found, planted.Source+" "+planted.Sink); i < 0 {
					t.Errorf("%+v is missing", planted)
				} else {
					found = slices.Delete(found, i, i+1)
				}
			}
			if len(found) > 0 {
				t.Errorf("these were not planted: %q", found)
			}
		})
	}
}
