package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/cache/source"
	"github.com/jscls/jscls/internal/extract"
)

// storedSource returns the text that a single executable or pkg keeps for a cache, or nil, and what to say of it.
func (flags *outputFlags) storedSource(c *load.Cache) (text []byte, message string) {
	if c.Stored.Source == nil || flags.noSource {
		return nil, ""
	}
	text, err := c.Stored.Source.Read()
	var file *source.File
	if err == nil {
		file, err = source.Fit(c.Cache, c.Entry, string(text))
	}
	// V8 compares little more than the length, so a file can show one text and run another.
	if err == nil && file.Warning() != "" {
		err = errors.New(file.Warning())
	}
	if err != nil {
		return nil, fmt.Sprintf("%s: the source that it stores is not used: %v", c.Path, err)
	}
	return text, fmt.Sprintf("%s: %s is the real source, which the %s holds; --no-source reads the cache instead", c.Path, c.Entry, c.Container)
}

// showOriginal prints a cache's real source and reports true, or else tells where there is some.
func (flags *outputFlags) showOriginal(command *cobra.Command, out io.Writer, c *load.Cache) (bool, error) {
	text, message := flags.storedSource(c)
	if message != "" {
		tell(command, message)
	}
	if text != nil {
		_, err := out.Write(harmless(text))
		return true, err
	}
	if name := extract.SourceMapOf(c.Path, c.Entry); name != "" {
		tell(command, name+" holds the original sources; --output DIR writes them")
	}
	return false, nil
}

// harmless keeps a text from controlling the terminal. Elsewhere it stays exact.
func harmless(text []byte) []byte {
	if !isTerminal(os.Stdout) {
		return text
	}
	var shown []byte
	for line := range strings.Lines(string(text)) {
		shown = append(shown, safetext.Line(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "))+"\n"...)
	}
	return shown
}
