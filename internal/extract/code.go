package extract

import (
	"bytes"
	"context"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/program"
	"github.com/jscls/jscls/internal/restore/obfuscator"
	"github.com/jscls/jscls/internal/view/report"
	"github.com/jscls/jscls/internal/workspace"
)

// WriteJavaScript writes a subject's text and, if it is a restored bundle, a file for each module. That takes the
// subject's tree apart. It is safe for concurrent use.
func (o *Output) WriteJavaScript(ctx context.Context, found workspace.Found, s *report.Subject) error {
	isESModule := s.JS.Form == ast.Module
	if s.JS.Restored == nil {
		var text bytes.Buffer
		if err := report.JavaScript(&text, s, s.JS.Main, false); err != nil {
			return err
		}
		if err := o.Write(found, isESModule, text.Bytes()); err != nil {
			return err
		}
		return o.lookBehindObfuscation(ctx, o.plans[found.Ref], s)
	}
	parts := o.PartsOf(found)
	if err := s.JS.Split(parts, func(path string, file *ast.Program) error { return parts.Write(path, report.Part(s, file)) }); err != nil {
		return err
	}
	return o.Write(found, isESModule, report.Part(s, s.JS.Program))
}

// lookBehindObfuscation takes a cache's clues from its restored text, if the decompiled one hides its strings.
func (o *Output) lookBehindObfuscation(ctx context.Context, p *plan, s *report.Subject) error {
	if !p.keepsName || !slices.Contains(s.JS.BuiltWith(), obfuscator.Tool) {
		return nil
	}
	if err := s.JS.Restore(ctx, program.Options{}); err != nil {
		return err
	}
	text := textOf(s.JS.Program)
	found := cluesOf(p.code, text)
	// The lines are not the file's, so the place is the file as a whole.
	found.owner, found.unhidden, found.readsCacheAt = p, text, min(found.readsCacheAt, 1)
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.clues = append(slices.DeleteFunc(o.clues, func(c clues) bool { return c.path == p.code }), found)
	return nil
}
