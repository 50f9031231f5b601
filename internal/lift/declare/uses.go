package declare

import (
	"maps"
	"slices"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/unit"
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
	lastTarget        int32 // the declarer's targetsSeen when it was last among them
}

// declarer finds the uses of a function's variables, and then declares each where the source is likely to have.
type declarer struct {
	*Stage
	current  *container
	withBody *node
	time     int32
	// targetsSeen counts the lists of targets that a keyword was sought for.
	targetsSeen int32
	seen        []*local
	sites       []*site
	all         []*container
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
	for _, scope := range d.tree.Homes[n] {
		variables := d.VariablesOf(scope)
		for slot, v := range variables.Slots {
			d.adopt(v, scope.Slots[slot])
		}
		for _, cell := range slices.Sorted(maps.Keys(variables.Cells)) {
			if cell > 0 {
				d.adopt(variables.Cells[cell], scope.Cells[cell])
			}
		}
	}
}

var keywords = map[heap.Mode]ast.Op{heap.Let: ast.Let, heap.Const: ast.Const, heap.Using: ast.Using, heap.AwaitUsing: ast.AwaitUsing}

func (d *declarer) adopt(v *ast.Variable, from heap.Variable) {
	if v == nil || !unit.IsDeclaredInSource(from) || v == d.Arguments || d.ClassNames[v] {
		return
	}
	l := d.local(v)
	if l.Keyword != ast.Using && l.Keyword != ast.AwaitUsing {
		if l.Keyword = keywords[from.Mode]; l.Keyword == ast.NoOp {
			l.Keyword = ast.Var
		}
	}
	l.IsOwn, l.home = true, d.current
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
	if !d.IsToDeclare(v) {
		return nil
	}
	return d.local(v)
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
		if a := draft.Assignment(n); a != nil {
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
			d.markDeclared(n.CatchParam())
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
	d.block(draft.Last(n.Parts()), false)
	d.current = d.current.parent
}

func (d *declarer) assigns(s *site) {
	d.sites = append(d.sites, s)
	if s.target.Kind.IsPattern() {
		d.initializeTogether(s.target)
	}
	d.target(s.target, s)
}

// initializeTogether takes a pattern that declares one variable to declare all. A variable that is read
// too early seems to be initialized already, since that read would have thrown.
func (d *declarer) initializeTogether(pattern *node) {
	declares := false
	ast.EachTarget(pattern, func(target *node) { declares = declares || target.Has(draft.Initializes) })
	ast.EachTarget(pattern, func(target *node) {
		if !declares || target.Kind != ast.Identifier {
			return
		}
		if l := d.own(target.Var()); l != nil && !l.IsInitialized && l.Keyword != ast.Var && (l.home != nil || l.HasDeadZone) {
			l.IsInitialized, target.Flags = true, target.Flags|draft.Initializes
		}
	})
}

// target goes through a pattern in the order in which it is worked out.
func (d *declarer) target(n *node, s *site) {
	switch n.Kind {
	case ast.Identifier:
		l := d.own(n.Var())
		if l != nil {
			if l.stores++; s != nil && (l.site == nil && !l.HasDeadZone && (l.home == nil || l.Keyword == ast.Var) || n.Has(draft.Initializes)) {
				l.site, l.isFirstUse = s, l.common == nil
			}
			d.use(l)
		}
		n.Flags &^= draft.Initializes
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
