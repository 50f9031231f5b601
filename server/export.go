package server

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/base/safefile"
	"github.com/jscls/jscls/internal/cache/container"
	"github.com/jscls/jscls/internal/program/notes"
	"github.com/jscls/jscls/internal/view/listing"
	"github.com/jscls/jscls/internal/workspace"
)

// exportName is not app.js, which beside app.jsc would be its source or its loader.
func (l *linker) exportName() string {
	switch l.ref.View {
	case listing.JavaScriptView:
		return l.ref.title() + ".decompiled.js"
	case listing.RestoredView:
		return l.ref.title() + ".restored.js"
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
		return nil, safefile.Write(path, func(w io.Writer) error { return l.Doc.Write(ctx, l.ref.View, w) })
	})
}

// requireReplaceable lets an export replace only plain text, and take no name under which a cache or notes belong.
func (l *linker) requireReplaceable(path string) error {
	refuse := func(reason string) error { return fmt.Errorf("%s %s: export under another name", path, reason) }
	behindLinks, _ := filepath.EvalSymlinks(path)
	for _, name := range []string{path, behindLinks} {
		switch extension := strings.ToLower(filepath.Ext(name)); {
		case extension == ".jsc", extension == ".cjsc", extension == ".asar", workspace.IsSamePath(name, l.ref.Path), l.tabs.showsFile(name):
			return refuse("is the name of a V8 code cache or an archive")
		case notes.IsNotesName(name):
			return refuse("is the name of a notes file")
		}
	}
	target, err := os.Stat(path)
	if err != nil {
		return nil //nolint:nilerr // nothing is there to lose, and writing says what else is wrong
	}
	if !target.Mode().IsRegular() {
		return refuse("is not a regular file")
	}
	if linked, _ := l.Doc.Source(); linked != nil {
		if source, _ := os.Stat(linked.Path); os.SameFile(target, source) {
			return refuse("is the source of this cache")
		}
	}
	if file, _ := container.Find(path); file != nil {
		return refuse("holds a V8 code cache")
	}
	if !beginsAsText(path) {
		return refuse("is not plain text, and may be a cache that cannot be read")
	}
	return nil
}

func beginsAsText(path string) bool {
	const enough = 4096
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	head, err := io.ReadAll(io.LimitReader(file, enough))
	isControl := func(b byte) bool { return b < '\t' || b > '\r' && b < ' ' }
	return err == nil && !slices.ContainsFunc(head, isControl)
}
