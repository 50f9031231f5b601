package obfuscator

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transform"
)

// Leftovers drops the jumps, labels and empty branches that only the obfuscator's own code needed.
var Leftovers = step("dead code", func(c *transform.Context) {
	jumps := map[*ast.Variable]int{}
	dropLast := func(block *ast.Node, isNeedless func(*ast.Node) bool) {
		eachLast(block, func(in *ast.Node) {
			if list := in.Statements(); isNeedless(list[len(list)-1]) {
				jumps[list[len(list)-1].Var()]--
				in.SetStatements(list[:len(list)-1])
				c.Changed()
			}
		})
	}
	c.Main.Rewrite(func(n *ast.Node, _ ast.Place) *ast.Node {
		switch {
		case n.Kind == ast.Break || n.Kind == ast.Continue:
			jumps[n.Var()]++
		case n.SpellsFunction():
			dropLast(n.Func().Body, func(last *ast.Node) bool { return last.Kind == ast.Return && last.Value() == nil })
		case n.Kind.IsLoop():
			dropLast(n.Body(), func(last *ast.Node) bool { return last.Kind == ast.Continue && last.Var() == nil })
		case n.Kind == ast.Labelled:
			dropLast(n.Body(), func(last *ast.Node) bool { return last.Kind == ast.Break && last.Var() == n.Var() })
			if jumps[n.Var()] == 0 {
				c.Changed()
				return n.Body()
			}
		case n.Kind == ast.If && n.Else().Is(ast.Block) && len(n.Else().Statements()) == 0:
			n.SetElse(nil)
			c.Changed()
		case n.Kind == ast.Block:
			spliceBlocks(c, n)
		}
		return n
	})
})

// eachLast visits the blocks whose last statement is the last thing that a block does.
func eachLast(n *ast.Node, visit func(block *ast.Node)) {
	if list := n.Statements(); len(list) > 0 {
		visit(n)
		eachLast(list[len(list)-1], visit)
	} else if n.Is(ast.If) {
		eachLast(n.Then(), visit)
		eachLast(n.Else(), visit)
	}
}

// needsItsBlock reports whether a declaration would mean something else in the block around its own.
func needsItsBlock(statement *ast.Node) (needs bool) {
	if !statement.IsOp(ast.Declare, ast.Let) && !statement.IsOp(ast.Declare, ast.Const) {
		return scope.IsLexical(statement)
	}
	ast.EachTarget(statement.Target(), func(target *ast.Node) { needs = needs || target.Var().Fixed })
	return needs
}

func spliceBlocks(c *transform.Context, block *ast.Node) {
	isBare := func(n *ast.Node) bool {
		return n.Kind == ast.Block && !slices.ContainsFunc(n.Statements(), needsItsBlock)
	}
	if !slices.ContainsFunc(block.Statements(), isBare) {
		return
	}
	var list []*ast.Node
	for _, statement := range block.Statements() {
		if isBare(statement) {
			list = append(list, statement.Statements()...)
		} else {
			list = append(list, statement)
		}
	}
	block.SetStatements(list)
	c.Changed()
}
