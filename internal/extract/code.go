package extract

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/cache/source"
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

// StoredSource returns the text that a single executable or pkg keeps for a cache, or nil, and what to say of it.
func StoredSource(c *load.Cache) (text []byte, message string) {
	if c.Stored.Source == nil {
		return nil, ""
	}
	text, err := c.Stored.Source.Read()
	var file *source.File
	if err == nil {
		file, err = source.Fit(c.Cache, c.Entry, string(text))
	}
	// V8 compares little more than the length, so a file can show one text and run another.
	if err == nil && file.Warning() != "" {
		err = errors.New(file.Warning())
	}
	if err != nil {
		return nil, fmt.Sprintf("%s: the source that it stores is not used: %v", c.Path, err)
	}
	return text, fmt.Sprintf("%s: %s is the real source, which the %s holds; --no-source reads the cache instead", c.Path, c.Entry, c.Container)
}
