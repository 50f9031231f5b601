package flow

import "github.com/jscls/jscls/internal/js/ast"

// widths are how many values a cell may hold: at first, and as more and more of the steps are gone.
var widths = [...]int{32, 12, 4, 2}

const (
	wideFactor = 16
	// The steps and the frames' operations that any program is allowed, and what each of its own operations adds.
	freeSteps, stepsPerOp = 12_000_000, 120
	freeFrames            = 100_000
	// overtime multiplies those steps for a program that is still at work at the narrowest width.
	overtime = 3
	// mostPerCode keeps one busy helper from using up the frames of all others.
	mostPerCode = 20_000
	mostDepth   = 16
	// mostEntries is how many frames one call in the text gets for one function.
	mostEntries = 8
	// mostTurns is for one loop in all its frames, and mostElements for the unplaced ones of one object.
	mostTurns, mostElements = 256, 256
)

// A purse pays for frames. There are several, so that code of little interest cannot starve the rest.
type purse int

const (
	forPackages purse = iota
	forOthers
	forWatched
	forPlaces
	purses
)

// An entry is a call in the text, and one function that it runs.
type entry struct {
	call *ast.Node
	code *code
}

type budget struct {
	entries          map[entry]int
	steps, mostSteps int
	width            int
	left, full       [purses]int
	turns            map[*ast.Node]int // by loop
}

func (b *budget) allow(size int) {
	b.mostSteps = b.steps + freeSteps + stepsPerOp*size
	b.full = [purses]int{forPackages: freeFrames / 4, forOthers: freeFrames + size/8, forWatched: 2*freeFrames + size/8, forPlaces: freeFrames + size/8}
	b.left, b.turns, b.entries = b.full, map[*ast.Node]int{}, map[entry]int{}
	// A large program starts narrow, so that its first part does not take the steps of the rest.
	if size > 2*freeFrames {
		b.width = widths[1]
	}
}

func (b *budget) isSpent() bool { return b.mostSteps > 0 && b.steps > overtime*b.mostSteps }

// narrow makes the rest of the work cheaper as the steps run low.
func (b *budget) narrow() {
	b.width = min(b.width, widths[min(b.steps*4/b.mostSteps, len(widths)-1)])
}

// hasTurns reports whether a loop may tell more elements apart. One beside a registration may be over a long table.
func (b *budget) hasTurns(loop *Call) bool {
	most := mostTurns
	if loop.Frame.code.hasKey {
		most *= 4
	}
	return b.turns[loop.Node] < most
}

// affords pays for a frame of one call's own, if it can.
func (b *budget) affords(c *code, call *Call, isSpecific bool) bool {
	// Calls multiply at each level of helpers. Only those that may register or run a handler need a frame each.
	if from := (entry{call.Node, c}); !c.hasKey && !c.isLoop && !isSpecific {
		if b.entries[from]++; b.entries[from] > mostEntries {
			return false
		}
	}
	from, most := forOthers, mostPerCode
	if c.pkg != "" {
		from = forPackages
	} else if call.isWatched || c.hasKey {
		from, most = forWatched, 4*mostPerCode
	}
	// The deeper a call, the more it must leave to shallower ones.
	depth := call.Frame.depth
	if depth > mostDepth || c.spent+c.size > most || !b.pays(from, c, b.full[from]*depth/(mostDepth+4)) {
		return false
	}
	c.spent += c.size
	return true
}

func (b *budget) pays(from purse, c *code, reserve int) bool {
	if b.left[from]-c.size < reserve {
		return false
	}
	b.left[from] -= c.size
	return true
}
