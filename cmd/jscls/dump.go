package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/view/graph"
	"github.com/jscls/jscls/internal/view/listing"
	"github.com/jscls/jscls/internal/view/report"
)

type dumpFlags struct {
	cacheFlags
	viewName, function string
	view               listing.View
	dot                bool
	oneName            bool // --function was given; the empty name means anonymous functions
}

func dumpCommand() *cobra.Command {
	var flags dumpFlags
	command := &cobra.Command{
		Use:   "dump FILE",
		Short: "Print the stream view, the code view or the JavaScript",
		Example: `  jscls dump app.jsc
  jscls dump --view code --function main app.jsc
  jscls dump --view code --json --entry out/main.jsc app.asar
  jscls dump --function main --dot app.jsc | dot -Tsvg > main.svg
  diff <(jscls dump --view plain old.jsc) <(jscls dump --view plain new.jsc)`,
		PreRunE: func(command *cobra.Command, _ []string) error {
			flags.oneName = command.Flags().Changed("function")
			if flags.oneName && !command.Flags().Changed("view") {
				flags.viewName = "code"
			}
			if flags.dot && (!flags.oneName || flags.json || flags.viewName != "code") {
				return errors.New("--dot draws the bytecode of the function that --function names, and has no JSON form")
			}
			var ok bool
			if flags.view, ok = listing.ParseView(flags.viewName); flags.view == listing.RestoredView {
				return errors.New("`jscls restore` prints the restored view")
			} else if !ok {
				return fmt.Errorf("--view is js, stream, code or plain, not %q", flags.viewName)
			}
			if flags.json && flags.view == listing.JavaScriptView {
				return errors.New("--view js has no JSON form")
			}
			return nil
		},
	}
	cacheCommand(command, &flags.cacheFlags, func(out io.Writer, c *load.Cache) error {
		return flags.dump(command, out, flags.Subject(c, report.Origin{}))
	})
	command.Flags().StringVar(&flags.viewName, "view", "stream", "stream, code, js, or plain (the code without offsets and indices)")
	command.Flags().StringVar(&flags.function, "function", "", "only the functions of this name or label, or the one with this number (#41); implies --view code")
	command.Flags().BoolVar(&flags.dot, "dot", false, "print the function's flow graph for Graphviz")
	_ = command.RegisterFlagCompletionFunc("view", cobra.FixedCompletions([]string{"stream", "code", "js", "plain"}, cobra.ShellCompDirectiveNoFileComp))
	return command
}

func (flags *dumpFlags) dump(command *cobra.Command, out io.Writer, s *report.Subject) error {
	if flags.view == listing.JavaScriptView {
		if err := flags.Decompile(command.Context(), s); err != nil {
			return err
		}
		return flags.showJavaScript(command, out, s, flags.function)
	}
	functions, err := flags.chosenFunctions(command, s)
	if err != nil {
		return err
	}
	c, l := s.Cache, listing.New(s.Cache.Cache, s.Summary())
	lines := func(first, end int) error {
		return report.Layout(out, l, listing.Annotate(l.Layout(flags.view), c.Cache, s.Notes), first, end, wantsColour())
	}
	switch {
	case flags.dot:
		return drawFlows(out, l.Renderer(), functions)
	case flags.json && flags.view != listing.StreamView:
		return report.Functions(out, l, functions)
	case flags.json && !flags.oneName:
		return report.Tags(out, l, 0, len(c.Tags))
	case !flags.oneName:
		return lines(0, l.Lines(flags.view))
	}
	written := 0
	for _, function := range functions {
		switch object := c.Objects[c.Functions[function].Object]; {
		case flags.view != listing.StreamView:
			err = lines(l.FunctionLine(function), l.FunctionLine(function+1))
		case int(object.Tag) < written:
			// It lay inside the one before.
		case flags.json:
			err, written = report.Tags(out, l, int(object.Tag), int(object.End)), int(object.End)
		default:
			err, written = lines(l.TagLine(int(object.Tag)), l.TagLine(int(object.End))), int(object.End)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func drawFlows(out io.Writer, r *listing.Renderer, functions []int) error {
	for _, function := range functions {
		if err := graph.Flow(r, function, r.Name(function)).WriteDOT(out); err != nil {
			return err
		}
	}
	return nil
}

// chosenFunctions is in source order or, for the stream view, in the stream's.
func (flags *dumpFlags) chosenFunctions(command *cobra.Command, s *report.Subject) ([]int, error) {
	if !flags.oneName {
		return s.FunctionsWhere(func(int) bool { return true }), nil
	}
	chosen, err := flags.FunctionsNamed(command.Context(), s, flags.function)
	if flags.view == listing.StreamView {
		slices.SortFunc(chosen, func(a, b int) int { return int(s.Functions[a].Object - s.Functions[b].Object) })
	}
	return chosen, err
}
