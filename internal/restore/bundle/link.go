package bundle

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/match"
)

// linker makes one file get from the others what it used to see in the bundle's scope.
type linker struct {
	*splitter
	file    *File
	isEntry bool
	// own has the file's `require` and its like, by name.
	own map[string]*ast.Variable
	// names are the stable variables that it takes from each run, and objects hold the exports of those with others.
	names   map[*File][]*ast.Variable
	objects map[*File]*ast.Variable
	// preamble has the declarations that it needs first, by their variables.
	preamble []*ast.Node
	seen     map[*ast.Variable]bool
	standIns map[*ast.Variable]*ast.Variable
}

func (s *splitter) link(entry *File) {
	var linkers []*linker
	for _, file := range append([]*File{entry}, s.files...) {
		l := &linker{
			splitter: s, file: file, isEntry: file == entry, own: map[string]*ast.Variable{}, names: map[*File][]*ast.Variable{},
			objects: map[*File]*ast.Variable{}, seen: map[*ast.Variable]bool{}, standIns: map[*ast.Variable]*ast.Variable{},
		}
		l.begin()
		l.dropUnused()
		file.Main.Body = ast.Rewrite(file.Main.Body, ast.Place{In: file.Main}, l.rewrite)
		l.addImports()
		linkers = append(linkers, l)
	}
	for _, l := range linkers {
		l.addExports()
	}
}

func (l *linker) begin() {
	main, m := l.file.Main, l.file.module
	for _, name := range ast.WrapperParameters {
		if l.own[name] = l.outer(name); !l.isEntry {
			l.own[name] = &ast.Variable{Name: name, Source: ast.FromCache, Fixed: true}
			main.Params = append(main.Params, ast.NewIdentifier(l.own[name]))
		}
	}
	switch {
	case l.isEntry:
		return
	case l.file.isWrapped:
		main.Body = m.In.Body
		for index, name := range []string{"exports", "module"} {
			if v := parameter(m.In, index); v != nil && v.Fixed && v.Name != name { // an eval may name it
				l.preamble = append(l.preamble, declare(ast.Var, v, ast.NewIdentifier(l.own[name])))
			} else if v != nil {
				l.standIns[v] = l.own[name]
			}
		}
	default:
		main.Body = ast.Make(ast.Block, l.file.statements...)
	}
	if m.PathSource == FromReference {
		l.file.Header = []*ast.Node{ast.NewComment("The path of this file is inferred, from the package that it matches.")}
	}
}

func (l *linker) dropUnused() {
	scopes := []*ast.Function{l.file.Main}
	if l.isEntry {
		scopes = l.spine
	}
	for _, in := range slices.Backward(scopes) {
		if list := in.Body.Statements(); slices.ContainsFunc(list, func(statement *ast.Node) bool { return l.unused[statement] }) {
			in.Body.SetStatements(withoutUnused(list, func(_ *ast.Variable, statement *ast.Node) bool { return l.unused[statement] }))
		}
	}
}

func (l *linker) require(name string) *ast.Node {
	return ast.NewCall(ast.NewIdentifier(l.own["require"]), ast.NewString(name))
}

func (l *linker) requireFile(other *File) *ast.Node {
	// Only from the top is it certain that no nearer node_modules comes first.
	bare, isPackage := strings.CutPrefix(other.Path, modulesFolder)
	if isPackage && !strings.Contains(l.file.Path, "/") && !isBuiltIn(bare) && !strings.Contains(bare, modulesFolder) {
		return l.require(bare)
	}
	return l.require(l.places.Specifier(l.file.Path, other.Path))
}

func (l *linker) rewrite(n *ast.Node, at ast.Place) *ast.Node {
	if !n.Is(ast.Identifier) {
		if loaded := l.loads[n.Callee().Var()]; loaded != nil && n.Is(ast.Call) && len(n.Args()) == 0 {
			return l.requireFile(loaded).From(n)
		}
		return n
	}
	v := n.Var()
	switch {
	case l.standIns[v] != nil:
		n.SetVar(l.standIns[v])
	case l.loads[v] != nil:
		if at.Part != ast.CalleePart || !at.Parent.Is(ast.Call) || len(at.Parent.Args()) > 0 {
			return arrow(l.requireFile(l.loads[v]).From(n), l.file.Main)
		}
	case !l.isEntry && (v == l.outer("require") || v == l.outer("__dirname") || v == l.outer("__filename")):
		n.SetVar(l.rebased(v, at))
	case l.copyable[v] != nil && !l.declares(v):
		if !l.seen[v] {
			l.seen[v] = true
			value := ast.NewCall(use(l.outer("require"), n), ast.Clone(l.copyable[v].Value().Arg(0)))
			copied := ast.Rewrite(declare(ast.Const, v, value), ast.Place{}, l.rewrite)
			l.preamble = append(l.preamble, copied)
		}
	case l.declarer[v] != nil && l.declarer[v] != l.file:
		return l.imported(n, at)
	}
	return n
}

// declares reports whether the file has the declaration of a copyable variable.
func (l *linker) declares(v *ast.Variable) bool { return l.holders[v] == l.file }

var (
	entryFile    = match.Expression("$require.resolve($entry)")
	entryFolder  = match.Expression(`$require("path").dirname($require.resolve($entry))`)
	entryRequire = match.Expression(`$require("module").createRequire($require.resolve($entry))`)
)

// rebased returns what stands for the bundle's `require`, `__dirname` or `__filename`, which are of the entry's place.
func (l *linker) rebased(v *ast.Variable, at ast.Place) *ast.Variable {
	name, pattern := "bundleFile", entryFile
	switch isBeside := path.Dir(l.file.Path) == path.Dir(l.places.Entry()); {
	case v == l.outer("require") && (isBeside || l.resolvesAlike(at)):
		return l.own["require"]
	case v == l.outer("require"):
		name, pattern = "requireFromBundle", entryRequire
	case v == l.outer("__dirname") && isBeside:
		return l.own["__dirname"]
	case v == l.outer("__dirname"):
		name, pattern = "bundleFolder", entryFolder
	}
	if l.own[name] == nil {
		l.own[name] = &ast.Variable{Name: name, Reason: "it stands for what the bundle's file had"}
		entry := ast.NewString(l.places.Specifier(l.file.Path, l.places.Entry()))
		holes := new(match.Captures).Set("require", ast.NewIdentifier(l.own["require"])).Set("entry", entry)
		l.preamble = append(l.preamble, declare(ast.Const, l.own[name], pattern.Build(holes, entry)))
	}
	return l.own[name]
}

// resolvesAlike reports whether a use of `require` means the same in this file as in the entry.
func (l *linker) resolvesAlike(at ast.Place) bool {
	if at.Part != ast.CalleePart {
		return at.Parent.IsOp(ast.Unary, ast.TypeOf) || at.Parent.HasKey("main") || at.Parent.HasKey("cache")
	}
	name, folder := at.Parent.Arg(0), path.Dir(l.places.Entry())
	isBelowEntry := folder == "." || strings.HasPrefix(l.file.Path, folder+"/")
	return name.Is(ast.String) && (isBuiltIn(name.Text()) || isBelowEntry && !strings.HasPrefix(name.Text(), "."))
}

func (s *splitter) isStableExport(v *ast.Variable) bool {
	return s.isStable(v, func(writer *item) bool { return s.fileOf[writer] == s.declarer[v] })
}

// imported returns what stands for a variable of another file. One that can change is read from its exports each time.
func (l *linker) imported(n *ast.Node, at ast.Place) *ast.Node {
	v, from := n.Var(), l.declarer[n.Var()]
	isStable := l.isStableExport(v)
	if !l.seen[v] {
		if l.seen[v] = true; !slices.Contains(from.exported, v) {
			from.exported = append(from.exported, v)
		}
		if isStable {
			l.names[from] = append(l.names[from], v)
		}
	}
	if isStable {
		return n
	}
	if l.objects[from] == nil {
		name := strings.TrimPrefix(loaderName(from.Path), "require")
		l.objects[from] = &ast.Variable{Name: "from" + name, Reason: "the path of the file that it stands for"}
	}
	return withoutReceiver(ast.NewMember(use(l.objects[from], n), l.keys[v]), at)
}

func (l *linker) importsOf(from *File, isLoadNeeded bool) (list []*ast.Node) {
	if object := l.objects[from]; object != nil {
		list = append(list, declare(ast.Const, object, l.requireFile(from)))
	}
	if names := l.names[from]; len(names) > 0 {
		pattern := ast.Make(ast.ObjectPattern)
		for _, v := range names {
			pattern.Append(property(l.keys[v], ast.NewIdentifier(v)))
		}
		list = append(list, ast.Operation(ast.Declare, ast.Const, pattern, l.requireFile(from)))
	}
	if len(list) == 0 && isLoadNeeded {
		list = append(list, ast.NewStatement(l.requireFile(from)))
	}
	return list
}

// addImports requires the runs that left this file where they stood, and all others first.
func (l *linker) addImports() {
	needed := slices.Concat(slices.Collect(maps.Keys(l.names)), slices.Collect(maps.Keys(l.objects)), l.file.before)
	slices.SortFunc(needed, func(x, y *File) int { return x.order - y.order })
	for _, from := range slices.Compact(needed) {
		if from.home != l.file {
			l.preamble = append(l.preamble, l.importsOf(from, true)...)
		}
	}
	fills := map[*ast.Node][]*ast.Node{}
	for _, from := range slices.Backward(l.runsOf[l.file]) {
		fills[from.place] = append(fills[from.place], l.importsOf(from, fills[from.place] == nil)...)
	}
	if len(fills) > 0 {
		l.file.Main.RewriteStatements(func(list []*ast.Node, _ ast.Place) (filled []*ast.Node) {
			for _, statement := range list {
				if fill := fills[statement]; fill != nil {
					filled = append(filled, fill...)
				} else {
					filled = append(filled, statement)
				}
			}
			return filled
		})
	}
	l.file.Main.Body.SetStatements(append(l.preamble, l.file.Main.Body.Statements()...))
}

func (l *linker) addExports() {
	if len(l.file.exported) == 0 {
		return
	}
	object := ast.Make(ast.Object)
	for _, v := range l.file.exported {
		if l.isStableExport(v) {
			object.Append(property(l.keys[v], ast.NewIdentifier(v)))
			continue
		}
		object.Append(l.accessor(ast.Get, v, ast.Make(ast.Return, ast.NewIdentifier(v))))
		if slices.ContainsFunc(l.writers[v], func(w write) bool { return l.fileOf[w.by] != l.file }) {
			value := &ast.Variable{Name: fmt.Sprint("new_", v.Name)}
			setter := l.accessor(ast.Set, v, ast.NewStatement(ast.Make(ast.Assign, ast.NewIdentifier(v), ast.NewIdentifier(value))))
			setter.Value().Func().Params = []*ast.Node{ast.NewIdentifier(value)}
			object.Append(setter)
		}
	}
	target := ast.NewMember(ast.NewIdentifier(l.own["module"]), "exports")
	l.file.Main.Body.Append(ast.NewStatement(ast.Make(ast.Assign, target, object)))
}

func (l *linker) accessor(op ast.Op, v *ast.Variable, statement *ast.Node) *ast.Node {
	main := l.file.Main
	f := &ast.Function{Index: main.Index, Parent: main, Strict: main.Strict, Body: ast.Make(ast.Block, statement)}
	return ast.Operation(ast.Property, op, ast.NewString(l.keys[v]), ast.NewClosure(f))
}
