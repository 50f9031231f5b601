package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/extract"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/view/report"
	"github.com/jscls/jscls/internal/workspace"
)

type outputFlags struct {
	folder          string
	force, codeOnly bool
}

type outputJSON struct {
	Output  safetext.JSON `json:"output"`
	GivenUp int           `json:"givenUp"`
	report.Origin
}

func (flags *decompileFlags) writeApp(command *cobra.Command, paths []string) error {
	a, err := findApp(command, paths, flags.entry)
	if err != nil {
		return err
	}
	output, err := extract.Begin(extract.Request{
		Folder: flags.folder, Roots: paths, All: a.all, Caches: a.caches, Force: flags.force, CodeOnly: flags.codeOnly || flags.entry != "",
	})
	if err != nil {
		return err
	}
	defer func() { _ = output.Close() }()
	// A reader that has seen enough of the list still wants the whole folder.
	command.SetOut(whileOpen{command.OutOrStdout()})
	err = a.each(flags.options(), func(out io.Writer, c *load.Cache, found workspace.Found) error {
		s, err := flags.decompiled(command, c, originOf(found, true))
		if err != nil {
			return err
		}
		return flags.writeCache(out, output, s, found)
	})
	if err != nil {
		return err
	}
	bar := startProgress(command, "copying the other files", output.Others())
	output.Finish(func() { _ = bar.step(nil, nil) })
	bar.stop()
	if err := flushed(command, nil); err != nil {
		return err
	}
	tell(command, output.Notes...)
	if tell(command, output.Problems...); len(output.Problems) > 0 {
		a.flawed()
	}
	return a.end(nil)
}

func (flags *decompileFlags) writeCache(out io.Writer, output *extract.Output, s *report.Subject, found workspace.Found) error {
	var text bytes.Buffer
	if err := report.JavaScript(&text, s, s.JS.Main, false); err != nil {
		return err
	}
	name, err := output.Write(found, s.JS.Form == ast.Module, text.Bytes())
	if err != nil {
		return err
	}
	written := filepath.Join(flags.folder, filepath.FromSlash(name))
	if flags.json {
		err = report.NewEncoder(out).Encode(outputJSON{safetext.JSON(written), len(s.JS.GivenUp), s.Origin})
	} else {
		_, err = fmt.Fprintln(out, safetext.Line(written))
	}
	if err != nil {
		return err
	}
	return flawsIf(s.GivenUp(s.JS.GivenUp))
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
