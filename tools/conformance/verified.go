package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift"
	"github.com/jscls/jscls/internal/names"
	"github.com/jscls/jscls/internal/testing/roundtrip"
	"github.com/jscls/jscls/internal/verify"
)

func init() {
	suites["verified"] = (*session).verifyLibraries
	suites["verified-modules"] = (*session).verifyModules
	suites["verified-caches"] = (*session).verifyCaches
}

// census counts the verdicts on the first form of each function, since a retry would hide a false alarm.
type census struct {
	byStatus map[verify.Status]int
	kinds    failures
}

func newCensus() *census { return &census{byStatus: map[verify.Status]int{}, kinds: failures{}} }

func (c *census) add(name string, cache *load.Cache) {
	ctx, h := context.Background(), heap.Of(cache.Cache)
	lifted := must(lift.Cache(ctx, h, lift.Options{}))
	names.Assign(lifted.Program, names.Decompiled)
	for index, verdict := range verify.Program(ctx, h, lifted.Program) {
		if f := lifted.Functions[index]; verdict.Status == verify.Absent && (f == nil || !isCompiled(cache, f)) {
			continue
		} else if verdict.Status == verify.Absent {
			verdict.Reason = f.Failure
		}
		if c.byStatus[verdict.Status]++; verdict.Status != verify.Verified {
			c.kinds.add(fmt.Sprint(verdict.Status, ": ", verdict.Reason), fmt.Sprint(name, " #", index), int(cache.CodeSize(index).Bytes))
		}
	}
}

func isCompiled(cache *load.Cache, f *ast.Function) bool { return cache.CodeSize(f.Index).Bytes > 0 }

func (c *census) report(s *session, what string) {
	total := 0
	for _, count := range c.byStatus {
		total += count
	}
	c.kinds.print()
	verified := c.byStatus[verify.Verified]
	s.target(percent(verified, total) >= 99.5 && c.byStatus[verify.Differs] == 0, "%s: %d of %d functions verified (%.2f%%), %d differ, %d given up",
		what, verified, total, percent(verified, total), c.byStatus[verify.Differs], c.byStatus[verify.Absent])
}

func (s *session) verifyLibraries() {
	c := newCensus()
	typescript := library{name: "typescript", folder: "node_modules/typescript", files: "lib/typescript.js", form: roundtrip.CommonJS}
	for _, l := range append(libraries, typescript) {
		if !isChosen(l.name) {
			continue
		}
		for _, name := range expand(checkout(l.folder), l.files) {
			path := filepath.Join(checkout(l.folder), name)
			c.add(path, must(s.Load(must(s.Compile(read(path), l.form)))))
		}
	}
	c.report(s, "the libraries and TypeScript")
}

func (s *session) verifyModules() {
	c := newCensus()
	for k, path := range javaScriptIn(checkout("node_modules")) {
		if k%*sample != 0 {
			continue
		}
		cache, err := s.Compile(read(path), roundtrip.CommonJS)
		if err != nil {
			cache, err = s.Compile(read(path), roundtrip.Module)
		}
		if err == nil {
			c.add(path, must(s.Load(cache)))
		}
	}
	c.report(s, "node_modules")
}

func (s *session) verifyCaches() {
	root, c := checkout("caches"), newCensus()
	must(0, fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".jsc") || !isChosen(name) {
			return err
		}
		if cache, err := load.Open(context.Background(), load.Request{Path: filepath.Join(root, name)}); err != nil {
			fmt.Println("left out:", err)
		} else {
			c.add(name, cache)
		}
		return nil
	}))
	c.report(s, "the caches")
}
