package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/view/report"
)

type decompileFlags struct {
	cacheFlags
	outputFlags
	function string
	passes   bool
}

func decompileCommand() *cobra.Command {
	var flags decompileFlags
	command := &cobra.Command{
		Use:   "decompile {FILE | PATH... --output DIR}",
		Short: "Print JavaScript that can take a cache's place",
		Example: `  jscls decompile app.jsc > app.js
  jscls decompile --function exports.login app.jsc
  jscls decompile app.asar --output app`,
	}
	cacheCommand(command, &flags.cacheFlags, func(out io.Writer, c *load.Cache) error {
		if !command.Flags().Changed("function") {
			if isShown, err := flags.showOriginal(command, out, c); isShown {
				return err
			}
		}
		s := flags.Subject(c, report.Origin{})
		if flags.passes {
			return flags.showPasses(command, out, s, flags.function)
		}
		if err := flags.Decompile(command.Context(), s); err != nil {
			return err
		}
		// Printing leaves a core free.
		tools := make(chan []string, 1)
		go func() { tools <- s.JS.BuiltWith() }()
		defer func() { suggestRestore(command, s, <-tools) }()
		return flags.showJavaScript(command, out, s, flags.function)
	})
	printOne := command.RunE
	command.Args, command.RunE = cobra.MinimumNArgs(1), func(command *cobra.Command, args []string) error {
		switch info, err := os.Stat(args[0]); {
		case flags.folder != "":
			return writeApp(command, args, &flags.cacheFlags, &flags.outputFlags, flags.Decompile)
		case len(args) > 1 || err == nil && info.IsDir():
			return errors.New("a folder or several files need --output DIR")
		case flags.json || flags.force || flags.codeOnly:
			return errors.New("--json, --force and --code-only need --output DIR")
		case flags.passes && !command.Flags().Changed("function"):
			return errors.New("--passes needs --function")
		}
		return orSuggestOutput(printOne(command, args))
	}
	command.Flags().StringVar(&flags.function, "function", "", "only the functions of this name or label, or the one with this number (#41)")
	command.Flags().BoolVar(&flags.passes, "passes", false, "print the function after each of the decompiler's passes")
	flags.outputFlags.addTo(command)
	flags.addNoSourceTo(command)
	command.MarkFlagsMutuallyExclusive("output", "function")
	command.MarkFlagsMutuallyExclusive("output", "passes")
	return command
}

// showJavaScript prints the whole program or, if the command has --function, those functions.
func (flags *cacheFlags) showJavaScript(command *cobra.Command, out io.Writer, s *report.Subject, name string) error {
	if !command.Flags().Changed("function") {
		if err := report.JavaScript(out, s, s.JS.Main, wantsColour()); err != nil {
			return err
		}
		tellCounts(command, report.CountsOf(s.JS))
		return flawsIf(s.Flaws())
	}
	chosen, err := flags.FunctionsNamed(command.Context(), s, name)
	if err != nil {
		return err
	}
	var reasons []string
	shown := map[*ast.Function]bool{}
	for _, i := range chosen {
		switch f := s.JS.Functions[i]; {
		case s.Functions[i].IsTopLevel():
			// Where it only makes a wrapper, the body of that is the file.
			if err := showFunction(out, s, s.JS.Main, shown); err != nil {
				return err
			}
		case f == nil && s.JS.Restored != nil:
			reasons = append(reasons, fmt.Sprintf("function #%d is not in the restored text: see `jscls decompile`", s.Functions[i].Object))
		case f == nil:
			reasons = append(reasons, fmt.Sprintf("function #%d is not in the JavaScript: nothing creates it, or what does could not be decompiled", s.Functions[i].Object))
		default:
			if err := showFunction(out, s, f, shown); err != nil {
				return err
			}
		}
	}
	return flawsIf(append(reasons, s.FlawsOf(func(f *ast.Function) bool { return isInside(f, shown) })...))
}

func showFunction(out io.Writer, s *report.Subject, f *ast.Function, shown map[*ast.Function]bool) error {
	if isInside(f, shown) {
		return nil
	}
	if shown[f] = true; len(shown) > 1 {
		if _, err := io.WriteString(out, "\n"); err != nil {
			return err
		}
	}
	return report.JavaScript(out, s, f, wantsColour())
}

func isInside(f *ast.Function, outer map[*ast.Function]bool) bool {
	for f != nil && !outer[f] {
		f = f.Parent
	}
	return f != nil
}

func (flags *cacheFlags) showPasses(command *cobra.Command, out io.Writer, s *report.Subject, name string) error {
	chosen, err := flags.FunctionsNamed(command.Context(), s, name)
	if err != nil {
		return err
	}
	if len(chosen) > 1 {
		return fmt.Errorf("%d functions are named %q; pick one by its number, such as '#%d'", len(chosen), name, s.Functions[chosen[0]].Object)
	}
	if err := flags.DecompileShowingPasses(command.Context(), s, chosen[0], out); err != nil {
		return err
	}
	if f := s.JS.Functions[chosen[0]]; f != nil && f.Failure != "" {
		return flaws(s.GivenUp([]*ast.Function{f}))
	}
	return nil
}
