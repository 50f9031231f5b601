package bundle

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/parse"
	"github.com/jscls/jscls/internal/js/scope"
)

// outer returns a global, or what Node's wrapper gives the bundle, by its name.
func (d *Draft) outer(name string, from *ast.Node) *ast.Node {
	if index := slices.Index(ast.WrapperParameters, name); index >= 0 && d.Form == ast.CommonJS && index < len(d.Main.Params) {
		return use(d.Main.Params[index].Var(), from)
	}
	if d.globals == nil {
		d.globals = map[string]*ast.Variable{}
		d.Main.Walk(func(n *ast.Node) bool {
			if v := n.Var(); v != nil && v.Global {
				d.globals[v.Name] = v
			}
			return true
		})
	}
	if d.globals[name] == nil {
		d.globals[name] = ast.NewGlobal(name)
	}
	return use(d.globals[name], from)
}

// isOuter reports whether a node is the variable that outer gives.
func (d *Draft) isOuter(n *ast.Node, name string) bool {
	return n.Is(ast.Identifier) && n.Var().Name == name && n.Var() == d.outer(name, n).Var()
}

// requiredName returns the name in `require("name")`.
func (d *Draft) requiredName(n *ast.Node) (name *ast.Node) {
	if n.Is(ast.Call) && len(n.Args()) == 1 && n.Arg(0).Is(ast.String) && d.isOuter(n.Callee(), "require") {
		return n.Arg(0)
	}
	return nil
}

// build makes a statement of a text. Its free names are holes, or else outer ones.
func (d *Draft) build(text string, holes map[string]*ast.Node, from *ast.Node) *ast.Node {
	parsed, err := parse.Text("(function () {"+text+"})", ast.Script)
	if err != nil {
		panic(err)
	}
	code := parsed.Main.Body.First().Value().Func().Body.First()
	return ast.Rewrite(code, ast.Place{}, func(n *ast.Node, _ ast.Place) *ast.Node {
		n.Origin = from.Origin
		if f := n.Func(); f != nil {
			f.Index, f.Strict = d.Main.Index, d.Main.Strict
		}
		switch v := n.Var(); {
		case v == nil:
		case !v.Global:
			v.Source, v.Reason = ast.MadeUp, "it stands in for the bundler's runtime"
		case holes[v.Name] != nil:
			return ast.Clone(holes[v.Name])
		default:
			return d.outer(v.Name, from)
		}
		return n
	})
}

// helper returns a use of the function that a text declares, which the program gets once.
func (d *Draft) helper(text string, from *ast.Node) *ast.Node {
	if d.helpers[text] == nil {
		fresh := "{ exports: {} }"
		if d.hasPathsList {
			fresh = "{ exports: {}, paths: [], children: [] }"
		}
		code := d.build(strings.Replace(text, "NEW_MODULE", fresh, 1), nil, from)
		d.helpers[text], d.helperCode = code.Var(), append(d.helperCode, code)
	}
	return use(d.helpers[text], from)
}

func (d *Draft) isHelper(statement *ast.Node) bool { return slices.Contains(d.helperCode, statement) }

// declareHelpers puts them where the runtime was, since a module can leave only with what its own scope declares.
func (d *Draft) declareHelpers() {
	top := d.home
	for _, code := range d.helperCode {
		ast.Walk(code, func(n *ast.Node) bool {
			if f := n.Func(); f != nil {
				f.Strict = top.Strict
			}
			return true
		})
	}
	top.Body.SetStatements(slices.Concat(d.helperCode, top.Body.Statements()))
}

// resolveEvals replaces `eval("require")` and its like, by which a source hides a name from its bundler.
func (d *Draft) resolveEvals(wrapper *ast.Function) {
	isHidden := func(n *ast.Node) bool {
		name := n.Arg(0)
		return len(n.Args()) == 1 && (name.IsString("require") || name.IsString("__dirname") || name.IsString("__filename"))
	}
	if !ast.Contains(wrapper.Body, scope.IsDirectEval) {
		return
	}
	var declared []*ast.Variable
	scope.Walk(wrapper, scope.Visitor{Declare: func(x scope.Declaration) { declared = append(declared, x.Variable) }})
	isUnresolved := func(n *ast.Node) bool {
		hides := func(v *ast.Variable) bool { return v.Name == n.Arg(0).Text() }
		return n.Is(ast.With) || scope.IsDirectEval(n) && (!isHidden(n) || slices.ContainsFunc(declared, hides))
	}
	if ast.Contains(wrapper.Body, isUnresolved) {
		return
	}
	wrapper.Rewrite(func(n *ast.Node, _ ast.Place) *ast.Node {
		if scope.IsDirectEval(n) {
			return d.outer(n.Arg(0).Text(), n)
		}
		return n
	})
	for _, v := range declared {
		v.Fixed = v.Name == "arguments"
	}
}

// vocabulary is all the strings, keys and globals of some runtime. Code that uses any other is not
// taken for that runtime, so that nothing can hide in what is removed.
type vocabulary map[string]bool

func vocabularyOf(words string, phrases ...string) vocabulary {
	v := vocabulary{"": true}
	for _, word := range append(strings.Fields(words), phrases...) {
		v[word] = true
	}
	return v
}

// covers also asks mayUse about each variable that the code does not declare.
func (v vocabulary) covers(code *ast.Node, mayUse func(*ast.Variable) bool) bool {
	free := freeVariables(code)
	return !ast.Contains(code, func(n *ast.Node) bool {
		switch {
		case n.Is(ast.String):
			return !v[n.Text()] && !n.Has(ast.Unresolved)
		case n.Is(ast.Template), n.IsOp(ast.Assign, ast.Add), n.IsOp(ast.Binary, ast.Add):
			return !isPhrase(n)
		case n.Is(ast.Identifier) && free[n.Var()]:
			isKnownName := (n.Var().Global || n.Var().Fixed) && (v[n.Var().Name] || n.Var().Source == ast.Placeholder)
			return !isKnownName && !mayUse(n.Var())
		}
		return n.Func() != nil && n.Func().Failure != ""
	})
}

// isPhrase reports whether a sum is a message or a folder's path. Any other could spell a word that is not in a vocabulary.
func isPhrase(sum *ast.Node) bool {
	first := sum
	for first.IsOp(ast.Binary, ast.Add) || first.Is(ast.Template) {
		first = first.First()
	}
	return strings.HasSuffix(first.Text(), " '") || strings.HasSuffix(first.Text(), ": ") || sum.Right().IsString("/")
}

func usesNothing(*ast.Variable) bool { return false }

// freeVariables returns the variables that code uses and does not declare.
func freeVariables(code *ast.Node) map[*ast.Variable]bool {
	free, declared := map[*ast.Variable]bool{}, []*ast.Variable(nil)
	scope.Walk(&ast.Function{Body: ast.Make(ast.Block, code)}, scope.Visitor{
		Use:     func(u scope.Use) { free[u.Variable()] = true },
		Declare: func(x scope.Declaration) { declared = append(declared, x.Variable) },
	})
	for _, v := range declared {
		delete(free, v)
	}
	return free
}

func mentions(code *ast.Node, v *ast.Variable) bool {
	return ast.Contains(code, func(n *ast.Node) bool { return n.IsVariable(v) })
}

// declaredFunction returns the variable and the node of a function that a statement declares, in either way.
func declaredFunction(statement *ast.Node) (*ast.Variable, *ast.Node) {
	switch {
	case statement.Is(ast.DeclareFunction) && isPlainFunction(statement):
		return statement.Var(), statement
	case statement.Is(ast.Declare) && statement.Target().Is(ast.Identifier) && isPlainFunction(statement.Value()):
		return statement.Target().Var(), statement.Value()
	}
	return nil, nil
}

// isWrittenOnce is Binding.IsConstant without regard for eval: no bundler lets a source name its runtime.
func (d *Draft) isWrittenOnce(v *ast.Variable) bool {
	binding := d.Scopes().Of(v)
	return binding != nil && binding.Writes == 1
}
