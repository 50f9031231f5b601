package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/view/report"
	"github.com/jscls/jscls/internal/workspace"
)

type restoreFlags struct {
	cacheFlags
	outputFlags
	function string
}

func restoreCommand() *cobra.Command {
	flags := restoreFlags{outputFlags: outputFlags{withScripts: true}}
	command := &cobra.Command{
		Use:   "restore {FILE | PATH... --output DIR}",
		Short: "Print the JavaScript as its author wrote it, with the obfuscator, minifier, transpiler and bundler undone",
		Example: `  jscls restore app.jsc > app.js
  jscls restore --function login app.jsc
  jscls restore app.asar --output app
  jscls restore obfuscated.js`,
	}
	cacheCommand(command, &flags.cacheFlags, func(out io.Writer, c *load.Cache) error {
		if !command.Flags().Changed("function") && !flags.json {
			if isShown, err := flags.showOriginal(command, out, c); isShown {
				return err
			}
		}
		s := flags.Subject(c, report.Origin{})
		if err := flags.Restore(command.Context(), s); err != nil {
			return err
		}
		return flags.printCache(command, out, s)
	})
	printCache := command.RunE
	command.Args, command.RunE = cobra.MinimumNArgs(1), func(command *cobra.Command, args []string) error {
		if err := flags.FindReferences(command.Context(), args); err != nil {
			return err
		}
		switch info, err := os.Stat(args[0]); {
		case flags.folder != "":
			return writeApp(command, args, &flags.cacheFlags, &flags.outputFlags, flags.Restore)
		case len(args) > 1 || err == nil && info.IsDir():
			return errors.New("a folder or several files need --output DIR")
		case flags.force || flags.codeOnly:
			return errors.New("--force and --code-only need --output DIR")
		}
		if flags.IsScript(command.Context(), workspace.Ref{Path: args[0], Entry: flags.entry}) {
			return flags.printScript(command, args[0])
		}
		return orSuggestOutput(printCache(command, args))
	}
	command.Flags().StringVar(&flags.function, "function", "", "only the functions of this name or label, or the one with this number (#41)")
	flags.outputFlags.addTo(command)
	flags.addNoSourceTo(command)
	flags.addPackagesTo(command)
	command.MarkFlagsMutuallyExclusive("json", "function")
	command.MarkFlagsMutuallyExclusive("output", "function")
	return command
}

func (flags *restoreFlags) printCache(command *cobra.Command, out io.Writer, s *report.Subject) error {
	if !flags.json {
		return flags.showJavaScript(command, out, s, flags.function)
	}
	var text bytes.Buffer
	if err := report.JavaScript(&text, s, s.JS.Main, false); err != nil {
		return err
	}
	if err := report.RestoredJSON(out, s.JS, text.Bytes()); err != nil {
		return err
	}
	return flawsIf(s.Flaws())
}

func (flags *restoreFlags) printScript(command *cobra.Command, path string) error {
	if command.Flags().Changed("function") {
		return fmt.Errorf("--function needs a cache, and %s is a script", path)
	}
	script, err := flags.RestoreScript(command.Context(), path)
	if err != nil {
		return err
	}
	if !flags.json {
		return report.Script(command.OutOrStdout(), script, wantsColour())
	}
	var text bytes.Buffer
	if err := report.Script(&text, script, false); err != nil {
		return err
	}
	return report.RestoredJSON(command.OutOrStdout(), script, text.Bytes())
}

// suggestRestore says that the decompiled text is not the most that can be had.
func suggestRestore(command *cobra.Command, s *report.Subject, tools []string) {
	if len(tools) > 0 && flushed(command, nil) == nil {
		tell(command, fmt.Sprintf("%s was built with %s; `jscls restore` undoes that", s.Path, strings.Join(tools, " and ")))
	}
}
