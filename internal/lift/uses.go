package lift

import (
	"maps"
	"slices"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

// container is a Block or a loop's head: a place where variables can be declared.
type container struct {
	node   *node
	parent *container
	opened int32
	starts []int32 // when each statement was reached
	// before has the declarations that go before a statement, or at the end.
	before           map[int][]*node
	neverInitialized []*node
	isCase           bool
	with             *container // the body of the nearest `with`, which may be this
	switchTime       *span      // of a case: when its switch is gone through
	sharesVariables  bool       // a case declares what other cases see
}

type span struct{ from, to int32 }

// site is a statement, or a loop's head, that assigns to variables and could declare them.
type site struct {
	holder    **node
	container *container
	target    *node
	isHead    bool
}

// placement is where a variable is used.
type placement struct {
	// common is the innermost container around all its uses, and home that of its scope.
	common, home      *container
	firstUse, lastUse int32
	stores            int32
	site              *site // the first that assigns to it, or the one that initializes it
	isFirstUse        bool  // nothing uses it before that
	isDeclared        bool
}

// declarer finds the uses of a function's variables, and then declares each where the source is likely to have.
type declarer struct {
	*builder
	current  *container
	withBody *node
	time     int32
	seen     []*local
	sites    []*site
	all      []*container
}

func (b *builder) declareVariables() {
	switch b.info.Form {
	case heap.MemberInitializer, heap.StaticInitializer:
		b.splitFields()
		b.keyScopes()
		return
	}
	for _, param := range b.result.params {
		ast.EachTarget(param, func(target *node) { b.local(target.Var()).isDeclared, target.Flags = true, 0 })
	}
	for _, param := range b.result.params {
		b.containDefaults(param)
	}
	if b.info.Scope != nil {
		put(&b.homes, b.body, append(b.homes[b.body], b.info.Scope))
	}
	b.declareIn(b.body)
	b.keyScopes()
	b.result.body = b.body
}

// keyScopes says in each captured variable's key where it is declared.
func (b *builder) keyScopes() {
	b.result.scopes = append(b.result.scopes, ownScope{b.info.Scope, ast.NoOffset})
	for _, context := range b.f.Contexts[1:] {
		if context.Scope != b.info.Scope {
			b.result.scopes = append(b.result.scopes, ownScope{context.Scope, b.offset(context.Created)})
		}
	}
}

// containDefaults keeps the temporaries of a parameter's default out of the body, which it cannot see.
func (b *builder) containDefaults(n *node) {
	switch n.Kind {
	case ast.Default:
		n.SetValue(b.selfContained(nil, n.Value()))
		b.containDefaults(n.Target())
	case ast.Property:
		n.SetKey(b.selfContained(nil, n.Key()))
		b.containDefaults(n.Value())
	default:
		for _, kid := range n.Parts() {
			b.containDefaults(kid)
		}
	}
}

// selfContained is an expression, after some statements, for a place where nothing can be declared.
func (b *builder) selfContained(before []*node, e *node) *node {
	needsVariables := contains(e, everything, func(n *node) bool {
		return n.Kind == ast.Identifier && isRegister(n.Var()) && !b.local(n.Var()).isDeclared
	})
	if len(before) == 0 && !needsVariables {
		return e
	}
	arrow := b.arrow(append(slices.Clone(before), b.make(ast.Return, e.Origin.Offset, e)), e.Origin.Offset)
	b.declareIn(arrow.Func().Body)
	return b.make(ast.Call, e.Origin.Offset, arrow)
}

func (b *builder) declareIn(body *node) {
	d := declarer{builder: b}
	d.block(body, false)
	for _, v := range b.declared {
		d.use(b.local(v))
	}
	for _, s := range d.sites {
		d.declareAt(s)
	}
	for _, l := range d.seen {
		if !l.isDeclared && !l.isGone {
			d.declareApart(l)
		}
	}
	for _, c := range d.all {
		d.finish(c)
	}
}

func (d *declarer) open(n *node, isCase bool) {
	d.time++
	d.current = &container{node: n, parent: d.current, opened: d.time, isCase: isCase}
	if parent := d.current.parent; n == d.withBody {
		d.current.with = d.current
	} else if parent != nil {
		d.current.with = parent.with
	}
	d.all = append(d.all, d.current)
	for _, scope := range d.homes[n] {
		variables := d.variablesOf(scope)
		for slot, v := range variables.slots {
			d.adopt(v, scope.Slots[slot])
		}
		for _, cell := range slices.Sorted(maps.Keys(variables.cells)) {
			if cell > 0 {
				d.adopt(variables.cells[cell], scope.Cells[cell])
			}
		}
	}
}

var keywords = map[heap.Mode]ast.Op{heap.Let: ast.Let, heap.Const: ast.Const, heap.Using: ast.Using, heap.AwaitUsing: ast.AwaitUsing}

func (d *declarer) adopt(v *ast.Variable, from heap.Variable) {
	if v == nil || !isDeclared(from) || v == d.arguments || d.classNames[v] {
		return
	}
	l := d.local(v)
	if l.keyword != ast.Using && l.keyword != ast.AwaitUsing {
		if l.keyword = keywords[from.Mode]; l.keyword == ast.NoOp {
			l.keyword = ast.Var
		}
	}
	l.isOwn, l.home = true, d.current
	d.use(l)
}

func (d *declarer) use(l *local) {
	if l.lastUse = d.time; l.common == nil {
		if l.common, l.firstUse = d.current, d.time; d.current == nil {
			l.common = d.all[0]
		}
		d.seen = append(d.seen, l)
		return
	}
	if l.home == nil && d.current != nil {
		for l.common = d.current; l.common.opened > l.firstUse; l.common = l.common.parent {
		}
	}
}

// own returns what is known of a variable, if this function has yet to declare it.
func (d *declarer) own(v *ast.Variable) *local {
	var l *local
	if isRegister(v) {
		l = d.local(v)
	} else {
		l = d.slotLocals[v]
	}
	if l == nil || !l.isOwn || l.isDeclared {
		return nil
	}
	return l
}

func (d *declarer) block(n *node, isCase bool) {
	if n == nil {
		return
	}
	d.open(n, isCase)
	d.statements(n)
	d.current = d.current.parent
}

func (d *declarer) statements(n *node) {
	c := d.current
	c.starts = make([]int32, len(n.Statements()))
	for k := range n.Statements() {
		d.time++
		c.starts[k] = d.time
		d.statement(&n.Statements()[k], false)
	}
}

func (d *declarer) statement(holder **node, isHead bool) {
	switch n := *holder; n.Kind {
	case ast.Expression:
		if a := assignment(n); a != nil {
			d.expression(a.Value())
			d.assigns(&site{holder, d.current, a.Target(), isHead})
		} else {
			d.expression(n.Value())
		}
	case ast.DeclareFunction:
		if l := d.own(n.Var()); l != nil {
			d.use(l)
			s := &site{holder: holder, container: d.current}
			if l.stores++; l.site == nil || l.site.target != nil {
				l.site = s
			}
			d.sites = append(d.sites, s)
		}
	case ast.Block:
		d.block(n, false)
	case ast.With:
		d.expression(n.Object())
		d.withBody = n.Body()
		d.block(n.Body(), false)
	case ast.For, ast.ForIn, ast.ForOf:
		d.loop(n)
	case ast.Try:
		d.block(n.Body(), false)
		if n.CatchParam() != nil {
			ast.EachTarget(n.CatchParam(), func(target *node) { d.local(target.Var()).isDeclared, target.Flags = true, 0 })
			d.containDefaults(n.CatchParam())
			d.expression(n.CatchParam())
		}
		d.block(n.Catch(), false)
		d.block(n.Finally(), false)
	case ast.Switch:
		d.expression(n.Discriminant())
		d.time++
		during := &span{from: d.time}
		for _, c := range n.Cases() {
			d.expression(c.Test())
			first := len(d.all)
			d.block(c.Body(), true)
			d.all[first].switchTime = during
		}
		during.to = d.time
		d.time++
	default:
		for k, kid := range n.Parts() {
			if kid != nil && kid.Kind.IsStatement() {
				d.statement(&n.Parts()[k], false)
			} else {
				d.expression(kid)
			}
		}
	}
}

func (d *declarer) loop(n *node) {
	if n.Kind != ast.For {
		d.expression(n.Object())
	}
	d.open(n, false)
	if n.Kind != ast.For {
		d.assigns(&site{n.Ref(ast.TargetPart), d.current, n.Target(), true})
	} else {
		if init := n.Init(); init != nil {
			for k := range init.Statements() {
				d.statement(&init.Statements()[k], true)
			}
		}
		d.expression(n.Test())
		d.expression(n.Step())
	}
	d.block(last(n.Parts()), false)
	d.current = d.current.parent
}

func (d *declarer) assigns(s *site) {
	d.sites = append(d.sites, s)
	d.target(s.target, s)
}

// target goes through a pattern in the order in which it is worked out.
func (d *declarer) target(n *node, s *site) {
	switch n.Kind {
	case ast.Identifier:
		l := d.own(n.Var())
		if l != nil {
			if l.stores++; s != nil && (l.site == nil && !l.hasDeadZone && (l.home == nil || l.keyword == ast.Var) || n.Has(initializes)) {
				l.site, l.isFirstUse = s, l.common == nil
			}
			d.use(l)
		}
		n.Flags &^= initializes
	case ast.Default:
		d.expression(n.Value())
		d.target(n.Target(), s)
	case ast.Property:
		d.expression(n.Key())
		d.target(n.Value(), s)
	case ast.Member:
		d.expression(n)
	default:
		for _, kid := range n.Parts() {
			d.target(kid, s)
		}
	}
}

func (d *declarer) expression(n *node) {
	switch {
	case n == nil:
	case n.Kind == ast.Identifier:
		if l := d.own(n.Var()); l != nil {
			d.use(l)
		}
	case n.Kind == ast.Assign || n.Kind == ast.Update:
		if n.Op != ast.NoOp {
			d.expression(n.Target())
		}
		d.expression(n.Value())
		if n.Op == ast.NoOp || n.Target().Kind == ast.Identifier {
			d.target(n.Target(), nil)
		}
	default:
		for _, kid := range n.Parts() {
			d.expression(kid)
		}
	}
}
