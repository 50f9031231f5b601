package report

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
)

// Part returns the text of a file that was split off the subject's JavaScript, or of what is left of that.
func Part(s *Subject, file *ast.Program) []byte {
	return printer.New(file).Program(s.comments).Text
}
