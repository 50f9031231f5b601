package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/app/trace"
	"github.com/jscls/jscls/internal/view/graph"
	"github.com/jscls/jscls/internal/view/report"
)

type traceFlags struct {
	wholeFlags
	from   string
	sarif  bool
	dot    bool
	failOn []string
}

// gates are what --fail-on takes.
var gates = append(slices.Clip(trace.Sinks), "any", "unfollowed")

func traceCommand() *cobra.Command {
	var flags traceFlags
	command := &cobra.Command{
		Use:   "trace PATH...",
		Short: "List each way from outside input to a process, eval, an opened link, a file path, a URL or SQL",
		Example: `  jscls trace app.asar
  jscls trace --from tools:convert app.asar
  jscls trace --sarif --fail-on process,eval app.asar > jscls.sarif`,
		Args: cobra.MinimumNArgs(1),
		RunE: flags.run,
	}
	flags.addTo(command)
	flags.addSecretsTo(command)
	command.Flags().StringVar(&flags.from, "from", "", "only this channel, route or event, with all of the app's own code that it reaches")
	command.Flags().BoolVar(&flags.sarif, "sarif", false, "print SARIF 2.1.0")
	command.Flags().BoolVar(&flags.dot, "dot", false, "print the flows as a graph for Graphviz")
	command.Flags().StringSliceVar(&flags.failOn, "fail-on", nil, "exit with 1 if there is a flow to one of these: "+strings.Join(gates, ", "))
	command.MarkFlagsMutuallyExclusive("json", "sarif", "dot")
	return command
}

func (flags *traceFlags) run(command *cobra.Command, args []string) error {
	for _, gate := range flags.failOn {
		if !slices.Contains(gates, gate) {
			return fmt.Errorf("--fail-on takes %s, and not %q", strings.Join(gates, ", "), gate)
		}
	}
	a, err := flags.find(command, args, flags.entry)
	if err != nil {
		return err
	}
	result, err := flags.trace(a)
	if err != nil {
		return err
	}
	if flags.from != "" && result.Sources == 0 {
		_ = a.finish(nil, result.Unread) // the verdict is that the usage was wrong
		return fmt.Errorf("found no handler of %q; jscls overview lists the channels, routes and events", flags.from)
	}
	switch {
	case flags.sarif:
		err = report.SARIF(command.OutOrStdout(), result, trueVersion())
	case flags.dot:
		drawn, _ := graph.OfTrace(result, result.Flows)
		err = drawn.WriteDOT(command.OutOrStdout())
	default:
		err = a.style().Trace(command.OutOrStdout(), result)
	}
	return cmp.Or(a.finish(err, result.Unread), flags.gate(command, result))
}

func (flags *traceFlags) trace(a *wholeApp) (*trace.Result, error) {
	defer a.working()()
	code, err := a.App(a.command.Context(), true)
	if err != nil {
		return nil, err
	}
	return trace.Of(a.command.Context(), code, trace.Options{From: flags.from, Own: flags.own, Secrets: flags.secrets})
}

func (flags *traceFlags) gate(command *cobra.Command, result *trace.Result) error {
	count := 0
	for _, f := range result.Flows {
		if slices.Contains(flags.failOn, f.Sink) || slices.Contains(flags.failOn, "any") {
			count++
		}
	}
	if slices.Contains(flags.failOn, "unfollowed") {
		count += len(result.Unfollowed)
	}
	if count == 0 {
		return nil
	}
	tell(command, fmt.Sprintf("--fail-on %s: %d found", strings.Join(flags.failOn, ","), count))
	return errFlawed
}
