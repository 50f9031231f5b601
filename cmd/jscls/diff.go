package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/app/diff"
	"github.com/jscls/jscls/internal/program"
	"github.com/jscls/jscls/internal/program/notes"
	"github.com/jscls/jscls/internal/view/report"
	"github.com/jscls/jscls/internal/workspace"
)

type diffFlags struct {
	cacheFlags
	oldEntry, oldRuntime string
	brief                bool
}

func diffCommand() *cobra.Command {
	var flags diffFlags
	command := &cobra.Command{
		Use:     "diff OLD NEW",
		Short:   "Print the functions whose JavaScript differs between two caches or apps",
		Example: "  jscls diff old.jsc new.jsc\n  jscls diff --brief 1.0/app.asar 1.1/app.asar",
		Args:    cobra.ExactArgs(2),
		RunE:    flags.run,
	}
	flags.addTo(command)
	_ = command.Flags().MarkHidden("notes")
	command.Flags().StringVar(&flags.oldEntry, "old-entry", "", "the cache inside OLD, if it has another name than --entry")
	command.Flags().StringVar(&flags.oldRuntime, "old-runtime", "", "the runtime of OLD, if it is not --runtime")
	command.Flags().BoolVarP(&flags.brief, "brief", "q", false, "list the functions, without their changes")
	return command
}

// A side is one version in a comparison.
type side struct {
	*app
	options workspace.Options
}

func (flags *diffFlags) run(command *cobra.Command, args []string) error {
	old, new := side{options: flags.options()}, side{options: flags.options()}
	if flags.oldRuntime != "" {
		old.options.Runtime = flags.oldRuntime
	}
	var err error
	if old.app, err = findApp(command, args[:1], cmp.Or(flags.oldEntry, flags.entry)); err != nil {
		return err
	}
	if new.app, err = findApp(command, args[1:], flags.entry); err != nil {
		return err
	}
	changes, err := compare(old, new)
	if err != nil {
		return err
	}
	out := command.OutOrStdout()
	if flags.json {
		err = report.EncodeAll(out, changes)
	} else if err = report.ChangeList(out, changes); err == nil && !flags.brief {
		err = report.ChangeTexts(out, changes, wantsColour())
	}
	// A file that could not be read may hold any change.
	if slices.ContainsFunc(slices.Concat(old.unusable, new.unusable), isDamage) {
		new.verdict = errUnusable
	}
	oldVerdict := old.end(err)
	if oldVerdict != nil && !errors.Is(oldVerdict, errFlawed) {
		return oldVerdict
	}
	return cmp.Or(new.end(nil), oldVerdict)
}

func (v side) names() (names []string) {
	for _, found := range v.caches {
		names = append(names, found.NameInApp())
	}
	return names
}

func (v side) sizeOf(index int) int64 {
	if index < 0 {
		return 0
	}
	return v.caches[index].Size
}

// load gives a cache its JavaScript, and its problems to messages. It returns nil for the index -1.
func (v side) load(ctx context.Context, index int, messages io.Writer) (*report.Subject, error) {
	if index < 0 {
		return nil, nil
	}
	found := v.caches[index]
	c, err := found.Load(ctx, v.options)
	if err != nil {
		return nil, err
	}
	if c.RuntimeError != nil {
		return nil, c.RuntimeError
	}
	c.ContainerProblems = nil
	// The user's notes are of one version, and would show as changes.
	s := &report.Subject{Cache: c, Origin: originOf(found, true), Notes: &notes.Set{}}
	report.Problems(messages, s.Origin.String(), c)
	err = addJavaScript(v.command, s, program.Options{})
	s.Origin.Many = !v.isLone()
	return s, err
}

type comparison struct {
	changes  []report.Change
	messages bytes.Buffer
	failed   bool
}

func comparePair(ctx context.Context, old, new side, pair diff.Pair) *comparison {
	result := &comparison{}
	if pair.Old >= 0 && pair.New >= 0 && old.sizeOf(pair.Old) == new.sizeOf(pair.New) {
		before, oldErr := old.caches[pair.Old].Read()
		if after, newErr := new.caches[pair.New].Read(); oldErr == nil && newErr == nil && bytes.Equal(before, after) {
			return result
		}
	}
	before, oldErr := old.load(ctx, pair.Old, &result.messages)
	after, newErr := new.load(ctx, pair.New, &result.messages)
	if err := cmp.Or(oldErr, newErr); err != nil {
		result.failed = true
		writeMessages(&result.messages, []string{err.Error()})
		return result
	}
	result.changes = report.Changes(before, after)
	return result
}

func compare(old, new side) (changes []report.Change, err error) {
	pairs := diff.Pairs(old.names(), new.names())
	bar := startProgress(new.command, "comparing", len(pairs))
	defer bar.stop()
	size := func(pair diff.Pair) int64 { return old.sizeOf(pair.Old) + new.sizeOf(pair.New) }
	work := func(ctx context.Context, pair diff.Pair) *comparison { return comparePair(ctx, old, new, pair) }
	err = workspace.EachOf(new.command.Context(), pairs, size, work, func(_ diff.Pair, result *comparison) error {
		if changes = append(changes, result.changes...); result.failed {
			new.verdict = errUnusable
		} else if len(result.changes) > 0 || result.messages.Len() > 0 {
			new.flawed()
		}
		return bar.step(nil, result.messages.Bytes())
	})
	return changes, err
}
