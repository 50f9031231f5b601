package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/container"
	"github.com/jscls/jscls/internal/report"
	"github.com/jscls/jscls/internal/safetext"
)

type entryJSON struct {
	Entry    safetext.JSON `json:"entry"`
	Size     int64         `json:"size"`
	Wrapping string        `json:"wrapping,omitempty"`
}

func lsCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:     "ls CONTAINER",
		Short:   "List the caches inside an archive, executable or compile cache",
		Example: "  jscls ls app.asar\n  jscls info --entry out/main.jsc app.asar",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			file, err := container.Open(args[0])
			if err != nil {
				return err
			}
			defer func() { _ = file.Close() }()
			out := command.OutOrStdout()
			for _, entry := range file.Entries {
				if asJSON {
					err = report.NewEncoder(out).Encode(entryJSON{safetext.JSON(entry.Name), entry.Size, entry.Wrapping})
				} else {
					_, err = fmt.Fprintf(out, "%10d  %s\n", entry.Size, safetext.Line(entry.Name))
				}
				if err != nil {
					return err
				}
			}
			if err := flushed(command, nil); err != nil {
				return err
			}
			for _, message := range slices.Concat(file.Notes, file.Problems) {
				command.PrintErrln(safetext.Line("jscls: " + args[0] + ": " + message))
			}
			if len(file.Problems) > 0 {
				return errFlawed
			}
			return nil
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}
