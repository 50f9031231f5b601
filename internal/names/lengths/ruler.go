package lengths

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

// ruler goes through the code in the order of its text, and notes the gaps between known places.
type ruler struct {
	places    []Places
	positions []Position // of the function that it is in
	in        int32
	depth     int32 // of indentation

	// from is the last known place, or lost; open has what came since.
	from int32
	open gap

	gaps                  []gap
	unknowns              []unknown
	habits                map[habit]int32
	wideEnough, tooNarrow int // of the gaps that would have a space
}

// habit is a piece of layout that is the same throughout a source.
type habit struct {
	kind  habitKind
	depth int32
}

type habitKind uint8

const (
	semicolon habitKind = iota
	arrowParentheses
	firstLineBreak // with the indentation after it
	laterLineBreak // with the semicolon before it too
)

const lost = -1

// skip passes code whose width cannot be known.
func (r *ruler) skip() { r.from = lost }

func (r *ruler) text(text string) {
	r.open.room -= int32(len(text))
	r.open.hasSpace = r.open.hasSpace || text == " " || text == ", "
}

func (r *ruler) name(v *ast.Variable) {
	if v.Name != "" {
		r.text(v.Name)
		return
	}
	if uint(v.Scratch) >= uint(len(r.unknowns)) || r.unknowns[v.Scratch].variable != v {
		v.Scratch, r.unknowns = int32(len(r.unknowns)), append(r.unknowns, unknown{variable: v})
	}
	r.unknown(v.Scratch)
}

func (r *ruler) habit(kind habitKind, depth int32) {
	index, isKnown := r.habits[habit{kind, depth}]
	if !isKnown {
		index = int32(len(r.unknowns))
		r.habits[habit{kind, depth}], r.unknowns = index, append(r.unknowns, unknown{})
	}
	r.unknown(index)
}

func (r *ruler) unknown(index int32) {
	g := &r.open
	for at := range g.terms[:g.count] {
		if g.terms[at].unknown == index {
			g.terms[at].times++
			return
		}
	}
	if int(g.count) == len(g.terms) {
		r.skip()
		return
	}
	g.terms[g.count], g.count = term{index, 1}, g.count+1
}

// reach closes the open gap at a place in the source. It does nothing if that is lost.
func (r *ruler) reach(place int32) {
	if place == lost {
		return
	}
	r.open.room += place - r.from
	if r.from != lost && place > r.from {
		r.close(r.open)
	}
	r.from, r.open = place, gap{}
}

func (r *ruler) close(g gap) {
	least := int32(0)
	for _, t := range g.terms[:g.count] {
		if r.unknowns[t.unknown].variable != nil {
			least += t.times
		}
	}
	switch {
	case !g.hasSpace:
	case g.room < least:
		r.tooNarrow++
	default:
		r.wideEnough++
	}
	if g.count > 0 {
		r.gaps = append(r.gaps, g)
	}
}

// upTo gives the positions of the instructions up to a node's own.
func (r *ruler) upTo(n *ast.Node) []Position {
	if n == nil || n.Origin.Function != r.in {
		return nil
	}
	end, _ := slices.BinarySearchFunc(r.positions, n.Origin.Offset+1, func(p Position, offset int32) int { return cmp.Compare(p.Offset, offset) })
	return r.positions[:end]
}

// placeOf is where V8 says that an expression's own work is: its operator, key or callee.
func (r *ruler) placeOf(n *ast.Node) int32 {
	if all := r.upTo(n); len(all) > 0 && all[len(all)-1].Offset == n.Origin.Offset {
		return all[len(all)-1].Position
	}
	return lost
}

// startOf is the place of the last statement among some positions. It is lost if that statement
// begins with an instruction of the given code that has a place of its own, which V8 then prefers.
func startOf(positions []Position, code *ast.Node) int32 {
	const patience = 16
	for _, p := range slices.Backward(positions[max(len(positions)-patience, 0):]) {
		if p.IsStatement && hasOwnPlaceAt(code, p.Offset) {
			break
		} else if p.IsStatement {
			return p.Position
		}
	}
	return lost
}

func hasOwnPlaceAt(n *ast.Node, offset int32) bool {
	if n == nil {
		return false
	}
	switch n.Kind {
	case ast.Member, ast.Call, ast.New, ast.Binary, ast.Assign:
		if n.Origin.Offset == offset {
			return true
		}
	}
	return slices.ContainsFunc(n.Parts(), func(part *ast.Node) bool { return hasOwnPlaceAt(part, offset) })
}

// boundsOfReturn uses that the instruction which returns has the place where its statement ends.
func (r *ruler) boundsOfReturn(n *ast.Node) (start, end int32) {
	all := r.upTo(n)
	if len(all) == 0 || all[len(all)-1].Offset != n.Origin.Offset {
		return startOf(all, n), lost
	}
	return startOf(all[:len(all)-1], n), all[len(all)-1].Position
}
