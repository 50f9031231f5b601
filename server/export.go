package server

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"github.com/jscls/jscls/internal/cache/container"
	"github.com/jscls/jscls/internal/view/listing"
)

// exportName is not app.js, which beside app.jsc would be its source or its loader.
func (l *linker) exportName() string {
	if l.ref.View == listing.JavaScriptView {
		return l.ref.title() + ".decompiled.js"
	}
	return l.ref.title() + "." + l.ref.View.String() + ".txt"
}

func (l *linker) export(ctx context.Context, rest arguments) (any, error) {
	var path string
	if err := rest.parse(1, &path); err != nil {
		return nil, err
	}
	if !filepath.IsAbs(path) {
		return nil, invalidParams("the path to export to must be absolute")
	}
	if err := l.requireReplaceable(path); err != nil {
		return nil, err
	}
	busyWith(ctx, "Exporting a V8 code cache")
	return l.heavily(ctx, func() (any, error) {
		in, out := io.Pipe()
		defer func() { _ = in.Close() }()
		go func() {
			var err error
			defer func() { _ = out.CloseWithError(err) }()
			defer l.recovering("export", &err)
			buffered := bufio.NewWriterSize(out, 1<<16)
			err = errors.Join(l.Doc.Write(ctx, l.ref.View, buffered), buffered.Flush())
		}()
		return nil, atomic.WriteFile(path, in)
	})
}

func (l *linker) requireReplaceable(path string) error {
	target, err := os.Stat(path)
	if err != nil {
		return nil //nolint:nilerr // nothing is there to lose, and writing says what else is wrong
	}
	own, _ := os.Stat(l.ref.Path)
	if file, _ := container.Find(path); file != nil || os.SameFile(target, own) {
		return fmt.Errorf("%s holds a V8 code cache, which an export would destroy: choose another name", path)
	}
	if !target.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", path)
	}
	return nil
}
