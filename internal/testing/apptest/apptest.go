// Package apptest makes the files of an app from texts and caches, for tests.
package apptest

import (
	"testing"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/program"
	"github.com/jscls/jscls/internal/restore"
	"github.com/jscls/jscls/internal/restore/packages"
	"github.com/jscls/jscls/internal/testing/nodetest"
)

// Script parses and restores a text, as a file of an app.
func Script(t testing.TB, name, source string) *modules.Code {
	t.Helper()
	script, err := program.Parse(name, []byte(source))
	if err == nil {
		err = script.Restore(t.Context(), program.Options{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return &modules.Code{File: &modules.File{Path: name, Name: name, IsScript: true}, Program: script}
}

// Cache decompiles and restores a cache, as a file of an app.
func Cache(t testing.TB, name string, data []byte, references ...*packages.Source) *modules.Code {
	t.Helper()
	c, err := load.FromBytes(t.Context(), data, load.Request{Path: name, Runtime: nodetest.Path(t)})
	if err != nil {
		t.Fatal(err)
	}
	restored, err := program.DecompileAndRestore(t.Context(), heap.Of(c.Cache), program.Options{Restore: restore.Options{References: references}})
	if err != nil {
		t.Fatal(err)
	}
	return &modules.Code{File: &modules.File{Path: name, Name: name}, Program: restored, Cache: c}
}
