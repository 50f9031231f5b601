package verify

import "github.com/jscls/jscls/internal/js/ast"

// bindingMode says whether a target's variables are being declared.
type bindingMode bool

const assigning, initializing bindingMode = false, true

// element gives a target, which may have a default, the value that next works out.
func (t *tree) element(target *ast.Node, mode bindingMode, next func() operand) {
	live, fallback := t.live, (*ast.Node)(nil)
	if target.Kind == ast.Default {
		target, fallback = target.Target(), target.Value()
	}
	r := t.reference(target)
	given := next()
	if fallback != nil {
		chosen, end := t.temporary(), t.newLabel()
		t.move(chosen, given)
		t.branch(chosen, ^isUndefined, end)
		t.into(chosen, fallback, nameFrom(target))
		t.bind(end)
		given = chosen
	}
	switch {
	case target.Kind.IsPattern():
		t.pattern(target, mode, given)
	case mode == initializing:
		b, _ := t.scope.resolve(target.Var().Name)
		t.initialize(b, given)
	default:
		t.put(&r, given)
	}
	t.live = live
}

func (t *tree) pattern(n *ast.Node, mode bindingMode, source operand) {
	live, before := t.live, t.at(n)
	if n.Kind == ast.ArrayPattern {
		t.arrayPattern(n.Elements(), mode, source)
	} else {
		t.objectPattern(n.Members(), mode, source)
	}
	t.live, t.source = live, before
}

func (t *tree) objectPattern(members []*ast.Node, mode bindingMode, source operand) {
	// Otherwise the first read throws the same error.
	if len(members) == 0 || members[0].Has(ast.Computed) {
		t.throwIf(source, isNullish, typeError)
		t.rechecksObjects = true
	}
	taken := []operand{source}
	for _, member := range members {
		if isSpread(member) {
			t.element(member.Operand(), mode, func() operand { return t.result(takingRest, taken...) })
			continue
		}
		key := t.key(member)
		taken = append(taken, key)
		t.element(member.Value(), mode, func() operand { return t.result(getting, source, key) })
	}
}

func (t *tree) arrayPattern(elements []*ast.Node, mode bindingMode, source operand) {
	it := t.iterate(source, false)
	t.closing(it, func() {
		for _, element := range elements {
			switch element.Kind {
			case ast.Hole:
				t.skipElement(it)
			case ast.Spread:
				t.element(element.Operand(), mode, func() operand { return t.restOfElements(it) })
			default:
				t.element(element, mode, func() operand { return t.nextElement(it) })
			}
		}
	})
}

func (t *tree) nextElement(it iterator) operand {
	element, end := t.temporary(), t.newLabel()
	t.set(element, undefinedValue)
	t.branch(it.isDone, isTrue, end)
	t.move(element, t.nextValue(it, end))
	t.bind(end)
	t.live = element + 1
	return element
}

func (t *tree) skipElement(it iterator) {
	live, end := t.live, t.newLabel()
	t.branch(it.isDone, isTrue, end)
	if t.has(readsSkippedElements) {
		t.nextValue(it, end)
	} else {
		t.nextResult(it, end)
		t.set(it.isDone, falseValue)
	}
	t.bind(end)
	t.live = live
}

func (t *tree) restOfElements(it iterator) operand {
	array, end := t.result(creatingArray), t.newLabel()
	if !t.has(restAsksAgain) {
		t.branch(it.isDone, isTrue, end)
	}
	t.appendAll(array, it)
	t.bind(end)
	return array
}
