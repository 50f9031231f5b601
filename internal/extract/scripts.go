package extract

import (
	"bytes"
	"context"
	"path"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/program"
	"github.com/jscls/jscls/internal/view/report"
	"github.com/jscls/jscls/internal/workspace"
)

// A Script is a plain script of the app that was written in its restored form.
type Script struct {
	workspace.Ref
	Output string // its path in the folder
}

// RestoreScripts writes those of the app's own scripts that a build tool has made, restored. Finish copies the rest.
func (o *Output) RestoreScripts(ctx context.Context, reader *workspace.Reader) (restored []Script, err error) {
	var scripts []*other
	for i := range o.others {
		file := &o.others[i]
		isOwnScript := isScriptName(file.path) && !isInPackage(file.path) && !file.isLink() && !file.isFolder
		if isOwnScript && !o.isInPlace(*file) {
			scripts = append(scripts, file)
		}
	}
	type result struct {
		inlineMap []byte
		err       error
	}
	err = workspace.EachOf(ctx, scripts, func(file *other) int64 { return file.size }, func(ctx context.Context, file *other) result {
		text, err := file.content.Read()
		if err != nil {
			return result{} // copying it will tell why
		}
		return result{inlineMap(text), o.restoreScript(ctx, reader, file, text)}
	}, func(file *other, r result) error {
		if r.err != nil {
			o.note("%s is copied as it is, since it could not be restored: %v", file.path, r.err)
		} else if file.isWritten {
			restored = append(restored, Script{file.ref, file.path})
			o.restoredMaps = append(o.restoredMaps, scriptMap{file.path, r.inlineMap})
		}
		return nil
	})
	return restored, err
}

// HasSeveralPrograms reports whether the app has more than one cache or script of its own.
func (o *Output) HasSeveralPrograms() bool {
	count := len(o.plans)
	for _, file := range o.others {
		if isScriptName(file.path) && !isInPackage(file.path) {
			count++
		}
	}
	return count > 1
}

// A scriptMap is the source map that a script ended with.
type scriptMap struct {
	of   string
	text []byte
}

// isLoadedByNode reports whether a script is sure to be a module of Node. Any other may be a page's or a sandboxed
// preload script, which cannot require further files, and may share its top-level names with other scripts.
func (o *Output) isLoadedByNode(file *other) bool {
	for folder, m := range o.manifests {
		main := path.Join(folder, m.Main)
		if file.path == main || file.path == main+".js" || file.path == path.Join(main, "index.js") {
			return true
		}
	}
	return file.ref.Entry == "" && slices.Contains(o.Roots, file.source)
}

func (o *Output) restoreScript(ctx context.Context, reader *workspace.Reader, file *other, text []byte) error {
	name, isModule := file.path, o.isLoadedByNode(file)
	if path.Ext(name) == ".js" && o.inModules(name) && isModule {
		name += ".mjs"
	}
	script, err := reader.RestoreIfBuilt(ctx, name, text, isModule)
	if script == nil {
		return err
	}
	if isModule {
		parts := &Parts{output: o, entry: file.path, given: map[string]bool{}}
		if err := script.Split(parts, func(path string, part *ast.Program) error { return parts.Write(path, textOf(part)) }); err != nil {
			return err
		}
	}
	var shebang []byte
	if bytes.HasPrefix(text, []byte("#!")) {
		shebang = text[:bytes.IndexByte(text, '\n')+1]
	}
	err = o.writeScript(file.path, slices.Concat(shebang, textOf(script.Program)), file.mode(), nil)
	file.isWritten = err == nil
	return err
}

func textOf(tree *ast.Program) []byte {
	var text bytes.Buffer
	_ = report.Script(&text, &program.Program{Program: tree}, false) // a buffer takes all
	return text.Bytes()
}
