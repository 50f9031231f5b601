package main

import (
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/testing/roundtrip"
)

func init() { suites["test262"] = (*session).test262 }

// record is what earlier runs learnt about a test.
type record struct {
	Source     [sha256.Size]byte
	Cache      []byte // nil if the original fails
	Assertions int
	// Passed is the last decompiled text that passed, which need not be run again.
	Passed [sha256.Size]byte
	Failed bool
}

var (
	frontMatter = regexp.MustCompile(`(?s)/\*---(.*?)---\*/`)
	listField   = regexp.MustCompile(`(?m)^\s*(flags|includes):\s*(?:\[(.*?)\]|((?:\n\s+- .*)+))`)
	negative    = regexp.MustCompile(`(?m)^\s*negative:\s+(\w+: \w+)\s+(\w+: \w+)`)
	listItem    = regexp.MustCompile(`[\w.][\w./-]*`)
)

// requestFor reads a test's front matter. A test that must fail to compile or link has no request.
func requestFor(root, name string) (request roundtrip.Request, runs bool) {
	path := filepath.Join(root, "test", "language", name)
	request = roundtrip.Request{Source: read(path), Form: roundtrip.Script, File: path, Harness: filepath.Join(root, "harness")}
	matter := frontMatter.FindString(request.Source)
	if fields := negative.FindStringSubmatch(matter); fields != nil {
		slices.Sort(fields[1:])
		if fields[1] != "phase: runtime" {
			return request, false
		}
		request.Throws = strings.TrimPrefix(fields[2], "type: ")
	}
	lists := map[string][]string{}
	for _, field := range listField.FindAllStringSubmatch(matter, -1) {
		lists[field[1]] = listItem.FindAllString(field[2]+field[3], -1)
	}
	has := func(flag string) bool { return slices.Contains(lists["flags"], flag) }
	if request.Async = has("async"); request.Async {
		request.Includes = []string{"doneprintHandle.js"}
	}
	if !has("raw") {
		request.Includes = slices.Concat([]string{"assert.js", "sta.js"}, request.Includes, lists["includes"])
	}
	if has("module") {
		request.Form = roundtrip.Module
	} else if has("onlyStrict") || *strict && !has("noStrict") && !has("raw") {
		request.Source = "\"use strict\";\n" + request.Source
	}
	return request, true
}

func testNames(root string) (names []string) {
	must(0, fs.WalkDir(os.DirFS(filepath.Join(root, "test", "language")), ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".js") && !strings.Contains(name, "_FIXTURE") && crc32.ChecksumIEEE([]byte(name))%uint32(*sample) == 0 {
			names = append(names, name)
		}
		return err
	}))
	chosen := regexp.MustCompile(*only)
	return slices.DeleteFunc(names, func(name string) bool { return !chosen.MatchString(name) })
}

type tally struct{ tests, passed, silent int }

func (s *session) test262() {
	root, suite := checkout("test262"), map[bool]string{false: "test262", true: "test262-strict"}[*strict]
	records := map[string]*record{}
	if file, err := os.Open(s.work(suite + ".gob")); err == nil {
		must(0, errors.Join(gob.NewDecoder(file).Decode(&records), file.Close()))
	}
	must(0, os.RemoveAll(s.work(suite)))
	var total tally
	var list strings.Builder
	folders, kinds := map[string]tally{}, failures{}
	for _, name := range testNames(root) {
		if *lastFailures && (records[name] == nil || !records[name].Failed) {
			continue
		}
		request, runs := requestFor(root, name)
		if !runs {
			continue
		}
		if records[name] == nil || records[name].Source != sha256.Sum256([]byte(request.Source)) {
			records[name] = s.recordOriginal(request)
		}
		r := records[name]
		if r.Cache == nil {
			continue
		}
		text, isSilent, err := s.tryTest(request, r)
		if r.Failed = err != nil; r.Failed {
			source, reason := request.Source[frontMatter.FindStringIndex(request.Source)[1]:], err.Error()
			if isSilent {
				reason = "WRONG: " + reason
			}
			save(s.work(suite, name), fmt.Sprintf("/* %s */\n%s\n// ---- decompiled ----\n%s", reason, source, text))
			kinds.add(reason, name, len(source))
			fmt.Fprintf(&list, "%s\t%s\n", name, strings.SplitN(reason, "\n", 2)[0])
		}
		folder := strings.Join(strings.Split(filepath.ToSlash(filepath.Dir(name))+"/", "/")[:2], "/")
		if !strings.HasPrefix(folder, "statements/") && !strings.HasPrefix(folder, "expressions/") {
			folder, _, _ = strings.Cut(folder, "/")
		}
		total, folders[folder] = total.with(r.Failed, isSilent), folders[folder].with(r.Failed, isSilent)
	}
	save(s.work(suite, "failures.txt"), list.String())
	file := must(os.Create(s.work(suite + ".gob")))
	must(0, errors.Join(gob.NewEncoder(file).Encode(records), file.Close()))

	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		if t := folders[folder]; t.passed < t.tests {
			fmt.Printf("%s %d/%d; ", folder, t.passed, t.tests)
		}
	}
	fmt.Printf("\nEach failure's source and text are in %s\n", s.work(suite))
	kinds.print()
	s.target(percent(total.passed, total.tests) >= 99, "%d of %d pass: %.2f%%", total.passed, total.tests, percent(total.passed, total.tests))
	s.target(percent(total.silent, total.tests) < 0.2, "%d fail with exit 0: %.2f%%", total.silent, percent(total.silent, total.tests))
}

func (t tally) with(failed, isSilent bool) tally {
	t.tests++
	if !failed {
		t.passed++
	} else if isSilent {
		t.silent++
	}
	return t
}

func (s *session) recordOriginal(request roundtrip.Request) *record {
	r := &record{Source: sha256.Sum256([]byte(request.Source))}
	var err error
	if r.Assertions, err = s.Test262(request); err == nil {
		r.Cache, _ = s.Compile(request.Source, request.Form)
	}
	return r
}

// tryTest also says whether the command would have exited with 0.
func (s *session) tryTest(request roundtrip.Request, r *record) (text string, isSilent bool, err error) {
	result, err := s.Decompile(r.Cache)
	if err != nil {
		return "", false, err
	}
	if err := result.GivenUp(); err != nil {
		return result.Text, false, err
	}
	digest := sha256.Sum256([]byte(result.Text))
	if digest == r.Passed {
		return result.Text, true, nil
	}
	request.Source = result.Text
	assertions, err := s.Test262(request)
	if err == nil && assertions != r.Assertions {
		err = fmt.Errorf("makes %d assertions instead of %d", assertions, r.Assertions)
	}
	if err == nil {
		r.Passed = digest
	}
	return result.Text, true, err
}
