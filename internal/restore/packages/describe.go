package packages

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/base/lazy"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/fingerprint"
	"github.com/jscls/jscls/internal/js/parse"
	"github.com/jscls/jscls/internal/js/scope"
)

// describer makes a release of a package's files.
type describer struct {
	*release
	// named has the units that another file could import, and wanted the names that each unit imports.
	named  map[string][]place
	wanted map[place][]string
}

// describe also returns the files that it could not read or parse.
func describe(p *installed) (r *release, unread []string) {
	d := describer{release: &release{Name: p.name, Version: p.version}, named: map[string][]place{}, wanted: map[place][]string{}}
	for _, source := range p.files {
		program, err := parseSource(source)
		if err != nil {
			unread = append(unread, source.Path)
			continue
		}
		d.addFile(strings.TrimPrefix(source.Path, p.folder+"/"), program)
	}
	paths := map[string]bool{}
	for _, f := range d.Files {
		paths[f.Path] = true
	}
	for _, f := range d.Files {
		for index, name := range f.Requires {
			if strings.HasPrefix(name, ".") {
				f.Requires[index] = "./" + resolve(path.Join(path.Dir(f.Path), name), func(name string) bool { return paths[name] })
			}
		}
	}
	for _, entry := range p.entries {
		if entry = resolve(entry, func(name string) bool { return paths[name] }); paths[entry] && !slices.Contains(d.Entries, entry) {
			d.Entries = append(d.Entries, entry)
		}
	}
	d.linkImports()
	return d.release, unread
}

func parseSource(source File) (*ast.Program, error) {
	data, err := source.Read()
	if err != nil {
		return nil, err
	}
	if strings.HasSuffix(source.Path, ".json") {
		return parse.Text("module.exports = "+strings.TrimPrefix(string(data), "\ufeff"), ast.CommonJS)
	}
	return parse.File(source.Path, data)
}

// resolve adds what Node lets a specifier leave out.
func resolve(name string, exists func(string) bool) string {
	for _, ending := range []string{"", ".js", ".json", "/index.js", ".cjs", ".mjs"} {
		if candidate := path.Clean(name + ending); exists(candidate) {
			return candidate
		}
	}
	return name
}

// fileDescriber makes the units of one file.
type fileDescriber struct {
	*describer
	file   *file
	index  int32
	reader *fingerprint.Reader
	scopes *scope.Analysis
	units  map[*fingerprint.Print]int32
	// declared has the unit of each variable that holds a function, a class or a constant.
	declared map[*ast.Variable]int32
}

type nameUse struct {
	in           *fingerprint.Print
	name, parent *ast.Node
}

// The helpers of TypeScript begin with two underscores; those of Babel and SWC with one, and then these words.
var helperName = lazy.Regexp(`^(__[a-z]|_(interop|getRequire|typeof|class|create|define|inherits|possible|assert|` +
	`[gs]etProto|wrapNative|construct|isNative|object|async|regenerator|array|iterable|nonIterable|unsupported|sliced|` +
	`to[A-Z]|extends|callSuper|ts_)|ownKeys$|asyncGeneratorStep$)`)

func (d *describer) addFile(name string, program *ast.Program) {
	f := &fileDescriber{
		describer: d, file: &file{Path: name, IsModule: program.Form == ast.Module}, index: int32(len(d.Files)),
		reader: fingerprint.NewReader(program), scopes: scope.Analyze(program.Main),
		units: map[*fingerprint.Print]int32{}, declared: map[*ast.Variable]int32{},
	}
	d.Files = append(d.Files, f.file)
	var uses []nameUse
	f.reader.OnName = func(in *fingerprint.Print, name, parent *ast.Node) { uses = append(uses, nameUse{in, name, parent}) }
	prints := f.reader.Read(program.Main.Body)
	f.reader.OnName = nil
	helpers := f.helperCode(program)
	for _, p := range prints {
		f.addUnit(p, helpers[p.Node])
	}
	f.addExports(program)
	for _, use := range uses {
		f.addUse(use)
	}
	f.addRequires(program)
	for index := range f.file.Units {
		u := &f.file.Units[index]
		u.Optional = slices.DeleteFunc(fingerprint.NewSet(u.Optional), u.Features.Has)
	}
}

// helperCode returns the functions in the declarations of a transpiler's helpers.
func (f *fileDescriber) helperCode(program *ast.Program) map[*ast.Node]bool {
	helpers := map[*ast.Node]bool{}
	program.Main.Walk(func(n *ast.Node) bool {
		v := cmp.Or(n.Target().Var(), n.Var())
		if v == nil || !n.Is(ast.Declare) && !n.Is(ast.DeclareFunction) || !helperName().MatchString(v.Name) {
			return true
		}
		ast.Walk(n, func(inner *ast.Node) bool {
			helpers[inner] = inner.Func() != nil
			return true
		})
		return false
	})
	return helpers
}

func (f *fileDescriber) addUnit(p *fingerprint.Print, isHelper bool) {
	at := place{f.index, int32(len(f.file.Units))}
	u := unit{Shape: p.Shape, Features: p.Features, Deep: shortDeep(p), IsHelper: isHelper}
	f.reader.Features(p, func(feature fingerprint.Feature) {
		if feature.IsLink && !strings.HasPrefix(feature.Text, ".") {
			u.Optional = append(u.Optional, feature.Digest)
		}
	})
	if f.units[p] = at.Unit; p.Variable != nil {
		u.Name, f.declared[p.Variable] = p.Variable.Name, at.Unit
	}
	if p.Parent != nil {
		parent := &f.file.Units[f.units[p.Parent]]
		if p.Shape&fingerprint.IsMethod == 0 {
			parent.Inlines = append(parent.Inlines, at)
		}
		if u.Name != "" { // to keep its name, a build writes that as a string
			parent.Optional = append(parent.Optional, f.reader.Digest(fingerprint.Text, u.Name))
		}
		if p.Shape&fingerprint.IsClass != 0 {
			f.allowStaticFields(p.Node, parent)
		}
		if p.Parent.Parent == nil && u.Name != "" {
			f.named[u.Name] = append(f.named[u.Name], at)
		}
	}
	f.file.Units = append(f.file.Units, u)
}

// allowStaticFields is for a build that lowers them, to statements after the class.
func (f *fileDescriber) allowStaticFields(class *ast.Node, parent *unit) {
	for _, member := range class.Members() {
		if member.Op == ast.Field && member.Has(ast.Static) {
			parent.Optional = append(parent.Optional, f.reader.Read(member)[0].Features...)
		}
	}
}

// addExports allows the keys that a bundler makes of an ES module's exports.
func (f *fileDescriber) addExports(program *ast.Program) {
	allow := func(name string) {
		f.file.Units[0].Optional = append(f.file.Units[0].Optional, f.reader.Digest(fingerprint.Text, name))
	}
	for _, b := range f.scopes.Bindings {
		if b.Node.Has(ast.Exported) {
			allow(b.Variable.Name)
			if at, hasUnit := f.unitOf(b); hasUnit && f.file.Units[at].IsConstant {
				f.named[b.Variable.Name] = append(f.named[b.Variable.Name], place{f.index, at})
			}
		}
	}
	for _, statement := range program.Main.Body.Statements() {
		for _, specifier := range statement.Specifiers() {
			allow(specifier.OldName().Text())
			allow(specifier.NewName().Text())
		}
		if value := statement.Value(); statement.Is(ast.ExportDefault) {
			at, isDeclared := f.declared[value.Var()]
			if b := f.scopes.Of(value.Var()); !isDeclared && b != nil {
				at, isDeclared = f.unitOf(b)
			}
			for p, index := range f.units {
				if p.Node == value {
					at, isDeclared = index, true
				}
			}
			if !isDeclared {
				at = f.addConstant(value)
			}
			f.named[defaultOf(f.file.Path)] = append(f.named[defaultOf(f.file.Path)], place{f.index, at})
		}
	}
}

// defaultOf is the name under which the default export of a file, or of a specifier, is noted.
func defaultOf(name string) string {
	return "default of " + strings.TrimSuffix(path.Base(name), path.Ext(name))
}

// unitOf returns the unit of a variable, and makes one if it holds a constant that could be put in its place.
func (f *fileDescriber) unitOf(b *scope.Binding) (index int32, hasUnit bool) {
	if index, hasUnit = f.declared[b.Variable]; hasUnit {
		return index, true
	}
	value := b.Value()
	isData := value.Is(ast.Object) || value.Is(ast.Array) || value.Is(ast.RegExp) || value.Is(ast.Template) || value.Is(ast.Binary)
	if value == nil || !isData && !value.Kind.IsLiteral() {
		return 0, false
	}
	f.declared[b.Variable] = f.addConstant(value)
	at := place{f.index, f.declared[b.Variable]}
	ast.Walk(value, func(n *ast.Node) bool {
		if inner := f.scopes.Of(n.Var()); n.Is(ast.Identifier) && inner != nil {
			if index, hasUnit := f.unitOf(inner); hasUnit {
				f.unit(at).Inlines = append(f.unit(at).Inlines, place{f.index, index})
			}
		}
		return n.Func() == nil
	})
	return at.Unit, true
}

func (f *fileDescriber) addConstant(value *ast.Node) int32 {
	u := unit{IsConstant: true, Features: f.reader.Read(value)[0].Features}
	ast.Walk(value, func(n *ast.Node) bool {
		if n.Is(ast.Number) { // it may become part of a string
			u.Optional = append(u.Optional, f.reader.Digest(fingerprint.Number, ast.NumberText(n.Num())))
		}
		return n.Func() == nil
	})
	f.file.Units = append(f.file.Units, u)
	return int32(len(f.file.Units) - 1)
}

func (f *fileDescriber) addUse(use nameUse) {
	b, at := f.scopes.Of(use.name.Var()), place{f.index, f.units[use.in]}
	if b.Keyword == scope.Imported {
		f.addImport(b, use, at)
		return
	}
	isOwnConstant := b.Scope != nil && (use.in.Node == nil || b.Scope.Function == use.in.Node.Func()) && b.Value().Func() == nil
	if isOwnConstant && !b.Value().Is(ast.Number) {
		return
	}
	if index, hasUnit := f.unitOf(b); hasUnit && index != at.Unit && !slices.Contains(f.unit(at).Inlines, place{f.index, index}) {
		f.unit(at).Inlines = append(f.unit(at).Inlines, place{f.index, index})
	}
	// A bundler may put the call where the variable stood.
	if value := b.Value(); value.Is(ast.Call) && value.Arg(0).Is(ast.String) && value.Callee().Var().String() == "require" {
		f.allowLink(at, value.Arg(0).Text())
	}
}

func (f *fileDescriber) addImport(b *scope.Binding, use nameUse, at place) {
	source := b.Node.Source().Text()
	f.allowLink(at, source)
	for _, specifier := range b.Node.Specifiers() {
		if name := specifier.OldName().Text(); specifier.NewName().IsVariable(b.Variable) {
			f.unit(at).Optional = append(f.unit(at).Optional, f.reader.Digest(fingerprint.Text, name))
			if name == "default" {
				name = defaultOf(source)
			}
			f.wanted[at] = append(f.wanted[at], cmp.Or(name, use.parent.Key().Text()))
		}
	}
}

func (f *fileDescriber) allowLink(at place, source string) {
	if u := f.unit(at); !strings.HasPrefix(source, ".") {
		name := f.reader.Digest(fingerprint.Text, strings.TrimPrefix(source, "node:"))
		u.Optional = append(u.Optional, name, f.reader.Digest(fingerprint.Global, "require"))
	}
}

func (f *fileDescriber) addRequires(program *ast.Program) {
	program.Main.Walk(func(n *ast.Node) bool {
		name := n.Source()
		if n.Is(ast.Call) && n.Callee().Is(ast.Identifier) && n.Callee().Var().Name == "require" {
			name = n.Arg(0)
		}
		if name.Is(ast.String) && !slices.Contains(f.file.Requires, name.Text()) {
			f.file.Requires = append(f.file.Requires, name.Text())
		}
		return true
	})
}

// linkImports goes by names alone, which at worst allows a little more than a minifier could inline.
func (d *describer) linkImports() {
	for at, names := range d.wanted {
		u := d.unit(at)
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			for _, other := range d.named[name] {
				if other.File != at.File && d.Files[other.File].IsModule {
					u.Inlines = append(u.Inlines, other)
				}
			}
		}
	}
}
