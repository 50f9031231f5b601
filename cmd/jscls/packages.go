package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/app/inventory"
	"github.com/jscls/jscls/internal/view/report"
	"github.com/jscls/jscls/internal/workspace"
)

func packagesCommand() *cobra.Command {
	var flags wholeFlags
	var cycloneDX bool
	command := &cobra.Command{
		Use:   "packages PATH...",
		Short: "List the npm packages in an app's bundles, and the functions in them that are modified",
		Example: `  jscls packages app.asar
  jscls packages --packages ~/known/node_modules main.jsc
  jscls packages --cyclonedx app.asar > app.cdx.json`,
		Args: cobra.MinimumNArgs(1),
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		a, err := flags.find(command, args, flags.entry)
		if err != nil {
			return err
		}
		return a.printPackages(cycloneDX)
	}
	flags.cacheFlags.addTo(command)
	flags.addPackagesTo(command)
	flags.addNoSourceTo(command)
	command.Flags().BoolVar(&flags.expand, "expand", false, "on a terminal, list all that differs from another release")
	command.Flags().BoolVar(&cycloneDX, "cyclonedx", false, "print a CycloneDX 1.6 bill of materials, for vulnerability scanners")
	command.MarkFlagsMutuallyExclusive("json", "cyclonedx")
	return command
}

func (a *wholeApp) printPackages(cycloneDX bool) error {
	stop := a.working()
	files, unread, err := workspace.Inventory(a.command.Context(), a.Contents)
	if stop(); err == nil && cycloneDX {
		err = report.CycloneDX(a.command.OutOrStdout(), files, unread, trueVersion())
	}
	for _, file := range files {
		if err == nil && !cycloneDX {
			err = a.style().Packages(a.command.OutOrStdout(), file)
		}
	}
	if err = flushed(a.command, err); err == nil && !slices.ContainsFunc(files, func(f *inventory.File) bool { return len(f.Packages) > 0 }) {
		tell(a.command, "no bundled package was recognised; --packages DIR adds references")
	}
	isTold := map[string]bool{}
	for _, u := range unread {
		if message := u.Error(); !u.IsFault && !isTold[message] {
			isTold[message] = true
			tell(a.command, message)
		}
	}
	return a.finish(err, unread)
}
