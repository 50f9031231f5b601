package main

import (
	"context"
	"encoding/base64"
	"flag"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-sourcemap/sourcemap"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/parse"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/program"
	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/corpus"
	"github.com/jscls/jscls/internal/testing/roundtrip"
)

var namesPerProject = flag.Int("names", 1000, "about how many lost names to take from each project")

func init() { suites["names"] = (*session).names }

// nameScore counts made-up names against the author's.
type nameScore struct{ total, exact, poor int }

var poorName = regexp.MustCompile(`^_*(.?|.*\d|val|value|other|obj|object|arg|fn|func|Class|data|item|items|list|arr|result|res|ret|text|str|num|number|flag|te?mp)$`)

func (s *nameScore) add(given, authors string) {
	s.total++
	if given == authors {
		s.exact++
	} else if poorName.MatchString(given) && !poorName.MatchString(authors) {
		s.poor++
	}
}

func (s nameScore) String() string {
	return fmt.Sprintf("%.1f%% of %d are exact, and %.1f%% poor where the author's is not", percent(s.exact, s.total), s.total, percent(s.poor, s.total))
}

// names measures the made-up names on the projects of the corpus that training leaves out.
func (s *session) names() {
	projects, copies := must(corpus.Projects(checkout("names"))), &corpus.Copies{}
	for _, p := range projects {
		if !p.IsHeldOut() {
			must(0, p.EachSource(func(_ string, source []byte) bool { copies.IsCopy(source); return true }))
		}
	}
	var compiled, minified nameScore
	measured := 0
	for _, p := range projects {
		if !p.IsHeldOut() || !isChosen(p.Name) {
			continue
		}
		before := compiled
		must(0, p.EachSource(func(path string, source []byte) bool {
			if !copies.IsCopy(source) {
				s.scoreNames(path, source, &compiled, &minified)
			}
			return compiled.total-before.total < *namesPerProject
		}))
		if own := (nameScore{compiled.total - before.total, compiled.exact - before.exact, compiled.poor - before.poor}); own.total > 0 {
			measured++
			fmt.Printf("        %-40s %v\n", p.Name, own)
		}
	}
	s.target(measured >= 20, "%d projects", measured)
	s.target(percent(compiled.exact, compiled.total) >= 40 && percent(compiled.poor, compiled.total) < 15, "decompiled: %v", compiled)
	s.target(percent(minified.exact, minified.total) >= 35, "minified and restored: %v", minified)
}

func (s *session) scoreNames(path string, source []byte, compiled, minified *nameScore) {
	parsed, err := parse.File(path, source)
	if err != nil {
		return
	}
	form := roundtrip.CommonJS
	if parsed.Form == ast.Module {
		form = roundtrip.Module
	}
	result, err := s.Through(parsed.Source.Text, form)
	if err != nil {
		return
	}
	for _, pair := range alignVariables(result, parsed) {
		if pair.decompiled.Source == ast.MadeUp && !pair.decompiled.Fixed {
			compiled.add(pair.decompiled.Name, pair.written.Var().Name)
		}
	}
	saved := s.work("names", strings.ReplaceAll(strings.TrimPrefix(path, checkout("names")), "/", "_"))
	save(saved+".decompiled.js", result.Text)
	if text := s.scoreMinified(parsed, form, minified); text != "" {
		save(saved+".restored.js", text)
	}
}

// scoreMinified takes the author's names from the minifier's source map, and returns the restored text.
func (s *session) scoreMinified(original *ast.Program, form roundtrip.Form, score *nameScore) string {
	options := builders.Options{"module": form == roundtrip.Module, "sourceMap": builders.Options{"url": "inline"}}
	built, err := builders.Build(original.Source.Text, builders.Terser.With(options))
	text, encoded, hasMap := strings.Cut(built, "\n//# sourceMappingURL=data:application/json;charset=utf-8;base64,")
	if err != nil || !hasMap {
		return ""
	}
	parsed, parseErr := parse.Text(text, original.Form)
	result, err := s.Through(text, form)
	origins, mapErr := sourcemap.Parse("", must(base64.StdEncoding.DecodeString(encoded)))
	if parseErr != nil || err != nil || mapErr != nil {
		return ""
	}
	pairs := alignVariables(result, parsed)
	must(0, result.Program.Restore(context.Background(), program.Options{}))
	isLeft := map[*ast.Variable]bool{}
	result.Program.Main.Walk(func(n *ast.Node) bool { isLeft[n.Var()] = true; return true })
	for _, pair := range pairs {
		line, column := parsed.Source.Position(pair.written.Origin.Offset)
		_, name, _, _, _ := origins.Source(line, column-1)
		if isLost := name != "" && !pair.written.Var().Fixed; isLost && isLeft[pair.decompiled] {
			score.add(pair.decompiled.Name, name)
		}
	}
	return string(printer.Print(result.Program.Program))
}
