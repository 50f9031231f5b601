package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/testing/roundtrip"
)

func init() { suites["paths"] = (*session).comparePaths }

// comparePaths takes every file of the installed packages, most of which no suite runs.
func (s *session) comparePaths() {
	must(0, os.RemoveAll(s.work("paths")))
	var total roundtrip.PathCounts
	files, differing, kinds, faults := 0, 0, failures{}, failures{}
	root := checkout("node_modules")
	for k, path := range javaScriptIn(root) {
		source, form := read(path), roundtrip.CommonJS
		if _, err := s.Compile(source, form); err != nil {
			form = roundtrip.Module
		}
		if _, err := s.Compile(source, form); err != nil || k%*sample != 0 {
			continue
		}
		files++
		saved := s.work("paths", must(filepath.Rel(root, path)))
		result, again, err := s.ThereAndBack(source, form)
		if err != nil {
			faults.add(err.Error(), path, len(source))
			continue
		}
		counts, mismatches := roundtrip.ComparePaths(result.Heap, again)
		total = roundtrip.PathCounts{Functions: total.Functions + counts.Functions, Instructions: total.Instructions + counts.Instructions, Reached: total.Reached + counts.Reached}
		differing += len(mismatches)
		s.saveMismatches(result, mismatches, source, form, saved, kinds)
	}
	faults.print()
	s.target(len(faults) == 0, "%d files decompile with no function given up, and parse", files)
	kinds.print()
	fmt.Printf("%d of %d functions have the same effects, on paths through %.0f%% of the instructions\n",
		total.Functions-differing, total.Functions, percent(total.Reached, total.Instructions))
}

// javaScriptIn leaves out the files over 2 MB, which are the copies of TypeScript.
func javaScriptIn(folder string) (paths []string) {
	must(0, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		isSource := slices.Contains([]string{".js", ".cjs", ".mjs"}, strings.ToLower(filepath.Ext(path)))
		if err == nil && isSource && entry.Type().IsRegular() && must(entry.Info()).Size() < 2e6 && isChosen(path) {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}
