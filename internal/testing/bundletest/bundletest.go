// Package bundletest takes real bundlers' output through the whole pipeline, and marks the result by its source map.
package bundletest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/extract"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/check"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/program"
	"github.com/jscls/jscls/internal/restore"
	"github.com/jscls/jscls/internal/restore/bundle"
	"github.com/jscls/jscls/internal/restore/packages"
	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/roundtrip"
	"github.com/jscls/jscls/internal/workspace"
)

// Entry is the file of a bundler's output that is compiled.
const Entry = "main.js"

// Restored is a bundle that was compiled and restored.
type Restored struct {
	*program.Program
	// Bundle is kept here, since writing the tree takes it from the program.
	Bundle *bundle.Bundle
	Heap   *heap.Heap
	// Tree has the files that WriteTree wrote, by their paths.
	Tree map[string]*ast.Program

	files builders.Files
	cache []byte
}

// Restore compiles the entry as bytenode does, and restores that.
func Restore(node *roundtrip.Node, files builders.Files, references ...*packages.Source) (*Restored, error) {
	ctx := context.Background()
	cache, err := node.Compile(files[Entry], roundtrip.CommonJS)
	if err != nil {
		return nil, err
	}
	loaded, err := node.Load(cache)
	if err != nil {
		return nil, err
	}
	h := heap.Of(loaded.Cache)
	js, err := program.DecompileAndRestore(ctx, h, program.Options{Restore: restore.Options{References: references}})
	if err != nil {
		return nil, err
	}
	return &Restored{Program: js, Bundle: js.Restored.Bundle, Heap: h, files: files, cache: cache}, check.Program(js.Program)
}

// Write writes the scripts of a bundler's output to a folder.
func Write(folder string, files builders.Files) error {
	for name, text := range files {
		if path := filepath.Join(folder, filepath.FromSlash(name)); !strings.HasSuffix(name, ".map") {
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(text), 0o600)); err != nil {
				return err
			}
		}
	}
	return nil
}

// WriteTree writes the app with its cache to one folder, and to another what `restore --output` makes of that.
func (r *Restored) WriteTree(app, folder string) error {
	shipped := builders.Files{Entry + "c": string(r.cache)}
	for name, text := range r.files {
		if name != Entry {
			shipped[name] = text
		}
	}
	if err := Write(app, shipped); err != nil {
		return err
	}
	found, err := workspace.Find(context.Background(), []string{app})
	if err != nil || len(found) != 1 {
		return errors.Join(fmt.Errorf("%s has %d caches", app, len(found)), err)
	}
	output, err := extract.Begin(extract.Request{Folder: folder, Roots: []string{app}, All: found, Caches: found})
	if err != nil {
		return err
	}
	parts := output.PartsOf(found[0])
	r.Tree = map[string]*ast.Program{parts.Entry(): r.Program.Program}
	err = r.Split(parts, func(path string, file *ast.Program) error {
		r.Tree[path] = file
		return parts.Write(path, printer.Print(file))
	})
	if err == nil {
		err = output.Write(found[0], false, printer.Print(r.Program.Program))
		output.Finish(func() {})
	}
	return errors.Join(err, output.Close())
}

// Run runs Node with nothing in NODE_PATH, so that a tree has to hold all that it requires. It returns what is printed.
func Run(arguments ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, "node", append([]string{"--no-warnings"}, arguments...)...)
	command.Env = append(os.Environ(), "NODE_PATH=")
	output, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%w\n%.2000s", err, output)
	}
	return string(output), nil
}

// Sources reads the files of an app from a folder that has src.
func Sources(folder string) (builders.Files, error) {
	files := builders.Files{}
	return files, fs.WalkDir(os.DirFS(folder), "src", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(os.DirFS(folder), path)
		files[path] = string(text)
		return err
	})
}
