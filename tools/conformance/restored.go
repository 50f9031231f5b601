package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/restoretest"
)

func init() { suites["random-restored"] = (*session).randomRestored }

func randomBuilds(seed int) []build {
	high := restoretest.Unguarded(releaseFor(seed), "high-obfuscation", seed).With(builders.Options{"stringArrayEncoding": []string{"base64"}})
	return []build{
		{"untouched", nil},
		{"terser", []builders.Step{builders.Terser}},
		{"esbuild", []builders.Step{builders.EsbuildMinify}},
		{"swc", []builders.Step{builders.SWCMinify}},
		{"obfuscator", []builders.Step{high}},
	}
}

// randomRestored tries random programs as they are, and through each minifier and the obfuscator.
func (s *session) randomRestored() {
	const suite = "random-restored"
	must(0, os.RemoveAll(s.work(suite)))
	kinds, tried, wrong := failures{}, map[string]int{}, map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+*count; seed++ {
		source := s.Random(seed).String()
		for _, b := range randomBuilds(seed) {
			if !isChosen(b.name) {
				continue
			}
			err := restoretest.Behaves(s.Node, source, b.chain...)
			if errors.Is(err, restoretest.ErrNoTrial) {
				continue
			}
			if tried[b.name]++; err != nil {
				wrong[b.name]++
				path, text := s.work(suite, fmt.Sprint(b.name, "-", seed, ".txt")), fmt.Sprintf("%v\n// ---- source ----\n%s", err, source)
				save(path, text)
				kinds.add(b.name+": "+err.Error(), path, len(text))
			}
		}
	}
	kinds.print()
	for _, b := range randomBuilds(0) {
		if isChosen(b.name) {
			s.target(wrong[b.name] == 0 && tried[b.name] > 0, "%s: %d of %d behave differently; %d more could not be built or decompiled",
				b.name, wrong[b.name], tried[b.name], *count-tried[b.name])
		}
	}
}
