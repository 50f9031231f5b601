package notes

import (
	"context"
	"strconv"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/program"
)

// UseTree gives the store the decompiled program, which it otherwise makes itself when it needs landmarks.
func (s *Store) UseTree(tree *Tree) { s.tree.Store(tree) }

// surveyed returns the cache's landmarks, and the way from an instruction to its statement's first.
func (s *Store) surveyed() (*landmarks, statementStarts) {
	s.surveying.Do(func() {
		tree := s.tree.Load()
		if tree == nil {
			decompiled, err := program.Decompile(context.Background(), s.functions.heap, program.Options{})
			if err != nil {
				s.landmarks = &landmarks{}
				return
			}
			tree = NewTree(decompiled.Program)
		}
		// The tree may have the user's names for built-ins, and must give the same landmarks without them.
		s.landmarks = survey(tree, func(ref int32) bool { return readOnlyObject(s.c.Cache, int(ref)).Certainty != decode.Unknown })
		s.starts, s.isClassV1 = tree.statementStarts(), map[Target]bool{}
		for target := range tree.classesV1 {
			s.isClassV1[target] = true
		}
	})
	return s.landmarks, s.starts
}

func (s *Store) landmarksOf(target Target) []string {
	all, starts := s.surveyed()
	if target.On == OnInstruction {
		target = starts.of(target)
	}
	return all.of(target)
}

func parseLandmark(text string) landmark {
	number, _ := strconv.ParseUint(text, 16, 64) // 0 is no thing's
	return landmark(number)
}

// followed finds the things of the notes in a file that were made in other builds.
type followed struct {
	*Store
	holders map[landmark][]Target
}

func (s *Store) follow(f *file) followed {
	wanted := map[landmark]bool{}
	for i := range f.Notes {
		if note := &f.Notes[i]; len(note.Landmarks) > 0 && s.isOfEntry(note) && !s.isOfThisBuild(note) {
			for _, text := range note.Landmarks {
				wanted[parseLandmark(text)] = true
			}
		}
	}
	if len(wanted) == 0 {
		return followed{Store: s}
	}
	all, _ := s.surveyed()
	return followed{s, all.holders(wanted)}
}

func (s *Store) isOfThisBuild(note *Note) bool { return note.Function.Build == s.functions.build() }

// find returns what a note of a function or of its parts is on. Its Function is -1 if that is not in this build.
func (f followed) find(note *Note) Target {
	unchanged := Target{note.On, f.functions.find(note.Function), orNone(note.Index), orNone(note.Offset)}
	if len(note.Landmarks) == 0 || f.isOfThisBuild(note) {
		return unchanged
	}
	found, ok := f.byLandmarks(note)
	all, _ := f.surveyed()
	switch {
	case ok && found.Function == unchanged.Function:
		return unchanged // which knows the very instruction
	case ok:
		return found
	case all.isDeclared[unchanged.Function]:
		// The same name and bytecode are proof enough, should more built-ins be known now, or the decompiler be newer.
		return unchanged
	}
	return Target{Function: -1}
}

// byLandmarks fails unless all that lead to just one thing lead to the same.
func (f followed) byLandmarks(note *Note) (found Target, ok bool) {
	isVariable := func(on On) bool { return on != OnFunction && on != OnInstruction }
	for _, text := range note.Landmarks {
		holders := f.holders[parseLandmark(text)]
		if len(holders) != 1 {
			continue
		}
		isSameSort := holders[0].On == note.On || isVariable(holders[0].On) && isVariable(note.On)
		if ok && holders[0] != found || !isSameSort {
			return Target{}, false
		}
		found, ok = holders[0], true
	}
	return found, ok
}

// addLandmarks brings up to date the notes that an earlier release made in this build.
func (s *Store) addLandmarks(f *file) {
	for i := range f.Notes {
		if note := &f.Notes[i]; note.Landmarks == nil && s.isOfEntry(note) && s.isOfThisBuild(note) {
			s.surveyed()
			// The landmarks of such a class's instruction would be another statement's.
			if target, unplaced := (followed{Store: s}).targetOf(note); unplaced == "" && !s.isClassV1[target] {
				note.Landmarks = s.landmarksOf(target)
			}
		}
	}
}
