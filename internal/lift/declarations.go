package lift

import (
	"slices"
	"sort"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

// keywordAt returns how a site can declare a variable, if it can.
func (d *declarer) keywordAt(l *local, s *site) ast.Op {
	switch {
	case l == nil || l.site != s || l.variable == d.someConstant:
		return ast.NoOp
	case l.keyword == ast.Var:
		return ast.Var
	case l.home != nil:
		if s.container.isTopOf(l.home) {
			return l.keyword
		}
	case l.hasDeadZone && (s.container == l.common || s.container.isCaseAround(l)),
		s.container == l.common && l.isFirstUse:
		if l.keyword != ast.NoOp {
			return l.keyword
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
	return c == home || c.isCase && c.parent == home && isSwitchScope(home.node)
}

// isCaseAround reports whether this is a case of a switch that has all the uses of a variable.
func (c *container) isCaseAround(l *local) bool {
	return c.isCase && c.parent == l.common && l.firstUse >= c.switchTime.from && l.lastUse <= c.switchTime.to
}

// mayUseVar reports whether a register is likely a `var`: no one store comes before all its uses.
func (d *declarer) mayUseVar(l *local) bool {
	// Inside `with`, a `var` would be looked for on the object first.
	isInWith := l.common != nil && l.common.with != nil
	return l.variable.Key.Kind == ast.Register && !l.hasDeadZone && l.keyword == ast.NoOp && d.info.Form != heap.Script && !isInWith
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
		l.isDeclared = true
		s.container.sharesVariables = s.container.sharesVariables || keyword != ast.Var && (l.home != nil || l.common != s.container)
	})
	n := d.operator(ast.Declare, keyword, (*s.holder).Origin.Offset, s.target, nil)
	if a := assignment(*s.holder); a != nil && (a.Value().Kind != ast.Undefined || keyword != ast.Let || s.target.Kind != ast.Identifier) {
		if n.SetValue(a.Value()); a.Value().Kind == ast.Class && !s.isHead {
			d.result.declaredClasses = append(d.result.declaredClasses, n)
		}
	}
	*s.holder = n
}

// commonKeyword finds one keyword for all that some sites assign to. A register's is only a guess, and gives way.
func (d *declarer) commonKeyword(targets []*node) ast.Op {
	certain, guessed, fits, mayBeVar := ast.NoOp, ast.NoOp, true, true
	for _, whole := range targets {
		ast.EachTarget(whole, func(target *node) {
			var l *local
			if target.Kind == ast.Identifier {
				l = d.own(target.Var())
			}
			if fits = fits && l != nil && l.site != nil && l.site.target == whole && d.keywordAt(l, l.site) != ast.NoOp; !fits {
				return
			}
			switch own := d.keywordAt(l, l.site); {
			case l.keyword != ast.NoOp:
				certain, fits = own, certain == ast.NoOp || certain == own
			case guessed == ast.NoOp || own < guessed:
				guessed = own
			}
			mayBeVar = mayBeVar && (l.keyword == ast.Var || d.mayUseVar(l))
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
		if assignment(statement) == nil {
			return ast.NoOp
		}
		targets = append(targets, assignment(statement).Target())
	}
	return d.commonKeyword(targets)
}

// declareFunctionAt keeps a declaration, unless it would be hoisted in a way that the cache does not show.
func (d *declarer) declareFunctionAt(s *site) {
	n := *s.holder
	l := d.local(n.Var())
	if l.home != nil && !s.container.isTopOf(l.home) {
		d.giveUp("a function's declaration is not in the block that it belongs to")
	}
	s.container.sharesVariables = true
	isNested := s.container.parent != nil
	isSeen := l.home != nil || l.common == s.container || l.keyword == ast.Var
	if isSeen && (!isNested || d.info.Strict || n.Func().Async || n.Func().Generator || n.Has(copiesToVar)) {
		l.isDeclared, n.Flags = true, 0
		return
	}
	// In sloppy code a block's function would also be a `var`. V8 makes that copy itself, so it is already in the text.
	closure := d.make(ast.Closure, n.Origin.Offset)
	closure.SetFunc(n.Func())
	declaration := d.operator(ast.Declare, ast.Let, n.Origin.Offset, d.identifier(n.Var(), n.Origin.Offset), closure)
	// Only a register is safe from the stores of closures.
	if l.stores == 1 && isRegister(n.Var()) {
		declaration.Op = ast.Const
	}
	if isSeen && !l.isDeclared {
		l.isDeclared = true
	} else {
		declaration = d.builder.statement(d.assign(declaration.Target(), closure, n.Origin.Offset))
	}
	*s.holder = d.make(kindGone, n.Origin.Offset)
	put(&s.container.before, 0, append(s.container.before[0], declaration))
}

// declareApart declares a variable that no assignment can.
func (d *declarer) declareApart(l *local) {
	c, keyword := l.common, ast.Let
	for c.node.Kind != ast.Block || c.isCase && l.hasDeadZone {
		c = c.parent
	}
	at := max(sort.Search(len(c.starts), func(k int) bool { return c.starts[k] > l.firstUse })-1, 0)
	declaration := d.operator(ast.Declare, keyword, ast.NoOffset, d.identifier(l.variable, ast.NoOffset), nil)
	switch {
	case l.variable == d.someConstant:
		declaration.Op = ast.Const
		declaration.SetValue(d.make(ast.Undefined, ast.NoOffset))
		defer func() { d.someConstant = nil }()
	case l.keyword == ast.Var || d.mayUseVar(l):
		declaration.Op = ast.Var
	case l.keyword == ast.Using || l.keyword == ast.AwaitUsing:
		d.giveUp("a `using` declaration is not at the top of its block")
	case (l.home != nil || l.hasDeadZone) && !l.isInitialized:
		l.isDeclared, c.neverInitialized = true, append(c.neverInitialized, declaration)
		return
	case l.home != nil || l.hasDeadZone:
		if !d.hasLongSwitches && len(d.switches) > 0 {
			d.hasLongSwitches, d.again = true, true
		}
		d.warn("a variable is declared before its place in the source, so that an early use of it does not throw")
	case l.variable.Key.Kind == ast.Register:
		// It may carry a value from one turn of a loop to the next.
		for ; c.parent != nil && c.with != c; c = c.parent {
		}
		at = 0
	}
	l.isDeclared = true
	put(&c.before, at, append(c.before[at], declaration))
}

func (d *declarer) finish(c *container) {
	n := c.node
	if n.Kind == ast.For && n.Init() != nil {
		if init := n.Init().Statements(); len(init) == 0 || init[0].Kind != ast.Declare {
			n.SetInit(d.expressionOf(init))
		} else if len(init) == 1 {
			n.SetInit(init[0])
		}
	}
	if n.Kind != ast.Block {
		return
	}
	n.Flags = 0
	if c.before != nil {
		list := make([]*node, 0, len(n.Statements())+len(c.before))
		for k, statement := range n.Statements() {
			if list = append(list, c.before[k]...); statement.Kind != kindGone {
				list = append(list, statement)
			}
		}
		n.SetStatements(append(list, c.before[len(n.Statements())]...))
	}
	n.SetStatements(d.mergeLoads(n.Statements()))
	if c.isCase && !c.sharesVariables && slices.ContainsFunc(n.Statements(), isLexical) && !isFunctionDeclaration(n.Statements()[0]) {
		n.SetStatements([]*node{d.builder.block(n.Statements())})
	}
	// The scope of a switch is the one between its braces.
	if end := last(n.Statements()); len(d.homes[n]) > 0 && c.parent != nil && isSwitchScope(n) {
		first := end.Cases()[0].Body()
		first.SetStatements(slices.Concat(n.Statements()[:len(n.Statements())-1], first.Statements()))
		n.SetStatements([]*node{end})
	}
	if len(c.neverInitialized) > 0 {
		d.leaveBefore(c)
	}
}

func isLexical(n *node) bool { return n.Kind == ast.Declare && n.Op != ast.Var }

// leaveBefore declares variables where execution never gets, since V8 never initializes them either.
func (d *declarer) leaveBefore(c *container) {
	n := c.node
	switch {
	case !completes(n.Statements()) || c.parent == nil && (d.info.Form == heap.Script || d.info.Form == heap.ModuleForm):
	case c.parent == nil && d.info.Form != heap.StaticInitializer:
		n.Append(d.make(ast.Return, nowhere, nil))
	default:
		exit, labelled := d.make(ast.Break, nowhere), d.make(ast.Labelled, nowhere, d.builder.block(nil))
		exit.SetVar(&d.newLabel(ir.None).Variable)
		labelled.SetVar(exit.Var())
		labelled.Body().SetStatements(slices.Concat(n.Statements(), []*node{exit}, c.neverInitialized))
		n.SetStatements([]*node{labelled})
		return
	}
	n.Append(c.neverInitialized...)
}

// mergeLoads makes `const { a, b } = o` of two declarations, which have the same instructions.
func (d *declarer) mergeLoads(list []*node) []*node {
	merged := list[:0]
	for _, n := range list {
		previous := last(merged)
		if n.Kind != ast.Declare || !previous.Is(ast.Declare) || previous.Op != n.Op || n.Op == ast.Var {
			merged = append(merged, n)
			continue
		}
		first, source := d.loadOf(previous)
		second, other := d.loadOf(n)
		if first == nil || second == nil || !sameLeaf(source, other) || last(first.Members()).Is(ast.Spread) || last(second.Members()).Is(ast.Spread) {
			merged = append(merged, n)
			continue
		}
		first.Append(second.Members()...)
		previous.SetTarget(first)
		previous.SetValue(source)
	}
	return merged
}

func (d *declarer) loadOf(declaration *node) (pattern, source *node) {
	target, value := declaration.Target(), declaration.Value()
	switch {
	case value == nil:
	case target.Kind == ast.ObjectPattern && isOwnLeaf(value):
		return target, value
	case target.Kind == ast.Identifier && value.Kind == ast.Member && isOwnLeaf(value.Object()) && value.Key().Kind == ast.String &&
		(target.Var().Name == "" || target.Var().Name == value.Key().Text()):
		return d.make(ast.ObjectPattern, value.Origin.Offset, d.property(ast.Init, value.Key(), target, value.Origin.Offset)), value.Object()
	}
	return nil, nil
}
