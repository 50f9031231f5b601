package scope

import "github.com/jscls/jscls/internal/js/ast"

// Resolve makes the variables of a program whose nodes have only names: afterwards all uses of one
// variable share it.
func Resolve(program *ast.Program) {
	r := resolver{program: program, globals: map[string]*ast.Variable{}}
	var uses []Use
	Walk(program.Main, Visitor{
		Enter:   func(*Scope) { r.tables = append(r.tables, nil) },
		Declare: r.declare,
		Use:     func(u Use) { uses = append(uses, u) },
	})
	for _, d := range r.blockFunctions {
		r.hoist(d)
	}
	for _, u := range uses {
		if u.Node.Kind == ast.Closure {
			u.Node.Func().Self = r.find(u)
		} else {
			u.Node.SetVar(r.find(u))
		}
	}
}

type resolver struct {
	program        *ast.Program
	tables         []map[name]*entry // by Scope.Index
	globals        map[string]*ast.Variable
	blockFunctions []Declaration
}

type name struct {
	text    string
	isLabel bool
}

type entry struct {
	variable *ast.Variable
	keyword  Keyword
}

func (r *resolver) put(in *Scope, key name, e *entry) {
	if r.tables[in.Index] == nil {
		r.tables[in.Index] = map[name]*entry{}
	}
	r.tables[in.Index][key] = e
}

func (r *resolver) declare(d Declaration) {
	key := name{d.Variable.Name, d.Keyword == LabelName}
	e := r.entryFor(d, key)
	e.variable.Fixed = e.variable.Fixed || d.Node.Has(ast.Exported)
	if d.Keyword == BlockFunction {
		r.blockFunctions = append(r.blockFunctions, d)
	}
}

func (r *resolver) entryFor(d Declaration, key name) *entry {
	e := r.tables[d.Scope.Index][key]
	if e == nil && d.Scope.Kind == Body {
		e = r.tables[d.Scope.Parent.Index][key]
	}
	if e == nil {
		e = &entry{r.newVariable(d), d.Keyword}
		r.put(d.Scope, key, e)
	}
	return e
}

func (r *resolver) newVariable(d Declaration) *ast.Variable {
	isTopOfScript := r.program.Form == ast.Script && d.Scope.Kind == Body && d.Scope.Function == r.program.Main
	if isTopOfScript && (d.Keyword == Var || d.Keyword == Function) {
		return r.global(d.Variable.Name)
	}
	return &ast.Variable{
		Name: d.Variable.Name, Source: ast.FromCache, Fixed: d.Variable.Fixed || isTopOfScript,
		Key: ast.Key{Function: -1, Offset: ast.NoOffset},
	}
}

func (r *resolver) global(text string) *ast.Variable {
	if r.globals[text] == nil {
		r.globals[text] = ast.NewGlobal(text)
	}
	return r.globals[text]
}

// hoist gives a sloppy block's function its `var`, unless that would clash or is a parameter.
func (r *resolver) hoist(d Declaration) {
	key, body := name{text: d.Variable.Name}, d.Scope.Hoisting()
	for s := d.Scope.Parent; s != body.Parent.Parent; s = s.Parent {
		if e := r.tables[s.Index][key]; e != nil && barsHoisting(e.keyword, s) {
			return
		}
	}
	outer := r.entryFor(Declaration{Variable: d.Variable, Scope: body, Keyword: Var}, key)
	r.tables[d.Scope.Index][key].variable = outer.variable
}

func barsHoisting(keyword Keyword, in *Scope) bool {
	isVarLike := keyword == Var || keyword == Caught || keyword == Function && in.Kind == Body
	return !isVarLike
}

func (r *resolver) find(u Use) *ast.Variable {
	isLabel := u.Node.Kind == ast.Labelled || u.Node.Kind == ast.Break || u.Node.Kind == ast.Continue
	key, isInWith := name{u.Variable().Name, isLabel}, false
	for s := u.Scope; s != nil; s = s.Parent {
		e := r.tables[s.Index][key]
		if e == nil && key == (name{text: "arguments"}) && r.hasArguments(s) {
			e = &entry{variable: &ast.Variable{Name: key.text, Source: ast.FromCache, Fixed: true}}
			e.variable.Key = ast.Key{Kind: ast.Arguments, Function: int32(s.Function.Index), Offset: ast.NoOffset}
			r.put(s, key, e)
		}
		if e != nil {
			e.variable.Fixed = e.variable.Fixed || !isLabel && (isInWith || s.HasEval)
			return r.keepCaughtName(e, u, s)
		}
		isInWith = isInWith || s.Kind == With
	}
	return r.global(key.text)
}

func (r *resolver) hasArguments(s *Scope) bool {
	isTopLevel := s.Function == r.program.Main && r.program.Form != ast.CommonJS
	return s.Kind == Parameters && !s.Function.Arrow && !isTopLevel
}

// keepCaughtName deals with `catch (e) { var e = 1; }`, which declares one variable and sets another.
// A tree cannot say that, so both keep their name.
func (r *resolver) keepCaughtName(e *entry, u Use, in *Scope) *ast.Variable {
	if e.keyword == Caught && u.Access&Declares != 0 && u.Scope != in {
		e.variable.Fixed = true
		if outer := r.tables[in.Hoisting().Index][name{text: e.variable.Name}]; outer != nil {
			outer.variable.Fixed = true
		}
	}
	return e.variable
}
