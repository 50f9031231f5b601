package main

import (
	"fmt"
	"math/rand/v2"
	"os"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/jscls/jscls/internal/testing/edits"
	"github.com/jscls/jscls/internal/testing/roundtrip"
	"github.com/jscls/jscls/internal/verify"
)

func init() { suites["edits"] = (*session).edits }

// edits goes on until -count edits have changed what their programs do. Every fourth program is a written one.
func (s *session) edits() {
	must(0, os.RemoveAll(s.work("edits")))
	const editsOfEach, writtenEvery = 24, 4
	written := must(txtar.ParseFile("testdata/decompile/behaviour.txtar")).Files
	kinds, byStatus, tried, changing := failures{}, map[verify.Status]int{}, 0, 0
	for seed := *firstSeed; changing < *count; seed++ {
		request := roundtrip.Request{Source: s.Random(seed).String(), Form: roundtrip.Script}
		if seed%writtenEvery == 0 {
			file := written[seed/writtenEvery%len(written)]
			request = roundtrip.Request{Source: string(file.Data), Form: roundtrip.FormOf(file.Name), Exercise: true}
		}
		subject, err := edits.NewSubject(s.Node, request)
		for k := 0; err == nil && k < editsOfEach && changing < *count; k, tried = k+1, tried+1 {
			trial := subject.Try(rand.New(rand.NewPCG(uint64(seed), uint64(k)))) //nolint:gosec // it must be repeatable
			if trial == nil {
				continue
			}
			changing++
			if byStatus[trial.Status]++; trial.Status != verify.Differs {
				path := s.work("edits", fmt.Sprint(seed, "-", k, ".txt"))
				save(path, trial.Report)
				kinds.add(fmt.Sprint(trial.Status, ": ", trial.Kind), path, len(trial.Report))
			}
		}
	}
	kinds.print()
	caught := byStatus[verify.Differs]
	s.target(percent(caught, changing) >= 99, "%d of %d edits change what the program does: %d differ (%.2f%%), %d are unverified and %d pass as verified",
		changing, tried, caught, percent(caught, changing), byStatus[verify.Unverified], byStatus[verify.Verified])
}
