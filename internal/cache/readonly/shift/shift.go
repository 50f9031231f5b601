// Package shift infers names for a build that has no table, from the tables of
// other builds of the same V8.
//
// Such heaps hold nearly the same objects in the same order, so an offset
// differs from a table's by a shift that stays constant over long stretches. An
// explanation gives each reference a shift that lands it on a name, and costs
// one for each change of shift and for each reference that it leaves out or
// lands on an odd string. A reference is named only if every explanation, by any
// table, that costs at most one more than the cheapest gives it the same name.
package shift

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jscls/jscls/internal/cache/readonly/table"
)

const (
	maxShift = 512 // bytes, either way
	maxStep  = 256 // bytes, at one change
	margin   = 1
	// Between sparse references several changes of shift can hide, and those at
	// either end then fit by chance. So with fewer than manyRefs or, in a heap
	// with few ordinary names, a third of those, the outermost are no evidence,
	// and fewer than fewRefs are none at all.
	manyRefs, fewRefs, outermost = 100, 32, 4
	// maxRefs bounds the work. V8 has fewer names than this.
	maxRefs = 4096
	// minRun is how many neighbouring references must be named with one shift.
	// Against an unrelated heap, shorter runs arise by chance.
	minRun = 6
	// The one-letter strings are made in one loop, so nothing comes between
	// them. A stretch of at least minLetters is taken to be that block.
	minLetters = 64

	impossible = 1 << 14
)

type cost = int16

// Infer names the references, which must be distinct and sorted, for which
// only one answer fits. An entry's address is the table's, not the reference's.
func Infer(layouts []table.Layout, refs []table.Address, slotSize int) map[table.Address]table.Entry {
	if len(layouts) == 0 || len(refs) < minRun || len(refs) > maxRefs {
		return nil
	}
	if names := inferNear(layouts, refs, slotSize); len(names) > 0 {
		return names
	}
	return inferNear(anchored(layouts, refs), refs, slotSize)
}

func inferNear(layouts []table.Layout, refs []table.Address, slotSize int) map[table.Address]table.Entry {
	if refs = evidence(layouts, refs); len(refs) < minRun {
		return nil
	}
	var searches []*search
	best := cost(impossible)
	for _, l := range layouts {
		s := newSearch(l, refs, slotSize)
		searches = append(searches, s)
		best = min(best, s.cheapest)
	}
	votes := make([]vote, len(refs))
	for _, s := range searches {
		if s.cheapest <= best+margin {
			s.vote(best, votes)
		}
	}
	return namedRuns(refs, votes)
}

// evidence returns the references that the layouts can speak of.
func evidence(layouts []table.Layout, refs []table.Address) []table.Address {
	refs = slices.DeleteFunc(slices.Clone(refs), func(ref table.Address) bool {
		return !slices.ContainsFunc(layouts, func(l table.Layout) bool { return l.Search(ref-maxShift) < l.Search(ref+maxShift+1) })
	})
	if len(refs) < minRun || len(refs) >= min(manyRefs, ordinaryNames(layouts[0])/3) {
		return refs
	}
	if len(refs) < fewRefs {
		return nil
	}
	return refs[outermost : len(refs)-outermost]
}

// oddness is 1 for what programs seldom hold, such as V8's own messages and
// control characters, and 0 for an identifier or an ordinary character.
func oddness(text string) cost {
	if len(text) == 1 && (text[0] >= ' ' && text[0] <= '~' || strings.Contains("\t\n\r", text)) {
		return 0
	}
	for _, c := range []byte(text) {
		if c != '_' && c != '$' && c-'0' > 9 && (c|0x20)-'a' > 'z'-'a' {
			return 1
		}
	}
	return 0
}

func ordinaryNames(l table.Layout) (n int) {
	for _, e := range l {
		n += int(1 - oddness(e.Text))
	}
	return n
}

// vote gathers what the explanations say of one reference.
type vote struct {
	entry                table.Entry
	named, contradictory bool
	// leftOut is set if a cheapest explanation does without the reference.
	leftOut bool
	// state is the shift in the first cheapest explanation.
	state    int
	cheapest bool
}

func (v *vote) add(e table.Entry) {
	if v.named && !v.entry.Same(e) {
		v.contradictory = true
	}
	v.entry, v.named = e, true
}

func (v *vote) certain() bool { return v.cheapest && !v.contradictory && !v.leftOut }

func namedRuns(refs []table.Address, votes []vote) map[table.Address]table.Entry {
	names := map[table.Address]table.Entry{}
	words := 0
	for start := 0; start < len(refs); {
		end, certain := start, 0
		for ; end < len(refs) && votes[end].state == votes[start].state && (end == start || !votes[end].leftOut); end++ {
			if votes[end].certain() {
				certain++
			}
		}
		for i := start; i < end && certain >= minRun; i++ {
			if votes[i].certain() {
				names[refs[i]] = votes[i].entry
				if !isLetter(votes[i].entry) {
					words++
				}
			}
		}
		start = end
	}
	// The letters fit many shifts, so they alone do not show that the heaps are related.
	if words < minRun {
		return nil
	}
	return names
}

// search finds the cheapest explanations by one layout. A state is a shift.
type search struct {
	layout                  table.Layout
	refs                    []table.Address
	slot, states            int
	firstLetter, lastLetter table.Address
	own                     []cost // by reference and state: the cost of that reference alone
	forward                 []cost // the cheapest way to get there, that reference included
	cheapest                cost
	padded                  []cost
}

func newSearch(l table.Layout, refs []table.Address, slot int) *search {
	s := &search{layout: l, refs: refs, slot: slot, states: 2*maxShift/slot + 1}
	s.firstLetter, s.lastLetter = letterBlock(l)
	s.own = make([]cost, len(refs)*s.states)
	s.forward = make([]cost, len(s.own))
	s.padded = make([]cost, s.states+2*maxStep/slot)
	for i, ref := range refs {
		own, forward := s.row(s.own, i), s.row(s.forward, i)
		for state := range own {
			own[state] = 1
			if s.inLetters(i, state) {
				own[state] = impossible // a root, or the middle of a letter
			}
		}
		for _, e := range l[l.Search(ref-maxShift):l.Search(ref+maxShift+1)] {
			if distance := int(e.Address - ref + maxShift); distance%slot == 0 {
				own[distance/slot] = oddness(e.Text)
			}
		}
		if i > 0 {
			s.step(i, s.row(s.forward, i-1), forward)
		}
		add(forward, own)
	}
	s.cheapest = slices.Min(s.row(s.forward, len(refs)-1))
	return s
}

func (s *search) row(all []cost, i int) []cost { return all[i*s.states : (i+1)*s.states] }

// target is where reference i lies in the layout, in a state.
func (s *search) target(i, state int) table.Address {
	return s.refs[i] - maxShift + table.Address(state*s.slot)
}

func (s *search) inLetters(i, state int) bool {
	at := s.target(i, state)
	return s.firstLetter <= at && at <= s.lastLetter
}

func add(to, costs []cost) {
	for i, c := range costs {
		to[i] = cost(min(int(to[i])+int(c), impossible))
	}
}

// step carries costs across the gap between references i-1 and i, in either
// direction: a state keeps its cost, or takes a near one's plus one.
func (s *search) step(i int, from, to []cost) {
	rigid := func(state int) bool { return s.inLetters(i-1, state) && s.inLetters(i, state) }
	reach := maxStep / s.slot
	window := s.padded
	for j := range window {
		window[j] = impossible
	}
	for state, c := range from {
		if !rigid(state) {
			window[reach+state] = c
		}
	}
	// Doubling leaves in window[j] the least of the 2*reach costs from j on.
	for width := 1; width < 2*reach; width *= 2 {
		for j, c := range window[width:] {
			window[j] = min(window[j], c)
		}
	}
	for state, c := range from {
		to[state] = c
		if !rigid(state) {
			to[state] = min(c, min(window[state], window[state+1])+1)
		}
	}
}

// vote adds the names of all explanations within the margin of best.
func (s *search) vote(best cost, votes []vote) {
	rest, previous := make([]cost, s.states), make([]cost, s.states)
	for i := len(s.refs) - 1; i >= 0; i-- {
		own, v := s.row(s.own, i), &votes[i]
		for state, c := range s.row(s.forward, i) {
			total := int(c) + int(rest[state])
			if total > int(best+margin) {
				continue
			}
			entry, lands := s.layout.Find(s.target(i, state))
			if lands {
				v.add(entry)
			}
			if total == int(best) {
				v.leftOut = v.leftOut || !lands
				if !v.cheapest {
					v.cheapest, v.state = true, state
				}
			}
		}
		if i > 0 {
			add(rest, own)
			s.step(i, rest, previous)
			rest, previous = previous, rest
		}
	}
}

func isLetter(e table.Entry) bool { return utf8.RuneCountInString(e.Text) == 1 }

// letterBlock returns the first and last address of the block of one-letter
// strings, or an empty range.
func letterBlock(l table.Layout) (first, last table.Address) {
	start := 0
	for i := 0; i <= len(l); i++ {
		if i < len(l) && isLetter(l[i]) {
			continue
		}
		if i-start >= minLetters {
			return l[start].Address, l[i-1].Address
		}
		start = i + 1
	}
	return 1, 0
}
