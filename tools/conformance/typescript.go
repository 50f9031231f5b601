package main

import (
	"fmt"
	"os/exec"

	"github.com/jscls/jscls/internal/testing/roundtrip"
)

func init() { suites["typescript"] = (*session).typescript }

// transpile lowers a large modern file and a large typed one to ES5, and prints the results.
const transpile = `
const [compiler, ...files] = process.argv.slice(1);
const ts = require(compiler);
for (const file of files) {
  const compilerOptions = { target: 'es5', module: 'commonjs', downlevelIteration: true, sourceMap: true };
  const result = ts.transpileModule(require('fs').readFileSync(file, 'utf8'), { compilerOptions, fileName: 'input.ts', reportDiagnostics: true });
  console.log(result.outputText, result.sourceMapText, result.diagnostics.length);
}`

func (s *session) typescript() {
	original, decompiled := checkout("node_modules/typescript/lib/typescript.js"), s.work("typescript.js")
	result, err := s.Through(read(original), roundtrip.CommonJS)
	if err != nil {
		s.target(false, "%v", err)
		return
	}
	save(decompiled, result.Text)
	kinds := failures{}
	for _, f := range result.Program.GivenUp {
		kinds.add("gave up: "+f.Failure, fmt.Sprintf("function %d %q", f.Index, f.Name), int(result.Heap.Cache.CodeSize(f.Index).Bytes))
	}
	kinds.print()
	s.target(len(result.Program.GivenUp) == 0, "%d of %d functions were given up", len(result.Program.GivenUp), len(result.Heap.Cache.Functions))
	arguments := func(compiler string) []string {
		return []string{"-e", transpile, compiler, checkout("node_modules/terser/dist/bundle.min.js"), checkout("node_modules/typescript/lib/typescript.d.ts")}
	}
	got, err := exec.Command(s.Path, arguments(decompiled)...).CombinedOutput()
	if err != nil {
		s.target(false, "%s fails:\n%.1500s", decompiled, got)
		return
	}
	want := must(exec.Command(s.Path, arguments(original)...).CombinedOutput())
	s.target(string(got) == string(want), "the decompiled compiler prints %d bytes, and the original %d; they must be the same", len(got), len(want))
}
