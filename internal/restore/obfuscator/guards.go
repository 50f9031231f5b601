package obfuscator

import (
	_ "embed"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/obfuscator/conduct"
	"github.com/jscls/jscls/internal/restore/transform"
)

// What a piece of a guard is for.
const (
	once     = "once"    // makes a function that runs another once
	trap     = "trap"    // stops in the debugger, again and again
	guard    = "guard"   // is given to once: it checks its own text, springs the trap or mutes the console
	timer    = "timer"   // springs the trap at intervals
	itself   = "itself"  // the variable of the piece at hand
	fromNode = "require" // which some look at to find the global object
)

//go:embed guards.txt
var guardsText string

// roles has what each piece is for, by the digest of its conduct.
var roles = func() map[string]string {
	roles := map[string]string{}
	for line := range strings.Lines(guardsText) {
		if fields := strings.Fields(line); len(fields) >= 2 && fields[0] != "#" {
			roles[fields[0]] = fields[1]
		}
	}
	return roles
}()

var isKnownPiece = func(digest, role string) bool { return roles[digest] == role }

// Guards removes the code for self-defence, against debugging and for muting the console.
var Guards = step("guards", removeGuards)

type guardFinder struct {
	*scope.Analysis
	verdict map[piece]bool
	unused  helpers
	found   []foundGuard
}

type piece struct {
	node *ast.Node
	role string
}

type foundGuard struct {
	statements []*ast.Node
	once       *scope.Binding
	onceReads  int32
}

func removeGuards(c *transform.Context) {
	g := &guardFinder{Analysis: c.Scopes(), verdict: map[piece]bool{}, unused: helpers{}}
	c.Main.Walk(func(n *ast.Node) bool {
		for index, statement := range n.Statements() {
			g.statement(statement, n.Statements()[index+1:])
		}
		return true
	})
	removed := map[*ast.Node]bool{}
	for _, found := range g.found {
		// Whatever else is given to the same once would run in the guard's place.
		if found.once == nil || found.once.Reads == found.onceReads {
			for _, statement := range found.statements {
				removed[statement] = true
			}
		}
	}
	if removeStatements(c, removed); len(removed) > 0 {
		g.unused.sweep(c)
	}
}

func (g *guardFinder) statement(statement *ast.Node, rest []*ast.Node) {
	// const guard = once(this, function () {…}); guard();
	if v, value := definition(statement); v != nil {
		if isGuardCall(value) && onlyValue(g.Of(v)) == value {
			g.namedGuard(statement, rest)
		}
		return
	}
	if !statement.Is(ast.Expression) || !statement.Value().Is(ast.Call) {
		return
	}
	// once(this, function () {…})();
	call := statement.Value()
	if len(call.Args()) == 0 && isGuardCall(call.Callee()) {
		g.note(call.Callee(), nil, statement)
		return
	}
	// (function () { once(this, function () {…})(); })();
	if body := bodyOfCalled(call); len(body) == 1 && body[0].Is(ast.Expression) {
		if inner := body[0].Value(); inner.Is(ast.Call) && len(inner.Args()) == 0 && isGuardCall(inner.Callee()) {
			g.note(inner.Callee(), nil, statement)
			return
		}
	}
	if mayBeTimer(call) && g.is(timer, call, nil) {
		g.found = append(g.found, foundGuard{statements: []*ast.Node{statement}})
	}
}

func bodyOfCalled(call *ast.Node) []*ast.Node {
	f := call.Callee().Func()
	if !call.Callee().Is(ast.Closure) || len(call.Args()) > 0 || len(f.Params) > 0 {
		return nil
	}
	return f.Body.Statements()
}

func mayBeTimer(call *ast.Node) bool {
	if body := bodyOfCalled(call); len(body) > 0 {
		call = body[len(body)-1].Value()
	}
	return call.Callee().HasKey("setInterval") || call.Callee().IsGlobal("setInterval")
}

func isGuardCall(n *ast.Node) bool {
	context := n.Arg(0)
	isPlain := context.Is(ast.This) || context.Is(ast.Undefined) || context.Is(ast.Identifier) && !context.Var().Global
	return n.Is(ast.Call) && len(n.Args()) == 2 && isPlain && n.Arg(1).Is(ast.Closure)
}

func (g *guardFinder) namedGuard(statement *ast.Node, rest []*ast.Node) {
	v, value := definition(statement)
	if g.Of(v).Reads != readsOf(v, value)+1 {
		return
	}
	for _, later := range rest {
		if call := later.Value(); later.Is(ast.Expression) && call.Is(ast.Call) && call.Callee().IsVariable(v) && len(call.Args()) == 0 {
			g.note(value, v, statement, later)
			return
		}
	}
}

func (g *guardFinder) note(call *ast.Node, own *ast.Variable, statements ...*ast.Node) {
	found := foundGuard{statements: statements}
	maker := call.Callee()
	if maker.Is(ast.Identifier) {
		found.once, found.onceReads = g.Of(maker.Var()), readsOf(maker.Var(), call)
		maker = onlyValue(found.once)
	}
	if !maker.Is(ast.Call) || !g.is(once, maker, nil) || !g.is(guard, call.Arg(1), own) {
		return
	}
	if g.found = append(g.found, found); found.once != nil {
		g.unused.add(found.once.Variable)
	}
	if own != nil {
		g.unused.add(own)
	}
}

func readsOf(v *ast.Variable, in *ast.Node) (count int32) {
	ast.Walk(in, func(n *ast.Node) bool {
		if n.IsVariable(v) {
			count++
		}
		return true
	})
	return count
}

// is reports whether some code is a known piece. It may use no variables but those of other pieces.
func (g *guardFinder) is(role string, n *ast.Node, own *ast.Variable) bool {
	key := piece{n, role}
	if verdict, isDone := g.verdict[key]; isDone {
		return verdict
	}
	g.verdict[key] = false
	digest, isSmall := conduct.Digest(n, func(v *ast.Variable) string {
		b := g.Of(v)
		switch value := onlyValue(b); {
		case v == own:
			return itself
		case v.Name == fromNode && b.Writes <= 1 && value == nil:
			return fromNode
		case role != guard && role != timer:
		case value.Is(ast.Call) && g.is(once, value, nil):
			return once
		case value.Is(ast.DeclareFunction) && g.is(trap, value, v):
			g.unused.add(v)
			return trap
		}
		return ""
	})
	g.verdict[key] = isSmall && isKnownPiece(digest, role)
	return g.verdict[key]
}
