package main

import (
	"cmp"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/app/overview"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/view/report"
	"github.com/jscls/jscls/internal/workspace"
)

func stringsCommand() *cobra.Command {
	var flags wholeFlags
	var users bool
	command := &cobra.Command{
		Use:     "strings PATH...",
		Short:   "Print each string with its offset, its use count and the functions that use it",
		Example: "  jscls strings --users app.asar | grep https:\n  jscls strings --json app.jsc | jq -r .value",
		Args:    cobra.MinimumNArgs(1),
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		a, err := flags.find(command, args, flags.entry)
		if err != nil {
			return err
		}
		if !command.Flags().Changed("users") {
			users = a.style().Many || isTerminal(os.Stdout)
		}
		return a.printStrings(users)
	}
	flags.addTo(command)
	command.Flags().BoolVar(&users, "users", false, "name the functions that use each string (the default on a terminal, and for several files)")
	return command
}

func (a *wholeApp) printStrings(users bool) error {
	type result struct {
		list *report.StringList
		err  error
	}
	ctx, out, style, unread := a.command.Context(), a.command.OutOrStdout(), a.style(), slices.Clone(a.Unread)
	packages := report.PackageStrings{AppStyle: style}
	bar := startProgress(a.command, "reading", -1)
	a.EvenUndecompiled = true
	err := workspace.EachCode(ctx, a.Contents, a.Parts, func(code *modules.Code) result {
		list := &report.StringList{AppStyle: style, Users: users, Code: code}
		err := list.Make(ctx)
		return result{&report.StringList{Rows: list.Rows, Counts: list.Counts}, err}
	}, func(r result) error {
		return cmp.Or(r.err, bar.step(packages.Keep(r.list), nil))
	}, func(u modules.Unread) { unread = append(unread, u) })
	if bar.stop(); err == nil && !a.flags.own {
		err = packages.Write(out)
	}
	if err == nil {
		err = style.UnreadStrings(out, unread)
	}
	verdict := a.finish(err, unread)
	for _, u := range unread {
		if !u.IsFault && !style.JSON {
			tell(a.command, "not read: "+u.Error())
		}
	}
	return verdict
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
		s := flags.Subject(c, at)
		// The labels are only better with it, and what stops the decompiler is among the cache's problems.
		_ = flags.Decompile(command.Context(), s)
		return report.Sizes(out, s, top, flags.json)
	})
	command.Flags().IntVar(&top, "top", 0, "only this many types and functions of each cache")
	return command
}

func overviewCommand() *cobra.Command {
	var flags wholeFlags
	command := &cobra.Command{
		Use:     "overview PATH...",
		Short:   "List what an app requires, exports, listens to and contacts",
		Example: "  jscls overview app.asar\n  jscls overview app.asar | grep ^ipc\n  jscls overview --json app.asar | jq -r 'select(.kind == \"url\").value'",
		Args:    cobra.MinimumNArgs(1),
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		a, err := flags.find(command, args, flags.entry)
		if err != nil {
			return err
		}
		facts, err := a.facts()
		if err != nil {
			return err
		}
		var unread []modules.Unread
		for _, fact := range facts {
			if fact.Kind == overview.Unread {
				unread = append(unread, modules.Unread{At: fact.At, Reason: fact.Value, IsFault: fact.IsFault})
			}
		}
		return a.finish(a.style().Overview(command.OutOrStdout(), facts), unread)
	}
	flags.addTo(command)
	flags.addSecretsTo(command)
	return command
}

func (a *wholeApp) facts() ([]overview.Fact, error) {
	defer a.working()()
	code, err := a.App(a.command.Context(), true)
	if err != nil {
		return nil, err
	}
	return overview.Facts(a.command.Context(), code, overview.Options{Own: a.flags.own, Secrets: a.flags.secrets})
}
