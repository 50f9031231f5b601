package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/cache/snapshot"
	"github.com/jscls/jscls/versions"
)

// takeRoots replaces p's read-only roots by those of a real build's snapshot. That
// has each root's kind, and a string's text or a map's size; the names are from
// the two profiles that lie either side of it.
func takeRoots(p *versions.Profile, path string, neighbours [2]*versions.Profile) error {
	blobs, err := snapshot.Open(path)
	if err != nil {
		return err
	}
	heap, err := blobs[0].Heap()
	if err != nil {
		return err
	}
	if len(heap.Roots) == 0 {
		return errors.New("the snapshot has static roots, and so no table of them")
	}
	objects := make([]snapshot.Object, len(heap.Roots))
	for i, at := range heap.Roots {
		if at >= 0 {
			objects[i] = heap.Objects[at]
		}
	}
	roots := nameRoots(objects, merge(neighbours[0].Roots, neighbours[1].Roots))
	last := slices.IndexFunc(p.Roots, func(root versions.Root) bool { return root.Name == roots[len(roots)-1].Name })
	if last < 0 {
		return errors.New("the snapshot's last root has no name")
	}
	for _, root := range p.Roots[last+1:] {
		if !slices.ContainsFunc(roots, func(other versions.Root) bool { return other.Name == root.Name }) {
			roots = append(roots, root)
		}
	}
	p.Roots = roots
	p.Source += fmt.Sprintf(" with the read-only roots of V8 %v%s", blobs[0].Version, blobs[0].Embedder)
	p.Builds[0].Source = p.Source
	return nil
}

// A knownRoot is in one neighbour's list or, at the same place, in both.
type knownRoot struct {
	versions.Root
	inBoth    bool
	otherSize int
}

func merge(older, newer []versions.Root) (all []knownRoot) {
	names := func(roots []versions.Root) (names []string) {
		for _, root := range roots {
			names = append(names, root.Name)
		}
		return names
	}
	at, newAt := 0, 0
	common := func(end int) {
		for ; at < end; at, newAt = at+1, newAt+1 {
			all = append(all, knownRoot{older[at], true, newer[newAt].InstanceSize})
		}
	}
	for _, d := range diffLines(names(older), names(newer)) {
		common(d.Start)
		changed := slices.Concat(older[d.Start:d.End], newer[d.ReplStart:d.ReplEnd])
		// Symbols all look alike, so one that was only renamed must count once.
		isRenamed := d.End-d.Start == 1 && len(changed) == 2 && isSymbol(changed[0]) && isSymbol(changed[1])
		if isRenamed {
			changed = changed[:1]
		}
		for _, root := range changed {
			all = append(all, knownRoot{root, isRenamed, root.InstanceSize})
		}
		at, newAt = d.End, d.ReplEnd
	}
	common(len(older))
	return all
}

const (
	never = math.MaxInt / 4
	// A root that neither neighbour has, or that both have and the build lacks, is
	// less likely than a map whose objects have another size.
	strangeCost, resizeCost = 3, 1
)

func isSymbol(root versions.Root) bool { return strings.HasSuffix(root.Name, "_symbol") }

func matchCost(o snapshot.Object, root knownRoot) int {
	isMap := strings.HasSuffix(root.Name, "_map") && root.Name != "empty_ordered_hash_map"
	switch {
	case isMap != (o.Kind == snapshot.Map), isSymbol(root.Root) != (o.Kind == snapshot.Symbol),
		root.IsString != (o.Kind == snapshot.String), root.Text != o.Text:
		return never
	case isMap && o.InstanceSize != root.InstanceSize && o.InstanceSize != root.otherSize:
		return resizeCost
	}
	return 0
}

// alignmentCosts returns the least cost of pairing each beginning of objects with each of known.
func alignmentCosts(objects []snapshot.Object, known []knownRoot) [][]int {
	costs := make([][]int, len(objects)+1)
	for i := range costs {
		costs[i] = make([]int, len(known)+1)
		for j := range costs[i] {
			cost := never
			if i == 0 && j == 0 {
				cost = 0
			}
			if i > 0 {
				cost = costs[i-1][j] + strangeCost
			}
			if j > 0 {
				cost = min(cost, costs[i][j-1]+skipCost(known[j-1]))
			}
			if i > 0 && j > 0 {
				cost = min(cost, costs[i-1][j-1]+matchCost(objects[i-1], known[j-1]))
			}
			costs[i][j] = cost
		}
	}
	return costs
}

func skipCost(root knownRoot) int {
	if root.inBoth {
		return strangeCost
	}
	return 0
}

// nameRoots gives an object the name on which all cheapest pairings agree.
func nameRoots(objects []snapshot.Object, known []knownRoot) []versions.Root {
	forward := alignmentCosts(objects, known)
	// The roots after the read-only ones are not in the snapshot.
	best := slices.Min(forward[len(objects)])
	end := len(known)
	for forward[len(objects)][end] != best {
		end--
	}
	backward := alignmentCosts(reversed(objects), reversed(known[:end]))
	roots := make([]versions.Root, len(objects))
	for i, o := range objects {
		names := map[string]bool{}
		var name string
		for j := range end + 1 {
			rest := backward[len(objects)-1-i]
			if forward[i][j]+strangeCost+rest[end-j] == best {
				names[""] = true
			}
			if j < end && forward[i][j]+matchCost(o, known[j])+rest[end-1-j] == best {
				name, names[known[j].Name] = known[j].Name, true
			}
		}
		if name == "" || len(names) > 1 {
			name = fmt.Sprintf("unnamed_%d", i) + map[snapshot.Kind]string{snapshot.Map: "_map", snapshot.Symbol: "_symbol", snapshot.String: "_string"}[o.Kind]
		}
		roots[i] = versions.Root{Name: name, IsString: o.Kind == snapshot.String, Text: o.Text, InstanceSize: o.InstanceSize}
	}
	return roots
}

func reversed[T any](list []T) []T {
	list = slices.Clone(list)
	slices.Reverse(list)
	return list
}
