package main

import (
	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/extract"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/program"
	"github.com/jscls/jscls/internal/restore"
	"github.com/jscls/jscls/internal/restore/packages"
	"github.com/jscls/jscls/internal/view/report"
	"github.com/jscls/jscls/internal/workspace"
)

// referenceFlags are those of every command that recognises packages.
type referenceFlags struct {
	packageFolders []string
	references     []*packages.Source
}

func (flags *referenceFlags) addPackagesTo(command *cobra.Command) {
	command.Flags().StringArrayVar(&flags.packageFolders, "packages", nil, "a node_modules folder to compare bundles with; may be repeated")
	_ = command.MarkFlagDirname("packages")
}

// findReferences has to come before restoring, for an app at those paths.
func (flags *referenceFlags) findReferences(command *cobra.Command, paths []string) (err error) {
	flags.references, err = workspace.References(command.Context(), paths, flags.packageFolders)
	return err
}

func (flags *referenceFlags) restoring() program.Options {
	return program.Options{Restore: restore.Options{References: flags.references}}
}

// treeWriter writes a cache's restored text, and a file for each module if it is a bundle.
func (flags *restoreFlags) treeWriter(command *cobra.Command) cacheWriter {
	return func(output *extract.Output, c *load.Cache, found workspace.Found) (report.Counts, error) {
		s, err := flags.restored(command, c, originOf(found, true))
		if err != nil {
			return report.Counts{}, err
		}
		flaws, parts := flawsIf(s.Flaws()), output.PartsOf(found)
		err = s.JS.Split(parts, func(path string, file *ast.Program) error { return parts.Write(path, report.Part(s, file)) })
		if err == nil {
			err = output.Write(found, s.JS.Form == ast.Module, report.Part(s, s.JS.Program))
		}
		if err != nil {
			return report.Counts{}, err
		}
		return report.CountsOf(s.JS), flaws
	}
}
