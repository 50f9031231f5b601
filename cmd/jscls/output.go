package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/cache/container"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/extract"
	"github.com/jscls/jscls/internal/view/report"
	"github.com/jscls/jscls/internal/workspace"
)

type outputFlags struct {
	folder          string
	force, codeOnly bool
	// withScripts has plain scripts restored too.
	withScripts bool
}

func (flags *outputFlags) addTo(command *cobra.Command) {
	command.Flags().StringVarP(&flags.folder, "output", "o", "", "write the whole app to this folder, with JavaScript for each cache")
	command.Flags().BoolVar(&flags.force, "force", false, "replace files that are in that folder already")
	command.Flags().BoolVar(&flags.codeOnly, "code-only", false, "write one file for each cache, and leave out the app's other files")
	_ = command.MarkFlagDirname("output")
}

// orSuggestOutput completes the error of a command that printed nothing because its file holds several caches.
func orSuggestOutput(err error) error {
	if errors.Is(err, container.ErrNoChoice) {
		return fmt.Errorf("%w\n--output DIR writes the whole app", err)
	}
	return err
}

type outputJSON struct {
	Output safetext.JSON `json:"output"`
	report.Counts
	IsSource bool `json:"isSource,omitempty"`
	IsScript bool `json:"isScript,omitempty"`
	report.Origin
}

// A form gives a subject its decompiled or its restored JavaScript.
type form func(context.Context, *report.Subject) error

// An appWriter keeps a row for each cache, since their paths are final only once all are written.
type appWriter struct {
	*outputFlags
	reader *workspace.Reader
	form   form
	output *extract.Output

	mutex sync.Mutex
	rows  map[workspace.Ref]outputJSON
	notes map[workspace.Ref]string
}

// writeApp is a command with --output.
func writeApp(command *cobra.Command, paths []string, flags *cacheFlags, to *outputFlags, form form) error {
	a, err := findAppToWrite(command, paths, flags.entry, to)
	if err != nil {
		return err
	}
	output, err := extract.Begin(extract.Request{
		Folder: to.folder, Roots: paths, All: a.All, Caches: a.Caches, Force: to.force, CodeOnly: to.codeOnly || flags.entry != "",
		WithScripts: to.withScripts,
	})
	if err != nil {
		return err
	}
	defer func() { _ = output.Close() }()
	flags.HasOtherFiles = output.HasSeveralPrograms()
	// A reader that has seen enough of the list still wants the whole folder.
	command.SetOut(whileOpen{command.OutOrStdout()})
	w := &appWriter{outputFlags: to, output: output, reader: &flags.Reader, form: form, rows: map[workspace.Ref]outputJSON{}, notes: map[workspace.Ref]string{}}
	if len(a.Caches) > 0 {
		if err := a.each(flags.Options, func(_ io.Writer, c *load.Cache, found workspace.Found) error {
			return w.writeCache(command.Context(), c, found)
		}); err != nil {
			return err
		}
	}
	scripts, err := w.restoreScripts(command)
	if err != nil {
		return err
	}
	bar := startProgress(command, "copying the other files", output.Others())
	output.Finish(func() { _ = bar.step(nil, nil) })
	bar.stop()
	if err := flushed(command, w.printRows(command, a.Caches, scripts, flags.json)); err != nil {
		return err
	}
	var counts report.Counts
	for _, row := range w.rows {
		counts.Add(row.Counts)
	}
	tellCounts(command, counts)
	tell(command, output.Notes...)
	if tell(command, output.Problems...); len(output.Problems) > 0 {
		a.flawed()
	}
	return a.end(nil)
}

// findAppToWrite is findApp, but also takes an app that has only scripts.
func findAppToWrite(command *cobra.Command, paths []string, entry string, to *outputFlags) (*app, error) {
	a, err := searchApp(command, paths)
	if err != nil {
		return nil, err
	}
	if entry != "" || to.codeOnly {
		return a, a.explain(a.Choose(entry))
	}
	problems, hasScripts := a.AdmitScripts(command.Context(), to.withScripts)
	if tell(command, problems...); len(problems) > 0 {
		a.flawed()
	}
	if !hasScripts || len(a.Caches) > 0 {
		return a, a.explain(a.Choose(""))
	}
	if !to.withScripts {
		tell(command, strings.Join(paths, ", ")+" holds no cache: its scripts are written as they are, and `jscls restore` undoes their build tools")
	}
	return a, nil
}

func (w *appWriter) restoreScripts(command *cobra.Command) ([]extract.Script, error) {
	if !w.withScripts {
		return nil, nil
	}
	defer startProgress(command, "restoring the scripts", -1).stop()
	return w.output.RestoreScripts(command.Context(), w.reader)
}

func (w *appWriter) writeJavaScript(ctx context.Context, c *load.Cache, found workspace.Found) (report.Counts, error) {
	s := w.reader.Subject(c, found.Origin(true))
	if err := w.form(ctx, s); err != nil {
		return report.Counts{}, err
	}
	// Writing takes a bundle apart, after which its functions cannot be named.
	counts, flaws := report.CountsOf(s.JS), flawsIf(s.Flaws())
	return counts, cmp.Or(w.output.WriteJavaScript(ctx, found, s), flaws)
}

// writeCache runs on several goroutines.
func (w *appWriter) writeCache(ctx context.Context, c *load.Cache, found workspace.Found) (err error) {
	row := outputJSON{Origin: found.Origin(true)}
	text, note := w.reader.StoredSource(c)
	if row.IsSource = text != nil; row.IsSource {
		err = w.output.Write(found, c.Header.IsModule, text)
	} else {
		row.Counts, err = w.writeJavaScript(ctx, c, found)
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.notes[found.Ref] = note; err == nil || errors.Is(err, errFlawed) {
		w.rows[found.Ref] = row
	}
	return err
}

func (w *appWriter) printRows(command *cobra.Command, caches []workspace.Found, scripts []extract.Script, asJSON bool) (err error) {
	print := func(row outputJSON, path string) {
		row.Output = safetext.JSON(filepath.Join(w.folder, filepath.FromSlash(path)))
		if err == nil && asJSON {
			err = report.NewEncoder(command.OutOrStdout()).Encode(row)
		} else if err == nil {
			_, err = fmt.Fprintln(command.OutOrStdout(), safetext.Line(string(row.Output)))
		}
	}
	for _, found := range caches {
		if row, isWritten := w.rows[found.Ref]; isWritten {
			print(row, w.output.PathOf(found))
		}
		if note := w.notes[found.Ref]; note != "" {
			tell(command, note)
		}
	}
	for _, script := range scripts {
		print(outputJSON{IsScript: true, Origin: workspace.Found{Ref: script.Ref}.Origin(true)}, script.Output)
	}
	return err
}

// whileOpen writes at once, and takes a closed pipe for no failure.
type whileOpen struct{ io.Writer }

func (w whileOpen) Write(text []byte) (int, error) {
	_, err := w.Writer.Write(text)
	if buffered, ok := w.Writer.(*bufio.Writer); ok && err == nil {
		err = buffered.Flush()
	}
	if isClosedPipe(err) {
		err = nil
	}
	return len(text), err
}
