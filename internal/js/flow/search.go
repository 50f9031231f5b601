package flow

import "slices"

// A frame that several calls share would hand what one caller passes back to all of them. So a search remembers which
// shared frame a value has entered as an argument, and lets it return only to the calls that passed it in.

type searcher struct {
	// entered has the shared frame of each parameter, and leaving that of each result and of what each throws.
	entered, leaving map[Cell]*Frame
	// born says for a property's cell when its object was made, as the number of cells then.
	born map[Cell]Cell

	// visits are those of the last search, in order. The first is not used.
	visits []visit
	// seen has the last search that came to each node, and latest its last visit there.
	seen, latest []int32
	// search numbers the last one, and marked is the first whose findings still count for Reaches.
	search, marked int32
	callers        map[passing][]arrival
	// exits has the visits of each shared frame's results, with the edges back to each call.
	exits map[*Frame][]exit
	left  int
}

// An arrival is an edge that a search took from an earlier visit.
type arrival struct {
	from int32
	at   site
	via  Via
}

type visit struct {
	arrival
	node Cell
	// inside is the shared frame whose argument it is made from, or nil.
	inside *Frame
	// caller is, for a return from one, how the call had passed the value in.
	caller  arrival
	earlier int32 // at the same node
}

type passing struct {
	frame *Frame
	at    site
}

type exit struct {
	from  int32
	edges map[site][]edge
}

func (g *Influence) findShared() {
	g.entered, g.leaving, g.born = map[Cell]*Frame{}, map[Cell]*Frame{}, map[Cell]Cell{}
	for _, f := range g.a.frames {
		if f.Caller != nil || f.code.isLoop {
			continue
		}
		g.leaving[f.base+resultSlot], g.leaving[g.thrown+Cell(f.id)] = f, f
		for i := range Cell(f.code.parameters) {
			g.entered[f.base+firstParameter+i] = f
		}
	}
	for _, v := range g.a.objects {
		for _, property := range v.fields {
			g.born[property.cell] = v.born
		}
	}
}

// Step is one move of a value.
type Step struct {
	Site
	Via Via
	op  int32
}

// Hit is a target that a search reached.
type Hit struct {
	Target int
	visit  int32
}

// Search finds the targets that some cells go into, nearest first. It is whole unless all searches together have used up
// their steps. Path, Checks and Reaches are about the last search. For the last two, what context goes into counts too.
func (g *Influence) Search(cells, context []Cell) (hits []Hit, isWhole bool) {
	g.seen = append(g.seen, make([]int32, len(g.first)-len(g.seen))...)
	g.latest = append(g.latest, make([]int32, len(g.first)-len(g.latest))...)
	g.marked = g.search + 1
	g.spread(context)
	return g.spread(cells)
}

func (g *Influence) spread(cells []Cell) (hits []Hit, isWhole bool) {
	g.search++
	g.visits, g.callers, g.exits = append(g.visits[:0], visit{}), map[passing][]arrival{}, map[*Frame][]exit{}
	for _, c := range cells {
		g.arrive(visit{node: c})
	}
	next := int32(1)
	for ; int(next) < len(g.visits) && g.left > 0; next++ {
		v := g.visits[next]
		if target, isTarget := g.targets[v.node]; isTarget && v.earlier == 0 {
			hits = append(hits, Hit{target, next})
		}
		if v.inside != nil && g.leaving[v.node] == v.inside {
			g.leave(next)
		} else {
			g.eachEdge(v.node, func(e edge) { g.follow(next, e) })
		}
	}
	return hits, int(next) == len(g.visits)
}

func (g *Influence) eachEdge(node Cell, use func(edge)) {
	for i := g.first[node]; i != 0; i = g.more[i].next {
		use(g.more[i])
	}
	if int(node) < g.cells {
		for i := g.a.cells[node].edge; i != 0; i = g.a.edges[i].next {
			use(g.a.edges[i])
		}
	}
}

// arrive queues a visit, unless an earlier one leads everywhere that it does.
func (g *Influence) arrive(v visit) {
	const mostApart = 4
	if g.left--; g.seen[v.node] == g.search {
		v.earlier = g.latest[v.node]
	}
	for i, count := v.earlier, 1; i != 0; i, count = g.visits[i].earlier, count+1 {
		if before := g.visits[i].inside; before == nil || before == v.inside {
			return
		}
		if count == mostApart {
			v.inside = nil
		}
	}
	g.seen[v.node], g.latest[v.node], g.visits = g.search, int32(len(g.visits)), append(g.visits, v)
}

func (g *Influence) follow(from int32, e edge) {
	way, inside := arrival{from, e.at, e.via}, g.visits[from].inside
	if f := g.entered[e.to]; f != nil && e.via == Passed {
		g.enter(f, way)
		inside = f
	} else if inside != nil && g.outlives(e.to, inside) {
		inside = nil
	}
	g.arrive(visit{arrival: way, node: e.to, inside: inside})
}

// outlives reports whether a node is older than a frame, so that it may keep a value from one call to the next.
func (g *Influence) outlives(node Cell, f *Frame) bool {
	born, isProperty := g.born[node]
	return node < f.base || isProperty && born < f.base
}

func (g *Influence) enter(f *Frame, way arrival) {
	call := passing{f, way.at}
	isKnown := func(known arrival) bool { return g.visits[known.from].inside == g.visits[way.from].inside }
	if slices.ContainsFunc(g.callers[call], isKnown) {
		return
	}
	g.callers[call] = append(g.callers[call], way)
	for _, out := range g.exits[f] {
		for _, e := range out.edges[way.at] {
			g.goBack(out.from, e, way)
		}
	}
}

func (g *Influence) leave(from int32) {
	f, out := g.visits[from].inside, exit{from, map[site][]edge{}}
	g.eachEdge(g.visits[from].node, func(e edge) {
		g.left--
		out.edges[e.at] = append(out.edges[e.at], e)
		for _, caller := range g.callers[passing{f, e.at}] {
			g.goBack(from, e, caller)
		}
	})
	g.exits[f] = append(g.exits[f], out)
}

func (g *Influence) goBack(from int32, e edge, caller arrival) {
	g.arrive(visit{arrival: arrival{from, e.at, e.via}, node: e.to, inside: g.visits[caller.from].inside, caller: caller})
}

// Path is a short way to a hit. It leaves out plain copies and reads of parts.
func (g *Influence) Path(hit Hit) (steps []Step) {
	const longest = 10_000
	var callers []arrival
	for i, count := hit.visit, 0; g.visits[i].from != 0 && count < longest; count++ {
		v := g.visits[i]
		way := v.arrival
		if last := len(callers) - 1; last >= 0 && way.via == Passed && g.entered[v.node] != nil {
			way, callers = callers[last], callers[:last]
		}
		if v.caller.from != 0 {
			callers = append(callers, v.caller)
		}
		if at := g.a.siteOf(way.at); way.via >= Passed && way.via != viaPart && at.Node != nil {
			steps = append(steps, Step{at, way.via, way.at.op})
		}
		i, g.left = way.from, g.left-1
	}
	slices.Reverse(steps)
	return slices.Compact(steps)
}

// Checks are the conditions on what the last search reached that come before a step or a call in its function, or in
// a function that is called before it there and can throw.
func (g *Influence) Checks(steps []Step, last *Call) (checks []Site) {
	const mostCalls = 200
	before := map[*Frame]int32{}
	var frames []*Frame
	note := func(f *Frame, op int32) {
		if _, isNoted := before[f]; !isNoted {
			frames = append(frames, f)
		}
		before[f] = max(before[f], op)
	}
	for _, step := range append(slices.Clip(steps), Step{Site: last.Site, op: last.at.op}) {
		// A loop's body or a callback runs under the conditions of the call that it is given to.
		for f, op := step.Frame, step.op; ; f, op = f.Caller.Frame, f.Caller.at.op {
			if note(f, op); f.Caller == nil || f.Caller.Parent == nil || f.Caller.Parent.IsOpaque {
				break
			}
		}
	}
	for i, direct := 0, len(frames); i < len(frames); i++ {
		f := frames[i]
		for j := range f.code.ops[:before[f]] {
			if o := &f.code.ops[j]; o.kind == testOp && slices.ContainsFunc(o.list, func(r ref) bool { return g.Reaches(f.cell(r)) }) {
				checks = append(checks, Site{f, o.node})
			}
		}
		g.left -= int(before[f])
		for _, c := range f.calls[:min(len(f.calls), mostCalls)] {
			for _, target := range c.Targets {
				if _, isOnPath := before[target]; (i < direct || f.Throws()) && c.at.op < before[f] && target.Throws() && !isOnPath {
					note(target, int32(len(target.code.ops)))
				}
			}
		}
	}
	return checks
}

// Reaches reports whether the last search came to a cell.
func (g *Influence) Reaches(c Cell) bool { return int(c) < g.cells && g.seen[c] >= g.marked }
