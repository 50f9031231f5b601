package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// inputs is what every group of rows can measure with.
type inputs struct {
	node   string // the path of Node 24
	stem   string // of the two files below, as v8.js takes it
	cache  string // of TypeScript's compiler
	source string
}

var groups = map[string]func(inputs){}

// group registers rows under a name, from a file's init function.
func group(name string, measure func(inputs)) { groups[name] = measure }

// runGroups runs the named groups, or else all.
func runGroups(in inputs, names []string, writesPage bool) error {
	all := slices.Sorted(maps.Keys(groups))
	if len(names) == 0 {
		names = all
	}
	for _, name := range names {
		if groups[name] == nil {
			return fmt.Errorf("no group %q; there are %v", name, all)
		}
	}
	var unwritten error
	for _, name := range names {
		start, machine := time.Now(), conditions()
		tableRows.Reset()
		fmt.Printf("\n%s\n", name)
		groups[name](in)
		fmt.Printf("(%.0f s)\n", time.Since(start).Seconds())
		if writesPage {
			unwritten = errors.Join(unwritten, writeTable(name, machine))
		}
	}
	return unwritten
}
