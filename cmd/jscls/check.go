package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/cache/check"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/view/report"
	"github.com/jscls/jscls/internal/workspace"
)

type checkFlags struct {
	cacheFlags
	against, againstEntry, loader string
	failOn                        []string

	other    check.Target
	runtimes check.Runtimes
}

type checkJSON struct {
	report.Origin
	*check.Result
}

func checkCommand() *cobra.Command {
	var flags checkFlags
	command := appCommand(&cobra.Command{
		Use:   "check PATH... [--runtime PATH | --against OTHER]",
		Short: "Say whether V8 would accept each cache, and why not",
		Example: "  jscls check app.jsc --runtime node\n  jscls check app.jsc --against known-good.jsc\n" +
			"  jscls check dist/win-unpacked --loader bytenode --fail-on never-compiled,dynamic-import",
		PreRunE: func(command *cobra.Command, _ []string) error { return flags.prepare(command) },
	}, &flags.cacheFlags, flags.show)
	command.Flags().Lookup("runtime").Usage = "the Node executable, Electron folder or snapshot file that would load it (never run)"
	command.Flags().StringVar(&flags.against, "against", "", "a cache that the target runtime made")
	command.Flags().StringVar(&flags.againstEntry, "against-entry", "", "that cache's name inside a container")
	command.Flags().StringVar(&flags.loader, "loader", string(check.NoLoader), "whose verdict sets the exit code: bytenode, electron-vite or none")
	command.Flags().StringSliceVar(&flags.failOn, "fail-on", nil, "warnings that also give exit code 1: all, "+strings.Join(check.WarningKinds, ", "))
	command.MarkFlagsMutuallyExclusive("runtime", "against")
	return command
}

func (flags *checkFlags) prepare(command *cobra.Command) error {
	if !slices.Contains(check.Loaders, check.Loader(flags.loader)) {
		return fmt.Errorf("no loader is named %q; the choices are bytenode, electron-vite and none", flags.loader)
	}
	for _, kind := range flags.failOn {
		if kind != "all" && !slices.Contains(check.WarningKinds, kind) {
			return fmt.Errorf("no warning is named %q; the choices are all, %s", kind, strings.Join(check.WarningKinds, ", "))
		}
	}
	if slices.Contains(flags.failOn, "all") {
		flags.failOn = check.WarningKinds
	}
	// An unset variable in a script must not turn the gate into one that checks no runtime.
	for name, value := range map[string]string{"runtime": flags.Runtime, "against": flags.against} {
		if command.Flags().Changed(name) && value == "" {
			return fmt.Errorf("--%s is empty", name)
		}
	}
	if flags.against == "" {
		return nil
	}
	other, err := workspace.Load(command.Context(), workspace.Ref{Path: flags.against, Entry: flags.againstEntry}, workspace.Options{})
	if err == nil {
		flags.other = check.MakerOf(other.Cache)
	}
	return err
}

func (flags *checkFlags) show(out io.Writer, c *load.Cache, at report.Origin) error {
	target, err := flags.targetFor(c)
	if err != nil {
		return err
	}
	result := target.Check(c).Under(check.Loader(flags.loader))
	switch {
	case flags.json:
		err = report.NewEncoder(out).Encode(checkJSON{at, result})
	case at.Many:
		_, err = io.WriteString(out, result.Row(at.String()))
	default:
		_, err = io.WriteString(out, result.Text())
	}
	if err == nil && (result.Mismatched() || result.Warns(flags.failOn...)) {
		return errFlawed
	}
	return err
}

func (flags *checkFlags) targetFor(c *load.Cache) (check.Target, error) {
	if flags.other != nil {
		return flags.other, nil
	}
	return flags.runtimes.For(c)
}
