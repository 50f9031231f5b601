package restore

import (
	"github.com/jscls/jscls/internal/restore/bundle"
	"github.com/jscls/jscls/internal/restore/packages"
	"github.com/jscls/jscls/internal/restore/transform"
)

// bundling is a program's modules and packages while the other transforms run.
type bundling struct {
	draft    *bundle.Draft
	findings *packages.Findings
}

// unbundle comes before a transpiler's work is undone, since the references are as their packages were published.
func (d *driver) unbundle() (b bundling) {
	d.apply(bundle.InferNames)
	d.apply(transform.Transform{Tool: bundle.Tool, Name: "its runtime and wrappers", Run: func(c *transform.Context) {
		b.draft = bundle.Unwrap(c)
		c.IsLoader = b.draft.IsLoad
	}})
	if d.ctx.Err() == nil {
		b.findings = packages.Recognise(b.draft, d.options.References)
	}
	return b
}

// finishBundle comes after the names that a build destroyed are cleared.
func (d *driver) finishBundle(b bundling) {
	if d.ctx.Err() != nil {
		return
	}
	d.Relink()
	if d.result.Bundle = b.draft.Finish(b.findings.Packages, d.options.SourceSize); d.result.Bundle == nil {
		return
	}
	d.result.note(bundle.Tool, "the borders of its modules", len(d.result.Bundle.Modules))
	if count := b.findings.GiveNames(); count > 0 {
		d.result.note(bundle.Tool, "the names of packages' functions, which are inferred", count)
	}
}
