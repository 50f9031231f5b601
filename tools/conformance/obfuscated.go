package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/restoretest"
)

func init() {
	suites["obfuscated"] = (*session).obfuscated
	suites["stacked"] = (*session).stacked
}

var presets = []string{"default", "low-obfuscation", "medium-obfuscation", "high-obfuscation"}

const mostTokens = 1.2

// releaseFor takes the releases from 2 to 5 in turn.
func releaseFor(seed int) int { return 2 + seed%4 }

type build struct {
	name  string
	chain []builders.Step
}

// obfuscated tries each subject under each preset, with at most ten seeds.
func (s *session) obfuscated() {
	var builds []build
	for _, preset := range presets {
		for n := *firstSeed; n < *firstSeed+min(*count, 10); n++ {
			builds = append(builds, build{fmt.Sprint(preset, "-", n), []builders.Step{builders.Obfuscator(releaseFor(n), preset, n)}})
		}
	}
	s.tryBuilds("obfuscated", append([]restoretest.Subject{restoretest.App}, restoretest.Libraries...), builds)
}

// stacked tries the options that no preset has, and the obfuscator before and after other tools.
func (s *session) stacked() {
	medium := func(n int) builders.Step { return builders.Obfuscator(releaseFor(n), "medium-obfuscation", n) }
	var builds []build
	for n := *firstSeed; n < *firstSeed+min(*count, 4); n++ {
		for name, chain := range map[string][]builders.Step{
			"mangled": {medium(n).With(builders.Options{"identifierNamesGenerator": "mangled-shuffled", "renameGlobals": true})},
			"encodings": {medium(n).With(builders.Options{
				"stringArrayEncoding": []string{"none", "base64", "rc4"}, "unicodeEscapeSequence": true, "target": "node",
				"stringArrayIndexesType":  []string{"hexadecimal-number", "hexadecimal-numeric-string"},
				"stringArrayWrappersType": "variable", "simplify": false, "identifiersPrefix": "a0", "debugProtection": true,
			})},
			"no-table":       {medium(n).With(builders.Options{"stringArray": false, "target": "browser-no-eval"})},
			"no-rotation":    {medium(n).With(builders.Options{"stringArrayRotate": false, "rotateStringArray": false})},
			"twice":          {builders.Obfuscator(releaseFor(n+1), "low-obfuscation", n), medium(n)},
			"after-terser":   {builders.Terser, medium(n)},
			"before-terser":  {medium(n), builders.Terser},
			"before-esbuild": {medium(n), builders.EsbuildMinify},
			"before-swc":     {medium(n), builders.SWCMinify},
		} {
			builds = append(builds, build{fmt.Sprint(name, "-", n), chain})
		}
	}
	s.tryBuilds("stacked", []restoretest.Subject{restoretest.App, restoretest.Libraries[0]}, builds)
}

func (s *session) tryBuilds(suite string, subjects []restoretest.Subject, builds []build) {
	must(0, os.RemoveAll(s.work(suite)))
	kinds, tried, passed, largest := failures{}, 0, 0, 0.0
	for _, subject := range subjects {
		trial := must(restoretest.NewTrial(subject, s.Node))
		for _, b := range builds {
			name := subject.Name + "-" + b.name
			if !isChosen(name) {
				continue
			}
			tried++
			path := s.work(suite, name+".js")
			restored, ratio, err := trial.Try(b.chain...)
			if restored != nil {
				save(path, restored.Text)
			}
			if largest = max(largest, ratio); err == nil && ratio > mostTokens {
				err = fmt.Errorf("it has too many tokens\n%.2f", ratio)
			}
			if err == nil {
				passed++
				continue
			}
			save(strings.TrimSuffix(path, ".js")+".txt", err.Error()+"\n")
			save(strings.TrimSuffix(path, ".js")+".built.js", must(builders.Build(must(subject.Source()), b.chain...)))
			kinds.add(err.Error(), path, 0)
		}
	}
	kinds.print()
	s.target(passed == tried, "%d of %d builds have every string, behave the same and leave nothing; at most %.2f × the tokens", passed, tried, largest)
}
