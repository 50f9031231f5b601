package verify

import (
	"container/heap"
	"slices"
)

// meeting stands for all the paths that have come to one place.
type meeting struct {
	key  meetingKey
	path *path
	// varies marks the values that were not the same on all of them.
	varies             []bool
	waits, wasFollowed bool
}

type meetingKey struct {
	at [2]int32
	// flags is a hash of the values by which paths are kept apart.
	flags value
}

// meetings holds the places where a proof merges paths.
type meetings struct {
	byKey           map[meetingKey]*meeting
	queue           meetingQueue
	spareMeetings   []*meeting
	pairs           map[value]value
	kept            int // values, in all
	keepsFlagsApart bool
}

// maxKeptValues bounds the memory of one proof to about 40 MB.
const maxKeptValues = 1 << 22

// meetingQueue gives the earliest place in the bytecode first, so that all the ways to it have arrived.
type meetingQueue []*meeting

func (q meetingQueue) Len() int      { return len(q) }
func (q meetingQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *meetingQueue) Push(m any)   { *q = append(*q, m.(*meeting)) }

func (q meetingQueue) Less(i, j int) bool {
	return slices.Compare(q[i].key.at[:], q[j].key.at[:]) < 0
}

func (q *meetingQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

func (l *lockstep) forgetMeetings() {
	const fewEnoughToClear = 64
	for _, m := range l.byKey {
		l.release(m.path)
		l.spareMeetings = append(l.spareMeetings, m)
	}
	if len(l.byKey) > fewEnoughToClear {
		l.byKey = nil
	}
	clear(l.byKey)
	l.queue, l.kept = l.queue[:0], 0
}

// keyOf keeps apart the paths that will leave a `finally` in different ways.
func (l *lockstep) keyOf(p *path) meetingKey {
	key := meetingKey{at: [2]int32{p.sides[ofBytecode].at, p.sides[ofTree].at}}
	regions, registers := l.codes[ofTree].regions, l.registersOf(p, ofTree)
	for r := l.stepOf(p, ofTree).region; r > 0; r = regions[r].parent {
		if l.work++; regions[r].token != 0 {
			key.flags = mix(key.flags, registers[regions[r].token])
		}
	}
	bytecode, at := l.codes[ofBytecode], key.at[ofBytecode]
	l.work += len(bytecode.tokens) / copyCost
	for _, t := range bytecode.tokens {
		if v := l.registersOf(p, ofBytecode)[t.register]; bytecode.labels[t.from].step <= at && at < bytecode.labels[t.to].step && v.isConstant() {
			key.flags = mix(key.flags, v)
		}
	}
	if l.keepsFlagsApart && l.random == nil {
		for i, v := range p.values {
			if v.isConstant() && v.is(isNumber|isBoolean|isHole) {
				key.flags = mix(key.flags+value(i), v)
			}
		}
	}
	return key
}

// meet merges a path into those that came to its place before.
func (l *lockstep) meet(p *path) {
	l.tidy(p)
	key := l.keyOf(p)
	m := l.byKey[key]
	if m == nil {
		m = l.newMeeting(key, p)
	} else {
		defer l.release(p)
		if m.wasFollowed && !m.waits && l.covers(m, p) {
			return
		}
		l.merge(m, p)
	}
	if !m.waits {
		m.waits = true
		heap.Push(&l.queue, m)
	}
}

// tidy drops what only makes paths look different.
func (l *lockstep) tidy(p *path) {
	p.passedJoin, p.delays = false, 0
	l.work += 1 + l.size/4
	for which := range p.sides {
		// The branch that a side waits at may have its operand there.
		if l.stepOf(p, which).operation != opBranch {
			l.registersOf(p, which)[unusedRegister] = undefinedValue
		}
	}
	tree := l.registersOf(p, ofTree)
	for i := max(l.stepOf(p, ofTree).live, firstRegister); int(i) < len(tree); i++ {
		tree[i] = undefinedValue
	}
	for i, v := range p.values {
		if v.types() == isBoolean && i != world {
			p.values[i] = l.answer(p.facts, v)
		}
	}
}

func (l *lockstep) newMeeting(key meetingKey, p *path) *meeting {
	var m *meeting
	if last := len(l.spareMeetings) - 1; last >= 0 {
		m, l.spareMeetings = l.spareMeetings[last], l.spareMeetings[:last]
	} else {
		m = &meeting{}
	}
	*m = meeting{key: key, path: p, varies: append(m.varies[:0], make([]bool, l.size)...)}
	if l.byKey == nil {
		l.byKey = map[meetingKey]*meeting{}
	}
	l.byKey[key] = m
	l.kept += l.size
	return m
}

// possibleTypes knows that a variable which has passed its check is initialized.
func (l *lockstep) possibleTypes(p *path, v value) types {
	if v.may(isHole) && v != holeValue && l.typesOn(p.facts, v)&isHole == 0 {
		return v.types() &^ isHole
	}
	return v.types()
}

// covers reports whether a path is one of those that a meeting already stands for.
func (l *lockstep) covers(m *meeting, p *path) bool {
	if l.common(m.path.facts, p.facts) != m.path.facts || m.path.touched != p.touched && m.path.touched[0] != 0 {
		return false
	}
	for i, old := range m.path.values {
		if !m.varies[i] && old != p.values[i] {
			return false
		}
	}
	if l.pairs == nil {
		l.pairs = map[value]value{}
	}
	clear(l.pairs)
	for i, old := range m.path.values {
		if !m.varies[i] || i == world {
			continue
		}
		arrived := p.values[i]
		if before, isPaired := l.pairs[old]; isPaired && before != arrived || l.possibleTypes(p, arrived)&^old.types() != 0 {
			return false
		}
		l.pairs[old] = arrived
	}
	return true
}

// merge gives a new symbol to each pair of values that differ, so registers stay equal if they are on both paths.
func (l *lockstep) merge(m *meeting, p *path) {
	salt, held := l.newSymbol(), m.path
	for i, old := range held.values {
		if arrived := p.values[i]; old != arrived {
			possible := l.possibleTypes(held, old) | l.possibleTypes(p, arrived)
			held.values[i], m.varies[i] = mix(mix(salt, old), arrived).as(possible.widened()), true
		}
	}
	if held.facts = l.common(held.facts, p.facts); held.touched != p.touched {
		clear(held.touched[:])
	}
}

// nextMeeting returns the path that goes on from the earliest meeting that waits; nil if none does.
func (l *lockstep) nextMeeting() *path {
	if len(l.queue) == 0 {
		return nil
	}
	m := heap.Pop(&l.queue).(*meeting)
	m.waits, m.wasFollowed = false, true
	if l.stepOf(m.path, ofBytecode).isInLoop {
		return l.fork(m.path)
	}
	delete(l.byKey, m.key)
	l.spareMeetings, l.kept = append(l.spareMeetings, m), l.kept-l.size
	return m.path
}
