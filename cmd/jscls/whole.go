package main

import (
	"bytes"
	"context"
	"os"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/program/notes"
	"github.com/jscls/jscls/internal/view/report"
	"github.com/jscls/jscls/internal/workspace"
)

// wholeFlags are those of the commands that read an app as one program.
type wholeFlags struct {
	cacheFlags
	own, expand, secrets bool
}

func (flags *wholeFlags) addTo(command *cobra.Command) {
	flags.cacheFlags.addTo(command)
	flags.addPackagesTo(command)
	command.Flags().BoolVar(&flags.own, "own", false, "leave out the rows of npm packages")
	command.Flags().BoolVar(&flags.expand, "expand", false, "on a terminal, list the packages' rows and not one line for each")
}

func (flags *wholeFlags) addSecretsTo(command *cobra.Command) {
	command.Flags().BoolVar(&flags.secrets, "secrets", false, "show the passwords in URLs")
}

// A wholeApp is the caches, scripts and other files under a command's paths.
type wholeApp struct {
	*app
	*workspace.Contents
	flags   *wholeFlags
	loading workspace.Options
	// withoutNotes is for a comparison, where the user's notes on one version would show as changes.
	withoutNotes bool
	// evenUndecompiled gives a cache that cannot be decompiled a Code without a Program.
	evenUndecompiled bool

	mutex    sync.Mutex
	messages map[workspace.Ref][]byte
}

// find fails if there is no cache and no script. If entry is not empty, only the files of that name count.
func (flags *wholeFlags) find(command *cobra.Command, paths []string, entry string) (*wholeApp, error) {
	found, err := searchApp(command, paths)
	if err != nil {
		return nil, err
	}
	a := &wholeApp{app: found, flags: flags, loading: flags.options(), messages: map[workspace.Ref][]byte{}}
	a.Contents = workspace.ContentsOf(command.Context(), a.all, paths)
	isChosen := func(p workspace.Part) bool { return p.IsScript && (entry == "" || p.Entry == entry || p.Name == entry) }
	switch {
	case !slices.ContainsFunc(a.Parts, isChosen):
		if err := a.choose(entry); err != nil {
			return nil, err
		}
		if entry != "" {
			a.Contents = workspace.ContentsOf(command.Context(), slices.Concat(a.caches, a.unusable), nil)
		}
	case entry != "":
		a.Parts = slices.DeleteFunc(a.Parts, func(p workspace.Part) bool { return !isChosen(p) })
	}
	if flags.own {
		a.Parts = slices.DeleteFunc(a.Parts, func(p workspace.Part) bool { return p.Package() != "" })
	}
	err = flags.findReferences(command, paths)
	a.ReadCache, a.Options = a.readCache, flags.restoring()
	return a, err
}

func (a *wholeApp) style() report.AppStyle {
	count := 0
	for _, p := range a.Parts {
		if p.IsCode() {
			count++
		}
	}
	isLone := len(a.paths) == 1 && count == 1 && a.Parts[0].Path == a.paths[0]
	return report.AppStyle{JSON: a.flags.json, Many: !isLone, Fold: !a.flags.json && !a.flags.expand && isTerminal(os.Stdout)}
}

// working shows that the command is at work, until the result is called.
func (a *wholeApp) working() (stop func()) {
	return startProgress(a.command, a.command.Name(), -1).stop
}

func (a *wholeApp) readCache(ctx context.Context, found workspace.Found) (*modules.Code, error) {
	c, err := found.Load(ctx, a.loading)
	if err != nil {
		return nil, err
	}
	if c.RuntimeError != nil {
		return nil, workspace.FatalError{Err: c.RuntimeError}
	}
	// The container's are told once, at the end.
	c.ContainerProblems = nil
	// Checking every object and function can go on while the JavaScript is made.
	go c.Problems()
	s := &report.Subject{Cache: c, Origin: originOf(found, true), Notes: &notes.Set{}}
	if !a.withoutNotes {
		s = a.flags.subject(a.command, c, s.Origin)
	}
	var messages bytes.Buffer
	if err = addRestored(a.command, s, a.Options); err == nil {
		writeMessages(&messages, flawsOf(s.Origin.String(), flawsIf(s.GivenUp(s.JS.GivenUp))))
	} else if a.evenUndecompiled && ctx.Err() == nil {
		err = nil
	}
	report.Problems(&messages, s.Origin.String(), c)
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.messages[found.Ref] = messages.Bytes()
	return &modules.Code{Program: s.JS, Cache: s.Cache, Notes: s.Notes}, err
}

// finish tells what was wrong with the files, and gives the one exit code.
func (a *wholeApp) finish(err error, unread []modules.Unread) error {
	if err = flushed(a.command, err); err != nil {
		return err
	}
	failed, codes := map[*modules.File]bool{}, 0
	for _, u := range unread {
		if !u.IsFault {
			continue
		}
		a.flawed()
		// A cache that was loaded has told of its own problems.
		messages, isLoaded := a.messages[workspace.Ref{Path: u.At.File.Path, Entry: u.At.File.Entry}]
		if len(messages) == 0 || u.At.File.Name == "" {
			tell(a.command, u.Error())
		}
		failed[u.At.File] = !isLoaded && u.At.Function < 0 && u.At.File.Name != ""
	}
	for i, p := range a.Parts {
		if messages := a.messages[workspace.Ref{Path: p.Path, Entry: p.Entry}]; len(messages) > 0 {
			_, _ = a.command.ErrOrStderr().Write(messages)
			a.flawed()
		}
		if p.IsCode() && !failed[a.Parts[i].File] {
			codes++
		}
	}
	a.tellAround(codes)
	return a.verdict
}

// tellAround tells the containers' notes and the links that loop, and sees whether a path was of no use at all.
func (a *wholeApp) tellAround(codes int) {
	for i, found := range a.all {
		isScript := slices.ContainsFunc(a.Parts, func(p workspace.Part) bool { return found.Err != nil && p.IsScript && p.Path == found.Path })
		switch {
		case found.Err == nil && (i == 0 || a.all[i-1].Path != found.Path):
			for _, note := range found.Notes {
				tell(a.command, found.Path+": "+note)
			}
		case found.Err != nil && !isDamage(found):
			tell(a.command, found.Err.Error())
		case found.Err != nil && found.Path == found.Root && !isScript:
			a.verdict = errUnusable
		}
	}
	if codes == 0 && len(a.Parts) > 0 {
		a.verdict = errUnusable
	}
}
