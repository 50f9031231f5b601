// Package restoretest tries transforms on text.
package restoretest

import (
	"testing"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/check"
	"github.com/jscls/jscls/internal/js/parse"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/names"
	"github.com/jscls/jscls/internal/restore/transform"
)

// Case is some CommonJS and what it becomes. An empty After says that it is left alone.
type Case struct{ Before, After string }

// Table runs each of the transforms once on each case. Layout does not count.
func Table(t *testing.T, transforms []transform.Transform, cases []Case) {
	t.Helper()
	for _, c := range cases {
		if c.After == "" {
			c.After = c.Before
		}
		got, want := Apply(t, c.Before, transforms...), string(printer.Print(Parse(t, c.After)))
		if got != want {
			t.Errorf("from:\n%s\ngot:\n%s\nwant:\n%s", c.Before, got, want)
		}
	}
}

// Apply runs transforms on a source, checks the tree after each, and returns its text.
func Apply(t testing.TB, source string, transforms ...transform.Transform) string {
	t.Helper()
	c := &transform.Context{Program: Parse(t, source)}
	for _, step := range transforms {
		c.Apply(step)
		Checker(t)(step, c.Program)
	}
	c.Relink()
	names.Assign(c.Program, names.Restored)
	return string(printer.Print(c.Program))
}

// Checker is for restore.Options.After. It fails the test if a transform breaks the tree.
func Checker(t testing.TB) func(transform.Transform, *ast.Program) {
	return func(step transform.Transform, program *ast.Program) {
		t.Helper()
		if err := check.Program(program); err != nil {
			t.Fatalf("after %q: %v", step.Name, err)
		}
	}
}

// Parse parses CommonJS or an ES module.
func Parse(t testing.TB, source string) *ast.Program {
	t.Helper()
	program, err := parse.File("", []byte(source))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, source)
	}
	return program
}
