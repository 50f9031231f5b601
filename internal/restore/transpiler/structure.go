package transpiler

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/effect"
	"github.com/jscls/jscls/internal/js/scope"
)

// A machine's states are in the order of the source. So a jump back is a `continue` of a loop that begins there,
// and a jump forward is a `break` of a block that ends there. simplify then makes ordinary statements of those.

// maxStates bounds the work on one machine, which grows with the square of how deep it is nested.
const maxStates = 4000

type structurer struct {
	*machine
	// jumps has, for each state by its index, those that go to it.
	jumps  [][]jumpSite
	ranges []tryRange // by indexes
	left   int        // how many jumps have no statement to name yet
}

type jumpSite struct {
	node *ast.Node
	from int
}

func (m *machine) structure() []*ast.Node {
	s := &structurer{machine: m, jumps: make([][]jumpSite, len(m.states)+1)}
	for _, t := range m.tries {
		s.ranges = append(s.ranges, tryRange{s.indexOf(t.start), s.indexOf(t.catch), s.indexOf(t.finally), s.indexOf(t.end)})
	}
	if m.require(len(m.states) <= maxStates); m.isBroken {
		return nil
	}
	for from, state := range m.states {
		for _, statement := range state {
			walkOwn(statement, func(n *ast.Node) bool {
				if number, isJump := m.labels[n.Var()]; isJump && n.Kind == ast.Break {
					s.noteJump(n, from, number)
				}
				return n.Kind.IsStatement()
			})
		}
	}
	s.findEnds()
	if m.isBroken {
		return nil
	}
	s.widenDeclarations()
	list := s.sequence(0, len(m.states))
	m.require(s.left == 0 && len(s.ranges) == 0)
	return simplify(list, exits{})
}

// indexOf gives the state that has a number. The end of a `try` may be one that nothing reaches, and that is not there.
func (s *structurer) indexOf(number int) int {
	if number < 0 {
		return -1
	}
	index, _ := slices.BinarySearch(s.numbers, number)
	return index
}

func (s *structurer) noteJump(n *ast.Node, from, number int) {
	to := s.indexOf(number)
	if s.require(to >= 0); to < 0 {
		return
	}
	for _, t := range s.ranges {
		if to == t.finally && t.start <= from && from < t.finally {
			to = t.end
			break
		}
	}
	if s.require(to >= 0); to >= 0 {
		s.jumps[to], s.left = append(s.jumps[to], jumpSite{n, from}), s.left+1
	}
}

// findEnds gives a `catch` without a `finally` its end: the first state that earlier code jumps to, if that is
// before the end of what holds it.
func (s *structurer) findEnds() {
	for index := range s.ranges {
		t := &s.ranges[index]
		handler := t.catch
		if handler < 0 {
			handler = t.finally
		}
		s.require(0 <= t.start && t.start < handler && (t.finally < 0 || t.catch < t.finally && t.finally < t.end))
		if t.end >= 0 || s.isBroken {
			continue
		}
		isReached := func(site jumpSite) bool { return site.from < t.catch }
		for t.end = t.catch + 1; t.end < len(s.states) && !slices.ContainsFunc(s.jumps[t.end], isReached); {
			t.end++
		}
		for _, outer := range s.ranges {
			for _, border := range []int{outer.catch, outer.finally, outer.end} {
				if outer.start <= t.start && border > t.catch {
					t.end = min(t.end, border)
				}
			}
		}
	}
}

// widenDeclarations makes a `var` of each declaration at the top of a state, since blocks will come between its uses.
func (s *structurer) widenDeclarations() {
	for _, state := range s.states {
		for _, n := range state {
			if n.Is(ast.Declare) && scope.IsLexical(n) {
				ast.EachTarget(n.Target(), func(target *ast.Node) {
					b := s.local(target.Var())
					s.require(n.Op <= ast.Const && b != nil && !b.Captured)
				})
				n.Op = ast.Var
			}
		}
	}
}

// loopEnd is the end of the loop that begins at a state; 0 if none does. It covers all that begins inside it.
func (s *structurer) loopEnd(start, limit int) (end int) {
	for index := start; index == start || index < end; index++ {
		for _, site := range s.jumps[index] {
			if site.from >= index {
				end = max(end, site.from+1)
			}
		}
		for _, t := range s.ranges {
			if t.start == index && end > 0 {
				end = max(end, t.end)
			}
		}
	}
	s.require(end <= limit)
	return min(end, limit)
}

// piece is a statement, and the first state that it comes from.
type piece struct {
	node  *ast.Node
	state int
}

// sequence gives the statements of some states.
func (s *structurer) sequence(start, limit int) []*ast.Node {
	var pieces []piece
	for index := start; index < limit && !s.isBroken; {
		pieces = s.closeBlock(pieces, start, index)
		statements, end := s.states[index], index+1
		if loopEnd := s.loopEnd(index, limit); loopEnd > 0 {
			statements, end = one(s.loop(index, loopEnd)), loopEnd
		} else if t, isTry := s.takeTry(index, limit); isTry {
			statements, end = one(s.try(t)), t.end
		}
		for _, statement := range statements {
			pieces = append(pieces, piece{statement, index})
		}
		index = end
	}
	return nodesOf(s.closeBlock(pieces, start, limit))
}

func nodesOf(pieces []piece) (list []*ast.Node) {
	for _, p := range pieces {
		list = append(list, p.node)
	}
	return list
}

// resolve points the jumps to a state from between start and end at a new label, and returns that and the first of them.
func (s *structurer) resolve(to, start, end int, kind ast.Kind) (label *ast.Variable, first *jumpSite) {
	s.jumps[to] = slices.DeleteFunc(s.jumps[to], func(site jumpSite) bool {
		if site.from < start || site.from >= end {
			return false
		}
		if label == nil {
			label, first = &ast.Variable{}, &site
		}
		site.node.Kind, s.left = kind, s.left-1
		site.node.SetVar(label)
		return true
	})
	return label, first
}

// closeBlock puts the statements from the first that jumps to a state into a block that ends there.
func (s *structurer) closeBlock(pieces []piece, start, to int) []piece {
	label, first := s.resolve(to, start, to, ast.Break)
	if label == nil {
		return pieces
	}
	from := len(pieces) - 1
	for from > 0 && (pieces[from].state > first.from || !holdsJump(pieces[from].node, first.node)) {
		from--
	}
	labelled := ast.Make(ast.Labelled, block(first.node, nodesOf(pieces[from:])...)).Named(label).From(first.node)
	return append(pieces[:from], piece{labelled, pieces[from].state})
}

func holdsJump(statement, jump *ast.Node) (found bool) {
	walkOwn(statement, func(n *ast.Node) bool {
		found = found || n == jump
		return !found && n.Kind.IsStatement()
	})
	return found
}

func (s *structurer) loop(start, end int) *ast.Node {
	label, first := s.resolve(start, start, end, ast.Continue)
	if s.require(label != nil); label == nil {
		return ast.Make(ast.Block)
	}
	exit, _ := s.resolve(end, start, end, ast.Break)
	if exit == nil {
		exit = &ast.Variable{}
	}
	body := s.sequence(start, end)
	if effect.Completes(last(body)) {
		body = append(body, ast.Make(ast.Break).Named(exit).From(first.node))
	}
	loop := ast.Make(ast.For, nil, nil, nil, block(first.node, body...)).From(first.node)
	labelled := ast.Make(ast.Labelled, loop).Named(label).From(loop)
	return ast.Make(ast.Labelled, block(loop, labelled)).Named(exit).From(loop)
}

// takeTry returns the outermost `try` that begins at a state.
func (s *structurer) takeTry(start, limit int) (t tryRange, isThere bool) {
	best := -1
	for index, other := range s.ranges {
		if other.start == start && (best < 0 || max(other.catch, other.finally) > max(t.catch, t.finally)) {
			best, t = index, other
		}
	}
	if best < 0 {
		return t, false
	}
	s.ranges = slices.Delete(s.ranges, best, best+1)
	s.require(t.end <= limit)
	return t, !s.isBroken
}

func (s *structurer) try(t tryRange) *ast.Node {
	n := ast.Make(ast.Try, nil, nil, nil, nil)
	end := t.end
	part := func(start int) *ast.Node {
		list := s.sequence(start, end)
		end = start
		if len(list) > 0 {
			n.From(list[0])
		}
		return block(n, list...)
	}
	if t.finally >= 0 {
		n.SetFinally(part(t.finally))
	}
	if t.catch >= 0 {
		s.require(len(s.jumps[t.catch]) == 0 && !effect.Completes(last(s.states[t.catch-1])))
		n.SetCatch(part(t.catch))
		n.SetCatchParam(use(s.received[s.numbers[min(t.catch, len(s.numbers)-1)]], n))
	}
	n.SetBody(part(t.start))
	return n
}
