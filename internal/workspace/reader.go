package workspace

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/js/parse"
	"github.com/jscls/jscls/internal/lift"
	"github.com/jscls/jscls/internal/program"
	"github.com/jscls/jscls/internal/program/notes"
	"github.com/jscls/jscls/internal/restore"
	"github.com/jscls/jscls/internal/restore/packages"
	"github.com/jscls/jscls/internal/view/report"
)

// A Reader takes caches and scripts through package program for one command. Unlike a Workspace it keeps
// nothing, so a tree is restored in place. It is safe for concurrent use.
type Reader struct {
	Options
	// PackageFolders are the user's node_modules folders, which bundles are compared with.
	PackageFolders []string
	// NoSource reads a cache even where its executable also holds the real source.
	NoSource bool
	// HasOtherFiles says that what is restored has to run with other files of its app.
	HasOtherFiles bool
	// Warn hears once of each notes file that cannot be read.
	Warn func(error)
	// Progress begins to show the work on a cache that is alone.
	Progress func(functions int) (reach func(done, total int), stop func())

	references []*packages.Source
	warned     sync.Map
}

// Origin says where a cache is, in a report that has many or only this one.
func (f Found) Origin(many bool) report.Origin {
	return report.Origin{File: safetext.JSON(f.Path), Entry: safetext.JSON(f.Entry), Many: many}
}

// FindReferences has to come before restoring, for an app at those paths.
func (r *Reader) FindReferences(ctx context.Context, paths []string) (err error) {
	r.references, err = References(ctx, paths, r.PackageFolders)
	return err
}

func (r *Reader) restoring() program.Options {
	return program.Options{Restore: restore.Options{References: r.references, HasOtherFiles: r.HasOtherFiles}}
}

// Subject adds the user's notes to a cache.
func (r *Reader) Subject(c *load.Cache, at report.Origin) *report.Subject {
	s := &report.Subject{Origin: at}
	s.Cache, s.Notes = notes.Load(c, r.NotesFolder)
	for _, problem := range s.Notes.Problems {
		if _, isTold := r.warned.LoadOrStore(problem.Error(), true); !isTold {
			r.Warn(problem)
		}
	}
	return s
}

// Decompile gives a subject the JavaScript that V8 runs.
func (r *Reader) Decompile(ctx context.Context, s *report.Subject) error {
	return r.run(ctx, s, program.Options{}, program.Decompile)
}

// Restore gives a subject the JavaScript that its author wrote.
func (r *Reader) Restore(ctx context.Context, s *report.Subject) error {
	return r.run(ctx, s, r.restoring(), program.DecompileAndRestore)
}

// DecompileShowingPasses is Decompile, and writes one function out after each pass.
func (r *Reader) DecompileShowingPasses(ctx context.Context, s *report.Subject, function int, out io.Writer) error {
	return r.run(ctx, s, program.Options{Lift: lift.Options{Passes: out, PassesOf: function}}, program.Decompile)
}

type pipeline func(context.Context, *heap.Heap, program.Options) (*program.Program, error)

func (r *Reader) run(ctx context.Context, s *report.Subject, options program.Options, stages pipeline) error {
	if !s.Origin.Many && options.Lift.Passes == nil {
		reach, stop := r.Progress(len(s.Functions))
		defer stop()
		options.Lift.Progress = reach
	}
	js, err := stages(ctx, heap.Of(s.Cache.Cache), options)
	if err != nil {
		return fmt.Errorf("%s: %w", s.Path, err)
	}
	s.SetProgram(js)
	return nil
}

// FunctionsNamed finds functions by their number (#41), their name or the user's for them, or else by
// their label, for which it decompiles. The empty name finds the anonymous ones.
func (r *Reader) FunctionsNamed(ctx context.Context, s *report.Subject, wanted string) ([]int, error) {
	chosen := s.FunctionsWhere(func(i int) bool { return s.HasName(i, wanted) })
	if len(chosen) == 0 && (s.JS != nil || r.Decompile(ctx, s) == nil) {
		chosen = s.FunctionsWhere(func(i int) bool { return s.Label(i) == wanted })
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("%s has no function named %q", s.Path, wanted)
	}
	return chosen, nil
}

// IsScript reports whether a file has a script's name, and neither is nor holds a cache.
func (r *Reader) IsScript(ctx context.Context, ref Ref) bool {
	if !parse.IsScriptName(ref.Path) {
		return false
	}
	_, err := Load(ctx, ref, r.Options)
	return err != nil
}

// RestoreScript is Restore for a file that IsScript.
func (r *Reader) RestoreScript(ctx context.Context, path string) (*program.Program, error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	script, err := program.Parse(path, source)
	if err == nil {
		err = script.Restore(ctx, r.restoring())
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return script, nil
}

// RestoreIfBuilt returns nil for a script that shows no mark of a build tool, and so is best left with its comments.
func (r *Reader) RestoreIfBuilt(ctx context.Context, name string, source []byte, isLoadedByNode bool) (*program.Program, error) {
	read := program.ParseInDoubt
	if isLoadedByNode {
		read = program.Parse
	}
	script, err := read(name, source)
	if err != nil || len(script.BuiltWith()) == 0 {
		return nil, err
	}
	if err := script.Restore(ctx, r.restoring()); err != nil {
		return nil, err
	}
	return script, nil
}
