package guess

// vote is the name that most of the variables with some clue have, and by what margin.
type vote struct {
	name   *word
	margin int32
}

// votes are by clue. Variables that share a clue in one program often share their name.
type votes map[Feature]vote

func (c *clue) peerKey() (key Feature, hasPeers bool) {
	if w := c.word(); w != nil && roles[c.role].hasPeers {
		return c.feature().with(w.hash), true
	}
	return 0, false
}

func (all votes) add(p *Puzzle, v *Variable) {
	p.eachClue(v, func(c *clue) {
		key, hasPeers := c.peerKey()
		if !hasPeers {
			return
		}
		if old := all[key]; old.name == v.name.word || old.margin == 0 {
			all[key] = vote{v.name.word, old.margin + 1}
		} else {
			all[key] = vote{old.name, old.margin - 1}
		}
	})
}

func (all votes) of(c *clue) vote {
	if key, hasPeers := c.peerKey(); hasPeers {
		return all[key]
	}
	return vote{}
}
