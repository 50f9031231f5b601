// Package lengths works out how long the lost names were. A cache keeps the place in the source of each
// statement, call and property. What lies between two such places is the code as people usually space
// it, and the names in it take up the rest.
package lengths

import (
	"cmp"
	"math"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

// Position ties an instruction to a place in the source.
type Position struct {
	Offset, Position int32
	IsStatement      bool
}

// Places are where a function began in the source, or -1, and its positions in the order of their offsets.
type Places struct {
	Start     int32
	Positions []Position
}

// Measure sets the Lengths of the variables that have no name, from the places of each function. It uses Variable.Scratch.
func Measure(program *ast.Program, places []Places) {
	r := &ruler{places: places, habits: map[habit]int32{}}
	r.function(program.Main)
	if !r.isSpacedAsUsual() {
		return
	}
	// Each round uses what the one before has found, so that a gap may have several unknowns.
	const rounds = 3
	for range rounds {
		r.vote()
	}
	for _, u := range r.unknowns {
		if u.variable != nil {
			u.variable.Lengths = u.clues()
		}
	}
}

// unknown is the width of a lost name, or of one of the author's habits.
type unknown struct {
	variable *ast.Variable // nil for a habit
	votes    []vote
	// likeliest are the best two widths of the last round, each with its chance.
	likeliest [2]vote
}

type vote struct {
	width  int32
	weight float32
}

// gap is the room between two known places that its unknowns fill together.
type gap struct {
	room     int32
	count    int32
	terms    [4]term
	hasSpace bool
}

type term struct{ unknown, times int32 }

// isSpacedAsUsual tells that the source was not minified.
func (r *ruler) isSpacedAsUsual() bool { return r.tooNarrow <= r.wideEnough/3 }

// trust is the share of gaps that are spaced as expected, in code that is formatted at all.
const trust = 0.9

func (r *ruler) vote() {
	for index := range r.unknowns {
		r.unknowns[index].votes = r.unknowns[index].votes[:0]
	}
	for index := range r.gaps {
		for solved := range r.gaps[index].count {
			r.solve(&r.gaps[index], solved)
		}
	}
	for index := range r.unknowns {
		r.unknowns[index].settle()
	}
}

// solve votes for the width of one of a gap's terms, given the likeliest of the others.
func (r *ruler) solve(g *gap, solved int32) {
	room, chance := g.room, float32(trust)
	var doubtful *unknown // a line break, which may have a blank line in it
	for index, t := range g.terms[:g.count] {
		if other := &r.unknowns[t.unknown]; int32(index) != solved {
			room, chance = room-t.times*other.likeliest[0].width, chance*other.likeliest[0].weight
			if other.variable == nil && t.times == 1 {
				doubtful = other
			}
		}
	}
	if chance == 0 {
		return
	}
	t := g.terms[solved]
	r.unknowns[t.unknown].add(room, t.times, chance)
	if doubtful != nil {
		first, second := doubtful.likeliest[0], doubtful.likeliest[1]
		r.unknowns[t.unknown].add(room+first.width-second.width, t.times, chance/first.weight*second.weight)
	}
}

const longestName, widestHabit = 32, 60

func (u *unknown) add(room, times int32, chance float32) {
	width := room / times
	isPossible := width >= 0 && width <= widestHabit && u.variable == nil || width >= 1 && width <= longestName
	if room%times != 0 || !isPossible || chance < 0.05 {
		return
	}
	weight := chance
	if u.variable != nil {
		// How much likelier this gap is if the name has that width, as a logarithm: one that misleads
		// gives any of about a dozen.
		weight = float32(math.Log(float64(1 + 12*chance/(1-chance))))
	}
	for index := range u.votes {
		if u.votes[index].width == width {
			u.votes[index].weight += weight
			return
		}
	}
	u.votes = append(u.votes, vote{width, weight})
}

func (u *unknown) settle() {
	slices.SortStableFunc(u.votes, func(a, b vote) int { return cmp.Compare(b.weight, a.weight) })
	odds, sum := func(v vote) float32 { return v.weight }, float32(0.5)
	if u.variable != nil {
		odds, sum = func(v vote) float32 { return float32(math.Exp(float64(min(v.weight, 20)))) }, 12
	}
	for _, v := range u.votes {
		sum += odds(v)
	}
	u.likeliest = [2]vote{}
	for index, v := range u.votes[:min(len(u.votes), 2)] {
		u.likeliest[index] = vote{v.width, odds(v) / sum}
	}
}

func (u *unknown) clues() (clues [2]ast.LengthClue) {
	for index, v := range u.likeliest {
		clues[index] = ast.LengthClue{Length: uint8(v.width), Percent: uint8(100 * v.weight)}
	}
	return clues
}
