package main

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/program"
	"github.com/jscls/jscls/internal/program/notes"
	"github.com/jscls/jscls/internal/view/report"
)

// subject adds the user's notes to a cache. A notes file that cannot be read is told of once, and changes no exit code.
func (flags *cacheFlags) subject(command *cobra.Command, c *load.Cache, at report.Origin) *report.Subject {
	s := &report.Subject{Origin: at}
	s.Cache, s.Notes = notes.Load(c, flags.notes)
	for _, problem := range s.Notes.Problems {
		if _, told := flags.told.LoadOrStore(problem.Error(), true); !told {
			tell(command, "warning: "+problem.Error())
		}
	}
	return s
}

// decompiled is subject with the JavaScript.
func (flags *cacheFlags) decompiled(command *cobra.Command, c *load.Cache, at report.Origin) (*report.Subject, error) {
	s := flags.subject(command, c, at)
	return s, addJavaScript(command, s, program.Options{})
}

// restored is subject with the restored JavaScript.
func (flags *cacheFlags) restored(command *cobra.Command, c *load.Cache, at report.Origin) (*report.Subject, error) {
	s := flags.subject(command, c, at)
	return s, addRestored(command, s, flags.restoring())
}

func addJavaScript(command *cobra.Command, s *report.Subject, options program.Options) error {
	return addProgram(command, s, options, program.Decompile)
}

func addRestored(command *cobra.Command, s *report.Subject, options program.Options) error {
	return addProgram(command, s, options, program.DecompileAndRestore)
}

type pipeline func(context.Context, *heap.Heap, program.Options) (*program.Program, error)

func addProgram(command *cobra.Command, s *report.Subject, options program.Options, run pipeline) error {
	if !s.Origin.Many && options.Lift.Passes == nil {
		bar := startProgress(command, "decompiling", len(s.Functions))
		defer bar.stop()
		options.Lift.Progress = bar.reach
	}
	js, err := run(command.Context(), heap.Of(s.Cache.Cache), options)
	if err != nil {
		return fmt.Errorf("%s: %w", s.Path, err)
	}
	s.SetProgram(js)
	return nil
}

// flawsIf is nil if there are no reasons.
func flawsIf(reasons []string) error {
	if len(reasons) == 0 {
		return nil
	}
	return flaws(reasons)
}

// functionsNamed finds functions by their number (#41), their name or the user's for them, or else by
// their label. The empty name finds the anonymous ones.
func functionsNamed(command *cobra.Command, s *report.Subject, wanted string) ([]int, error) {
	chosen := functionsWhere(s, func(i int) bool {
		f := &s.Functions[i]
		name, hasName := s.FunctionName(f)
		text := s.Text(nil, name, len(wanted))
		return wanted == "#"+strconv.Itoa(int(f.Object)) || wanted != "" && s.UserName(i) == wanted ||
			hasName == (wanted != "") && !text.Cut && string(text.Bytes) == wanted
	})
	if len(chosen) == 0 && (s.JS != nil || addJavaScript(command, s, program.Options{}) == nil) {
		chosen = functionsWhere(s, func(i int) bool { return s.Label(i) == wanted })
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("%s has no function named %q", s.Path, wanted)
	}
	return chosen, nil
}

func functionsWhere(s *report.Subject, isWanted func(int) bool) (chosen []int) {
	for i := range s.Functions {
		if isWanted(i) {
			chosen = append(chosen, i)
		}
	}
	return chosen
}
