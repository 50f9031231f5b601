package main

import (
	"fmt"
	"os"

	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/restoretest"
)

func init() { suites["effects"] = (*session).effects }

// The program is so small that nearly all of a build is the tool's own code.
const (
	tinyProgram = `exports.greet = function (name) { console.log("Hello, " + name.trim()); return name.length > 3; };`
	tinyEntry   = `import a from "./a.cjs"; console.log(a);`
)

func toolsOwnCode() (names, sources []string) {
	for release := 2; release <= 5; release++ {
		names = append(names, fmt.Sprint("obfuscator-", release))
		sources = append(sources, must(builders.Build(tinyProgram, restoretest.WithoutDeadCode(release, *firstSeed))))
	}
	app := builders.Files{"src/main.js": tinyEntry, "src/a.cjs": `exports.b = require("./b.cjs");`, "src/b.cjs": tinyProgram}
	for _, bundler := range builders.Bundlers {
		names, sources = append(names, bundler), append(sources, must(builders.Bundle(app, builders.Bundling{Bundler: bundler}))["main.js"])
	}
	return names, sources
}

// effects adds one effect at a time to decoders, guards, proxies and bundlers' runtimes.
func (s *session) effects() {
	const suite = "effects"
	must(0, os.RemoveAll(s.work(suite)))
	names, sources := toolsOwnCode()
	kinds, tried, lost := failures{}, 0, 0
	for index, name := range names {
		for seed := *firstSeed; seed < *firstSeed+*count && isChosen(name); seed++ {
			err := restoretest.KeepsEffect(s.Node, sources[index], seed)
			if err == nil {
				tried++
			} else if restoretest.IsFailure(err) {
				path := s.work(suite, fmt.Sprint(name, "-", seed, ".txt"))
				save(path, err.Error())
				kinds.add(name+": "+err.Error(), path, 0)
				tried, lost = tried+1, lost+1
			}
		}
	}
	kinds.print()
	s.target(tried > 0 && lost == 0, "%d of %d effects are still in the text", tried-lost, tried)
}
