package shift

import "github.com/jscls/jscls/internal/cache/readonly/table"

// minAnchorVotes is how many references one distance must land on names. The
// best of all distances lands about a third of them by chance.
const minAnchorVotes = 24

// anchored moves layouts by the one distance that suits the references far
// better than any other, if there is one. Builds with other options, such as
// Electron and workerd, have V8's names in the same order but far apart. What
// lies between the letters and the other names differs too, so the letters go.
func anchored(layouts []table.Layout, refs []table.Address) []table.Layout {
	if len(refs) < minAnchorVotes {
		return nil
	}
	// A sample keeps the work small; it is spread over all references.
	const sample = 256
	votes := map[table.Address]int{}
	for _, e := range layouts[0] {
		if oddness(e.Text) == 0 && !isLetter(e) {
			for i := 0; i < len(refs); i += 1 + len(refs)/sample {
				votes[refs[i]-e.Address]++
			}
		}
	}
	var distance table.Address
	var most, second int
	for d, n := range votes {
		if n > most {
			distance, most, second = d, n, most
		} else {
			second = max(second, n)
		}
	}
	if most < minAnchorVotes || 2*most < 3*second || -maxShift <= distance && distance <= maxShift {
		return nil
	}
	moved := make([]table.Layout, len(layouts))
	for i, l := range layouts {
		_, lastLetter := letterBlock(l)
		for _, e := range l[l.Search(lastLetter+1):] {
			e.Address += distance
			moved[i] = append(moved[i], e)
		}
	}
	return moved
}
