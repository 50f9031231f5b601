package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/program"
	"github.com/jscls/jscls/internal/view/report"
)

func stringsCommand() *cobra.Command {
	var flags cacheFlags
	var users bool
	command := &cobra.Command{
		Use:     "strings PATH...",
		Short:   "Print each string with its offset, its use count and the functions that use it",
		Example: "  jscls strings --users app.asar | grep https:\n  jscls strings --json app.jsc | jq -r .value",
	}
	appCommand(command, &flags, func(out io.Writer, c *load.Cache, at report.Origin) error {
		list := report.StringList{Subject: flags.subject(command, c, at), JSON: flags.json, Users: users}
		if !command.Flags().Changed("users") {
			list.Users = at.Many || isTerminal(os.Stdout)
		}
		if list.NeedsProgram() {
			addJavaScriptIfPossible(command, list.Subject)
		}
		return list.Write(out)
	})
	command.Flags().BoolVar(&users, "users", false, "name the functions that use each string (the default on a terminal, and for several caches)")
	return command
}

// addJavaScriptIfPossible is for output that is only better with it. What stops the decompiler is among the cache's problems.
func addJavaScriptIfPossible(command *cobra.Command, s *report.Subject) {
	_ = addJavaScript(command, s, program.Options{})
}

func sizesCommand() *cobra.Command {
	var flags cacheFlags
	var top int
	command := &cobra.Command{
		Use:     "sizes PATH...",
		Short:   "Print where a cache's bytes go, by type and by function",
		Example: "  jscls sizes --top 10 app.jsc",
	}
	appCommand(command, &flags, func(out io.Writer, c *load.Cache, at report.Origin) error {
		s := flags.subject(command, c, at)
		addJavaScriptIfPossible(command, s)
		return report.Sizes(out, s, top, flags.json)
	})
	command.Flags().IntVar(&top, "top", 0, "only this many types and functions of each cache")
	return command
}

func overviewCommand() *cobra.Command {
	var flags cacheFlags
	command := &cobra.Command{
		Use:     "overview PATH...",
		Short:   "List what an app requires, exports, listens to and contacts",
		Example: "  jscls overview app.asar\n  jscls overview app.asar | grep ^ipc\n  jscls overview --json app.asar | jq -r 'select(.kind == \"url\").value'",
	}
	return appCommand(command, &flags, func(out io.Writer, c *load.Cache, at report.Origin) error {
		s, err := flags.decompiled(command, c, at)
		if err == nil {
			err = report.Overview(out, s, flags.json)
		}
		if err != nil {
			return err
		}
		return flawsIf(s.GivenUp(s.JS.GivenUp))
	})
}
