package verify

import (
	"cmp"
	"slices"
)

// The two sides of a comparison.
const (
	ofBytecode = iota
	ofTree
)

// path is how far both sides have got under the same answers to their conditions.
type path struct {
	sides [2]side
	// values holds the state of the world, and then the registers of each side.
	values []value
	facts  factID
	// passedJoin says that another path may have come the same way since this one was last merged.
	passedJoin bool
	// disputed is the value that the sides last asked different things about.
	disputed value
	delays   int // how often a merge was put off since then
	// touched has the last few shared variables that the tree has found to be initialized.
	touched [4]value
}

// world is the index of the value that changes whenever other code may have run.
const world = 0

type side struct {
	at int32
	// asks is the boolean that the side's branch waits for; 0 if it is not waiting at one.
	asks value
	// stores are those to shared variables since the last action. Nothing can see their order.
	stores []sharedStore
}

type sharedStore struct {
	variable, value value
	source          int32
}

// machine runs the steps of both sides.
type machine struct {
	knowledge
	codes  [2]*code
	starts [2]int // of each side's registers
	size   int
	spare  []*path
	// symbols counts the values that nothing is known about.
	symbols value
}

func (m *machine) newSymbol() value {
	m.symbols++
	return mix(m.symbols, 8)
}

func (m *machine) newPath() *path {
	last := len(m.spare) - 1
	if last < 0 {
		return &path{}
	}
	p := m.spare[last]
	m.spare = m.spare[:last]
	return p
}

func (m *machine) release(p *path) { m.spare = append(m.spare, p) }

func (m *machine) firstPath() *path {
	m.reset()
	m.starts = [2]int{1, 1 + m.codes[ofBytecode].registers}
	m.size, m.symbols = m.starts[ofTree]+m.codes[ofTree].registers, 0
	p := m.newPath()
	*p = path{values: slices.Grow(p.values[:0], m.size)[:m.size]}
	for i := range p.values {
		p.values[i] = undefinedValue
	}
	return p
}

// copyCost is how many values can be copied in the time of one step.
const copyCost = 16

func (m *machine) fork(from *path) *path {
	p := m.newPath()
	values, sides := p.values, p.sides
	*p = *from
	p.values = append(values[:0], from.values...)
	for i := range p.sides {
		p.sides[i].stores = append(sides[i].stores[:0], from.sides[i].stores...)
		m.work += len(from.sides[i].stores) / copyCost
	}
	m.work += 1 + m.size/copyCost
	return p
}

func (m *machine) stepOf(p *path, which int) *step { return &m.codes[which].steps[p.sides[which].at] }

func (m *machine) registersOf(p *path, which int) []value { return p.values[m.starts[which]:] }

func (c *code) read(registers []value, o operand) value {
	if o < 0 {
		return c.constants[-1-o]
	}
	return registers[o]
}

// maxIdleTurns is how often a side may go round loops, with nothing to do or ask, before it is taken to do so for ever.
const maxIdleTurns = 64

// run takes one side up to its next action, or to a branch that the path has no answer for.
func (m *machine) run(p *path, which int) {
	c, s, registers := m.codes[which], &p.sides[which], m.registersOf(p, which)
	s.asks = 0
	for turns := 0; ; m.work++ {
		step, next := &c.steps[s.at], s.at+1
		switch step.operation {
		case opMove:
			registers[step.dest] = c.read(registers, step.a)
		case opJump:
			next = step.target
		case opBranch:
			switch answer := m.answer(p.facts, m.test(c.read(registers, step.a), types(step.b))); answer {
			case trueValue:
				next = step.target
			case falseValue:
			default:
				s.asks = answer
				return
			}
		case opTest:
			registers[step.dest] = m.test(c.read(registers, step.a), types(step.b))
		case opEqual:
			registers[step.dest] = m.equal(c.read(registers, step.a), c.read(registers, step.b))
		case opDerive:
			registers[step.dest] = m.derive(step.action, c.read(registers, step.a), c.read(registers, step.b))
		case opLoad:
			registers[step.dest] = m.load(p, s, c.read(registers, step.a))
		case opStore:
			s.stores = append(s.stores, sharedStore{c.read(registers, step.a), c.read(registers, step.b), step.source})
		case opTouch:
			variable := c.read(registers, step.a)
			// The check that follows a store is for a later use than the one that makes that store.
			isEarlier := len(s.stores) < len(p.sides[ofBytecode].stores) && slices.Contains(p.touched[:], variable)
			if m.awaitedCheck(p) == variable && !isEarlier {
				return
			}
			p.touch(variable)
		case opThrow:
			next = m.catch(p, which, c.read(registers, step.a))
		case opAct:
			if !m.passes(c, step, registers) {
				return
			}
		}
		if next <= s.at {
			if turns++; turns > maxIdleTurns {
				next, s.stores = c.labels[endlessLoop].step, s.stores[:0]
			}
		}
		m.goTo(p, which, next)
	}
}

func (m *machine) goTo(p *path, which int, next int32) {
	p.sides[which].at = next
	p.passedJoin = p.passedJoin || m.codes[which].steps[next].joins
}

// passes does an action that needs no counterpart on the other side, if it is one.
func (m *machine) passes(c *code, s *step, registers []value) bool {
	if !hasShortcut(s.action) {
		return false
	}
	result, ok := m.shortcut(s.action, c.read(registers, c.operands[s.a]), c.read(registers, c.operands[s.a+s.b-1]))
	if ok {
		registers[s.dest] = result
	}
	return ok
}

// awaitedCheck returns the variable that the bytecode is about to check, or 0. The language checks at
// every use, and V8 only where it cannot tell, so the tree's other checks have no counterpart.
func (m *machine) awaitedCheck(p *path) value {
	if c, s := m.codes[ofBytecode], m.stepOf(p, ofBytecode); s.operation == opAct && s.action == checkingInitialized {
		return c.read(nil, c.operands[s.a])
	}
	return 0
}

// passesCheck takes the bytecode past a check that the tree has already made.
func (m *machine) passesCheck(p *path) bool {
	variable := m.awaitedCheck(p)
	if variable == 0 || m.stepOf(p, ofTree).operation == opTouch || !slices.Contains(p.touched[:], variable) {
		return false
	}
	m.goTo(p, ofBytecode, p.sides[ofBytecode].at+1)
	return true
}

func (p *path) touch(variable value) {
	if p.touched[0] != variable {
		p.touched = [...]value{variable, p.touched[0], p.touched[1], p.touched[2]}
	}
}

func (m *machine) load(p *path, s *side, variable value) value {
	m.work += len(s.stores) / copyCost
	for i := len(s.stores) - 1; i >= 0; i-- {
		if s.stores[i].variable == variable {
			return s.stores[i].value
		}
	}
	if m.codes[ofBytecode].unchanging[variable] {
		return mix(variable, 9).as(isAnything)
	}
	return mix(variable, p.values[world]).as(isAnything)
}

// catch hands an exception to the handler of a side's step, and returns where that begins.
func (m *machine) catch(p *path, which int, exception value) int32 {
	c := m.codes[which]
	r := &c.regions[m.stepOf(p, which).region]
	m.registersOf(p, which)[r.exception] = exception
	return c.labels[r.handler].step
}

func (m *machine) same(p *path, a, b value) bool {
	return a == b || m.settled(p.facts, a) == m.settled(p.facts, b)
}

// flush compares the stores that the two sides have made, and forgets them if they are the same.
// Otherwise it returns the first that differs, and its side.
func (m *machine) flush(p *path) (odd *sharedStore, which int) {
	a, b := &p.sides[ofBytecode].stores, &p.sides[ofTree].stores
	if len(*a)+len(*b) == 0 {
		return nil, 0
	}
	m.work += len(*a) + len(*b)
	same := func(x, y sharedStore) bool { return x.variable == y.variable && m.same(p, x.value, y.value) }
	if !slices.EqualFunc(*a, *b, same) {
		*a, *b = lastOfEach(*a), lastOfEach(*b)
		for i := range max(len(*a), len(*b)) {
			switch {
			case i == len(*b) || i < len(*a) && (*a)[i].variable < (*b)[i].variable:
				return &(*a)[i], ofBytecode
			case i == len(*a) || !same((*a)[i], (*b)[i]):
				return &(*b)[i], ofTree
			}
		}
	}
	*a, *b, p.values[world] = (*a)[:0], (*b)[:0], m.newSymbol()
	return nil, 0
}

// lastOfEach keeps the last store to each variable, in the order of the variables.
func lastOfEach(stores []sharedStore) []sharedStore {
	slices.Reverse(stores)
	slices.SortStableFunc(stores, func(x, y sharedStore) int { return cmp.Compare(x.variable, y.variable) })
	return slices.CompactFunc(stores, func(x, y sharedStore) bool { return x.variable == y.variable })
}
