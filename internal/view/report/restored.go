package report

import (
	"io"

	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/program"
	"github.com/jscls/jscls/internal/restore"
)

type restoredJSON struct {
	Tools   []restore.Tool  `json:"tools"`
	Remains []safetext.JSON `json:"remains"`
	Counts
	Text string `json:"text"`
}

// RestoredJSON prints a restored program's text, and what was done to it.
func RestoredJSON(w io.Writer, restored *program.Program, text []byte) error {
	row := restoredJSON{
		Tools: append([]restore.Tool{}, restored.Restored.Tools...), Remains: []safetext.JSON{},
		Counts: CountsOf(restored), Text: string(text),
	}
	for _, remains := range restored.Restored.Remains {
		row.Remains = append(row.Remains, safetext.JSON(remains))
	}
	return NewEncoder(w).Encode(row)
}

// Script prints a program that was parsed, and so has neither a cache nor notes.
func Script(w io.Writer, script *program.Program, colour bool) error {
	return writeJavaScript(w, printer.New(script.Program).Function(script.Main, printer.Options{Tokens: colour}), colour)
}
