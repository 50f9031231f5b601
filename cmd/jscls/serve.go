package main

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"golang.org/x/term"

	"github.com/jscls/jscls/server"
)

func serveCommand() *cobra.Command {
	var logPath, runtime string
	command := &cobra.Command{
		Use:     "serve",
		Short:   "Run the language server on standard input and output",
		Example: "  jscls serve --log /tmp/jscls.log",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if term.IsTerminal(int(os.Stdin.Fd())) {
				command.PrintErrln("jscls: waiting for a language client on standard input; see jscls --help for the other commands")
			}
			paceCollections()
			config := zap.NewProductionConfig()
			config.OutputPaths, config.Encoding = []string{logPath}, "console"
			logger, err := config.Build()
			if err != nil {
				return err
			}
			// Ending through the context removes any listing files.
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			err = server.Serve(ctx, stdio{os.Stdin, os.Stdout}, server.Options{Version: trueVersion(), Runtime: runtime, Logger: logger})
			if errors.Is(err, server.ErrNoShutdown) {
				return errFlawed
			}
			return err
		},
	}
	command.Flags().Bool("stdio", false, "accepted for clients that pass it; there is no other transport")
	command.Flags().Int("clientProcessId", 0, "accepted for clients that pass it")
	_ = command.Flags().MarkHidden("clientProcessId")
	command.Flags().StringVar(&logPath, "log", "stderr", "the file to log to")
	command.Flags().StringVar(&runtime, "runtime", "", "the runtime to read names from, unless the editor sets one")
	return command
}

type stdio struct {
	io.Reader
	io.WriteCloser
}
