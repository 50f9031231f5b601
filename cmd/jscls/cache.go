package main

import (
	"bufio"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/view/report"
	"github.com/jscls/jscls/internal/workspace"
)

// cacheFlags are those of every command that reads caches.
type cacheFlags struct {
	workspace.Reader
	entry string
	json  bool
}

func (flags *cacheFlags) addTo(command *cobra.Command) {
	command.Flags().StringVar(&flags.entry, "entry", "", "the cache inside a container, as jscls ls names it")
	command.Flags().StringVar(&flags.Runtime, "runtime", "", "the Node executable, Electron folder or snapshot file to read names from (never run)")
	command.Flags().StringVar(&flags.NotesFolder, "notes", "", "the folder with your names and comments, if they are not beside the cache")
	command.Flags().BoolVar(&flags.json, "json", false, "print JSON")
	// Notes that cannot be read change no exit code.
	flags.Warn = func(err error) { tell(command, "warning: "+err.Error()) }
	flags.Progress = func(functions int) (func(done, total int), func()) {
		bar := startProgress(command, "decompiling", functions)
		return bar.reach, bar.stop
	}
}

func (flags *cacheFlags) addNoSourceTo(command *cobra.Command) {
	command.Flags().BoolVar(&flags.NoSource, "no-source", false, "read the cache even where its executable also holds the real source")
}

func (flags *cacheFlags) addPackagesTo(command *cobra.Command) {
	command.Flags().StringArrayVar(&flags.PackageFolders, "packages", nil, "a node_modules folder to compare bundles with; may be repeated")
	_ = command.MarkFlagDirname("packages")
}

// cacheCommand completes a command that prints something about the cache it is
// given, and then the cache's problems.
func cacheCommand(command *cobra.Command, flags *cacheFlags, show func(io.Writer, *load.Cache) error) *cobra.Command {
	command.Args = cobra.ExactArgs(1)
	flags.addTo(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		collectLateThenOften()
		c, err := workspace.Load(command.Context(), workspace.Ref{Path: args[0], Entry: flags.entry}, flags.Options)
		if err != nil {
			return err
		}
		return showOne(command, c, show)
	}
	return command
}

func showOne(command *cobra.Command, c *load.Cache, show func(io.Writer, *load.Cache) error) error {
	if c.RuntimeError != nil {
		return c.RuntimeError
	}
	// Checking every object and function can go on while the output is made.
	go c.Problems()
	shown := show(command.OutOrStdout(), c)
	if shown != nil && !errors.Is(shown, errFlawed) {
		return shown
	}
	if err := flushed(command, nil); err != nil {
		return err
	}
	tell(command, flawsOf(c.Path, shown)...)
	if report.Problems(command.ErrOrStderr(), c.Path, c) {
		return errFlawed
	}
	return shown
}

// flushed lets the output come before the problems that follow it.
func flushed(command *cobra.Command, err error) error {
	if out, ok := command.OutOrStdout().(*bufio.Writer); ok && err == nil {
		return out.Flush()
	}
	return err
}

func infoCommand() *cobra.Command {
	var flags cacheFlags
	return cacheCommand(&cobra.Command{
		Use:     "info FILE",
		Short:   "Print a cache's header, the build that made it, and its counts",
		Example: "  jscls info app.jsc\n  jscls info --json app.jsc | jq .v8",
	}, &flags, func(out io.Writer, c *load.Cache) error {
		if flags.json {
			return report.InfoJSON(out, c)
		}
		return report.Info(out, c)
	})
}
