// Command names trains the model that makes up names. docs/names.md has the method.
//
//	go run ./tools/names FOLDER
//
// Each folder in FOLDER is one project.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/jscls/jscls/internal/names/guess"
)

var (
	output = flag.String("output", "internal/names/guess/model.bin", "where to write the model")
	most   = flag.Int("variables", 25000, "about how many variables to take from one project")
	epochs = flag.Int("epochs", 2, "how often to go through the examples")
	tuning = flag.Bool("tune", false, "keep a sixth of the training projects apart, and report how their names are guessed")
)

const largestModel = 4 << 20

func main() {
	log.SetFlags(log.Ltime)
	if flag.Parse(); flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: names [flags] FOLDER")
		flag.PrintDefaults()
		os.Exit(2)
	}
	projects, err := readProjects(flag.Arg(0), *most)
	if err != nil {
		log.Fatal(err)
	}
	var training, apart []project
	for _, p := range projects {
		if *tuning && p.isForTuning {
			apart = append(apart, p)
		} else {
			training = append(training, p)
		}
	}
	table := count(training)
	table.train(training, *epochs)
	model := table.write()
	log.Printf("%d projects, %d names, %d bytes", len(training), len(table.vocabulary.Names), len(model))
	if len(model) > largestModel {
		log.Fatal("the model is too large: take fewer variables")
	}
	if *tuning {
		report(guess.ReadModel(string(model)), apart)
	}
	if err := os.WriteFile(*output, model, 0o644); err != nil {
		log.Fatal(err)
	}
}

// report gives the share of first guesses that are right, without compiling or choosing among neighbours.
func report(table guess.Table, projects []project) {
	solver := guess.NewSolver(table)
	for _, loss := range []loss{compiled, minified} {
		right, total := 0, 0
		for _, p := range projects {
			for _, f := range p.files {
				f.lose(loss)
				solver.Solve(f.puzzle)
				for _, a := range f.answers {
					if a.IsLost {
						total++
					}
					if a.IsLost && len(a.Guesses) > 0 && a.Guesses[0].Name == a.name {
						right++
					}
				}
			}
		}
		log.Printf("%s: %.2f%% of %d", loss, 100*float64(right)/float64(total), total)
	}
}
