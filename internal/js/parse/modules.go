package parse

import (
	"cmp"

	syntax "github.com/grafana/sobek/ast"

	"github.com/jscls/jscls/internal/js/ast"
)

func (c *converter) imports(s *syntax.ImportDeclaration) *ast.Node {
	source := s.ModuleSpecifier
	if s.FromClause != nil {
		source = s.FromClause.ModuleSpecifier
	}
	n := ast.Make(ast.Import, c.string(source, s.Idx), nil).At(c.at(s.Idx))
	add := func(oldName, newName *ast.Node) { n.Append(ast.Make(ast.Specifier, oldName, newName).From(newName)) }
	clause := cmp.Or(s.ImportClause, &syntax.ImportClause{})
	if name := clause.ImportedDefaultBinding; name != nil {
		add(c.string("default", name.Idx), c.identifier(name.Name, name.Idx))
	}
	if clause.NameSpaceImport != nil {
		add(nil, c.identifier(clause.NameSpaceImport.ImportedBinding, s.Idx))
	}
	for _, named := range cmp.Or(clause.NamedImports, &syntax.NamedImports{}).ImportsList {
		add(c.string(named.IdentifierName, s.Idx), c.identifier(cmp.Or(named.Alias, named.IdentifierName), s.Idx))
	}
	return n
}

func (c *converter) exports(s *syntax.ExportDeclaration) []*ast.Node {
	var declared []*ast.Node
	switch {
	case s.IsDefault:
		return []*ast.Node{ast.Make(ast.ExportDefault, c.defaultExport(s)).At(c.at(s.Idx))}
	case s.Variable != nil:
		declared = c.declarations(ast.Var, s.Variable.List)
	case s.LexicalDeclaration != nil:
		declared = c.lexical(s.LexicalDeclaration)
	case s.ClassDeclaration != nil:
		declared = append(declared, c.statement(s.ClassDeclaration))
	case s.HoistableDeclaration != nil:
		declared = append(declared, c.statement(s.HoistableDeclaration.FunctionDeclaration))
	default:
		return []*ast.Node{c.exportList(s)}
	}
	for _, n := range declared {
		n.Flags |= ast.Exported
	}
	return declared
}

func (c *converter) defaultExport(s *syntax.ExportDeclaration) *ast.Node {
	switch {
	case s.ClassDeclaration != nil && s.ClassDeclaration.Class.Name == nil:
		return c.class(ast.Class, s.ClassDeclaration.Class)
	case s.ClassDeclaration != nil:
		return c.statement(s.ClassDeclaration)
	case s.HoistableDeclaration == nil:
		return c.expression(s.AssignExpression)
	}
	n := c.statement(s.HoistableDeclaration.FunctionDeclaration)
	if name := n.Var().Name; name == "" || name == "default" {
		n.Func().Name = "default"
		n.SetVar(nil)
	}
	return n
}

func (c *converter) exportList(s *syntax.ExportDeclaration) *ast.Node {
	n, named := ast.Make(ast.Export, nil, nil).At(c.at(s.Idx)), s.NamedExports
	if s.FromClause != nil {
		n.SetSource(c.string(s.FromClause.ModuleSpecifier, s.Idx))
	}
	if clause := s.ExportFromClause; clause != nil && clause.IsWildcard {
		all := ast.Make(ast.Specifier, nil, nil).From(n)
		if clause.Alias != "" {
			all.SetNewName(c.string(clause.Alias, s.Idx))
		}
		n.Append(all)
	} else if clause != nil {
		named = clause.NamedExports
	}
	for _, entry := range cmp.Or(named, &syntax.NamedExports{}).ExportsList {
		oldName := c.string(entry.IdentifierName, s.Idx)
		if n.Source() == nil {
			oldName = c.identifier(entry.IdentifierName, s.Idx)
		}
		n.Append(ast.Make(ast.Specifier, oldName, c.string(cmp.Or(entry.Alias, entry.IdentifierName), s.Idx)).From(n))
	}
	return n
}
