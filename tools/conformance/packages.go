package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/jscls/jscls/internal/js/check"
	"github.com/jscls/jscls/internal/js/parse"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/program"
	"github.com/jscls/jscls/internal/testing/roundtrip"
)

func init() {
	for name, rewrite := range map[string]rewriter{"packages": decompiledText, "packages-restored": restoredText, "packages-printed": printedText} {
		suites[name] = func(s *session) { s.packages(name, rewrite) }
	}
}

// rewriter gives the text that takes the place of a library's file.
type rewriter func(s *session, source string, form roundtrip.Form) (string, error)

func decompiledText(s *session, source string, form roundtrip.Form) (string, error) {
	result, err := s.Through(source, form)
	if err != nil {
		return "", err
	}
	return result.Text, result.GivenUp()
}

func restoredText(s *session, source string, form roundtrip.Form) (string, error) {
	result, err := s.Through(source, form)
	if err == nil {
		err = result.Program.Restore(context.Background(), program.Options{})
	}
	if err != nil {
		return "", err
	}
	return string(printer.Print(result.Program.Program)), result.GivenUp()
}

// printedText tries the parser and the printer alone.
func printedText(_ *session, source string, form roundtrip.Form) (string, error) {
	name := "file.cjs"
	if form == roundtrip.Module {
		name = "file.mjs"
	}
	parsed, err := parse.File(name, []byte(source))
	if err != nil {
		return "", err
	}
	return string(printer.Print(parsed)), check.Program(parsed)
}

// library is a package with a suite of its own.
type library struct {
	name, folder string
	files        string // patterns for what is decompiled
	form         roundtrip.Form
	arguments    string // for Node, in the folder; patterns are expanded
}

const (
	tape     = "../node_modules/tape/bin/tape "
	nodeTest = "--test --test-reporter=tap --test-isolation=none "
)

var libraries = []library{
	{"lodash", "lodash", "lodash.js", roundtrip.CommonJS, "test/test.js"},
	{"qs", "node_modules/qs", "lib/*.js", roundtrip.CommonJS, tape + "test/*.js"},
	{"commander", "commander", "index.js lib/*.js", roundtrip.Module, "--test --test-reporter=tap tests/*.test.*js"},
	{"lodash-minified", "lodash", "dist/lodash.min.js", roundtrip.CommonJS, "test/test.js ../dist/lodash.min.js"},
	{"acorn-minified", "acorn", "acorn/dist/acorn.js acorn-loose/dist/acorn-loose.js", roundtrip.CommonJS, "test/run.js"},
	{"find-my-way", "node_modules/find-my-way", "index.js lib/*.js lib/*/*.js", roundtrip.CommonJS, nodeTest + "test/*.test.js"},
	{"fast-uri", "node_modules/fast-uri", "index.js lib/*.js", roundtrip.CommonJS, tape + "test/*.test.js"},
	{"fast-json-stringify", "node_modules/fast-json-stringify", "index.js lib/*.js", roundtrip.CommonJS, nodeTest + "test/*.test.js"},
	{"avvio", "node_modules/avvio", "index.js lib/*.js", roundtrip.CommonJS, nodeTest + "test/*.test.js test/lib/*.test.js"},
}

// leftOut are the tests that open ports, send signals or need a bundler.
var leftOut = regexp.MustCompile(`inspect|signals|server\.test|webpack|typebox`)

// expand replaces each pattern among some words by the files that match it in a folder.
func expand(folder, words string) (expanded []string) {
	for word := range strings.FieldsSeq(words) {
		if !strings.Contains(word, "*") {
			expanded = append(expanded, word)
			continue
		}
		for _, path := range must(filepath.Glob(filepath.Join(folder, word))) {
			if name := must(filepath.Rel(folder, path)); !leftOut.MatchString(name) {
				expanded = append(expanded, name)
			}
		}
	}
	return expanded
}

// outcome is the lines of a suite's output that tell of failures and totals.
var outcome = regexp.MustCompile(`(?m)^\s*not ok .*|^# (?:pass|fail) +\d+|PASS: \d+ +FAIL: \d+|Total: \d+ tests run|\d+ failures|all passed`)

func (s *session) runSuite(l library, folder, logPath string) []string {
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, s.Path, expand(folder, l.arguments)...)
	command.Dir = folder
	command.Env = append(os.Environ(), "PATH="+filepath.Dir(s.Path)+string(os.PathListSeparator)+os.Getenv("PATH"))
	output, err := command.CombinedOutput()
	save(logPath, string(output))
	return append(outcome.FindAllString(string(output), -1), fmt.Sprint("error: ", err))
}

func (s *session) packages(suite string, rewrite rewriter) {
	must(0, os.RemoveAll(s.work(suite)))
	must(0, os.MkdirAll(s.work(suite), 0o750))
	must(0, os.Symlink(checkout("node_modules"), s.work(suite, "node_modules")))
	for _, l := range libraries {
		if isChosen(l.name) {
			s.tryLibrary(l, s.work(suite, l.name), rewrite)
		}
	}
}

func (s *session) tryLibrary(l library, folder string, rewrite rewriter) {
	baseline := s.work("originals", l.name+".txt")
	must(0, os.CopyFS(folder, os.DirFS(checkout(l.folder))))
	if l.folder == "lodash" { // its suite reads an older lodash from there
		must(0, os.Symlink(checkout("node_modules"), filepath.Join(folder, "node_modules")))
	}
	if _, err := os.Stat(baseline); err != nil {
		save(baseline, strings.Join(s.runSuite(l, folder, baseline+".log"), "\x00"))
	}
	for _, name := range expand(folder, l.files) {
		path := filepath.Join(folder, name)
		text, err := rewrite(s, read(path), l.form)
		if err != nil {
			s.target(false, "%s: %v", path, err)
			return
		}
		save(path, text)
	}
	want, got := strings.Split(read(baseline), "\x00"), s.runSuite(l, folder, folder+".log")
	totals := slices.DeleteFunc(slices.Clone(got[:len(got)-1]), func(line string) bool { return strings.Contains(line, "not ok") })
	s.target(len(totals) > 0 && slices.Equal(got, want), "%s: %s", l.name, strings.Join(totals, "; "))
	if !slices.Equal(got, want) {
		fmt.Printf("        compare %s.log with %s.log\n", folder, baseline)
	}
}
