package flow

import "slices"

// Influence says what each value goes into: where it is copied, and what is made from it, from its parts, or from
// something that holds it. A choice that depends on a value is not made from it.
type Influence struct {
	a     *Analysis
	cells int // how many the analysis had when it was built
	// more are the edges that the analysis has no need of. Their nodes go on from its cells.
	first []int32
	more  []edge
	// thrown is the first of the nodes for what each frame throws.
	thrown Cell

	from []arrival
	// search numbers the last one, and marked is the first whose findings still count for Reaches.
	search, marked int32
	left           int
	targets        map[Cell]int
}

type arrival struct {
	search int32
	from   Cell
	at     site
	via    Via
}

// Influence builds the graph. Passes says whether the result of an opaque call is made from its receiver, and from its
// arguments.
func (a *Analysis) Influence(passes func(*Call) (receiver, arguments bool)) *Influence {
	const freeVisits, visitsPerNode = 20_000_000, 40
	g := &Influence{a: a, cells: len(a.cells), first: make([]int32, len(a.cells)), more: make([]edge, 1), targets: map[Cell]int{}}
	for _, v := range a.objects {
		v.contents = g.newNode()
	}
	for _, v := range a.objects {
		if v.Kind == Function {
			continue
		}
		for _, s := range v.slots {
			if s.kind != prototypeSlot && s.kind != hiddenSlot {
				g.addWhole(s.from, v.contents, Stored, s.at)
			}
		}
	}
	for c := range a.Calls() {
		if c.IsOpaque {
			g.addCall(c, passes)
		}
	}
	g.addTexts()
	g.addThrows()
	g.left = freeVisits + visitsPerNode*len(g.first)
	return g
}

func (g *Influence) newNode() Cell {
	g.first = append(g.first, 0)
	return Cell(len(g.first) - 1)
}

func (g *Influence) add(from, to Cell, via Via, at site) {
	if from != 0 && to != 0 {
		g.more = append(g.more, edge{to, g.first[from], at, via})
		g.first[from] = int32(len(g.more) - 1)
	}
}

// addWhole adds edges from a cell, and from all that its objects hold.
func (g *Influence) addWhole(from, to Cell, via Via, at site) {
	g.add(from, to, via, at)
	for _, v := range g.a.cells[from].values {
		if v.object == nil || v.Kind == External && v.Call == nil {
			continue
		}
		if g.add(v.contents, to, via, at); v.Kind == External && v.inner != nil {
			g.add(v.inner.contents, to, via, at)
		}
	}
}

// addTexts is for a list or a URL in a sum or a template, which spells all that it holds.
func (g *Influence) addTexts() {
	spellsContents := func(v *Value) bool { return v.IsList() || v.Kind == External && v.Call != nil }
	href := g.a.text("href")
	for f := range g.a.Frames() {
		for i := range f.code.ops {
			o := &f.code.ops[i]
			if o.kind == loadOp && o.to != none && slices.ContainsFunc(g.a.cells[f.cell(o.a)].values, (*Value).isURL) && g.a.fixed(f.cell(o.b)) == href {
				g.addWhole(f.cell(o.a), f.cell(o.to), Spliced, site{f.id, int32(i)})
			}
			for j := 0; o.kind == joinOp && j < len(o.list); j++ {
				if part := f.cell(o.list[j]); slices.ContainsFunc(g.a.cells[part].values, spellsContents) {
					g.addWhole(part, f.cell(o.to), Spliced, site{f.id, int32(i)})
				}
			}
		}
	}
}

// addWrapped is for a call of what unseen code, such as debounce, has made of a function.
func (g *Influence) addWrapped(c *Call) {
	for _, callee := range g.a.cells[c.Callee].values {
		if callee.Kind != External || callee.Call == nil {
			continue
		}
		for _, wrapped := range callee.Call.Callbacks {
			for i, parameter := range wrapped.Args {
				g.addWhole(c.Arg(i), parameter, Through, c.at)
			}
		}
	}
}

func (g *Influence) addCall(c *Call, passes func(*Call) (receiver, arguments bool)) {
	receiver, arguments := passes(c)
	takers := []Cell{c.Result}
	for _, callback := range c.Callbacks {
		if takers = append(takers, callback.Args...); arguments {
			g.addWhole(callback.Result, c.Result, Through, c.at)
		}
	}
	g.addWrapped(c)
	for _, to := range takers {
		switch {
		case receiver && (c.Key == "join" || c.Key == "toString"):
			g.addWhole(c.This, to, Through, c.at)
		case receiver && c.This != 0:
			g.add(c.This, to, Through, c.at)
		case receiver:
			g.add(c.Callee, to, Through, c.at)
		}
		for i := 0; arguments && i <= len(c.Args); i++ {
			g.addWhole(append(slices.Clip(c.Args), c.Rest)[i], to, Through, c.at)
		}
	}
}

// Target numbers a cell that a search looks for. With whole, a value also reaches it inside an object.
func (g *Influence) Target(c Cell, whole bool) int {
	node := g.newNode()
	if whole {
		g.addWhole(c, node, viaCopy, site{})
	} else {
		g.add(c, node, viaCopy, site{})
	}
	return g.number(node)
}

func (g *Influence) number(node Cell) int {
	number := len(g.targets)
	g.targets[node] = number
	return number
}

// Crowded numbers a target for each object that a cell had no room for, and says where that cell is.
func (g *Influence) Crowded() map[int]Site {
	sites, seen := map[int]Site{}, map[*Value]bool{}
	for _, lost := range g.a.crowded {
		if seen[lost.value] || lost.value.Kind != Object || len(lost.value.slots) == 0 {
			continue
		}
		seen[lost.value] = true
		if at := g.a.siteAt(lost.value.slots[0]); lost.value.Node != nil {
			node := g.newNode()
			g.add(lost.value.contents, node, viaCopy, site{})
			sites[g.number(node)] = at
		}
	}
	return sites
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
	node   Cell
}

// Search finds the targets that some cells go into, nearest first. It is whole unless all searches together have used up
// their steps. Path, Checks and Reaches are about the last search. For the last two, what context goes into counts too.
func (g *Influence) Search(cells, context []Cell) (hits []Hit, isWhole bool) {
	g.marked = g.search + 1
	g.visit(context)
	return g.visit(cells)
}

func (g *Influence) visit(cells []Cell) (hits []Hit, isWhole bool) {
	g.from = append(g.from, make([]arrival, len(g.first)-len(g.from))...)
	g.search++
	queue := slices.Clone(cells)
	for _, c := range cells {
		g.from[c] = arrival{search: g.search}
	}
	follow := func(from Cell, edges []edge, first int32) {
		for i := first; i != 0; i = edges[i].next {
			if e := edges[i]; g.from[e.to].search != g.search {
				g.from[e.to], queue = arrival{g.search, from, e.at, e.via}, append(queue, e.to)
			}
			g.left--
		}
	}
	for ; len(queue) > 0 && g.left > 0; queue = queue[1:] {
		node := queue[0]
		if follow(node, g.more, g.first[node]); int(node) < g.cells {
			follow(node, g.a.edges, g.a.cells[node].edge)
			continue
		}
		if target, isTarget := g.targets[node]; isTarget {
			hits = append(hits, Hit{target, node})
		}
	}
	return hits, len(queue) == 0
}

// Path is a shortest way to a hit. It leaves out plain copies and reads of parts.
func (g *Influence) Path(hit Hit) (steps []Step) {
	for node := hit.node; g.from[node].from != 0; node = g.from[node].from {
		way := g.from[node]
		g.left--
		if at := g.a.siteOf(way.at); way.via >= Passed && way.via != viaPart && at.Node != nil {
			steps = append(steps, Step{at, way.via, way.at.op})
		}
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
func (g *Influence) Reaches(c Cell) bool { return int(c) < g.cells && g.from[c].search >= g.marked }
