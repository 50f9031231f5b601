package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/jscls/jscls/internal/app/where"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/cache/source"
	"github.com/jscls/jscls/internal/program"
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

// A query is a position that was asked for, or a line of a trace.
type query struct {
	line    string
	frame   where.Frame
	isFrame bool
	// likeness is that of the caches whose names fit the frame's file best.
	likeness int

	mutex      sync.Mutex
	candidates []candidate
	failure    error
}

type candidate struct {
	report.Answer
	hasFramesName bool
}

func (flags *whereFlags) run(command *cobra.Command, args []string) error {
	isTrace := len(args) == 1 || len(args) == 2 && args[1] == "-"
	a, err := findApp(command, args[:1], flags.entry)
	if err != nil {
		return err
	}
	if flags.source != "" && !a.isLone() {
		return errors.New("--source is for one cache; pick it with --entry")
	}
	queries, err := readQueries(command, args[1:], isTrace)
	if err != nil {
		return err
	}
	for _, q := range queries {
		for i := 0; q.isFrame && i < len(a.caches); i++ {
			q.likeness = max(q.likeness, flags.likeness(q.frame, a.caches[i]))
		}
	}
	if err := a.each(flags.options(), func(_ io.Writer, c *load.Cache, found workspace.Found) error {
		return flags.answer(a, c, found, queries, isTrace)
	}); err != nil || a.verdict == errUnusable {
		return a.end(err)
	}
	if isTrace {
		return a.end(flags.annotate(a, queries))
	}
	return a.end(flags.print(a, queries))
}

func readQueries(command *cobra.Command, args []string, isTrace bool) (queries []*query, err error) {
	if isTrace {
		if isTerminal(os.Stdin) {
			tell(command, "paste a stack trace, and end it with Ctrl+D (Ctrl+Z on Windows)")
		}
		// PowerShell writes logs as UTF-16.
		text, err := io.ReadAll(transform.NewReader(command.InOrStdin(), unicode.BOMOverride(transform.Nop)))
		if err != nil {
			return nil, err
		}
		for _, line := range where.ReadLog(string(text)) {
			queries = append(queries, &query{line: line.Text, frame: line.Frame, isFrame: line.IsFrame})
		}
		return queries, nil
	}
	for _, line := range args {
		q := &query{line: line}
		if q.frame, q.isFrame = where.ParseFrame(line); !q.isFrame {
			return nil, fmt.Errorf("%q is no position; write it as LINE:COLUMN, such as 1:152", line)
		}
		queries = append(queries, q)
	}
	return queries, nil
}

func (flags *whereFlags) likeness(frame where.Frame, found workspace.Found) int {
	if frame.NamesNoFile() {
		return 0
	}
	return max(frame.Likeness(originOf(found, true).String()), frame.Likeness(flags.source))
}

// answer adds what one cache has at each position. It decompiles only a cache that has something.
func (flags *whereFlags) answer(a *app, c *load.Cache, found workspace.Found, queries []*query, isTrace bool) (err error) {
	var file *source.File
	if flags.source != "" {
		if file, err = source.Open(c.Cache, flags.source); err != nil {
			return err
		}
	}
	s := flags.subject(a.command, c, originOf(found, !a.isLone()))
	decompiled := sync.OnceValues(func() (*report.Subject, error) { return flags.decompiled(a.command, c, s.Origin) })
	for _, q := range queries {
		if !q.isFrame || flags.likeness(q.frame, found) < q.likeness || strings.HasPrefix(q.frame.File, "node:") {
			continue
		}
		// Without a doubt about the cache, even the nearest code is worth showing.
		isCertain := q.likeness > 0 || a.isLone() && !isTrace
		hit, err := where.Find(c.Cache, q.frame.Position, file)
		if err != nil && isCertain {
			q.add(nil, err)
		}
		if err != nil || !hit.Exact && !isCertain {
			continue
		}
		if s.JS == nil {
			if err := addRestored(a.command, s, program.Options{}); err != nil {
				return err
			}
		}
		fits := q.frame.FitsName(s.OwnName(hit.Function))
		if isCertain || q.frame.NamesNoFile() && (fits || a.isLone() || q.frame.Function == "") || fits && q.frame.Function != "" {
			in := s
			// Restoring removes the helpers of build tools, in which an error may be thrown all the same.
			if !s.Shows(hit) {
				if in, err = decompiled(); err != nil {
					return err
				}
			}
			q.add(&candidate{in.Answer(q.frame.Position, hit), fits}, nil)
		}
	}
	return nil
}

func (q *query) add(found *candidate, failure error) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.failure = cmp.Or(q.failure, failure); found != nil {
		q.candidates = append(q.candidates, *found)
	}
}

// answers are the best of the candidates, in a fixed order.
func (q *query) answers() (answers []report.Answer) {
	anyFits := slices.ContainsFunc(q.candidates, func(c candidate) bool { return c.hasFramesName })
	for _, c := range q.candidates {
		if c.hasFramesName || !anyFits || q.frame.File == "" {
			answers = append(answers, c.Answer)
		}
	}
	slices.SortFunc(answers, func(a, b report.Answer) int { return strings.Compare(a.String(), b.String()) })
	for i := range answers {
		answers[i].Possible = len(answers) > 1
	}
	return answers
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

func (flags *whereFlags) print(a *app, queries []*query) error {
	for _, q := range queries {
		answers := q.answers()
		if len(answers) == 0 {
			tell(a.command, cmp.Or(q.failure, fmt.Errorf("no cache in %s has the position %v", a.paths[0], q.frame.Position)).Error())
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

func (flags *whereFlags) annotate(a *app, queries []*query) error {
	const indent = "        "
	out, answered := a.command.OutOrStdout(), false
	for _, q := range queries {
		answers := q.answers()
		if answered = answered || len(answers) > 0; !flags.json {
			text := safetext.Line(blanks.Replace(where.WithoutColours(q.line))) + "\n"
			if len(answers) == 0 && q.failure != nil {
				text += indent + safetext.Line(q.failure.Error()) + "\n"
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
	tell(a.command, "no frame of the trace lies in "+a.paths[0])
	a.flawed()
	return nil
}
