package main

import (
	"bytes"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/app/modules"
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
	flags.addNoSourceTo(command)
	command.Flags().BoolVar(&flags.own, "own", false, "leave out the rows of npm packages")
	command.Flags().BoolVar(&flags.expand, "expand", false, "on a terminal, list the packages' rows and not one line for each")
}

func (flags *wholeFlags) addSecretsTo(command *cobra.Command) {
	command.Flags().BoolVar(&flags.secrets, "secrets", false, "show the passwords in URLs")
}

// A wholeApp is the caches, scripts and other files under a command's paths.
type wholeApp struct {
	*app
	*workspace.Reading
	flags *wholeFlags
}

// find fails if there is no cache and no script. If entry is not empty, only the files of that name count.
func (flags *wholeFlags) find(command *cobra.Command, paths []string, entry string) (*wholeApp, error) {
	found, err := searchApp(command, paths)
	if err != nil {
		return nil, err
	}
	reading, err := flags.ReadWhole(command.Context(), found.Selection, entry, flags.own)
	if err != nil {
		return nil, found.explain(err)
	}
	reading.Tell = messagesAbout
	return &wholeApp{found, reading, flags}, nil
}

func messagesAbout(s *report.Subject) []byte {
	var messages bytes.Buffer
	if s.JS != nil {
		writeMessages(&messages, flawsOf(s.Origin.String(), flawsIf(s.GivenUp(s.JS.GivenUp))))
	}
	report.Problems(&messages, s.Origin.String(), s.Cache)
	return messages.Bytes()
}

func (a *wholeApp) style() report.AppStyle {
	count := 0
	for _, p := range a.Parts {
		if p.IsCode() {
			count++
		}
	}
	isLone := len(a.Paths) == 1 && count == 1 && a.Parts[0].Path == a.Paths[0]
	return report.AppStyle{JSON: a.flags.json, Many: !isLone, Fold: !a.flags.json && !a.flags.expand && isTerminal(os.Stdout)}
}

// working shows that the command is at work, until the result is called.
func (a *wholeApp) working() (stop func()) {
	return startProgress(a.command, a.command.Name(), -1).stop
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
		messages, isLoaded := a.Told(u.At.File)
		if len(messages) == 0 || u.At.File.Name == "" {
			tell(a.command, u.Error())
		}
		failed[u.At.File] = !isLoaded && u.At.Function < 0 && u.At.File.Name != ""
	}
	for i, p := range a.Parts {
		if messages, _ := a.Told(p.File); len(messages) > 0 {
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
	tell(a.command, a.Sources...)
	for i, found := range a.All {
		isScript := slices.ContainsFunc(a.Parts, func(p workspace.Part) bool { return found.Err != nil && p.IsScript && p.Path == found.Path })
		switch {
		case found.Err == nil && (i == 0 || a.All[i-1].Path != found.Path):
			for _, note := range found.Notes {
				if !slices.Contains(found.Unread(), note) {
					tell(a.command, found.Path+": "+note)
				}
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
