package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/check"
	"github.com/jscls/jscls/internal/load"
	"github.com/jscls/jscls/internal/report"
)

type checkFlags struct {
	cacheFlags
	against, againstEntry string
}

func checkCommand() *cobra.Command {
	var flags checkFlags
	command := &cobra.Command{
		Use:     "check FILE {--runtime PATH | --against OTHER}",
		Short:   "Say whether V8 would accept a cache, and why not",
		Example: "  jscls check app.jsc --runtime /usr/bin/node\n  jscls check app.jsc --against known-good.jsc",
	}
	cacheCommand(command, &flags.cacheFlags, func(out io.Writer, c *load.Cache) error {
		result, err := flags.check(command, c)
		if err != nil {
			return err
		}
		if flags.json {
			err = report.NewEncoder(out).Encode(result)
		} else {
			_, err = io.WriteString(out, result.Text())
		}
		if err == nil && result.Mismatched() {
			return errFlawed
		}
		return err
	})
	command.Flags().StringVar(&flags.against, "against", "", "a cache that the target runtime made")
	command.Flags().StringVar(&flags.againstEntry, "against-entry", "", "that cache's name inside a container")
	command.MarkFlagsOneRequired("runtime", "against")
	command.MarkFlagsMutuallyExclusive("runtime", "against")
	return command
}

func (flags *checkFlags) check(command *cobra.Command, c *load.Cache) (*check.Result, error) {
	if flags.against == "" {
		return check.Runtime(c.Cache, flags.runtime)
	}
	other, err := load.Open(command.Context(), load.Request{Path: flags.against, Entry: flags.againstEntry})
	if err != nil {
		return nil, err
	}
	return check.Against(c.Cache, other.Cache), nil
}
