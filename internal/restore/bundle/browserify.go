package bundle

import (
	"path"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/match"
	"github.com/jscls/jscls/internal/js/scope"
)

var (
	browserifyWords = vocabularyOf("require function exports call length code MODULE_NOT_FOUND Error '", "Cannot find module '")
	// Browserify writes a file that it meets twice only once.
	sameFileAs = match.Statements("$arguments[4][$id][0].apply($_, $arguments);")
)

// browserifyRow is `id: [function (require, module, exports) { … }, { "./name": id }]`.
type browserifyRow struct {
	id             string
	wrapper, names *ast.Node
	module         *Module
	require        *ast.Variable
}

func idOf(n *ast.Node) (id string, isID bool) {
	if n.Is(ast.Number) {
		return ast.NumberText(n.Num()), true
	}
	return n.Text(), n.Is(ast.String) && !n.Has(ast.Unresolved)
}

func browserifyRows(call *ast.Node) (rows []*browserifyRow) {
	hasShape := call.Is(ast.Call) && len(call.Args()) == 3 && call.Arg(0).Is(ast.Object) && call.Arg(2).Is(ast.Array) &&
		call.Arg(1).Is(ast.Object) && len(call.Arg(1).Members()) == 0
	if !hasShape {
		return nil
	}
	for _, member := range call.Arg(0).Members() {
		id, isID := member.KeyName()
		pair := member.Value().Elements()
		if !isID || len(pair) != 2 || !isPlainFunction(pair[0]) || len(pair[0].Func().Params) > 3 || !pair[1].Is(ast.Object) {
			return nil
		}
		rows = append(rows, &browserifyRow{id: id, wrapper: pair[0], names: pair[1]})
	}
	isPrelude := ast.Contains(call.Callee(), func(n *ast.Node) bool { return n.IsString("MODULE_NOT_FOUND") })
	if !isPrelude || !browserifyWords.covers(call.Callee(), usesNothing) {
		return nil
	}
	return rows
}

func (d *Draft) unwrapBrowserify(body *ast.Function) bool {
	for index, statement := range body.Body.Statements() {
		call, result := valueOf(statement), (*ast.Node)(nil)
		entries := call.Arg(2).Elements()
		if call.Is(ast.Call) && len(call.Args()) == 1 { // a standalone bundle gives one module's exports
			call, result = call.Callee(), call
			entries = append(slices.Clone(call.Arg(2).Elements()), result.Arg(0))
		} else if !statement.Is(ast.Expression) || statement.Value().Is(ast.Assign) {
			continue
		}
		rows := browserifyRows(call)
		byID := map[string]*browserifyRow{}
		for _, row := range rows {
			byID[row.id] = row
		}
		rowOf := func(n *ast.Node) *browserifyRow {
			if id, isID := idOf(n); isID {
				return byID[id]
			}
			return nil
		}
		lacksEntry := slices.ContainsFunc(entries, func(entry *ast.Node) bool { return rowOf(entry) == nil })
		if len(rows) == 0 || lacksEntry || result != nil && d.isGlobal(body) || !d.copyTwins(rows, rowOf) {
			continue
		}
		code := d.convertBrowserify(rows, rowOf)
		for _, entry := range entries {
			code = append(code, ast.NewStatement(ast.NewCall(use(rowOf(entry).module.Loader, statement))))
			guessPaths(rowOf(entry), "src/main.js", rowOf)
		}
		if result != nil {
			result.Become(code[len(code)-1].Value())
			code[len(code)-1] = statement
		}
		if d.isGlobal(body) {
			d.home = &ast.Function{Index: body.Index, Parent: body, Strict: body.Strict, Body: ast.Make(ast.Block, code...).From(statement)}
			code = []*ast.Node{ast.NewStatement(ast.NewCall(ast.NewClosure(d.home).From(statement)))}
		}
		body.Body.SetStatements(slices.Replace(body.Body.Statements(), index, index+1, code...))
		d.tool = "browserify"
		return true
	}
	return false
}

// copyTwins gives each row its own text. It fails, with no change, if a module reads the wrapper's hidden arguments.
func (d *Draft) copyTwins(rows []*browserifyRow, rowOf func(*ast.Node) *browserifyRow) bool {
	twins := map[*browserifyRow]*browserifyRow{}
	for _, row := range rows {
		f := row.wrapper.Func()
		if holes := sameFileAs.MatchList(f.Body.Statements()); holes != nil && isArguments(holes.Node("arguments")) {
			twins[row] = rowOf(holes.Node("id"))
			if twins[row] == nil || usesArguments(twins[row].wrapper.Func()) {
				return false
			}
		} else if usesArguments(f) || f.Self != nil {
			return false
		}
	}
	for row, original := range twins {
		free, fresh := freeVariables(original.wrapper), map[*ast.Variable]*ast.Variable{}
		cloner := ast.Cloner{Variable: func(v *ast.Variable) *ast.Variable {
			if free[v] {
				return v
			}
			if fresh[v] == nil {
				fresh[v] = new(*v)
			}
			return fresh[v]
		}}
		row.wrapper = cloner.Node(original.wrapper)
	}
	return true
}

func (d *Draft) convertBrowserify(rows []*browserifyRow, rowOf func(*ast.Node) *browserifyRow) (code []*ast.Node) {
	for _, row := range rows {
		f := row.wrapper.Func()
		row.require, row.module = parameter(f, 0), d.newModule(f, nil, parameter(f, 2), parameter(f, 1))
		row.module.setTruePath(row.id)
	}
	for _, row := range rows {
		targets := map[string]*Module{}
		for _, member := range row.names.Members() {
			if name, isKnown := member.KeyName(); isKnown && rowOf(member.Value()) != nil {
				targets[name] = rowOf(member.Value()).module
			}
		}
		if row.require != nil {
			d.rewriteBrowserifyRequires(row, targets)
		}
		code = append(code, d.definition(row.module, row.wrapper))
	}
	return code
}

func (d *Draft) rewriteBrowserifyRequires(row *browserifyRow, targets map[string]*Module) {
	f, writes, isDynamic := row.wrapper.Func(), 0, false
	scope.Walk(f, scope.Visitor{Use: func(u scope.Use) {
		if u.Variable() == row.require && u.Access&scope.Writes != 0 {
			writes++
		}
	}})
	if writes == 1 {
		f.Body = ast.Rewrite(f.Body, ast.Place{In: f}, func(n *ast.Node, at ast.Place) *ast.Node {
			isCall := n.Is(ast.Call) && n.Callee().IsVariable(row.require)
			name, isConstant := idOf(n.Arg(0))
			switch {
			case isCall && isConstant && targets[name] != nil:
				return ast.NewCall(use(targets[name].Loader, n))
			case isCall && isConstant:
				n.SetCallee(d.outer("require", n.Callee()))
			case n.IsVariable(row.require) && (at.Part == ast.ObjectPart || at.Parent.IsOp(ast.Unary, ast.TypeOf)):
				return d.outer("require", n)
			}
			return n
		})
	}
	if isDynamic = mentions(f.Body, row.require) || row.require.Fixed; !isDynamic {
		return
	}
	table := ast.Make(ast.Object).From(row.wrapper)
	for _, member := range row.names.Members() {
		if name, _ := member.KeyName(); targets[name] != nil {
			table.Append(property(name, use(targets[name].Loader, member)))
		}
	}
	const text = `function requireAmong(loaders) {
		return (name) => Object.prototype.hasOwnProperty.call(loaders, name) ? loaders[name]() : require(name);
	}`
	shim := declare(ast.Var, row.require, ast.NewCall(d.helper(text, row.wrapper), table))
	f.Body.SetStatements(slices.Insert(f.Body.Statements(), 0, shim))
}

func property(key string, value *ast.Node) *ast.Node {
	made := ast.Operation(ast.Property, ast.Init, ast.NewString(key).From(value), value).From(value)
	if key == "__proto__" {
		made.Flags |= ast.Computed
	}
	return made
}

// guessPaths follows the names by which the modules require each other. Only a package's name is certain.
func guessPaths(first *browserifyRow, firstPath string, rowOf func(*ast.Node) *browserifyRow) {
	if first.module.Path != "" {
		return
	}
	first.module.Path = firstPath
	for queue := []*browserifyRow{first}; len(queue) > 0; queue = queue[1:] {
		for _, member := range queue[0].names.Members() {
			name, _ := member.KeyName()
			row := rowOf(member.Value())
			if row == nil || row.module.Path != "" {
				continue
			}
			if strings.HasPrefix(name, ".") {
				row.module.Path = path.Join(path.Dir(queue[0].module.Path), name)
			} else if row.module.Path = "node_modules/" + name; isPackageRoot(row.module.Path) {
				row.module.Path += "/index.js"
			}
			queue = append(queue, row)
		}
	}
}

func isPackageRoot(folder string) bool {
	_, _, rest := SplitPackagePath(folder + "/x")
	return rest == "x"
}
