package restore

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/minified"
	"github.com/jscls/jscls/internal/restore/bundle"
	"github.com/jscls/jscls/internal/restore/minifier"
	"github.com/jscls/jscls/internal/restore/obfuscator"
	"github.com/jscls/jscls/internal/restore/transpiler"
)

// marks has, for each tool, a quick test for a node that only that tool writes.
var marks = []struct {
	tool   string
	isMark func(*ast.Node) bool
}{
	{bundle.Tool, bundle.IsMark},
	{obfuscator.Tool, obfuscator.IsMark},
	{obfuscator.SpeltTool, obfuscator.IsSpelt},
	{transpiler.Tool, transpiler.IsMark},
}

// Detect names the tools that a program seems to be built with. It changes nothing, and takes a small
// part of the time that restoring does.
func Detect(program *ast.Program) (tools []string) {
	found := make([]bool, len(marks))
	program.Main.Walk(func(n *ast.Node) bool {
		for index, mark := range marks {
			found[index] = found[index] || mark.isMark(n)
		}
		return true
	})
	for index, mark := range marks {
		if found[index] {
			tools = append(tools, mark.tool)
		}
	}
	if minified.Functions(program) != nil {
		tools = append(tools, minifier.Tool)
	}
	return tools
}
