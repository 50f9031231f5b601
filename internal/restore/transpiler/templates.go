package transpiler

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/match"
	"github.com/jscls/jscls/internal/js/parse"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

func (j *job) templates() {
	spent := map[*ast.Variable]bool{}
	j.rewrite(func(n *ast.Node, at ast.Place) *ast.Node {
		switch {
		case n.Kind != ast.Call || n.Has(ast.Optional):
			return nil
		case receiverOf(n, "concat") != nil && j.isLoweredToES5(at.In):
			return concatenated(n)
		}
		return j.taggedTemplate(n, spent)
	})
	j.dropFunctions(spent)
}

func isKnownString(n *ast.Node) bool { return n.Is(ast.String) && !n.Has(ast.Unresolved) }

// concatenated makes a template of `"a".concat(x, "b")`. With two values it would convert the first too early.
func concatenated(call *ast.Node) *ast.Node {
	template, value, after := call.Callee().Object(), call.Arg(0), call.Arg(1)
	if value == nil || value.Is(ast.Spread) || len(call.Args()) > 2 || after != nil && !isKnownString(after) {
		return nil
	}
	if isKnownString(template) {
		template = ast.Make(ast.Template, template).From(call)
	} else if !template.Is(ast.Template) {
		return nil
	}
	if after == nil {
		after = ast.NewString("").From(call)
	}
	end := last(template.Elements())
	isPlainText := isKnownString(value) && value.Text() != "" && utf8.ValidString(value.Text())
	if isPlainText && end.Flags|value.Flags|after.Flags == 0 {
		end.Become(ast.NewString(end.Text() + value.Text() + after.Text()).From(end))
		return template
	}
	template.Append(value, after)
	return template
}

var lazyStrings = match.Statements(`const data = $strings; $own = function () { return data; }; return data;`)
var lazyStringsInVar = match.Statements(`var data = $strings; $own = function () { return data; }; return data;`)

// cachedStrings returns the value that a tag's first argument makes once and then keeps, and the variable for that.
func (j *job) cachedStrings(n *ast.Node) (*ast.Variable, *ast.Node) {
	if b := j.local(n.Callee().Var()); n.Is(ast.Call) && len(n.Args()) == 0 && b != nil && b.Node.Is(ast.DeclareFunction) {
		f := b.Node.Func()
		for _, pattern := range []match.Pattern{lazyStrings, lazyStringsInVar} {
			found := pattern.MatchList(f.Body.Statements())
			isCalledOnce := b.Reads == 1 && b.Writes == 2 && len(f.Params) == 0 && isPlainFunction(f)
			if found != nil && found.Node("own").IsVariable(b.Variable) && isCalledOnce {
				return b.Variable, found.Node("strings")
			}
		}
	}
	v, value := assignedVariable(n.Right())
	if n.IsOp(ast.Binary, ast.Or) && n.Left().IsVariable(v) && j.reads(v) == 1 && j.local(v).Writes == 1 {
		return v, value
	}
	return nil, nil
}

func (j *job) taggedTemplate(call *ast.Node, spent map[*ast.Variable]bool) *ast.Node {
	if !j.has(helper.TemplateObject) || len(call.Args()) == 0 || hasSpread(call.Args()) || call.Callee().Is(ast.Super) {
		return nil
	}
	cache, made := j.cachedStrings(call.Arg(0))
	if cache == nil {
		made = call.Arg(0)
	}
	if !j.calls(made, helper.TemplateObject, 1, 2) {
		return nil
	}
	cooked, raw := made.Arg(0), last(made.Args())
	fits := cooked.Is(ast.Array) && raw.Is(ast.Array) && len(raw.Elements()) == len(call.Args())
	if !fits || !cooksTo(raw.Elements(), cooked.Elements()) {
		return nil
	}
	template := ast.Make(ast.Template, raw.First()).From(call)
	for index, value := range call.Args()[1:] {
		template.Append(value, raw.Elements()[index+1])
	}
	j.loose[cache], spent[cache] = cache != nil, cache != nil
	return ast.Make(ast.TaggedTemplate, call.Callee(), template).From(call)
}

// cooksTo reports whether a template with some raw strings has the cooked ones, which would otherwise leave the text.
func cooksTo(raw, cooked []*ast.Node) bool {
	var texts []string
	for _, n := range raw {
		if !isKnownString(n) {
			return false
		}
		texts = append(texts, n.Text())
	}
	program, err := parse.Text("`"+strings.Join(texts, "${0}")+"`", ast.Script)
	if err != nil || !expressionOf(only(program.Main.Body)).Is(ast.Template) {
		return false
	}
	parts := slices.DeleteFunc(program.Main.Body.First().Value().Elements(), func(n *ast.Node) bool { return n.IsNumber(0) })
	return slices.EqualFunc(parts, cooked, func(part, want *ast.Node) bool { return isKnownString(want) && part.IsString(want.Text()) })
}
