package declare

import (
	"sort"

	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/unit"
)

// keywordAt returns how a site can declare a variable, if it can.
func (d *declarer) keywordAt(l *local, s *site) ast.Op {
	switch {
	case l == nil || l.site != s || l.Variable == d.tree.SomeConstant:
		return ast.NoOp
	case l.Keyword == ast.Var:
		return ast.Var
	case l.home != nil:
		if s.container.isTopOf(l.home) {
			return l.Keyword
		}
	case l.HasDeadZone && (s.container == l.common || s.container.isCaseAround(l)),
		s.container == l.common && l.isFirstUse:
		if l.Keyword != ast.NoOp {
			return l.Keyword
		} else if l.stores > 1 {
			return ast.Let
		}
		return ast.Const
	case d.mayUseVar(l):
		return ast.Var
	}
	return ast.NoOp
}

// isTopOf reports whether what is declared here belongs to the scope of a block.
func (c *container) isTopOf(home *container) bool {
	return c == home || c.isCase && c.parent == home && draft.IsSwitchScope(home.node)
}

// isCaseAround reports whether this is a case of a switch that has all the uses of a variable.
func (c *container) isCaseAround(l *local) bool {
	return c.isCase && c.parent == l.common && l.firstUse >= c.switchTime.from && l.lastUse <= c.switchTime.to
}

// mayUseVar reports whether a register is likely a `var`: no one store comes before all its uses.
func (d *declarer) mayUseVar(l *local) bool {
	// Inside `with`, a `var` would be looked for on the object first.
	isInWith := l.common != nil && l.common.with != nil
	return l.Variable.Key.Kind == ast.Register && !l.HasDeadZone && l.Keyword == ast.NoOp && d.Info.Form != heap.Script && !isInWith
}

func (d *declarer) declareAt(s *site) {
	if s.target == nil {
		d.declareFunctionAt(s)
		return
	}
	keyword := d.commonKeyword([]*node{s.target})
	if s.isHead && s.container.node.Kind == ast.For {
		keyword = d.headKeyword(s.container.node)
	}
	if keyword == ast.NoOp {
		return
	}
	ast.EachTarget(s.target, func(target *node) {
		l := d.local(target.Var())
		l.IsDeclared = true
		s.container.sharesVariables = s.container.sharesVariables || keyword != ast.Var && (l.home != nil || l.common != s.container)
	})
	n := d.Operator(ast.Declare, keyword, (*s.holder).Origin.Offset, s.target, nil)
	if a := draft.Assignment(*s.holder); a != nil && (a.Value().Kind != ast.Undefined || keyword != ast.Let || s.target.Kind != ast.Identifier) {
		if n.SetValue(a.Value()); a.Value().Kind == ast.Class && !s.isHead {
			d.Result.DeclaredClasses = append(d.Result.DeclaredClasses, n)
		}
	}
	*s.holder = n
}

// commonKeyword finds one keyword for all that some sites assign to. A register's is only a guess, and gives way.
func (d *declarer) commonKeyword(targets []*node) ast.Op {
	certain, guessed, fits, mayBeVar := ast.NoOp, ast.NoOp, true, true
	d.targetsSeen++
	for _, whole := range targets {
		ast.EachTarget(whole, func(target *node) {
			var l *local
			if target.Kind == ast.Identifier {
				l = d.own(target.Var())
			}
			if fits = fits && l != nil && l.site != nil && l.site.target == whole && d.keywordAt(l, l.site) != ast.NoOp; !fits {
				return
			}
			isRepeated := l.lastTarget == d.targetsSeen
			l.lastTarget = d.targetsSeen
			switch own := d.keywordAt(l, l.site); {
			case isRepeated:
				guessed = ast.Var
			case l.Keyword != ast.NoOp:
				certain, fits = own, certain == ast.NoOp || certain == own
			case guessed == ast.NoOp || own < guessed:
				guessed = own
			}
			mayBeVar = mayBeVar && (l.Keyword == ast.Var || d.mayUseVar(l))
		})
	}
	switch {
	case !fits || (certain == ast.Var || guessed == ast.Var) && !mayBeVar || certain >= ast.Const && guessed == ast.Let:
		return ast.NoOp
	case certain != ast.NoOp:
		return certain
	}
	return guessed
}

// headKeyword is the one keyword for all of a for loop's head, or none.
func (d *declarer) headKeyword(loop *node) ast.Op {
	var targets []*node
	for _, statement := range loop.Init().Statements() {
		if statement.Kind == ast.Declare {
			return statement.Op
		}
		if draft.Assignment(statement) == nil {
			return ast.NoOp
		}
		targets = append(targets, draft.Assignment(statement).Target())
	}
	return d.commonKeyword(targets)
}

// declareFunctionAt keeps a declaration, unless it would be hoisted in a way that the cache does not show.
func (d *declarer) declareFunctionAt(s *site) {
	n := *s.holder
	l := d.local(n.Var())
	if l.home != nil && !s.container.isTopOf(l.home) {
		unit.GiveUp("a function's declaration is not in the block that it belongs to")
	}
	s.container.sharesVariables = true
	isNested := s.container.parent != nil
	isSeen := l.home != nil || l.common == s.container || l.Keyword == ast.Var
	staysInBlock := d.Info.Strict || n.Func().Async || n.Func().Generator
	// Between the braces of a switch, only a declaration is there for every case.
	isOfSwitch := len(d.tree.Homes[s.container.node]) > 0 && draft.IsSwitchScope(s.container.node)
	if isSeen && (!isNested || staysInBlock || isOfSwitch || n.Has(draft.CopiesToVar)) {
		l.IsDeclared, n.Flags = true, 0
		return
	}
	// In sloppy code a block's function would also be a `var`. V8 makes that copy itself, so it is already in the text.
	closure := d.Make(ast.Closure, n.Origin.Offset)
	closure.SetFunc(n.Func())
	declaration := d.Operator(ast.Declare, ast.Let, n.Origin.Offset, d.Identifier(n.Var(), n.Origin.Offset), closure)
	// Only a register is safe from the stores of closures.
	if l.stores == 1 && draft.IsRegister(n.Var()) {
		declaration.Op = ast.Const
	}
	if isSeen && !l.IsDeclared {
		l.IsDeclared = true
	} else {
		declaration = d.Statement(d.Assign(declaration.Target(), closure, n.Origin.Offset))
	}
	*s.holder = d.Make(draft.Gone, n.Origin.Offset)
	grow.Put(&s.container.before, 0, append(s.container.before[0], declaration))
}

// declareApart declares a variable that no assignment can.
func (d *declarer) declareApart(l *local) {
	c, keyword := l.common, ast.Let
	for c.node.Kind != ast.Block || c.isCase && l.HasDeadZone {
		c = c.parent
	}
	at := max(sort.Search(len(c.starts), func(k int) bool { return c.starts[k] > l.firstUse })-1, 0)
	declaration := d.Operator(ast.Declare, keyword, ast.NoOffset, d.Identifier(l.Variable, ast.NoOffset), nil)
	switch {
	case l.Variable == d.tree.SomeConstant:
		declaration.Op = ast.Const
		declaration.SetValue(d.Make(ast.Undefined, ast.NoOffset))
		defer func() { d.tree.SomeConstant = nil }()
	case l.Keyword == ast.Var || d.mayUseVar(l):
		declaration.Op = ast.Var
	case l.Keyword == ast.Using || l.Keyword == ast.AwaitUsing:
		unit.GiveUp("a `using` declaration is not at the top of its block")
	case (l.home != nil || l.HasDeadZone) && !l.IsInitialized:
		if l.Keyword == ast.Const {
			declaration.Op = ast.Const
			declaration.SetValue(d.Make(ast.Undefined, ast.NoOffset))
		}
		l.IsDeclared, c.neverInitialized = true, append(c.neverInitialized, declaration)
		return
	case l.home != nil || l.HasDeadZone:
		if d.tree.HasSwitch {
			d.RetryWithLongSwitches()
		}
		d.Warn("a variable is declared before its place in the source, so that an early use of it does not throw")
	case l.Variable.Key.Kind == ast.Register:
		// It may carry a value from one turn of a loop to the next.
		for ; c.parent != nil && c.with != c; c = c.parent {
		}
		at = 0
	}
	l.IsDeclared = true
	grow.Put(&c.before, at, append(c.before[at], declaration))
}
