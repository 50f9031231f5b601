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

	targets map[Cell]int
	searcher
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
	g.findShared()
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
