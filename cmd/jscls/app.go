package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/view/report"
	"github.com/jscls/jscls/internal/workspace"
)

// appCommand completes a command that prints something about each cache under its paths.
// It calls show on several goroutines, and prints in order.
func appCommand(command *cobra.Command, flags *cacheFlags, show func(io.Writer, *load.Cache, report.Origin) error) *cobra.Command {
	command.Args = cobra.MinimumNArgs(1)
	flags.addTo(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		a, err := findApp(command, args, flags.entry)
		if err != nil {
			return err
		}
		if a.IsLone() {
			c, err := a.Caches[0].Load(command.Context(), flags.Options)
			if err != nil {
				return err
			}
			return showOne(command, c, func(out io.Writer, c *load.Cache) error { return show(out, c, a.Caches[0].Origin(false)) })
		}
		return a.end(a.each(flags.Options, func(out io.Writer, c *load.Cache, found workspace.Found) error {
			return show(out, c, found.Origin(true))
		}))
	}
	return command
}

// An app is the caches under a command's paths, and what has gone wrong with them so far.
type app struct {
	*workspace.Selection
	command *cobra.Command
	// verdict is errUnusable, errFlawed or nil.
	verdict error
}

// findApp fails if there is no cache. If entry is not empty, only the caches of that name count.
func findApp(command *cobra.Command, paths []string, entry string) (*app, error) {
	a, err := searchApp(command, paths)
	if err != nil {
		return nil, err
	}
	return a, a.explain(a.Choose(entry))
}

func searchApp(command *cobra.Command, paths []string) (*app, error) {
	bar := startProgress(command, "looking for caches", -1)
	defer bar.stop()
	selection, err := workspace.Select(command.Context(), paths)
	return &app{Selection: selection, command: command}, err
}

// explain tells why there is no cache, if that is the error.
func (a *app) explain(err error) error {
	if errors.Is(err, workspace.ErrNoCache) {
		if a.tellUnusable(); errors.Is(a.verdict, errUnusable) {
			return errUnusable
		}
	}
	return err
}

func (a *app) flawed() {
	if a.verdict == nil {
		a.verdict = errFlawed
	}
}

// each loads the caches on all cores. What show writes, and then the cache's problems, are printed in order.
func (a *app) each(options workspace.Options, show func(io.Writer, *load.Cache, workspace.Found) error) error {
	type result struct {
		out, messages   bytes.Buffer
		flawed, failed  bool
		runtimeUnusable error
	}
	work := func(ctx context.Context, found workspace.Found) *result {
		r, name := &result{}, found.Origin(true).String()
		c, err := found.Load(ctx, options)
		if err == nil {
			if r.runtimeUnusable = c.RuntimeError; c.RuntimeError != nil {
				return r
			}
			err = show(&r.out, c, found)
			// The container's are told once, at the end.
			c.ContainerProblems = nil
			r.flawed = report.Problems(&r.messages, name, c)
		}
		r.flawed, r.failed = r.flawed || err != nil, err != nil && !errors.Is(err, errFlawed)
		if r.failed {
			err = flaws{strings.TrimPrefix(err.Error(), found.Path+": ")}
		}
		writeMessages(&r.messages, flawsOf(name, err))
		return r
	}
	bar, failures := startProgress(a.command, a.command.Name(), len(a.Caches)), 0
	defer bar.stop()
	err := workspace.Each(a.command.Context(), a.Caches, work, func(_ workspace.Found, r *result) error {
		if r.runtimeUnusable != nil {
			return r.runtimeUnusable
		}
		if r.flawed {
			a.flawed()
		}
		if r.failed {
			failures++
		}
		return bar.step(r.out.Bytes(), r.messages.Bytes())
	})
	if failures == len(a.Caches) {
		a.verdict = errUnusable
	}
	return err
}

// end tells what was wrong with the files around the caches, and gives the one exit code.
func (a *app) end(err error) error {
	if err = flushed(a.command, err); err != nil {
		return err
	}
	for i, found := range a.Caches {
		if i > 0 && a.Caches[i-1].Path == found.Path {
			continue
		}
		for _, message := range slices.Concat(found.Notes, found.Problems) {
			tell(a.command, found.Path+": "+message)
		}
		if len(found.Problems) > 0 {
			a.flawed()
		}
	}
	a.tellUnusable()
	return a.verdict
}

func (a *app) tellUnusable() {
	for _, found := range a.Unusable {
		tell(a.command, found.Err.Error())
		if found.Path == found.Root {
			a.verdict = errUnusable
		} else if isDamage(found) {
			a.flawed()
		}
	}
}

// isDamage is false for a link that loops, behind which nothing is lost.
func isDamage(unusable workspace.Found) bool { return !errors.Is(unusable.Err, workspace.ErrLinkLoop) }
