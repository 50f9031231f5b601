package main

import (
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/extract"
)

// showOriginal prints a cache's real source and reports true, or else tells where there is some.
func (flags *cacheFlags) showOriginal(command *cobra.Command, out io.Writer, c *load.Cache) (bool, error) {
	text, message := flags.StoredSource(c)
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
