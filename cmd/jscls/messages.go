package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/base/safetext"
)

// flaws is an errFlawed whose reasons are yet to be printed, after the output.
type flaws []string

func (f flaws) Error() string { return strings.Join(f, "\n") }

func (flaws) Is(target error) bool { return target == errFlawed }

// flawsIf is nil if there are no reasons.
func flawsIf(reasons []string) error {
	if len(reasons) == 0 {
		return nil
	}
	return flaws(reasons)
}

// flawsOf puts a cache's name before each of the flaws that err has.
func flawsOf(name string, err error) (messages []string) {
	reasons, _ := errors.AsType[flaws](err)
	for _, reason := range reasons {
		messages = append(messages, name+": "+reason)
	}
	return messages
}

// tell prints hostile text to standard error, a line each.
func tell(command *cobra.Command, messages ...string) { writeMessages(command.ErrOrStderr(), messages) }

func writeMessages(w io.Writer, messages []string) {
	for _, message := range messages {
		_, _ = fmt.Fprintln(w, safetext.Line("jscls: "+message))
	}
}
