package workspace

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/jscls/jscls/internal/restore/packages"
)

// References returns what bundles are compared with, besides the built-in table: the folders of
// packages that the user names, and the node_modules under an app's paths. Each is read when it is first needed.
func References(ctx context.Context, paths, folders []string) (sources []*packages.Source, err error) {
	for _, folder := range folders {
		if err := CheckPackagesFolder(folder); err != nil {
			return nil, err
		}
		sources = append(sources, packages.NewSource(packages.FromFolder, func() []packages.File {
			files, _ := packages.FilesIn(folder)
			return files
		}))
	}
	return append(sources, packages.NewSource(packages.FromApp, func() (list []packages.File) {
		files, _ := Files(ctx, paths) // what cannot be read is no reference, and the command says so for itself
		for _, file := range files {
			list = append(list, packages.File{Path: file.Name, Size: file.Size, Read: file.Read})
		}
		return list
	})), nil
}

// CheckPackagesFolder says why a folder cannot serve as a reference.
func CheckPackagesFolder(folder string) error {
	if _, err := os.ReadDir(folder); err != nil {
		return fmt.Errorf("the folder of packages: %w", err)
	}
	for _, pattern := range []string{"node_modules", "*/package.json", "@*/*/package.json"} {
		if found, _ := fs.Glob(os.DirFS(filepath.Clean(folder)), pattern); len(found) > 0 {
			return nil
		}
	}
	return fmt.Errorf("%s is no node_modules folder, and has none", folder)
}
