package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/jscls/jscls/internal/testing/roundtrip"
)

func init() { suites["random"] = (*session).random }

// random shrinks only the first failures of each kind, as that takes long.
func (s *session) random() {
	must(0, os.RemoveAll(s.work("random")))
	const declaredToShrink = 2
	kinds, wrong, declared := failures{}, 0, 0
	for seed := *firstSeed; seed < *firstSeed+*count; seed++ {
		program := s.Random(seed)
		err := s.Try(program.String())
		if err == nil {
			continue
		}
		shrinks := wrong < *top
		if errors.Is(err, roundtrip.ErrDeclared) {
			declared++
			shrinks = *top > 0 && kinds.count(err.Error()) < declaredToShrink
		} else {
			wrong++
		}
		path, text := s.work("random", fmt.Sprint(seed, ".txt")), fmt.Sprintf("%v\n// ---- source ----\n%s", err, program)
		if shrinks {
			path, text = s.work("random", fmt.Sprint(seed, ".small.txt")), s.Shrunken(program, err).Error()
		}
		save(path, text+"\n")
		kinds.add(err.Error(), path, len(text))
	}
	kinds.print()
	s.target(wrong == 0, "%d of %d random programs are silently wrong", wrong, *count)
	s.target(percent(declared, *count) < 0.5, "%d have a function that is given up or marked", declared)
}
