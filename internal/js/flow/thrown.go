package flow

// What is thrown is followed only as influence: a catch's parameter is Unknown, since anything may throw.

// catcher is the node that gets what an operation throws: its catch's parameter, or else all that leaves its frame.
func (g *Influence) catcher(at site) Cell {
	f := g.a.frames[at.frame]
	if int(at.op) < len(f.code.ops) && f.code.ops[at.op].caught != 0 {
		return f.base + Cell(f.code.ops[at.op].caught)
	}
	return g.thrown + Cell(f.id)
}

// addThrows leads each throw and rejection up through the calls to what catches it.
func (g *Influence) addThrows() {
	g.thrown = Cell(len(g.first))
	g.first = append(g.first, make([]int32, len(g.a.frames))...)
	for f := range g.a.Frames() {
		for i := range f.code.ops {
			if o, at := &f.code.ops[i], (site{f.id, int32(i)}); o.kind == throwOp {
				g.addWhole(f.cell(o.a), g.catcher(at), Thrown, at)
			}
		}
		for _, c := range f.calls {
			for _, target := range c.Targets {
				g.add(g.thrown+Cell(target.id), g.catcher(c.at), viaCopy, c.at)
			}
		}
	}
	// A promise stands for its value, so its rejection is a throw where it is made.
	for _, rejected := range g.a.rejections {
		g.addWhole(rejected.cell, g.catcher(rejected.at), Thrown, rejected.at)
	}
	for _, handled := range g.a.reasons {
		g.add(g.catcher(handled.at), handled.cell, viaCopy, handled.at)
	}
}

// A reason is why a promise is rejected.
type reason struct {
	cell Cell
	at   site
}

// rejection is a new cell for what a call rejects with.
func (a *Analysis) rejection(c *Call) Cell {
	a.rejections = append(a.rejections, reason{a.newCell(), c.at})
	return a.rejections[len(a.rejections)-1].cell
}

// reasonFor is a new cell for the parameter of a call's handler of rejections.
func (a *Analysis) reasonFor(c *Call) Cell {
	given := a.newCell()
	a.add(given, a.unknown)
	a.reasons = append(a.reasons, reason{given, c.at})
	return given
}
