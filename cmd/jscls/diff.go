package main

import (
	"cmp"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/workspace"
)

type diffFlags struct {
	wholeFlags
	oldEntry, oldRuntime string
	brief                bool
}

func diffCommand() *cobra.Command {
	var flags diffFlags
	command := &cobra.Command{
		Use:     "diff OLD NEW",
		Short:   "Print the functions and files that differ between two caches or apps",
		Example: "  jscls diff old.jsc new.jsc\n  jscls diff --brief 1.0/app.asar 1.1/app.asar",
		Args:    cobra.ExactArgs(2),
		RunE:    flags.run,
	}
	flags.addTo(command)
	flags.addSecretsTo(command)
	_ = command.Flags().MarkHidden("notes")
	command.Flags().StringVar(&flags.oldEntry, "old-entry", "", "the cache inside OLD, if it has another name than --entry")
	command.Flags().StringVar(&flags.oldRuntime, "old-runtime", "", "the runtime of OLD, if it is not --runtime")
	command.Flags().BoolVarP(&flags.brief, "brief", "q", false, "list the functions and files, without their changes")
	return command
}

func (flags *diffFlags) run(command *cobra.Command, args []string) error {
	old, err := flags.find(command, args[:1], cmp.Or(flags.oldEntry, flags.entry))
	if err != nil {
		return err
	}
	new, err := flags.find(command, args[1:], flags.entry)
	if err != nil {
		return err
	}
	old.Loading.Runtime = cmp.Or(flags.oldRuntime, flags.Runtime)
	old.WithoutNotes, new.WithoutNotes = true, true
	stop := new.working()
	c, err := workspace.CompareApps(command.Context(), old.Contents, new.Contents, workspace.CompareOptions{Own: flags.own, Secrets: flags.secrets})
	if stop(); err != nil {
		return err
	}
	style := new.style()
	style.Many = style.Many || old.style().Many
	oldVerdict := old.finish(style.Diff(command.OutOrStdout(), c, flags.brief, wantsColour()), nil)
	newVerdict := new.finish(nil, c.Unread)
	switch {
	case oldVerdict != nil && !errors.Is(oldVerdict, errFlawed):
		return oldVerdict
	case slices.ContainsFunc(c.Unread, func(u modules.Unread) bool { return !old.IsGap(u) && !new.IsGap(u) }):
		// A file that could not be read may hold any change.
		return errUnusable
	case len(c.Changes)+len(c.Unread) > 0:
		return cmp.Or(newVerdict, errFlawed)
	}
	return cmp.Or(newVerdict, oldVerdict)
}
