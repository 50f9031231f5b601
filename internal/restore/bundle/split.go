package bundle

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
)

// Places hands out the paths of a folder's files. They count from its top.
type Places interface {
	// Entry is where the program itself is written.
	Entry() string
	// Reserve and ReserveFolder return a safe path that is free, as near to a hostile name as can be.
	Reserve(name string) string
	ReserveFolder(name string) string
	// InModules reports whether a .js file there would be loaded as an ES module.
	InModules(name string) bool
	// Specifier returns what one file has to require to get another.
	Specifier(from, to string) string
}

// File is one file of a source tree. Its variables may clash until they are named again.
type File struct {
	Path string
	*ast.Program

	module     *Module
	isWrapped  bool // it is a whole module, and not a run of hoisted statements
	statements []*ast.Node
	order      int
	// A run is required by the statement place, in the file home. before are the runs that it has to load first.
	home   *File
	place  *ast.Node
	before []*File
	// exported has the variables that other files use.
	exported []*ast.Variable
}

// splitter makes the files of one bundle.
type splitter struct {
	*Bundle
	program *ast.Program
	places  Places
	files   []*File
	folders map[string]string // of the packages
	copies  map[string]int    // how many files each path is wanted for

	owners   map[*ast.Node]*Module
	writers  map[*ast.Variable][]write
	fileOf   map[*item]*File
	loads    map[*ast.Variable]*File     // by a module's Loader
	declarer map[*ast.Variable]*File     // for a variable that has left its scope's file
	copyable map[*ast.Variable]*ast.Node // its declaration
	holders  map[*ast.Variable]*File     // the file that has that declaration
	runsOf   map[*File][]*File           // by the file that they left
	keys     map[*ast.Variable]string    // by which it is exported
	unused   map[*ast.Node]bool          // declarations that go if their file no longer uses them
}

// write is an item that assigns to a variable, perhaps in a function and so at any time.
type write struct {
	by     *item
	isLate bool
}

// Split takes the modules out of a restored program, and returns their files. The program is then the entry of
// a tree that runs as it did, and the bundle no longer describes it. What cannot be shown to be safe to move
// stays where it is.
func (b *Bundle) Split(program *ast.Program, places Places) []*File {
	if b == nil || program.Form != ast.CommonJS || len(program.Main.Params) < len(ast.WrapperParameters) {
		return nil
	}
	s := &splitter{
		Bundle: b, program: program, places: places, folders: map[string]string{}, copies: map[string]int{},
		owners: map[*ast.Node]*Module{}, writers: map[*ast.Variable][]write{}, fileOf: map[*item]*File{},
		loads: map[*ast.Variable]*File{}, declarer: map[*ast.Variable]*File{}, copyable: map[*ast.Variable]*ast.Node{},
		keys: map[*ast.Variable]string{}, unused: map[*ast.Node]bool{}, holders: map[*ast.Variable]*File{},
		runsOf: map[*File][]*File{},
	}
	for _, m := range b.Modules {
		for _, statement := range m.Statements {
			s.owners[statement] = m
		}
	}
	entry := &File{Path: places.Entry(), Program: program}
	for _, body := range b.spine {
		s.splitScope(body, b.Modules[0], entry)
	}
	s.link(entry)
	return s.files
}

func (s *splitter) splitScope(in *ast.Function, home *Module, container *File) {
	isForeign := func(statement *ast.Node) bool { return s.headings[statement] }
	if !slices.ContainsFunc(in.Body.Statements(), isForeign) {
		return
	}
	p := s.newPlan(in, home, container)
	if !p.solve(p.pin) {
		return
	}
	var wrapped []*File
	for _, it := range p.items {
		if it.isLazy {
			file := s.newFile(it.module, home)
			file.isWrapped, s.loads[it.module.Loader], s.fileOf[it], wrapped = true, file, file, append(wrapped, file)
		} else if it.isCopyable {
			s.copyable[it.declares[0]], s.holders[it.declares[0]] = it.node, container
		}
	}
	for _, run := range p.runs() {
		file := s.newFile(moduleOf(run), home)
		file.home, s.runsOf[container] = container, append(s.runsOf[container], file)
		for _, it := range run {
			file.statements, s.fileOf[it] = append(file.statements, it.node), file
			for _, v := range it.declares {
				s.declarer[v], s.holders[v], s.keys[v] = file, file, v.Name
			}
		}
	}
	in.Body.SetStatements(s.remainder(p))
	for _, file := range wrapped {
		s.splitScope(file.module.In, file.module, file)
	}
}

// pin makes a module's definition a statement like any other.
func (p *plan) pin(it *item) {
	it.isLazy = false
	for _, other := range p.items {
		if other.node.Is(ast.DeclareFunction) && other.node.Var() == it.node.Value().Callee().Var() {
			it.use(other)
		}
	}
}

// remainder returns the statements that stay, with a place for each run that leaves.
func (s *splitter) remainder(p *plan) (list []*ast.Node) {
	var series []*File
	endSeries := func() {
		// The last of a package's runs is mostly its entry. It loads the others, so that the app needs one line.
		if last := len(series) - 1; last >= 0 {
			series[last].before = series[:last]
			series[last].place = ast.Make(ast.Block)
			for _, file := range series[:last] {
				file.place = series[last].place
			}
			list, series = append(list, series[last].place), nil
		}
	}
	for _, it := range p.items {
		switch file := s.fileOf[it]; {
		case it.isLazy:
		case file == nil:
			endSeries()
			list = append(list, it.node)
			isHelper := it.node.Is(ast.DeclareFunction) && s.owners[it.node] == nil
			s.unused[it.node] = isHelper || it.isCopyable && len(it.users) > 0 && isBuiltIn(it.node.Value().Arg(0).Text())
		case !slices.Contains(series[max(len(series)-1, 0):], file):
			if file.module.Package == nil || len(series) > 0 && series[0].module.Package == nil {
				endSeries()
			}
			series = append(series, file)
		}
	}
	endSeries()
	return list
}

// newFile makes a file for a module, or for what other files need of their scope's own statements.
func (s *splitter) newFile(m, home *Module) *File {
	name := m.Path
	if m == home {
		name = path.Join(path.Dir(name), "shared.js")
	}
	switch extension := path.Ext(name); extension {
	case ".js", ".cjs", ".mjs", ".ts", ".cts", ".mts", ".jsx", ".tsx":
		name = strings.TrimSuffix(name, extension)
	}
	if folder, _, rest := SplitPackagePath(name); strings.HasPrefix(folder, modulesFolder) {
		name = s.packageFolder(folder) + "/" + rest
	} else {
		name = path.Join(path.Dir(s.places.Entry()), name)
	}
	extension := ".js"
	if s.places.InModules(name + extension) {
		extension = ".cjs"
	}
	strict := m.In.Strict
	if s.copies[name]++; s.copies[name] > 1 {
		name = fmt.Sprint(name, ".part", s.copies[name])
	}
	file := &File{Path: s.places.Reserve(name + extension), module: m, order: len(s.files), Program: &ast.Program{
		Form: ast.CommonJS, Source: s.program.Source,
		Main: &ast.Function{Index: m.In.Index, Strict: strict, UseStrict: strict},
	}}
	s.files = append(s.files, file)
	return file
}

func (s *splitter) packageFolder(folder string) string {
	if s.folders[folder] == "" {
		wanted := folder
		if outer, _, _ := SplitPackagePath(folder[:strings.LastIndex(folder, modulesFolder)]); outer != "" {
			wanted = s.packageFolder(outer) + folder[len(outer):]
		}
		s.folders[folder] = s.places.ReserveFolder(wanted)
	}
	return s.folders[folder]
}

// outer returns what Node's wrapper gives the bundle.
func (s *splitter) outer(name string) *ast.Variable {
	return parameter(s.program.Main, slices.Index(ast.WrapperParameters, name))
}

// externalName returns the name in `require("name")`.
func (s *splitter) externalName(n *ast.Node) *ast.Node {
	if n.Is(ast.Call) && len(n.Args()) == 1 && n.Arg(0).Is(ast.String) && n.Callee().IsVariable(s.outer("require")) {
		return n.Arg(0)
	}
	return nil
}

// isReachable reports whether a file that leaves container can use a variable from outside its scope.
func (s *splitter) isReachable(v *ast.Variable, container *File) bool {
	if v == s.outer("require") || v == s.outer("__dirname") || v == s.outer("__filename") {
		return len(s.writers[v]) == 0
	}
	return v.Global || s.loads[v] != nil || s.copyable[v] != nil || s.declarer[v] != nil && s.declarer[v] != container
}

// isStable reports whether a variable keeps its value once the items that may write it have run.
func (s *splitter) isStable(v *ast.Variable, mayWrite func(*item) bool) bool {
	return !slices.ContainsFunc(s.writers[v], func(w write) bool { return w.isLate || !mayWrite(w.by) })
}

var builtIns = strings.Fields(`assert async_hooks buffer child_process cluster console constants crypto dgram
	diagnostics_channel dns domain electron events fs http http2 https inspector module net os path perf_hooks process
	punycode querystring readline repl stream string_decoder timers tls tty url util v8 vm worker_threads zlib`)

// isBuiltIn reports whether Node or Electron has a module of that name.
func isBuiltIn(name string) bool {
	name, _, _ = strings.Cut(name, "/")
	return strings.HasPrefix(name, "node:") || slices.Contains(builtIns, name)
}
