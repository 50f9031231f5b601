package flow

// widths are how many values a cell may hold: at first, and as more and more of the steps are gone.
var widths = [...]int{32, 12, 4, 2}

const (
	wideFactor = 16
	// The steps and the frames' operations that any program is allowed, and what each of its own operations adds.
	freeSteps, stepsPerOp = 12_000_000, 120
	freeFrames            = 100_000
	// mostPerCode keeps one busy helper from using up the frames of all others.
	mostPerCode = 20_000
	mostDepth   = 16
)

// A purse pays for frames. There are several, so that code of little interest cannot starve the rest.
type purse int

const (
	forPackages purse = iota
	forOthers
	forWatched
	purses
)

type budget struct {
	steps, mostSteps int
	width            int
	left, full       [purses]int
}

func (b *budget) allow(size int) {
	b.mostSteps = b.steps + freeSteps + stepsPerOp*size
	b.full = [purses]int{forPackages: freeFrames / 4, forOthers: freeFrames + size/8, forWatched: 2*freeFrames + size/8}
	b.left = b.full
	// A large program starts narrow, so that its first part does not take the steps of the rest.
	if size > 2*freeFrames {
		b.width = widths[1]
	}
}

func (b *budget) isSpent() bool { return b.mostSteps > 0 && b.steps > b.mostSteps }

// narrow makes the rest of the work cheaper as the steps run low.
func (b *budget) narrow() {
	b.width = min(b.width, widths[min(b.steps*6/b.mostSteps, len(widths)-1)])
}

// affords pays for a frame of a code, at a depth of calls, if it can.
func (b *budget) affords(c *code, depth int, isWatched bool) bool {
	from, most := forOthers, mostPerCode
	if c.pkg != "" {
		from = forPackages
	} else if isWatched || c.hasKey {
		from, most = forWatched, 4*mostPerCode
	}
	// The deeper a call, the more it must leave to shallower ones.
	reserve := b.full[from] * min(depth, mostDepth) / (mostDepth + 4)
	if depth > mostDepth || b.left[from]-c.size < reserve || c.spent+c.size > most {
		return false
	}
	b.left[from] -= c.size
	c.spent += c.size
	return true
}
