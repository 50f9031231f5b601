package extract

import (
	"bytes"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/view/report"
	"github.com/jscls/jscls/internal/workspace"
)

// WriteJavaScript writes a subject's text and, if it is a restored bundle, a file for each module. That takes the
// subject's tree apart. It is safe for concurrent use.
func (o *Output) WriteJavaScript(found workspace.Found, s *report.Subject) error {
	isESModule := s.JS.Form == ast.Module
	if s.JS.Restored == nil {
		var text bytes.Buffer
		if err := report.JavaScript(&text, s, s.JS.Main, false); err != nil {
			return err
		}
		return o.Write(found, isESModule, text.Bytes())
	}
	parts := o.PartsOf(found)
	if err := s.JS.Split(parts, func(path string, file *ast.Program) error { return parts.Write(path, report.Part(s, file)) }); err != nil {
		return err
	}
	return o.Write(found, isESModule, report.Part(s, s.JS.Program))
}
