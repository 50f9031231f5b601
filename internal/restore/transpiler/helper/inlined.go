package helper

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
)

// binding is that of a variable of the program, or of the function that FindMade is looking at.
func (f *Finder) binding(v *ast.Variable) *scope.Binding {
	if f.made != nil {
		if b := f.made.Of(v); b != nil && b.Scope != nil {
			return b
		}
	}
	return f.analysis.Of(v)
}

// FindMade is Find for a function that is not in the program, but may name its variables. A caller makes one of code
// into which a minifier may have inlined a helper.
func (f *Finder) FindMade(closure *ast.Node) Found {
	f.made = scope.Analyze(&ast.Function{Body: ast.Make(ast.Block, ast.NewStatement(closure))})
	defer func() { f.made = nil }()
	return f.Find(closure)
}

// IsPart reports whether a variable holds closed code, which a helper may need. Unless it is called, that must
// be a built-in.
func (f *Finder) IsPart(v *ast.Variable, isCalled bool) bool {
	d := f.definitionOf(v)
	return d != nil && (isCalled || isBuiltIn(d.value))
}

// Limit leaves at most so many steps.
func (f *Finder) Limit(steps int) { f.budget = min(f.budget, steps) }

// HasSteps reports whether the finder can still recognise anything.
func (f *Finder) HasSteps() bool { return f.budget > 0 }

// Spend counts a caller's own work against the limit.
func (f *Finder) Spend(steps int) { f.budget -= steps }
