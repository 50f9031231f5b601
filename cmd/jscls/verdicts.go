package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/view/report"
)

// tellCounts says how much is verified: on a terminal, and wherever silence would claim too much.
func tellCounts(command *cobra.Command, counts report.Counts) {
	if counts.Unverified > 0 || counts != (report.Counts{}) && isTerminal(os.Stderr) {
		// The count follows the text that it is about. A failure to write that shows again when the command ends.
		_ = flushed(command, nil)
		tell(command, counts.String())
	}
}
