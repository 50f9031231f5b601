package listing_test

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/testing/oracle"
	"github.com/jscls/jscls/internal/view/listing"
	"github.com/jscls/jscls/internal/view/report"
)

func openListing(t *testing.T, path string) *listing.Listing {
	return listing.New(must(load.Open(t.Context(), load.Request{Path: path})).Cache, nil)
}

// eachValuesCache runs a test on each Node's cache of values.js.
func eachValuesCache(t *testing.T, test func(*testing.T, *listing.Listing)) {
	paths := must(filepath.Glob(oracle.ValuesPath("node-*.jsc")))
	if len(paths) == 0 {
		t.Fatal("no caches of values.js")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, openListing(t, path)) })
	}
}

func functionNamed(t *testing.T, l *listing.Listing, name string) int {
	for i, r := 0, l.Renderer(); i < len(l.Cache.Functions); i++ {
		if r.Name(i) == name {
			return i
		}
	}
	t.Fatalf("no function is named %s", name)
	return -1
}

func linesOf(l *listing.Listing, view listing.View, first, end int) string {
	var text strings.Builder
	must(0, report.Lines(&text, l, view, first, end, false))
	return text.String()
}

func functionText(t *testing.T, l *listing.Listing, view listing.View, name string) string {
	function := functionNamed(t, l, name)
	return linesOf(l, view, l.FunctionLine(function), l.FunctionLine(function+1))
}

func TestPlainViewShowsWhatNodeEvaluates(t *testing.T) {
	evaluated := must(oracle.Evaluate())
	eachValuesCache(t, func(t *testing.T, l *listing.Listing) {
		for name, want := range evaluated.Values {
			if got := functionText(t, l, listing.PlainView, name); !strings.Contains(got, "; "+want+", flags ") && !strings.Contains(got, "; "+want+"\n") {
				t.Errorf("Node gives %s for\n%s", want, got)
			}
		}
	})
}

func TestJSONHasWhatNodeEvaluates(t *testing.T) {
	evaluated := must(oracle.Evaluate())
	type constant struct {
		Text      string
		Value     any
		Truncated bool
	}
	eachValuesCache(t, func(t *testing.T, l *listing.Listing) {
		for name, want := range evaluated.Values {
			var out bytes.Buffer
			var function struct{ Constants []constant }
			must(0, report.Functions(&out, l, []int{functionNamed(t, l, name)}))
			must(0, json.Unmarshal(out.Bytes(), &function))
			if !slices.ContainsFunc(function.Constants, func(c constant) bool { return !c.Truncated && (c.Text == want || c.Value == strings.Trim(want, `"`)) }) {
				t.Errorf("Node gives %s for %s, and JSON %+v", want, name, function.Constants)
			}
		}
	})
}

func TestWhatALineCutsCanBeHadWhole(t *testing.T) {
	evaluated := must(oracle.Evaluate())
	eachValuesCache(t, func(t *testing.T, l *listing.Listing) {
		for name, hidden := range map[string]string{"options": "nodeIntegration: false", "longArray": "needle-in-array", "deep": "bottom", "longString": "needle-in-string"} {
			function, r, found := functionNamed(t, l, name), l.Renderer(), false
			for n := l.FunctionLine(function); n < l.FunctionLine(function+1); n++ {
				for _, span := range slices.Clone(r.Line(listing.CodeView, n).Spans) {
					if !span.IsCut() {
						continue
					}
					whole, isCut := r.Whole(span.Subject, 1<<20)
					found = found || !isCut && strings.Contains(whole, hidden) && strings.Contains(evaluated.Values[name], whole)
				}
			}
			if !found {
				t.Errorf("no cut part leads to %s in\n%s", hidden, functionText(t, l, listing.CodeView, name))
			}
		}
	})
}

func TestEveryBuildShowsClassicAsItRuns(t *testing.T) {
	evaluated := must(oracle.Evaluate())
	eachFixture(t, func(t *testing.T, fixture oracle.Fixture, c *load.Cache) {
		if fixture.Name != "classic" {
			return
		}
		l := listing.New(c.Cache, nil)
		plain := linesOf(l, listing.PlainView, 0, l.Lines(listing.PlainView))
		wanted := []string{
			`[<hole>, "first", <hole>, null, true, false, <computed>]`, "[" + strings.Repeat("<computed>, ", 16) + "0.1]",
			`"^(\\w+)@[a-z]+$", flags gi`, "typeof string", "names_function",
		}
		for name, value := range evaluated.Classic {
			wanted = append(wanted, name+": "+value+", ")
		}
		if !strings.HasPrefix(fixture.Build.V8, "6.2.") {
			wanted = append(wanted, "class Shape {get area, set area, static create, <computed>, corners, load}", "class Blob {}")
		}
		for _, want := range wanted {
			// The meaning of that flag changed somewhere between V8 10.7 and 11.3.
			if !strings.Contains(plain, want) && (want != "names_function" || !strings.HasPrefix(fixture.Build.V8, "10.8.")) {
				t.Errorf("the plain view lacks %s", want)
			}
		}
		if !strings.Contains(functionText(t, l, listing.PlainView, "unmapped"), ", strict, ") || strings.Contains(functionText(t, l, listing.PlainView, "mapped"), "strict") {
			t.Error("of mapped and unmapped, only the second is strict")
		}
		handlers := regexp.MustCompile(`try (\w+) →`).FindAllStringSubmatch(functionText(t, l, listing.PlainView, "guarded"), -1)
		if len(handlers) != 2 || handlers[0][1] != "finally" || handlers[1][1] != "catch" {
			t.Errorf("a catch inside a finally is listed as %q", handlers)
		}
		if strings.Contains(plain, "somewhere inside") {
			t.Error("a function that bytecode creates has an inferred parent")
		}
	})
}

func TestFiveMillionHoles(t *testing.T) {
	l := openListing(t, oracle.ValuesPath("holes.jsc"))
	code := linesOf(l, listing.CodeView, 0, l.Lines(listing.CodeView))
	if !strings.Contains(code, `["first", <hole> × 5000000, "last"]`) || !strings.Contains(code, `"after the holes"`) || len(l.Cache.Problems()) > 0 {
		t.Errorf("with the problems %v:\n%s", l.Cache.Problems(), code)
	}
}

func TestAFlushedParentIsNotPassedOver(t *testing.T) {
	l := openListing(t, oracle.ValuesPath("flushed.jsc"))
	if got := functionText(t, l, listing.CodeView, "inner"); strings.Contains(got, "created in") || !regexp.MustCompile(`inside outer #\d+ \(inferred\)`).MatchString(got) {
		t.Errorf("inner was created in mid, which is gone:\n%s", got)
	}
}

// In values.js each read of a shared variable is followed by its name, and each
// store of a string is that of its name.
func TestVariablesAreThoseThatTheProgramNames(t *testing.T) {
	eachValuesCache(t, func(t *testing.T, l *listing.Listing) {
		r, checked := l.Renderer(), map[string]bool{}
		spelt := func(v decode.Value) string { return string(l.Cache.Text(nil, v, 100).Bytes) }
		for function := range l.Cache.Functions {
			code, awaited, loadedAt := r.Code(function), "", 0
			for i := range code.Instructions {
				in := &code.Instructions[i]
				op, name := code.Opcode(in), spelt(r.Variable(function, i).Name)
				switch {
				case op.UsesVariable() && r.Variable(function, i).Name.Kind == decode.NoValue:
					t.Errorf("%s has no name at %d", r.Name(function), in.Offset)
				case op.UsesVariable() && op.Writes && name != "is":
					awaited, loadedAt = name, i
				case op.UsesVariable() && !op.Writes:
					if before := &code.Instructions[i-1]; code.Opcode(before).Name == "LdaConstant" && name != "" && spelt(code.Constant(before.Operands[0])) != name {
						t.Errorf("%s stores %q in %s", r.Name(function), spelt(code.Constant(before.Operands[0])), name)
					}
				case op.Name == "LdaConstant" && awaited != "" && i <= loadedAt+3: // after a hole check and a move
					if said := spelt(code.Constant(in.Operands[0])); said != awaited {
						t.Errorf("%s reads %s at %d, where the program says %s", r.Name(function), awaited, in.Offset, said)
					}
					checked[awaited], awaited = true, ""
				}
			}
		}
		if len(checked) != 8 {
			t.Errorf("values.js has eight such variables, and these were read: %v", checked)
		}
	})
}
