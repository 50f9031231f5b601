package modules

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/jscls/jscls/internal/js/ast"
)

// Ask puts a question to the analysis of each group of the app's files that require each other, and then likewise to
// each installed package. Files that do not are other programs, or run in other processes. It works on all cores, and
// gives the answers in order, with all that could not be read.
func Ask[T any](ctx context.Context, app *App, ask func(*Analysis) (T, error)) (answers []T, unread []Unread, err error) {
	groups := app.groups()
	answers = make([]T, len(groups))
	gaps := make([][]Unread, len(groups))
	data := map[string]bool{}
	for _, f := range app.Data {
		data[strings.TrimSuffix(f.fullPath(), path.Ext(f.Name))] = true
	}
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, group := range groups {
		workers.Go(func() (err error) {
			// A fault of ours must not end a server.
			defer func() {
				if fault := recover(); fault != nil {
					gaps[i] = []Unread{{PlaceOfFile(group[0].File), fmt.Sprint("its analysis failed, which is a fault of jscls: ", fault), true}}
				}
			}()
			analysis, err := Analyse(ctx, group...)
			if err == nil {
				analysis.Electron, gaps[i] = app.Electron, analysis.gaps(data)
				answers[i], err = ask(analysis)
			}
			return err
		})
	}
	if err = workers.Wait(); err != nil {
		return nil, nil, err
	}
	unread = slices.Concat(app.Unread, slices.Concat(gaps...))
	for _, read := range app.Installed {
		installed, err := read(ctx)
		if err != nil {
			return nil, nil, err
		}
		installed.Electron = app.Electron
		more, moreUnread, err := Ask(ctx, installed, ask)
		if err != nil {
			return nil, nil, err
		}
		answers, unread = append(answers, more...), append(unread, moreUnread...)
	}
	return answers, unread, nil
}

// groups joins a file to each that one of its strings names as a relative path.
func (app *App) groups() (groups [][]*Code) {
	if len(app.Code) == 1 {
		return [][]*Code{app.Code}
	}
	byPath, byFolder, leaders := map[string]int{}, map[string][]int{}, make([]int, len(app.Code))
	for i, c := range app.Code {
		folder := path.Dir(c.fullPath())
		byPath[c.fullPath()], byFolder[folder], leaders[i] = i, append(byFolder[folder], i), i
	}
	leader := func(i int) int {
		for ; leaders[i] != i; i = leaders[i] {
			leaders[i] = leaders[leaders[i]]
		}
		return i
	}
	for i, c := range app.Code {
		c.Program.Main.Walk(func(n *ast.Node) bool {
			if !n.Is(ast.String) || !IsRelative(n.Text()) {
				return true
			}
			if j, isThere := resolve(byPath, c.File, n.Text()); isThere {
				leaders[leader(j)] = leader(i)
			}
			// The rest of the path may be computed.
			if folder := c.beside(n.Text()); strings.HasSuffix(n.Text(), "/") && len(byFolder[folder]) > 0 {
				for _, j := range byFolder[folder] {
					leaders[leader(j)] = leader(i)
				}
				byFolder[folder] = byFolder[folder][:1]
			}
			return true
		})
	}
	places := map[int]int{}
	for i, c := range app.Code {
		if _, isKnown := places[leader(i)]; !isKnown {
			places[leader(i)], groups = len(groups), append(groups, nil)
		}
		groups[places[leader(i)]] = append(groups[places[leader(i)]], c)
	}
	return groups
}

// IsRelative reports whether a specifier names a file of the app, and not a package.
func IsRelative(specifier string) bool {
	first, _, _ := strings.Cut(specifier, "/")
	return first == "." || first == ".."
}

// fullPath treats a container as a folder, as Electron does.
func (f *File) fullPath() string {
	return path.Join(filepath.ToSlash(f.Path), strings.ReplaceAll(f.Entry, `\`, "/"))
}

func (f *File) beside(specifier string) string { return path.Join(path.Dir(f.fullPath()), specifier) }

// resolve tries the files that Node would for a relative specifier, and the cache that may stand in for a script.
func resolve[T any](byPath map[string]T, from *File, specifier string) (found T, isThere bool) {
	name := from.beside(specifier)
	stem := name
	if extension := path.Ext(name); extension == ".js" || extension == ".cjs" || extension == ".mjs" {
		stem = strings.TrimSuffix(name, extension)
	}
	names := []string{name}
	for _, base := range []string{stem, name + "/index"} {
		for _, extension := range []string{".js", ".jsc", ".JSC", ".cjsc", ".cjs", ".mjs"} {
			names = append(names, base+extension)
		}
	}
	for _, name := range names {
		if found, isThere = byPath[name]; isThere && name != from.fullPath() {
			return found, true
		}
	}
	return found, false
}
