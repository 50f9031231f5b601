package verify

import (
	"fmt"
	"math/rand/v2"
)

// lockstep compares two codes by following them side by side.
//
// A proof merges the paths that meet, keeping only which of their registers are equal, until no
// loop brings anything new. That covers all paths, but also some that cannot be taken, so a
// difference that it meets is only a suspicion. A search merges nothing and visits each place a
// few times: what it finds lies on one definite path.
type lockstep struct {
	machine
	meetings
	stack  []*path
	budget int

	// random is set during a search.
	random *rand.Rand
	visits map[meetingKey]int
	// wasCut says that a search has left out a path.
	wasCut bool

	difference *difference
}

// difference is where two codes part.
type difference struct {
	sources [2]int32
	text    string
	// isInLiteral says that a side is about to add to an object literal.
	isInLiteral bool
}

type outcome uint8

const (
	same outcome = iota
	different
	undecided
	tooLarge
)

// The budget of one proof, or of all searches, in steps. Real functions need under 20 for each of theirs.
const (
	workPerStep = 400
	freeWork    = 200_000
	maxSearches = 40
)

func (l *lockstep) compare(bytecode, tree *code) outcome {
	l.codes = [2]*code{bytecode, tree}
	l.budget = freeWork + workPerStep*(len(bytecode.steps)+len(tree.steps))
	first := l.prove(false)
	if first == same {
		return same
	}
	if found := l.search(); found != undecided {
		return found
	}
	switch {
	case first == tooLarge:
		return tooLarge
	case l.prove(true) == same:
		return same
	}
	return undecided
}

// prove with keepsFlagsApart merges fewer paths, which is exact for more functions and slower.
func (l *lockstep) prove(keepsFlagsApart bool) outcome {
	l.work, l.random, l.keepsFlagsApart = 0, nil, keepsFlagsApart
	return l.explore()
}

func (l *lockstep) search() outcome {
	l.work, l.random = 0, rand.New(rand.NewPCG(1, 2)) //nolint:gosec // it only varies the order of paths
	for range maxSearches {
		l.visits, l.wasCut = map[meetingKey]int{}, false
		switch result := l.explore(); {
		case result == tooLarge:
			return undecided
		case result == different || !l.wasCut:
			return result
		}
	}
	return undecided
}

func (l *lockstep) explore() outcome {
	l.difference = nil
	l.stack = append(l.stack[:0], l.firstPath())
	defer func() {
		l.spare = append(l.spare, l.stack...)
		l.forgetMeetings()
	}()
	for l.difference == nil {
		var p *path
		if last := len(l.stack) - 1; last >= 0 {
			p, l.stack = l.stack[last], l.stack[:last]
		} else if p = l.nextMeeting(); p == nil {
			return same
		}
		for l.advance(p) {
			if l.work > l.budget || l.kept > maxKeptValues {
				return tooLarge
			}
		}
	}
	return different
}

// advance takes a path past its next action or branch. It returns false, and has disposed of
// the path, if that is not to be followed further now.
func (l *lockstep) advance(p *path) bool {
	l.run(p, ofBytecode)
	l.run(p, ofTree)
	if l.passesCheck(p) {
		return true
	}
	asked := [2]value{p.sides[ofBytecode].asks, p.sides[ofTree].asks}
	isAction := asked == [2]value{}
	if isAction && !l.agree(p) {
		l.release(p)
		return false
	}
	switch {
	case !p.passedJoin:
	case l.random != nil:
		if !l.mayVisit(p) {
			l.release(p)
			return false
		}
	case l.canMerge(p, asked):
		l.meet(p)
		return false
	default:
		p.delays++
	}
	if isAction {
		return l.perform(p)
	}
	boolean := asked[ofBytecode]
	if boolean == 0 {
		boolean = asked[ofTree]
	}
	if !areAligned(asked) {
		p.disputed = l.subjectOf(boolean)
	}
	other, first := l.fork(p), l.random == nil || l.random.IntN(2) == 0
	p.facts, other.facts = l.assume(p.facts, boolean, first), l.assume(other.facts, boolean, !first)
	l.stack = append(l.stack, other)
	return true
}

func areAligned(asked [2]value) bool {
	return asked[ofBytecode]&^negatedBit == asked[ofTree]&^negatedBit
}

func (l *lockstep) subjectOf(boolean value) value {
	c, _ := l.conditionOf(boolean)
	return c.subject
}

// canMerge reports whether both sides have got equally far, so that they hold the same values.
func (l *lockstep) canMerge(p *path, asked [2]value) bool {
	if !areAligned(asked) {
		return false
	}
	// Values that are worked out from the same state on both sides, such as what a variable holds or what a
	// boolean asks, are no longer related after a merge. So it waits for a new state, or until the paths multiply.
	patience := 4
	if l.keepsFlagsApart {
		patience = 10
	}
	switch boolean, what := asked[ofBytecode], l.stepOf(p, ofBytecode).action; {
	case boolean != 0:
		// The cases of a `switch` come in another order in a jump table, and so need all the answers so far.
		if p.delays < patience || l.subjectOf(boolean) == p.disputed {
			return false
		}
	case actions[what].ends, !what.changesWorld() && p.delays < patience:
		return false
	}
	odd, _ := l.flush(p)
	return odd == nil
}

// maxVisits lets a search go round a loop more than once.
const maxVisits = 3

func (l *lockstep) mayVisit(p *path) bool {
	key := l.keyOf(p)
	p.passedJoin = false
	l.visits[key]++
	l.wasCut = l.wasCut || l.visits[key] > maxVisits
	return l.visits[key] <= maxVisits
}

// agree reports whether both sides are about to do the same, and notes the difference if not.
func (l *lockstep) agree(p *path) bool {
	b, t := l.stepOf(p, ofBytecode), l.stepOf(p, ofTree)
	switch {
	case t.operation == opTouch:
	case b.action != t.action:
		return l.differ(p, "the bytecode %s where the text %s", actions[b.action].does, actions[t.action].does)
	default:
		if name := l.oddOperand(p, b, t); name != "" {
			return l.differ(p, "the text %s as the bytecode does, but with another %s", actions[b.action].does, name)
		}
	}
	// V8 makes a generator's inner functions before or after it first waits, as its version has it.
	if b.action == starting {
		return true
	}
	odd, which := l.flush(p)
	if odd == nil {
		return true
	}
	l.differ(p, "the %s gives a captured variable a value that the %s does not", sideNames[which], sideNames[1-which])
	l.difference.sources[which] = odd.source
	return false
}

var sideNames = [...]string{ofBytecode: "bytecode", ofTree: "text"}

func (l *lockstep) oddOperand(p *path, b, t *step) string {
	bytecode, tree := l.codes[ofBytecode], l.codes[ofTree]
	ours, theirs := l.registersOf(p, ofBytecode), l.registersOf(p, ofTree)
	for i := range min(b.b, t.b) {
		if !l.same(p, bytecode.read(ours, bytecode.operands[b.a+i]), tree.read(theirs, tree.operands[t.a+i])) {
			names := actions[b.action].operands
			return names[min(int(i), len(names)-1)]
		}
	}
	if b.b != t.b {
		return "number of operands"
	}
	return ""
}

func (l *lockstep) differ(p *path, format string, args ...any) bool {
	b, t := l.stepOf(p, ofBytecode), l.stepOf(p, ofTree)
	defines := func(s *step) bool { return s.action == definingInLiteral || s.action == definingAccessor }
	l.difference = &difference{[2]int32{b.source, t.source}, fmt.Sprintf(format, args...), defines(b) || defines(t)}
	return false
}

// perform does the action that both sides agree on, and adds a path for each other way that it can end.
func (l *lockstep) perform(p *path) bool {
	b, t := l.stepOf(p, ofBytecode), l.stepOf(p, ofTree)
	traits := &actions[b.action]
	if traits.ends {
		l.release(p)
		return false
	}
	if b.action.changesWorld() {
		p.values[world] = l.newSymbol()
	}
	if t.operation == opTouch && t.b == inDeadZone {
		l.fail(p, b)
		return true
	}
	others := len(l.stack)
	if !traits.isQuiet && l.isCaught(b, t) {
		l.stack = append(l.stack, l.fail(l.fork(p), b))
	}
	result := l.resultOf(p, b)
	for which, s := range [...]*step{b, t} {
		l.registersOf(p, which)[s.dest] = result
		l.goTo(p, which, p.sides[which].at+1)
	}
	if traits.resumptions != nil {
		for _, mode := range traits.resumptions {
			l.stack = append(l.stack, l.resumed(l.fork(p), mode))
		}
		l.resumed(p, resumeNext)
	}
	if l.random != nil && len(l.stack) > others && l.random.IntN(4) == 0 {
		other := l.stack[others+l.random.IntN(len(l.stack)-others)]
		*p, *other = *other, *p
	}
	return true
}

// fail lets the action that both sides are at throw.
func (l *lockstep) fail(p *path, b *step) *path {
	exception := referenceError
	if b.action != checkingInitialized {
		exception = l.newSymbol().as(isAnything)
	}
	for which := range p.sides {
		l.goTo(p, which, l.catch(p, which, exception))
	}
	return p
}

func (l *lockstep) isCaught(b, t *step) bool {
	return l.codes[ofBytecode].regions[b.region].handler != uncaught || l.codes[ofTree].regions[t.region].handler != uncaught
}

func (l *lockstep) resultOf(p *path, b *step) value {
	c, registers := l.codes[ofBytecode], l.registersOf(p, ofBytecode)
	switch b.action {
	case constructingParent:
		p.touch(thisValue)
		return thisValue
	case checkingInitialized:
		p.touch(c.read(nil, c.operands[b.a]))
	case getting:
		if l.codes[ofTree].rechecksObjects {
			if wouldThrow := l.test(c.read(registers, c.operands[b.a]), isNullish); !wouldThrow.isConstant() {
				p.facts = l.assume(p.facts, wouldThrow, false)
			}
		}
	case adding:
		if c.read(registers, c.operands[b.a]).is(isString) || c.read(registers, c.operands[b.a+1]).is(isString) {
			return l.newSymbol().as(isString)
		}
	}
	if result := actions[b.action].result; result != 0 {
		return l.newSymbol().as(result)
	}
	return undefinedValue
}

func (l *lockstep) resumed(p *path, mode int) *path {
	for which := range p.sides {
		l.registersOf(p, which)[resumeRegister] = numberValue(float64(mode))
	}
	return p
}
