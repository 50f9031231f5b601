package main

import (
	"bufio"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/listing"
	"github.com/jscls/jscls/internal/load"
	"github.com/jscls/jscls/internal/report"
)

// cacheFlags are those of every command that reads one cache.
type cacheFlags struct {
	entry, runtime string
	json           bool
}

// cacheCommand completes a command that prints something about the cache it is
// given, and then the cache's problems.
func cacheCommand(command *cobra.Command, flags *cacheFlags, show func(io.Writer, *load.Cache) error) *cobra.Command {
	command.Args = cobra.ExactArgs(1)
	command.Flags().StringVar(&flags.entry, "entry", "", "the cache inside a container, as jscls ls names it")
	command.Flags().StringVar(&flags.runtime, "runtime", "", "the Node executable, Electron folder or snapshot file to read names from (never run)")
	command.Flags().BoolVar(&flags.json, "json", false, "print JSON")
	command.RunE = func(command *cobra.Command, args []string) error {
		// A small cache is then done before the first collection, which would add a tenth to its time.
		debug.SetGCPercent(200)
		c, err := load.Open(command.Context(), load.Request{Path: args[0], Entry: flags.entry, Runtime: flags.runtime})
		if err != nil {
			return err
		}
		if c.RuntimeError != nil {
			return c.RuntimeError
		}
		// Checking every object and function can go on while the output is made.
		go c.Problems()
		if err := flushed(command, show(command.OutOrStdout(), c)); err != nil {
			return err
		}
		if report.Problems(command.ErrOrStderr(), c) {
			return errFlawed
		}
		return nil
	}
	return command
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

func stringsCommand() *cobra.Command {
	var flags cacheFlags
	return cacheCommand(&cobra.Command{
		Use:     "strings FILE",
		Short:   "Print each string with its offset and use count",
		Example: "  jscls strings app.jsc | grep https:\n  jscls strings --json app.jsc | jq -r .value",
	}, &flags, func(out io.Writer, c *load.Cache) error {
		return report.Strings(out, listing.New(c.Cache, nil), flags.json)
	})
}
