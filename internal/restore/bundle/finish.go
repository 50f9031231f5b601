package bundle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
)

// Finish lists the modules as the tree has them now, after all transforms. It returns nil if the program
// is no bundle. sourceSize, which may be nil, gives the length of a function's text by its index.
func (d *Draft) Finish(packages []*Package, sourceSize func(function int) int) *Bundle {
	if d.tool == "" && len(packages) == 0 {
		return nil
	}
	d.findAgain()
	b := &Bundle{
		Tool: d.tool, Modules: []*Module{d.entry}, Packages: packages, byLoader: d.byLoader, spine: d.spine,
		byFunction: map[int]*Module{}, marks: map[int32][]mark{}, modified: map[int]*Modified{}, headings: map[*ast.Node]bool{},
	}
	b.Modules = append(b.Modules, d.wrapped...)
	for _, s := range d.Bodies() {
		if slices.ContainsFunc(s.Statements, func(statement *ast.Node) bool { return d.ownerNow(statement, s) != s.Module }) {
			s.In.Body.SetStatements(sinkBareVariables(s.In.Body.Statements()))
		}
	}
	scopes := d.Bodies()
	for _, s := range scopes {
		b.distribute(d, s)
	}
	b.measure(d, scopes, sourceSize)
	slices.SortStableFunc(b.Modules, func(x, y *Module) int { return strings.Compare(packageName(x), packageName(y)) })
	b.namePaths()
	b.nameLoaders()
	isShared := map[int]bool{}
	for f := range d.carved {
		isShared[f.Index] = true
	}
	for _, s := range scopes {
		if isShared[s.In.Index] || d.hasGuests(s) {
			b.mark(d, s)
		}
		b.addHeadings(d, s)
	}
	for _, marks := range b.marks {
		slices.SortStableFunc(marks, func(x, y mark) int { return cmp.Compare(x.offset, y.offset) })
	}
	b.listPackages(d)
	return b
}

func packageName(m *Module) string {
	if m.Package == nil {
		return ""
	}
	return m.Package.Name
}

// findAgain finds the wrappers, which later transforms may have replaced or removed.
func (d *Draft) findAgain() {
	d.findSpine()
	d.wrapped = nil
	var search func(in *ast.Function)
	search = func(in *ast.Function) {
		for _, statement := range in.Body.Statements() {
			if m := d.definedBy(statement); m != nil && statement.Value().Arg(0).Is(ast.Closure) {
				m.In, d.wrapped = statement.Value().Arg(0).Func(), append(d.wrapped, m)
				search(m.In)
			}
		}
	}
	for _, body := range d.spine {
		search(body)
	}
	clear(d.byLoader)
	for _, m := range d.wrapped {
		d.byLoader[m.Loader] = m
	}
}

// ownerNow also knows a statement that was rewritten after Give. That is a module's only if all of it is.
func (d *Draft) ownerNow(statement *ast.Node, s Scope) (owner *Module) {
	if owner = d.owners[statement]; owner != nil || len(d.owners) == 0 {
		return cmp.Or(owner, s.Module)
	}
	isMixed := false
	ast.Walk(statement, func(n *ast.Node) bool {
		// A node from elsewhere, such as a decoded string, may have copies in many modules.
		var found *Module
		if d.isScopeCode(n.Origin, s) {
			found = d.ownerOfOrigin[n.Origin]
		}
		if n.SpellsFunction() && n.Func().Index != s.In.Index {
			found = cmp.Or(d.ownerOfFunction[n.Func().Index], s.Module)
		}
		isMixed = isMixed || owner != nil && found != nil && found.Package != owner.Package
		owner = cmp.Or(owner, found)
		return !n.SpellsFunction()
	})
	if isMixed || owner == nil {
		return s.Module
	}
	return owner
}

// distribute gives each statement to its module. A declaration without a value goes with what follows it.
func (b *Bundle) distribute(d *Draft, s Scope) {
	next := s.Module
	for _, statement := range slices.Backward(s.Statements) {
		if !isBareVariable(statement) {
			next = d.ownerNow(statement, s)
		}
		if next.In != nil && next != s.Module && next.In != s.In {
			next = s.Module
		}
		d.owners[statement] = next
	}
	for _, statement := range s.Statements {
		m := d.owners[statement]
		if m.In == nil {
			m.In, b.Modules = s.In, append(b.Modules, m)
		}
		m.Statements = append(m.Statements, statement)
	}
}

// measure finds each module's functions and size.
func (b *Bundle) measure(d *Draft, scopes []Scope, sourceSize func(int) int) {
	isScope := map[int]bool{}
	for _, s := range scopes {
		if isScope[s.In.Index] = true; b.byFunction[s.In.Index] == nil && !d.carved[s.In] {
			b.byFunction[s.In.Index], s.Module.Functions = s.Module, append(s.Module.Functions, s.In.Index)
		}
	}
	for _, m := range b.Modules {
		for _, statement := range m.Statements {
			m.Size += sizeOf(statement, func(index int) int {
				if sourceSize == nil || isScope[index] {
					return 0
				}
				return sourceSize(index)
			})
			ast.Walk(statement, func(n *ast.Node) bool {
				if f := n.Func(); f != nil && b.byFunction[f.Index] == nil {
					b.byFunction[f.Index], m.Functions = m, append(m.Functions, f.Index)
				}
				// A function that was merged with another lives on in the origins.
				if index := int(n.Origin.Function); index >= 0 && b.byFunction[index] == nil {
					b.byFunction[index] = m
				}
				return true
			})
		}
	}
}

// sizeOf takes a function's size from the cache, and estimates that of other code as if it were minified.
func sizeOf(code *ast.Node, sourceSize func(int) int) (size int) {
	const perNode = 2
	ast.Walk(code, func(n *ast.Node) bool {
		if size += perNode + len(n.Text()); !n.SpellsFunction() {
			return true
		}
		known := sourceSize(n.Func().Index)
		size += known
		return known <= 0
	})
	return size
}

func (b *Bundle) nameLoaders() {
	counts := map[string]int{}
	for _, m := range b.Modules {
		if v := m.Loader; v != nil && !v.Fixed && v.Source != ast.FromUser {
			name := loaderName(m.Path)
			if counts[name]++; counts[name] > 1 {
				name = fmt.Sprint(name, "_", counts[name])
			}
			v.Name, v.Source, v.Reason = name, ast.MadeUp, "the path of the module that it loads"
		}
	}
}

// hasGuests reports whether a scope has statements of other modules.
func (d *Draft) hasGuests(s Scope) bool {
	return slices.ContainsFunc(s.Statements, func(statement *ast.Node) bool { return d.owners[statement] != s.Module })
}

// mark notes whose each instruction is, in a function that several modules share.
func (b *Bundle) mark(d *Draft, s Scope) {
	modifiedAt := map[ast.Origin]*Modified{}
	var ofWrapper *Modified // which stands for all of a wrapped module's own statements
	for _, p := range b.Packages {
		for _, modified := range p.Modified {
			if modified.Module.In == s.In {
				modifiedAt[modified.Origin] = modified
			}
			if modified.Module == s.Module && modified.Function == s.In.Index {
				ofWrapper = modified
			}
		}
	}
	for _, statement := range s.Statements {
		var origins []ast.Origin
		modified := ofWrapper
		walkOwn(statement, false, func(n *ast.Node) {
			if n.Origin.IsKnown() && d.isScopeCode(n.Origin, s) {
				origins, modified = append(origins, n.Origin), cmp.Or(modified, modifiedAt[n.Origin])
			}
		})
		for _, origin := range origins {
			b.marks[origin.Function] = append(b.marks[origin.Function], mark{origin.Offset, d.owners[statement], modified})
		}
	}
}

// isScopeCode reports whether an origin is in the function of a scope, or in one that was flattened into it.
func (d *Draft) isScopeCode(origin ast.Origin, s Scope) bool {
	return int(origin.Function) == s.In.Index || d.flattened[int(origin.Function)]
}

// addHeadings puts a comment with its path before each module.
func (b *Bundle) addHeadings(d *Draft, s Scope) {
	var list []*ast.Node
	previous := s.Module
	for _, statement := range s.In.Body.Statements() {
		m := cmp.Or(d.definedBy(statement), d.owners[statement])
		if m != nil && m != previous {
			heading := ast.NewComment(m.Heading())
			if m == s.Module {
				heading.SetText(m.ownHeading())
			}
			list, b.headings[heading], previous = append(list, heading), true, m
		}
		list = append(list, statement)
	}
	s.In.Body.SetStatements(list)
}

// Heading is the module's path, and how that is known.
func (m *Module) Heading() string {
	return m.Path + [...]string{MadeUp: " (a made-up path)", FromReference: " (inferred)", FromCache: ""}[m.PathSource]
}

func (m *Module) ownHeading() string {
	if m.Package != nil || m.PathSource == FromCache {
		return m.Heading()
	}
	return "The app's own code, or code that was not recognised"
}

func (b *Bundle) listPackages(d *Draft) {
	for _, m := range b.Modules {
		if p := m.Package; p != nil {
			p.Modules, p.Size = append(p.Modules, m), p.Size+m.Size
		}
	}
	b.Packages = slices.DeleteFunc(b.Packages, func(p *Package) bool { return len(p.Modules) == 0 })
	slices.SortStableFunc(b.Packages, func(x, y *Package) int { return strings.Compare(x.Name, y.Name) })
	for _, p := range b.Packages {
		for _, modified := range p.Modified {
			if isShared := len(b.marks[int32(modified.Function)]) > 0; !isShared {
				b.modified[modified.Function] = modified
			}
			if m := modified.Module; m.Loader != nil && modified.Function == m.In.Index {
				b.markFlattened(d, modified)
			}
		}
	}
}

// markFlattened is for the functions whose code is now a wrapped module's own.
func (b *Bundle) markFlattened(d *Draft, modified *Modified) {
	for _, statement := range modified.Module.Statements {
		walkOwn(statement, false, func(n *ast.Node) {
			if index := int(n.Origin.Function); d.flattened[index] {
				b.modified[index] = modified
			}
		})
	}
}
