package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/jscls/jscls/internal/app/where"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/view/report"
	"github.com/jscls/jscls/internal/workspace"
)

type whereFlags struct {
	cacheFlags
	source string
}

func whereCommand() *cobra.Command {
	var flags whereFlags
	command := &cobra.Command{
		Use:     "where PATH [LINE:COLUMN...]",
		Short:   "Print the code at a place in a stack trace, or annotate a trace from standard input",
		Example: "  jscls where app.jsc 1:152\n  jscls where app.asar < crash.log",
		Args:    cobra.MinimumNArgs(1),
		RunE:    flags.run,
	}
	flags.addTo(command)
	command.Flags().StringVar(&flags.source, "source", "", "the source that V8 was given with the cache, for a trace with real line numbers")
	return command
}

func (flags *whereFlags) run(command *cobra.Command, args []string) error {
	isTrace := len(args) == 1 || len(args) == 2 && args[1] == "-"
	a, err := findApp(command, args[:1], flags.entry)
	if err != nil {
		return err
	}
	if flags.source != "" && !a.IsLone() {
		return errors.New("--source is for one cache; pick it with --entry")
	}
	lines, err := readLines(command, args[1:], isTrace)
	if err != nil {
		return err
	}
	search := flags.SearchFrames(a.Selection, lines, flags.source, isTrace)
	if err := a.each(flags.Options, func(_ io.Writer, c *load.Cache, found workspace.Found) error {
		return search.Ask(command.Context(), c, found)
	}); err != nil || a.verdict == errUnusable {
		return a.end(err)
	}
	if isTrace {
		return a.end(flags.annotate(a, search.Queries))
	}
	return a.end(flags.print(a, search.Queries))
}

func readLines(command *cobra.Command, args []string, isTrace bool) (lines []where.Line, err error) {
	if isTrace {
		if isTerminal(os.Stdin) {
			tell(command, "paste a stack trace, and end it with Ctrl+D (Ctrl+Z on Windows)")
		}
		// PowerShell writes logs as UTF-16.
		text, err := io.ReadAll(transform.NewReader(command.InOrStdin(), unicode.BOMOverride(transform.Nop)))
		return where.ReadLog(string(text)), err
	}
	for _, text := range args {
		frame, isFrame := where.ParseFrame(text)
		if !isFrame {
			return nil, fmt.Errorf("%q is no position; write it as LINE:COLUMN, such as 1:152", text)
		}
		lines = append(lines, where.Line{Text: text, Frame: frame, IsFrame: true})
	}
	return lines, nil
}

func (flags *whereFlags) write(out io.Writer, answers []report.Answer, indent string) error {
	if flags.json {
		return report.EncodeAll(out, answers)
	}
	var text strings.Builder
	for _, answer := range answers {
		text.WriteString(answer.Lines(indent))
	}
	_, err := io.WriteString(out, text.String())
	return err
}

func (flags *whereFlags) print(a *app, queries []*workspace.Query) error {
	for _, q := range queries {
		answers := q.Answers()
		if len(answers) == 0 {
			tell(a.command, cmp.Or(q.Failure, fmt.Errorf("no cache in %s has the position %v", a.Paths[0], q.Frame.Position)).Error())
			a.flawed()
		}
		if err := flags.write(a.command.OutOrStdout(), answers, ""); err != nil {
			return err
		}
	}
	return nil
}

// blanks would be shown as escapes. Node prints bytenode's stand-in for the source, which is zero-width spaces.
var blanks = strings.NewReplacer("\t", "    ", "\u200b", "")

func (flags *whereFlags) annotate(a *app, queries []*workspace.Query) error {
	const indent = "        "
	out, answered := a.command.OutOrStdout(), false
	for _, q := range queries {
		answers := q.Answers()
		if answered = answered || len(answers) > 0; !flags.json {
			text := safetext.Line(blanks.Replace(where.WithoutColours(q.Text))) + "\n"
			if len(answers) == 0 && q.Failure != nil {
				text += indent + safetext.Line(q.Failure.Error()) + "\n"
			}
			if _, err := io.WriteString(out, text); err != nil {
				return err
			}
		}
		if err := flags.write(out, answers, indent); err != nil {
			return err
		}
	}
	if err := flushed(a.command, nil); err != nil || answered {
		return err
	}
	tell(a.command, "no frame of the trace lies in "+a.Paths[0])
	a.flawed()
	return nil
}
