package workspace

import (
	"context"
	"slices"

	"github.com/jscls/jscls/internal/app/inventory"
	"github.com/jscls/jscls/internal/app/modules"
)

// Inventory lists the packages in an app's bundles. The scripts of its node_modules are packages as they
// are, and are not looked into.
func Inventory(ctx context.Context, c *Contents) (files []*inventory.File, unread []modules.Unread, err error) {
	parts := slices.DeleteFunc(slices.Clone(c.Parts), func(p Part) bool { return !p.IsCode() || p.IsScript && p.Package() != "" })
	unread = slices.Clone(c.Unread)
	err = EachCode(ctx, c, parts, inventory.Of, func(file *inventory.File) error {
		files, unread = append(files, file), append(unread, file.Flaws...)
		return nil
	}, func(u modules.Unread) { unread = append(unread, u) })
	return files, unread, err
}
