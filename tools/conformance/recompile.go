package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/testing/roundtrip"
)

func init() { suites["recompile"] = (*session).recompileLibraries }

func (s *session) recompile(result *roundtrip.Result) (functions int, mismatches []roundtrip.Mismatch, err error) {
	again, err := s.Recompile(result)
	if err != nil {
		return 0, nil, err
	}
	functions, mismatches = roundtrip.CompareCode(result.Heap, again)
	return functions, mismatches, nil
}

// measure prints the numbers of tokens and labels in two files.
const measure = `
const [modules, sourceType, ...files] = process.argv.slice(1);
for (const file of files) {
  let [tokens, labels] = [0, 0];
  const options = { ecmaVersion: 'latest', sourceType, allowReturnOutsideFunction: true, onToken: () => tokens++ };
  const tree = require(modules + '/acorn').parse(require('fs').readFileSync(file, 'utf8'), options);
  require(modules + '/acorn-walk').simple(tree, { LabeledStatement: () => labels++ });
  console.log(tokens, labels);
}`

type likeness struct{ functions, same, sourceTokens, tokens, newLabels int }

func (l *likeness) add(other likeness) {
	*l = likeness{l.functions + other.functions, l.same + other.same, l.sourceTokens + other.sourceTokens, l.tokens + other.tokens, l.newLabels + other.newLabels}
}

func (l likeness) tokenRatio() float64 { return percent(l.tokens, l.sourceTokens) / 100 }

func (s *session) recompileLibraries() {
	must(0, os.RemoveAll(s.work("recompile")))
	var total likeness
	kinds := failures{}
	for _, l := range libraries {
		if !isChosen(l.name) {
			continue
		}
		var sum likeness
		for _, name := range expand(checkout(l.folder), l.files) {
			sum.add(s.likenessOf(filepath.Join(checkout(l.folder), name), s.work("recompile", l.name, name), l.form, kinds))
		}
		fmt.Printf("%-20s %4d of %4d functions the same, %.3f × the tokens, %d new labels\n", l.name, sum.same, sum.functions, sum.tokenRatio(), sum.newLabels)
		total.add(sum)
	}
	kinds.print()
	s.target(percent(total.same, total.functions) >= 90, "%d of %d functions recompile to the same instructions: %.1f%%", total.same, total.functions, percent(total.same, total.functions))
	s.target(total.tokenRatio() <= 1.1, "%.3f × the sources' tokens", total.tokenRatio())
	s.target(200*total.newLabels < total.functions, "%d labels that the sources lack", total.newLabels)
}

func (s *session) likenessOf(source, saved string, form roundtrip.Form, kinds failures) (l likeness) {
	result, err := s.Through(read(source), form)
	var mismatches []roundtrip.Mismatch
	if err == nil {
		save(saved, result.Text)
		l.functions, mismatches, err = s.recompile(result)
	}
	if err != nil {
		s.target(false, "%s: %v", saved, err)
		return l
	}
	l.same = l.functions - len(mismatches)
	s.saveMismatches(result, mismatches, read(source), form, saved, kinds)
	sourceType := map[bool]string{false: "script", true: "module"}[form == roundtrip.Module]
	var sourceLabels, labels int
	must(fmt.Sscan(outputOf(s.Path, "-e", measure, checkout("node_modules"), sourceType, source, saved), &l.sourceTokens, &sourceLabels, &l.tokens, &labels))
	l.newLabels = max(0, labels-sourceLabels)
	return l
}

func (s *session) saveMismatches(result *roundtrip.Result, mismatches []roundtrip.Mismatch, source string, form roundtrip.Form, saved string, kinds failures) {
	for _, mismatch := range mismatches {
		path, text := fmt.Sprint(saved, ".", mismatch.Function, ".txt"), difference(result, mismatch)
		if function := result.Heap.Cache.Functions[mismatch.Function]; function.Start >= 0 && function.Parent > 0 {
			text += "// ---- source ----\n" + excerpt(source, form, function.Start, function.End) + "\n"
		}
		if f := result.Program.Functions[mismatch.Function]; f != nil {
			text += "// ---- decompiled ----\n" + printer.Text(ast.NewClosure(f)) + "\n"
		}
		save(path, text)
		kinds.add(mismatch.Kind, strings.TrimPrefix(path, s.work()+string(os.PathSeparator)), len(text))
	}
}

func excerpt(source string, form roundtrip.Form, start, end int32) string {
	if form == roundtrip.CommonJS {
		source = "(function (exports, require, module, __filename, __dirname) { " + source + "\n});"
	}
	return string(utf16.Decode(utf16.Encode([]rune(source))[start:end]))
}
