package parse

import (
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/check"
	"github.com/jscls/jscls/internal/js/printer"
)

func mustParse(t *testing.T, name, source string) *ast.Program {
	t.Helper()
	program, err := File(name, []byte(source))
	if err == nil {
		err = check.Program(program)
	}
	if err != nil {
		t.Fatalf("%v in:\n%s", err, source)
	}
	return program
}

func TestTextInThePrintersLayoutComesBack(t *testing.T) {
	for _, source := range []string{
		"a?.b.c?.[d]?.(e);\n(a?.b).c;\n(a?.b)();",
		"const [a, , b = 1, [c], ...d] = e;\n({ f, g: h = 2, [i]: j.k, ...l } = m);",
		"x = [, 1, , ...y];\nx ||= -0;\nx **= 2n;\nx = a++ - --b;",
		"tag`a\\n${b}c`;\nx = `a${b}`;\nx = /(a)[/]\\1/gu;\nx = \"\\ud800😀\";",
		"x = { a, get b() {}, async *[c]() {}, 1: 2, ...d };",
		"class A extends B {\n  static #a = 1;\n  b;\n\n  constructor() {\n    super(new.target);\n  }\n\n  static {\n    #a in this;\n  }\n}",
		"async function* f(a, { b } = {}, ...c) {\n  for await (const d of yield* e) {\n    await d;\n  }\n}",
		"a: for (let i = 0, j; ; i++) {\n  for (k.l in m) {\n    continue a;\n  }\n}",
		"try {\n  return;\n} catch {} finally {\n  debugger;\n}",
		"switch (a) {\n  case 1:\n  default:\n    break;\n}",
		"import a, { b as c, d } from \"e\";\nimport * as f from \"g\";\n\nexport * as h from \"i\";\nexport { c as default, d };\nexport const j = import.meta;\nawait import(j);",
		"export default async function () {}",
		"export default class A {}",
		"\"use strict\";\n\nf(() => ({}));",
		"(\"use strict\");\nwith (a) {\n  undefined;\n}",
	} {
		if got := strings.TrimSpace(string(printer.Print(mustParse(t, "", source)))); got != source {
			t.Errorf("got:\n%s\nwant:\n%s", got, source)
		}
	}
}

func TestErrorsHaveTheirPlace(t *testing.T) {
	for source, want := range map[string]string{
		"a;\nlet = = 1;":                "line 2, column 7",
		"é; )":                          "line 1, column 4",
		"\ufeffimport a from 'a';\n\n(": "line 3",
		"}); (function () {":            "line 1",
	} {
		if _, err := File("a.js", []byte(source)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}

func TestNodesKnowTheirPlace(t *testing.T) {
	program := mustParse(t, "a.js", "#!/usr/bin/env node\r\nfunction f() {\r\n  '😀', db.find(1);\r\n}")
	call := program.Main.Body.First().Func().Body.First().Value().Elements()[1]
	if line, column := program.Source.Position(call.Origin.Offset); line != 3 || column != 12 || call.Origin.Function != 1 {
		t.Errorf("the call is at %d:%d of function %d", line, column, call.Origin.Function)
	}
}

func TestFunctionsHaveTheNamesThatJavaScriptGives(t *testing.T) {
	program := mustParse(t, "a.js", "const a = () => {}; x = { b: class {}, c() {}, [d]: () => {} }; x.e = function () {}; [f = function g() {}] = x;")
	var names []string
	for _, f := range program.Functions[1:] {
		names = append(names, f.Name)
	}
	if got := strings.Join(names, ","); got != "a,b,c,,,g" {
		t.Errorf("got %s", got)
	}
}
