package modules

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/flow"
	"github.com/jscls/jscls/internal/restore/bundle"
)

// UnitOf tells the value tracker of a program's modules and packages. The bundle may be nil.
func UnitOf(program *ast.Program, b *bundle.Bundle) *flow.Unit {
	unit := &flow.Unit{Program: program, Packages: map[*ast.Node]string{}}
	if b == nil {
		return unit
	}
	for _, m := range b.Modules {
		pkg := ""
		if m.Package != nil {
			pkg = m.Package.Name
		}
		if m.Loader != nil {
			unit.Bundled = append(unit.Bundled, flow.Bundled{Loader: m.Loader, Exports: m.Exports, Module: m.Module, Wrapper: m.In, Package: pkg})
			continue
		}
		for _, statement := range m.Statements {
			unit.Packages[statement] = pkg
		}
	}
	return unit
}
