package diff

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/bundle"
)

// A bundler puts packages' statements among the app's. They are compared apart, or else each update of a package would
// be a change of the app's top level.

// statementsOfPackages names the package of each statement that is all one package's, and not modified.
func statementsOfPackages(b *bundle.Bundle) map[*ast.Node]string {
	owners := map[*ast.Node]string{}
	if b == nil {
		return owners
	}
	for _, m := range b.Modules {
		for _, statement := range m.Statements {
			if name := checkedName(m); name != "" && !isModified(b, statement) {
				owners[statement] = name
			}
		}
	}
	return owners
}

// checkedName is that of a module's package, if that was compared with a reference.
func checkedName(m *bundle.Module) string {
	if m == nil || m.Package == nil || m.Package.Reference == nil {
		return ""
	}
	return m.Package.Name
}

func modification(p *bundle.Package) string {
	if p.Reference.Exact {
		return "modified: not in " + p.Name + " " + p.Reference.Version
	}
	return "modified, or of another release than " + p.Name + " " + p.Reference.Version
}

// isModified looks at a statement without its functions, which have units of their own.
func isModified(b *bundle.Bundle, statement *ast.Node) (found bool) {
	ast.Walk(statement, func(n *ast.Node) bool {
		found = found || n.Origin.IsKnown() && !n.SpellsFunction() && b.ModifiedAt(n.Origin) != nil
		return !found && !n.SpellsFunction()
	})
	return found
}

// unitFor returns the unit that a statement of a function's body counts for: the function's, or a package's part of it.
func (v *version) unitFor(statement *ast.Node, whole *unit, parts map[string]*unit) *unit {
	name := v.packages[statement]
	if statement.Is(ast.Declare) && name == "" {
		name = checkedName(v.Bundle.LoadedBy(statement.Target().Var()))
	}
	if name == "" || name == checkedName(v.Bundle.ModuleOf(whole.f.Index)) {
		return whole
	}
	if parts[name] == nil {
		parts[name] = &unit{f: whole.f, parent: whole, part: name, label: "package " + name}
		v.units, whole.children = append(v.units, parts[name]), append(whole.children, parts[name])
	}
	return parts[name]
}

// function is the unit of the whole function, if this one is a package's part of it.
func (u *unit) function() *unit {
	if u.part != "" {
		return u.parent
	}
	return u
}

func (v *version) packageOf(u *unit) string {
	if found := v.Bundle.PackageOf(u.f.Index); found != nil && u.part == "" {
		return found.Name
	}
	return u.part
}
