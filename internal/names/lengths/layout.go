package lengths

import (
	"strconv"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
)

// function is entered where its parameters begin.
func (r *ruler) function(f *ast.Function) {
	outer, outerPositions := r.in, r.positions
	r.in, r.positions = int32(f.Index), r.places[f.Index].Positions
	r.reach(r.places[f.Index].Start)
	if f.Arrow && f.Async {
		r.text("async ")
	}
	if f.Arrow && len(f.Params) == 1 && f.Params[0].Is(ast.Identifier) {
		r.habit(arrowParentheses, 0)
		r.name(f.Params[0].Var())
	} else {
		r.list("(", f.Params, ")")
	}
	if f.Arrow {
		r.text(" =>")
	}
	if body := f.Body.Statements(); f.Arrow && len(body) == 1 && body[0].Is(ast.Return) && body[0].Value() != nil {
		r.conciseBody(body[0])
	} else if f.Body != nil {
		r.block(f.Body)
	}
	r.in, r.positions = outer, outerPositions
}

func (r *ruler) conciseBody(returned *ast.Node) {
	start, end := r.boundsOfReturn(returned)
	r.text(" ")
	r.reach(start)
	r.expression(returned.Value())
	r.reach(end)
}

func (r *ruler) block(n *ast.Node) {
	r.text(" {")
	r.depth++
	for index, statement := range n.Statements() {
		if index == 0 {
			r.habit(firstLineBreak, r.depth)
		} else {
			r.habit(laterLineBreak, r.depth)
		}
		r.statement(statement)
	}
	r.depth--
	r.skip()
}

func (r *ruler) statement(n *ast.Node) {
	switch n.Kind {
	case ast.Expression:
		r.reach(startOf(r.upTo(n.Value()), n))
		r.expression(n.Value())
	case ast.Declare:
		r.declaration(n)
	case ast.Return:
		start, end := r.boundsOfReturn(n)
		r.keyword(start, "return ", n.Value())
		r.habit(semicolon, 0)
		r.reach(end)
		r.skip()
	case ast.Throw:
		r.keyword(startOf(r.upTo(n), n), "throw ", n.Value())
	case ast.If:
		r.keyword(startOf(r.upTo(n), n.Test()), "if (", n.Test())
		r.text(")")
		r.block(n.Then())
		r.parts(n.Else())
	case ast.Block:
		r.block(n)
	case ast.Try:
		r.parts(n.Body(), n.Catch(), n.Finally())
	default:
		r.other(n)
	}
}

func (r *ruler) keyword(start int32, word string, operand *ast.Node) {
	r.reach(start)
	r.text(word)
	r.expression(operand)
}

// declaration uses that V8 puts one where its value begins.
func (r *ruler) declaration(n *ast.Node) {
	r.text(n.Op.String() + " ")
	r.expression(n.Target())
	if n.Value() != nil {
		r.text(" = ")
		r.reach(startOf(r.upTo(n.Value()), n))
		r.expression(n.Value())
	}
}

// other measures within the parts of a node whose own layout varies.
func (r *ruler) other(n *ast.Node) {
	if r.skip(); n.SpellsFunction() {
		r.function(n.Func())
	}
	isIndented := n.Kind == ast.Object || n.Kind == ast.Class || n.Kind == ast.DeclareClass || n.Kind == ast.Switch
	if isIndented {
		r.depth++
		defer func() { r.depth-- }()
	}
	r.parts(n.Parts()...)
}

func (r *ruler) parts(parts ...*ast.Node) {
	for _, part := range parts {
		if r.skip(); part != nil && part.Kind.IsStatement() {
			r.statement(part)
		} else {
			r.expression(part)
		}
	}
	r.skip()
}

func (r *ruler) list(open string, elements []*ast.Node, end string) {
	r.text(open)
	for index, element := range elements {
		if index > 0 {
			r.text(", ")
		}
		r.expression(element)
	}
	r.text(end)
}

var words = [...]string{ast.This: "this", ast.Super: "super", ast.Undefined: "undefined", ast.Null: "null", ast.True: "true", ast.False: "false"}

func (r *ruler) expression(n *ast.Node) {
	if n == nil {
		r.skip()
		return
	}
	switch n.Kind {
	case ast.Identifier, ast.PrivateName:
		r.name(n.Var())
	case ast.This, ast.Super, ast.Undefined, ast.Null, ast.True, ast.False:
		r.text(words[n.Kind])
	case ast.Number:
		r.text(strconv.FormatFloat(n.Num(), 'f', -1, 64))
	case ast.String:
		r.quoted(`"`, n.Text(), `"`)
	case ast.Template:
		r.template(n)
	case ast.Array, ast.ArrayPattern:
		r.list("[", n.Elements(), "]")
	case ast.Member:
		r.member(n, lost)
	case ast.Call, ast.New:
		r.call(n)
	case ast.Binary:
		r.infix(n.Left(), r.placeOf(n), n.Op.String(), n.Right())
	case ast.Assign, ast.Default:
		r.assignment(n)
	case ast.Conditional:
		r.infix(n.Test(), lost, "?", n.Then())
		r.keyword(lost, " : ", n.Else())
	case ast.Unary:
		r.unary(n)
	case ast.Await:
		r.keyword(lost, "await ", n.Operand())
	case ast.Spread:
		r.keyword(lost, "...", n.Operand())
	case ast.Chain:
		r.expression(n.Operand())
	case ast.Closure:
		if !n.Func().Arrow {
			r.skip()
		}
		r.function(n.Func())
	default:
		r.other(n)
	}
}

func (r *ruler) quoted(open, text, end string) {
	if strings.ContainsFunc(text, func(char rune) bool { return char < ' ' || char > '~' || char == '\\' }) {
		r.skip()
	}
	r.text(open)
	r.text(text)
	r.text(end)
}

func (r *ruler) template(n *ast.Node) {
	r.text("`")
	for index, element := range n.Elements() {
		if index%2 == 0 {
			r.quoted("", element.Text(), "")
		} else {
			r.keyword(lost, "${", element)
			r.text("}")
		}
	}
	r.text("`")
}

// member is given the place of the call that it is the callee of, if that is at its key.
func (r *ruler) member(n *ast.Node, placeOfCall int32) {
	if object := n.Object(); object.Is(ast.Await) || object.Is(ast.Binary) {
		r.list("(", []*ast.Node{object}, ")")
	} else {
		r.expression(object)
	}
	place, key := r.placeOf(n), n.Key()
	if n.Has(ast.Optional) {
		r.text("?")
		place = lost // V8's differs between its versions
	}
	if !key.Is(ast.PrivateName) && !isName(key) {
		r.keyword(place, "[", key)
		r.text("]")
		return
	}
	if followsCall(n) { // V8 then takes the place of the dot
		r.reach(place)
		place = lost
	}
	r.text(".")
	r.reach(max(place, placeOfCall))
	if key.Is(ast.PrivateName) {
		r.name(key.Var())
	} else {
		r.text(key.Text())
	}
}

func isName(key *ast.Node) bool {
	return key.Is(ast.String) && ast.IsPlainName(key.Text())
}

func followsCall(member *ast.Node) bool {
	const patience = 8
	for range patience {
		if member = member.Object(); !member.Is(ast.Member) {
			break
		}
	}
	return member.Is(ast.Call)
}

func (r *ruler) call(n *ast.Node) {
	switch callee, place := n.Callee(), r.placeOf(n); {
	case n.Kind == ast.New:
		r.keyword(place, "new ", callee)
	case callee.Is(ast.Identifier):
		r.keyword(place, "", callee)
	case callee.Key().Is(ast.String) && ast.IsIdentifier(callee.Key().Text()):
		r.member(callee, place)
	default:
		r.expression(callee)
		if !callee.Key().Is(ast.PrivateName) {
			r.reach(place)
		}
	}
	r.list("(", n.Args(), ")")
}

func (r *ruler) infix(left *ast.Node, place int32, operator string, right *ast.Node) {
	r.expression(left)
	r.text(" ")
	r.reach(place)
	r.text(operator)
	r.keyword(lost, " ", right)
}

func (r *ruler) assignment(n *ast.Node) {
	place := int32(lost)
	if n.Target().Is(ast.Member) && n.Op == ast.NoOp {
		place = r.placeOf(n)
	}
	r.infix(n.Target(), place, n.Op.String()+"=", n.Value())
}

func (r *ruler) unary(n *ast.Node) {
	if r.text(n.Op.String()); len(n.Op.String()) > 1 {
		r.text(" ")
	}
	r.expression(n.Operand())
}
