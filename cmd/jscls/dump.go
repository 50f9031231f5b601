package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/listing"
	"github.com/jscls/jscls/internal/load"
	"github.com/jscls/jscls/internal/report"
)

type dumpFlags struct {
	cacheFlags
	viewName, function string
	view               listing.View
	oneName            bool // --function was given; the empty name means anonymous functions
}

func dumpCommand() *cobra.Command {
	var flags dumpFlags
	command := cacheCommand(&cobra.Command{
		Use:   "dump FILE",
		Short: "Print the stream view or the code view",
		Example: `  jscls dump app.jsc
  jscls dump --view code --function main app.jsc
  jscls dump --view code --json --entry out/main.jsc app.asar
  diff <(jscls dump --view plain old.jsc) <(jscls dump --view plain new.jsc)`,
		PreRunE: func(command *cobra.Command, _ []string) error {
			flags.oneName = command.Flags().Changed("function")
			if flags.oneName && !command.Flags().Changed("view") {
				flags.viewName = "code"
			}
			var ok bool
			if flags.view, ok = listing.ParseView(flags.viewName); !ok {
				return fmt.Errorf("--view is stream, code or plain, not %q", flags.viewName)
			}
			return nil
		},
	}, &flags.cacheFlags, flags.dump)
	command.Flags().StringVar(&flags.viewName, "view", "stream", "stream, code, or plain (the code without offsets and indices)")
	command.Flags().StringVar(&flags.function, "function", "", "only the functions of this name, or the one with this number (#41); implies --view code")
	_ = command.RegisterFlagCompletionFunc("view", cobra.FixedCompletions([]string{"stream", "code", "plain"}, cobra.ShellCompDirectiveNoFileComp))
	return command
}

func (flags *dumpFlags) dump(out io.Writer, c *load.Cache) error {
	l := listing.New(c.Cache, c.Summary())
	colour := wantsColour()
	functions := flags.chosenFunctions(c)
	switch {
	case flags.oneName && len(functions) == 0:
		return fmt.Errorf("%s has no function named %q", c.Path, flags.function)
	case flags.json && flags.view != listing.StreamView:
		return report.Functions(out, l, functions)
	case flags.json && !flags.oneName:
		return report.Tags(out, l, 0, len(c.Tags))
	case !flags.oneName:
		return report.Lines(out, l, flags.view, 0, l.Lines(flags.view), colour)
	}
	written := 0
	for _, function := range functions {
		var err error
		switch object := c.Objects[c.Functions[function].Object]; {
		case flags.view != listing.StreamView:
			err = report.Lines(out, l, flags.view, l.FunctionLine(function), l.FunctionLine(function+1), colour)
		case int(object.Tag) < written:
			// It lay inside the one before.
		case flags.json:
			err, written = report.Tags(out, l, int(object.Tag), int(object.End)), int(object.End)
		default:
			err, written = report.Lines(out, l, flags.view, l.TagLine(int(object.Tag)), l.TagLine(int(object.End)), colour), int(object.End)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// chosenFunctions is in source order or, for the stream view, in the stream's.
func (flags *dumpFlags) chosenFunctions(c *load.Cache) (chosen []int) {
	for i := range c.Functions {
		f := &c.Functions[i]
		if flags.oneName && flags.function != fmt.Sprintf("#%d", f.Object) {
			name, hasName := c.FunctionName(f)
			text := c.Text(nil, name, len(flags.function))
			if hasName == (flags.function == "") || text.Cut || string(text.Bytes) != flags.function {
				continue
			}
		}
		chosen = append(chosen, i)
	}
	if flags.view == listing.StreamView {
		slices.SortFunc(chosen, func(a, b int) int { return int(c.Functions[a].Object - c.Functions[b].Object) })
	}
	return chosen
}
