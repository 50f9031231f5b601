package explore

import (
	"context"

	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/bundle"
	"github.com/jscls/jscls/internal/view/listing"
)

// ModuleRow is a module of a bundle and its first page.
type ModuleRow struct {
	*bundle.Module
	Page
}

// Modules lists those of a bundle, the app's own first; none if the cache is no bundle.
func (d *Document) Modules(ctx context.Context) (rows []ModuleRow, err error) {
	if d.BestView(ctx) != listing.RestoredView {
		return nil, ctx.Err()
	}
	q := d.begin()
	defer q.end()
	pages := q.pages(listing.RestoredView)
	for number := range pages.Count() {
		if section := pages.Section(number); section.Module != nil && section.Part == 0 {
			rows = append(rows, ModuleRow{section.Module, Page{listing.RestoredView, number}})
		}
	}
	return rows, nil
}

// SectionOf says which module a page of a view that is ready shows.
func (d *Document) SectionOf(page Page) listing.Section {
	if page.View != listing.RestoredView {
		return listing.Section{}
	}
	q := d.begin()
	defer q.end()
	return q.pages(page.View).Section(page.Number)
}

// PageOfSection returns the page of the restored view that a test accepts.
func (d *Document) PageOfSection(isWanted func(listing.Section) bool) (Page, bool) {
	q := d.begin()
	defer q.end()
	pages := q.pages(listing.RestoredView)
	for number := range pages.Count() {
		if section := pages.Section(number); section.Module != nil && isWanted(section) {
			return Page{listing.RestoredView, number}, true
		}
	}
	return Page{}, false
}

// explainLoader is for the variable that a bundled `require` has become.
func (q javaScriptView) explainLoader(v *ast.Variable) string {
	module := q.js.Bundle.LoadedBy(v)
	if module == nil {
		return ""
	}
	text := "A call gives the exports of the module " + safetext.Code(module.Path)
	if remark := listing.PathRemark(module); remark != "" {
		text += " (" + remark + ")"
	}
	return text + "."
}
