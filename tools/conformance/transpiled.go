package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/restoretest"
)

func init() {
	suites["constructs"] = func(s *session) { s.constructs("constructs", restoretest.Transpilers, restoretest.Minifiers) }
	suites["constructs-earlier"] = (*session).earlierConstructs
	suites["transpiled"] = (*session).transpiled
	suites["lowered"] = (*session).lowered
}

const leastConstructsPercent = 97

// nameOfChain is short, and fit for a file.
func nameOfChain(chain []builders.Step) string {
	name := fmt.Sprint(chain[0].Tool, "-", chain[0].Options["target"])
	if release, isEarlier := chain[0].Options["release"].(string); isEarlier {
		name = release
	}
	if chain[0].Options["downlevelIteration"] != nil {
		name += "i"
	}
	if len(chain) == 1 {
		return name + "+none"
	}
	return name + "+" + chain[1].Tool
}

// earlierConstructs tries releases with other helpers and state machines, alone and under terser.
func (s *session) earlierConstructs() {
	var transpilers []builders.Step
	for _, release := range []string{"babel-7.20.15", "babel-7.26.10", "esbuild-0.18.20"} {
		transpilers = append(transpilers, builders.Step{Tool: "earlier", Options: builders.Options{"release": release}})
	}
	s.constructs("constructs-earlier", transpilers, restoretest.Minifiers[:2])
}

// constructs tries the matrix of constructs, the transpilers that lower them, and minifiers.
func (s *session) constructs(suite string, transpilers []builders.Step, minifiers [][]builders.Step) {
	must(0, os.RemoveAll(s.work(suite)))
	kinds, wrong := failures{}, 0
	tried, back := make([]int, len(minifiers)+1), make([]int, len(minifiers)+1)
	total := len(minifiers)
	for _, construct := range restoretest.Constructs() {
		for _, transpiler := range transpilers {
			for column, minifier := range minifiers {
				chain := append([]builders.Step{transpiler}, minifier...)
				name := strings.ReplaceAll(construct.Name, " ", "_") + "." + nameOfChain(chain)
				if !isChosen(name) || !must(construct.IsLoweredBy(transpiler)) {
					continue
				}
				outcome, err := construct.Try(s.Node, chain...)
				tried[column]++
				tried[total]++
				path := s.work(suite, name)
				save(path+".js", outcome.Text)
				switch {
				case err != nil:
					wrong++
					save(path+".wrong", err.Error()+"\n"+outcome.Built)
					kinds.add(err.Error(), path+".wrong", 0)
				case outcome.Lacks != "":
					save(path+".lacks", outcome.Lacks+"\n"+outcome.Built)
					kinds.add(construct.Name+" does not come back", path+".lacks", 0)
				default:
					back[column]++
					back[total]++
				}
			}
		}
	}
	kinds.print()
	for column, minifier := range minifiers {
		fmt.Printf("        %d of %d with the minifiers %v\n", back[column], tried[column], minifier)
	}
	s.target(wrong == 0, "%d of %d builds behave differently", wrong, tried[total])
	share := percent(back[total], tried[total])
	s.target(share >= leastConstructsPercent, "%d (%.1f%%) come back as the construct", back[total], share)
}

// lowered tries random programs through the transpilers and minifiers.
func (s *session) lowered() {
	must(0, os.RemoveAll(s.work("lowered")))
	kinds, wrong, undecided := failures{}, 0, 0
	for seed := *firstSeed; seed < *firstSeed+*count; seed++ {
		program, chain := s.Random(seed), restoretest.ChainOf(seed)
		err := restoretest.TryLowered(s.Node, program.String(), chain...)
		if err == nil {
			continue
		}
		if errors.Is(err, restoretest.ErrNoVerdict) {
			undecided++
		} else if wrong++; *count == 1 {
			program.Shrink(func(source string) bool {
				err := restoretest.TryLowered(s.Node, source, chain...)
				return err != nil && !errors.Is(err, restoretest.ErrNoVerdict)
			})
			err = restoretest.TryLowered(s.Node, program.String(), chain...)
		}
		path := s.work("lowered", fmt.Sprint(seed, ".", nameOfChain(chain), ".txt"))
		save(path, fmt.Sprintf("%v\n// ---- source ----\n%s", err, program))
		kinds.add(err.Error(), path, len(program.String()))
	}
	kinds.print()
	s.target(wrong == 0, "%d of %d random programs behave differently; %d give no verdict", wrong, *count, undecided)
}

// transpiled tries real code through each transpiler: alone, minified, and obfuscated.
func (s *session) transpiled() {
	must(0, os.RemoveAll(s.work("transpiled")))
	kinds, tried, wrong, whole := failures{}, 0, 0, 0
	for row, subject := range append([]restoretest.Subject{restoretest.App}, restoretest.Libraries...) {
		source := must(subject.Source())
		want := must(subject.Run(source))
		for column, transpiler := range restoretest.Transpilers {
			chain := []builders.Step{transpiler}
			switch turn := (row + column + *firstSeed) % 5; turn {
			case 0:
			case 4:
				chain = append(chain, builders.Obfuscator(releaseFor(column), "default", column+1))
			default:
				chain = append(chain, restoretest.Minifiers[turn]...)
			}
			name := subject.Name + "." + nameOfChain(chain)
			if !isChosen(name) {
				continue
			}
			tried++
			built, path := must(builders.Build(source, chain...)), s.work("transpiled", name+".js")
			restored, err := restoretest.Through(s.Node, built)
			if err == nil {
				save(path, restored.Text)
				err = runsAsOneOf(subject, restored.Text, want, built)
			}
			if err != nil {
				wrong++
				save(path+".wrong", err.Error()+"\n"+built)
				kinds.add(err.Error(), path+".wrong", 0)
			} else if remains := restored.Restored.Remains; len(remains) > 0 {
				kinds.add("not undone: "+remains[0], path, 0)
			} else {
				whole++
			}
		}
	}
	kinds.print()
	s.target(wrong == 0, "%d of %d builds behave differently; in %d nothing is said to remain", wrong, tried, whole)
}

// runsAsOneOf compares a text's output with the source's, and then with the build's.
func runsAsOneOf(subject restoretest.Subject, text, ofSource, built string) error {
	got, err := subject.Run(text)
	if err == nil && got == ofSource {
		return nil
	}
	ofBuild, buildErr := subject.Run(built)
	if err == nil && got == ofBuild || err != nil && buildErr != nil {
		return nil
	}
	return errors.Join(errors.New("it behaves differently"), err)
}
