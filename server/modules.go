package server

import (
	"context"

	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/restore/bundle"
	"github.com/jscls/jscls/internal/view/explore"
	"github.com/jscls/jscls/internal/view/listing"
)

func (l *linker) modules(ctx context.Context, _ arguments) (any, error) {
	l.bestView(ctx)
	modules, err := l.Doc.Modules(ctx)
	return convert(modules, func(m explore.ModuleRow) object {
		row := object{
			"path": safetext.Line(m.Path), "remark": listing.PathRemark(m.Module), "bytes": m.Size,
			"package": "", "versions": []string{}, "modified": []object{}, "location": l.location(explore.Location{Page: m.Page}),
		}
		if m.Package != nil {
			row["package"], row["versions"] = safetext.Line(m.Package.Name), convert(m.Package.Versions, safetext.Line)
			row["modified"] = l.modifiedRows(ctx, m.Module)
		}
		return row
	}), err
}

func (l *linker) modifiedRows(ctx context.Context, module *bundle.Module) []object {
	rows := []object{}
	for _, changed := range module.Package.Modified {
		if changed.Module == module {
			rows = append(rows, object{
				"function": l.Doc.Label(changed.Function), "added": convert(changed.Added, safetext.Line),
				"exact":    module.Package.Reference != nil && module.Package.Reference.Exact,
				"location": l.codeLocation(ctx, int(changed.Origin.Function), int(changed.Origin.Offset), listing.RestoredView),
			})
		}
	}
	return rows
}
