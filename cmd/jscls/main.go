// Command jscls is a language server and command line for V8 code caches.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/base/safetext"
)

// The exit codes.
const (
	exitWhole    = 0
	exitFlawed   = 1 // damaged, partly decoded or mismatched
	exitUnusable = 2 // wrong usage, unreadable or not a cache
)

// errFlawed ends a command that has printed all it could, and its problems.
var errFlawed = errors.New("flawed")

// errUnusable ends a command that has said why it could not use a path.
var errUnusable = errors.New("unusable")

func main() { os.Exit(run()) }

func run() int {
	ignoreClosedPipe()
	out := bufio.NewWriterSize(os.Stdout, 1<<16)
	root := newRootCommand()
	root.SetOut(out)
	err := root.Execute()
	if flushErr := out.Flush(); err == nil {
		err = flushErr
	}
	switch {
	case err == nil || isClosedPipe(err):
		return exitWhole
	case errors.Is(err, errFlawed):
		return exitFlawed
	case errors.Is(err, errUnusable):
		return exitUnusable
	}
	for line := range strings.SplitSeq("jscls: "+strings.TrimSpace(err.Error()), "\n") {
		fmt.Fprintln(os.Stderr, safetext.Line(strings.ReplaceAll(line, "\t", "  ")))
	}
	return exitUnusable
}

func newRootCommand() *cobra.Command {
	root := serveCommand()
	root.Use, root.Version = "jscls", trueVersion()
	root.Short = "Read V8 code caches: the .jsc files of bytenode and Electron apps"
	root.Long = root.Short + `.

With no command, jscls is a language server on standard input and output.
It opens installers, archives and executables, never runs or changes a cache,
and never runs a runtime.

Exit codes: 0 whole; 1 damaged, partly decoded, mismatched or different (what
could be read is still printed); 2 wrong usage, unreadable or not a cache.`
	root.Example = `  jscls restore Setup.exe --output app
  jscls decompile app.jsc > app.js
  jscls overview app.asar
  jscls trace app.asar
  jscls diff old.asar new.asar
  jscls where app.jsc 1:152
  jscls check app.jsc --runtime /usr/bin/node`
	root.SilenceErrors, root.SilenceUsage = true, true
	root.AddCommand(
		decompileCommand(), restoreCommand(), overviewCommand(), packagesCommand(), traceCommand(), diffCommand(), whereCommand(), stringsCommand(),
		lsCommand(), infoCommand(), dumpCommand(), sizesCommand(), checkCommand(), serveCommand(),
	)
	return root
}
